#include "kernels.h"

#include "report.h"

static LIST(const char *) declared;

void kernels_declare(const char *symbol, const char *detail) {
  LIST_PUSH(declared, symbol);
  LIST_PUSH(declared, detail);
}
