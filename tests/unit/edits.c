// Edits nest in the right order whatever order they are made in, and needless splices are undone.
#include "translator/edits.h"

#include "unit.h"

static struct source source_of(const char *original, const char *parsed) {
  struct source source = {0};
  text_put(&source.original, original);
  text_put(&source.parsed, parsed);
  return source;
}

static bool gives(const struct source *source, const char *wanted) {
  return equal(edits_apply(source).bytes, wanted);
}

static void nesting(void) {
  struct source source = source_of("return*p[i];", "return*p[i];");
  edit_wrap((struct span){&source, 7, 11}, LAYER_ACCESS, "B(", ")");
  edit_wrap((struct span){&source, 6, 11}, LAYER_POINTER, "OUTER(", "]");
  edit_wrap((struct span){&source, 6, 11}, LAYER_ACCESS, "A(", "}");
  edit_wrap((struct span){&source, 7, 11}, LAYER_ACCESS, "B(", ")");
  CHECK(gives(&source, "return OUTER(A(*B(p[i])}];"));
}

static void splices(void) {
  struct source source = source_of("X+Y", "p[0]+(*q)");
  PUSH(source.splices, (struct splice){.begin = 0, .end = 4, .original_begin = 0, .original_end = 1});
  PUSH(source.splices, (struct splice){.begin = 5, .end = 9, .original_begin = 2, .original_end = 3});
  CHECK(gives(&source, "X+Y"));
  edit_wrap((struct span){&source, 0, 4}, LAYER_ACCESS, "R(", ")");
  edit_wrap((struct span){&source, 6, 8}, LAYER_ACCESS, "R(", ")");
  CHECK(gives(&source, "R(X)+(R(*q))"));
  CHECK(source_line(&source, 7) == 1 && source_column(&source, 7) == 3);
}

int main(void) {
  nesting();
  splices();
  return 0;
}
