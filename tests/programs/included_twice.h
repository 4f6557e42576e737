// C's way to write a template, for included_twice.c.
static TYPE NAMED(sum)(const TYPE *values, int count) {
  TYPE sum = 0;
  for (int i = 0; i < count; i++) sum += AT(values, i);
  return sum;
}
#undef TYPE
#undef NAMED
#undef AT
