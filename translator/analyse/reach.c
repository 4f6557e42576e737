// What the C++ library can get at through its own classes. It never follows a raw pointer in one of
// the user's classes, unless the class hands it out: only the user's code does, and that is translated.
#include "../models.h"
#include "analyse.h"

static const char containers[] =
    "vector basic_string deque list forward_list map multimap set multiset unordered_* "
    "valarray queue stack priority_queue initializer_list";
static const char streams[] =
    "basic_ios ios_base basic_istream basic_ostream basic_iostream basic_ifstream "
    "basic_ofstream basic_fstream basic_stringstream basic_istringstream basic_ostringstream";
// Their pointers lead only to what they allocate themselves, or to what their elements lead to.
static const char self_contained[] =
    "_List_* _Rb_tree* _Node_* _Deque_* _Fwd_list_* _Bit_* function thread jthread mutex recursive_mutex "
    "condition_variable future promise locale path exception runtime_error logic_error invalid_argument "
    "out_of_range system_error error_code exception_ptr type_info random_device allocator basic_regex "
    "basic_filebuf basic_stringbuf basic_streambuf _IO_FILE __va_list_tag";
static const char smart_pointers[] = "unique_ptr shared_ptr weak_ptr __shared_ptr*";

static bool is_standard(const struct type *type, const char *names) {
  return type->record && type->record->family != FAMILY_USER && type->record->family != FAMILY_UNKNOWN &&
         type->record->family != FAMILY_CCCL && is_among(type->record->name, names);
}

bool is_stream(const struct type *type) { return is_standard(type, streams); }

// A program with an allocator that gives shared memory is mapped as a whole.
bool owns_private_memory(const struct type *type) {
  return is_standard(type, containers) && !equal(type->record->name, "initializer_list");
}

static enum reach farther(enum reach a, enum reach b) {
  if (a > b) return a;
  return b;
}

static bool is_text(const struct type *type) {
  return type->kind == TYPE_POINTER && type->target->kind == TYPE_INTEGER && type->target->size == 1;
}

static enum reach reach_of_elements(const struct record *record) {
  const size_t count = is_among(record->name, "map multimap unordered_map unordered_multimap") ? 2 : 1;
  for (size_t i = 0; i < count && i < record->template_arguments.count; i++) {
    const struct type *element = record->template_arguments.items[i];
    if (reach_of(element) != REACH_NONE) return REACH_DEEP;
  }
  return REACH_NONE;
}

static enum reach reach_of_parts(const struct record *record) {
  enum reach reach = REACH_NONE;
  EACH(each, record->parts) {
    const struct type *part = *each;
    if (!is_data_pointer(part))
      reach = farther(reach, reach_of(part));
    else if (record->family != FAMILY_USER && !is_stream(part->target))
      reach = farther(reach, reach_of(part->target) == REACH_NONE && !is_text(part->target) ? REACH_BYTES
                                                                                            : REACH_DEEP);
  }
  return reach;
}

static enum reach work_out_reach(const struct type *type) {
  const struct record *record = type->record;
  if (record->lends_memory) return REACH_DEEP;
  if (record->is_closure || is_stream(type) || record->family == FAMILY_C || record->family == FAMILY_CUDA)
    return REACH_NONE;
  if (is_standard(type, containers) || is_standard(type, self_contained)) return reach_of_elements(record);
  if (is_standard(type, smart_pointers)) return farther(REACH_BYTES, reach_of_elements(record));
  return reach_of_parts(record);
}

enum reach reach_of(const struct type *type) {
  static struct map known;
  while (type->kind == TYPE_ARRAY) type = type->target;
  // With a member's address, or a function that returns a reference, the library does the access.
  if (type->kind == TYPE_MEMBER_POINTER && type->target->kind != TYPE_FUNCTION) return REACH_DEEP;
  const struct type *function = type->kind == TYPE_POINTER ? type->target : type;
  if (function->kind == TYPE_FUNCTION && function->target->kind == TYPE_REFERENCE &&
      !is_stream(function->target->target))
    return REACH_DEEP;
  if (!type->record) return REACH_NONE;
  enum reach *reach = map_get(&known, (const void *)&type->record, sizeof(struct record *));
  if (reach) return *reach;
  // A class that leads back to itself adds nothing the second time, unless it is a library's links.
  reach = *map_slot(&known, (const void *)&type->record, sizeof(struct record *)) = NEW(enum reach);
  *reach = type->record->family == FAMILY_USER || owns_private_memory(type) ? REACH_NONE : REACH_BYTES;
  return *reach = work_out_reach(type);
}

bool is_accessor(const struct node *call) {
  static const char accessors[] =
      "begin end cbegin cend rbegin rend data c_str size length empty capacity get front back";
  if (!call->object || !model_of(call->function) || !call->function->class_of) return false;
  const char *name = call->function->name;
  const bool looks_keys_up = is_among(call->function->class_of->name, "map unordered_map");
  if (call->function->family != FAMILY_CXX ||
      is_among(call->function->class_of->name, "basic_i* basic_s*buf future shared_future"))
    return false;
  if (equal(name, "operator*") || equal(name, "operator->") || equal(name, "operator bool"))
    return !call->argument_count;
  return is_among(name, accessors) || (is_among(name, "operator[] at") && !looks_keys_up);
}
