#include "convert.h"

#include "../nesting.h"
#include "../reading.h"

struct errand {
  const struct conversion_request *request;
  struct conversion conversion;
};

static void *run_errand(void *argument) {
  struct errand *errand = argument;
  EACH(unit, errand->request->units) {
    const struct program *program =
        reading_as_written((struct parse){.request = unit}, &errand->conversion.failure);
    if (errand->conversion.failure) return NULL;
    EACH(source, program->sources) PUSH(errand->conversion.read, (*source)->path);
  }
  return NULL;
}

struct conversion convert(const struct conversion_request *request) {
  struct errand errand = {.request = request};
  if (request->units.count) nesting_run(request->units.items[0].path, run_errand, &errand);
  return errand.conversion;
}
