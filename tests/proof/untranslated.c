// Built without adsmcc, so that what is passed to it must become mapped.
void step_untranslated(unsigned *words, int count);

void step_untranslated(unsigned *words, int count) {
  for (int i = 0; i < count; i++) words[i] = words[i] * 3 + 1;
}
