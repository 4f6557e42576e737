// The calls that make, fill, copy and free buffers, and those that wait for the device.
#include "walk.h"

enum { STREAM_NON_BLOCKING = 1, HOST_ALLOC_PORTABLE = 1 };

static struct value argument(const struct call *call, size_t index) {
  return index < call->arguments.count ? call->arguments.items[index] : (struct value){0};
}

static bool is_at_most(const struct call *call, size_t index, long long most) {
  const struct node *node = index < call->node->argument_count ? kid(call->node, index) : NULL;
  // CUDA's default for any flags is none.
  return !node || !node->anchor.source || (node->is_constant && node->value >= 0 && node->value <= most);
}

struct value allocate_buffer(const struct node *node, enum origin origin, const struct term *bytes,
                             bool is_zeroed) {
  struct object *object = object_for(walk.at.frame, node, origin);
  object->is_repeated |= walk.at.is_repeated;
  struct event *event = record((struct event){EVENT_ALLOCATE, .node = node, .place = object->start,
                                              .bytes = bytes, .is_zeroed = is_zeroed});
  // A default member initialiser may run twice in one function.
  if (object->allocation) memory_escape(pointers_to(object), node);
  object->allocation = event;
  return (struct value){.to = pointers_to(object), .allocation = event};
}

void free_buffer(struct pointers buffer, const struct node *at) {
  if (!buffer.count) buffer = pointers_outside();
  record_access(buffer, (struct event){EVENT_FREE, .node = at});
}

static struct value call_malloc(const struct call *call) {
  return allocate_buffer(call->node, ORIGIN_MALLOC, argument(call, 0).number, false);
}

static struct value call_calloc(const struct call *call) {
  const struct term *bytes = operation("*", argument(call, 0).number, argument(call, 1).number);
  return allocate_buffer(call->node, ORIGIN_MALLOC, bytes, true);
}

static struct value allocate_through(const struct call *call, enum origin origin) {
  static const struct type nothing = {.kind = TYPE_VOID},
                           pointer = {.kind = TYPE_POINTER, .size = sizeof(void *), .target = &nothing};
  const struct node *address = strip_casts(kid(call->node, 0));
  const struct value made = allocate_buffer(call->node, origin, argument(call, 1).number, false);
  store(argument(call, 0).to, &pointer, made,
        address->kind == NODE_ADDRESS ? strip(kid(address, 0)) : call->node);
  return (struct value){0};
}

static struct value call_device_malloc(const struct call *call) {
  return allocate_through(call, ORIGIN_DEVICE);
}
static struct value call_shared_malloc(const struct call *call) {
  return allocate_through(call, ORIGIN_SHARED);
}

static struct value call_pinned_malloc(const struct call *call) {
  if (is_at_most(call, 2, HOST_ALLOC_PORTABLE)) return allocate_through(call, ORIGIN_PINNED);
  use_on_host(call, 0, false, true);
  return (struct value){0};
}

static struct value call_free(const struct call *call) {
  free_buffer(argument(call, 0).to, call->node);
  return (struct value){0};
}

// Freeing a null pointer does not wait.
static struct value call_device_free(const struct call *call) {
  call_free(call);
  if (argument(call, 0).to.count) record((struct event){EVENT_WAIT_ALL, .node = call->node});
  return (struct value){0};
}

static struct value fill(const struct call *call, bool on_device) {
  const struct pointers where = argument(call, 0).to;
  const bool is_zero = is_at_most(call, 1, 0);
  const struct node *size = kid(call->node, 2);
  record_access(where,
                (struct event){EVENT_WRITE, .node = call->node, .bytes = argument(call, 2).number,
                               .size = size->is_constant && size->has_value ? size->value : -1,
                               .on_device = on_device, .binding = is_zero ? BINDING_NULL : BINDING_NONE});
  if (on_device) record((struct event){EVENT_QUEUE, .node = call->node});
  return (struct value){.to = on_device ? (struct pointers){0} : where};
}

static struct value call_memset(const struct call *call) { return fill(call, false); }
static struct value call_device_memset(const struct call *call) { return fill(call, true); }

static bool leads_to_device(struct pointers pointers) {
  const struct object *only = pointers.count == 1 ? pointers.items[0].object : NULL;
  return only && only->origin == ORIGIN_DEVICE;
}

static bool may_be_devices(struct pointers pointers) {
  EACH(place, pointers)
    if (place->object->origin == ORIGIN_DEVICE || place->object->origin == ORIGIN_SHARED ||
        place->object->origin == ORIGIN_OUTSIDE)
      return true;
  return false;
}

// A copy from device to device does not block.
static struct value copy(const struct call *call, bool is_queued) {
  enum { KIND_ARGUMENT = 3, DEVICE_TO_HOST = 2 };
  const struct pointers to = argument(call, 0).to, from = argument(call, 1).to;
  const struct term *bytes = argument(call, 2).number;
  const bool blocks = !is_queued && (is_at_most(call, KIND_ARGUMENT, DEVICE_TO_HOST) || !may_be_devices(to) ||
                                     !may_be_devices(from));
  struct event *whole = new_join();
  if (whole)
    *whole = (struct event){
        EVENT_COPY, .index = whole->index, .node = call->node,    .frame = walk.at.frame, .bytes = bytes,
        .to = to,   .from = from,          .is_queued = is_queued};
  memory_escape(memory_load(from, -1), call->node);
  if (memory_load(to, -1).count || may_hold_pointers(kid(call->node, 0)))
    memory_store(pointers_anywhere(to), pointers_outside(), call->node);
  struct event part = {EVENT_READ, .node = call->node, .size = -1, .part_of = whole};
  part.on_device = is_queued || leads_to_device(from);
  record_access(from, part);
  part.kind = EVENT_WRITE;
  part.bytes = bytes;
  part.on_device = is_queued || leads_to_device(to);
  record_access(to, part);
  arrive_at(whole);
  record((struct event){blocks ? EVENT_WAIT_ALL : EVENT_QUEUE, .node = call->node, .part_of = whole});
  return (struct value){0};
}

static struct value call_copy(const struct call *call) { return copy(call, false); }
static struct value call_queued_copy(const struct call *call) { return copy(call, true); }

static struct value call_to_symbol(const struct call *call) {
  memory_escape(argument(call, 0).to, call->node);
  use_on_host(call, 1, true, false);
  return (struct value){0};
}

static struct value call_from_symbol(const struct call *call) {
  memory_escape(argument(call, 1).to, call->node);
  use_on_host(call, 0, false, true);
  return (struct value){0};
}

static struct value note(const struct call *call, enum event_kind kind) {
  record((struct event){kind, .node = call->node});
  return (struct value){0};
}

static struct value call_wait(const struct call *call) { return note(call, EVENT_WAIT); }
static struct value call_wait_all(const struct call *call) { return note(call, EVENT_WAIT_ALL); }
static struct value call_switch(const struct call *call) { return note(call, EVENT_SWITCH); }

static struct value call_new_stream(const struct call *call) {
  trace.has_independent_streams |= !is_at_most(call, 1, STREAM_NON_BLOCKING - 1);
  use_on_host(call, 0, false, true);
  return (struct value){0};
}

static struct value call_capture(const struct call *call) {
  give_up(call->node, "the program captures a stream, so its work does not run where it is written");
  return (struct value){0};
}

bool call_on_buffers(const struct call *call, struct value *result) {
  static const struct {
    const char *names;
    size_t least_arguments;
    struct value (*follow)(const struct call *call);
  } rows[] = {
      {"malloc", 1, call_malloc},
      {"calloc", 2, call_calloc},
      {"cudaMalloc", 2, call_device_malloc},
      {"cudaMallocHost cudaHostAlloc", 2, call_pinned_malloc},
      {"adsmMalloc cudaMallocManaged", 2, call_shared_malloc},
      {"free cudaFreeHost", 1, call_free},
      {"cudaFree adsmFree", 1, call_device_free},
      {"memset", 3, call_memset},
      {"cudaMemset cudaMemsetAsync", 3, call_device_memset},
      {"cudaMemcpy cudaMemcpy_ptds", 4, call_copy},
      {"cudaMemcpyAsync cudaMemcpyAsync_ptsz", 4, call_queued_copy},
      {"cudaMemcpyToSymbol", 2, call_to_symbol},
      {"cudaMemcpyFromSymbol", 2, call_from_symbol},
      {"cudaStreamSynchronize* cudaEventSynchronize", 1, call_wait},
      {"cudaDeviceSynchronize adsmSync", 0, call_wait_all},
      {"cudaSetDevice cudaSetDeviceFlags cudaDeviceReset cuCtxSetCurrent cuCtxPushCurrent* cuCtxPopCurrent*",
       0, call_switch},
      {"cudaStreamCreateWithFlags cudaStreamCreateWithPriority", 2, call_new_stream},
      {"cudaStreamBeginCapture* cuStreamBeginCapture*", 0, call_capture},
  };
  for (size_t i = 0; !call->function->member_of && i < COUNT_OF(rows); i++) {
    if (!is_among(call->function->name, rows[i].names) || call->arguments.count < rows[i].least_arguments)
      continue;
    *result = rows[i].follow(call);
    return true;
  }
  return false;
}
