#error "the SDK has a header of this name, which no longer compiles"
