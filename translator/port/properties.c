// prop.clockRate  ->  cutilDeviceAttribute(&prop, cudaDevAttrClockRate)
#include "passes.h"

static const struct {
  const char *field, *attribute;
} removed[] = {
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
};

static const char *attribute_for(const struct token *field) {
  if (!is_among(field[-1].text, ". ->") || token_is(field + 1, "(")) return NULL;
  for (size_t i = 0; i < COUNT_OF(removed); i++)
    if (token_is(field, removed[i].field)) return removed[i].attribute;
  return NULL;
}

static const struct token *after_qualifiers(const struct token *at) {
  while (token_is(at, "*") || is_among(at->text, "& const >")) at++;
  return at;
}

static bool declares(const struct token *type, const char *name) {
  for (const struct token *at = after_qualifiers(type + 1); token_is_name(at);
       at = after_qualifiers(at + 1)) {
    if (token_is(at++, name)) return true;
    if (token_is(at, "[")) at = token_partner(at) + 1;
    if (!token_is(at, ",")) break;
  }
  return false;
}

// The driver's CUdevprop, and programs' own structs, have fields of the same names.
static bool is_device_properties(tokens all, const struct token *name) {
  EACH(token, all)
    if (token_is(token, "cudaDeviceProp") && declares(token, name->text)) return true;
  return false;
}

static const struct token *name_before(const struct token *dot) {
  const struct token *at = dot - 1;
  while (token_is(at, "]")) at = token_partner(at) - 1;
  return at;
}

// Of a chain such as node->gpus[i].prop. NULL if it has more than names and subscripts.
static const struct token *start_of_object(const struct token *dot) {
  const struct token *at = name_before(dot);
  while (token_is_name(at) && token_is_member(at)) at = name_before(at - 1);
  return token_is_name(at) && !token_is(at - 1, "::") ? at : NULL;
}

static bool is_only_read(const struct token *object, const struct token *field) {
  const bool is_assigned = token_is(field + 1, "=") && !token_is(field + 2, "=");
  const bool has_address_taken = token_is(object - 1, "&") && is_among(object[-2].text, "( , =");
  return !is_assigned && !has_address_taken;
}

static bool port_field(struct draft *draft, const struct token *field, const char *attribute) {
  const struct token *dot = field - 1, *object = start_of_object(dot);
  if (!object || !is_only_read(object, field)) {
    draft_leave_to_author(
        draft, field->begin,
        format("cudaDeviceProp has lost %s; ask cudaDeviceGetAttribute for %s", field->text, attribute));
    return false;
  }
  draft_insert(draft, object->begin, token_is(dot, ".") ? "cutilDeviceAttribute(&" : "cutilDeviceAttribute(");
  draft_replace(draft, dot->begin, dot->end, ", ");
  draft_replace(draft, field->begin, field->end, format("%s)", attribute));
  draft_note(draft, field->begin,
             format("cudaDeviceProp has lost %s; %s has its value", field->text, attribute));
  return true;
}

void port_properties(struct draft *draft, tokens all) {
  const struct token *first = NULL;
  EACH(token, all) {
    const char *attribute = attribute_for(token);
    if (!attribute || !is_device_properties(all, name_before(token - 1))) continue;
    if (port_field(draft, token, attribute) && !first) first = token;
  }
  if (first) include_helper(draft, all, PROPERTIES_HEADER, first);
}
