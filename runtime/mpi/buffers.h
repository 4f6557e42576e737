// Describes what a call does with each buffer, and puts a copy in the place of one that is shared.

enum use { UNUSED, READ = 1, WRITTEN = 2 };

enum form { BLOCKING, IMMEDIATE, PERSISTENT };

struct call {
  enum form form;
  struct exchange *exchange; // NULL while no buffer is staged
};

// A buffer as a call's parameters give it: one part, or one for each peer. Lists that are NULL do not apply.
struct buffer {
  void **address; // of the parameter, which is changed to the copy
  MPI_Aint count;
  MPI_Datatype type;
  const int *counts, *displacements;
  const MPI_Datatype *types; // with these, displacements are in bytes
  const MPI_Aint *offsets;
  struct layout layout;
};

#define BUFFER(parameter, ...) (&(struct buffer){.address = (void **)&(parameter), __VA_ARGS__})
#define EVEN(parameter, each, of) BUFFER(parameter, .count = (each), .type = (of))
#define VARIED(parameter, each, at, of)                                                                      \
  BUFFER(parameter, .counts = (each), .displacements = (at), .type = (of))
#define TYPED(parameter, each, at, of)                                                                       \
  BUFFER(parameter, .counts = (each), .displacements = (at), .types = (of))

static inline bool has_shared_memory(void) { return __atomic_load_n(&adsmArena.size, __ATOMIC_ACQUIRE); }

static inline bool is_in_place(const struct buffer *buffer) { return *buffer->address == MPI_IN_PLACE; }

static inline bool widen(struct buffer *buffer, MPI_Aint low, MPI_Aint high) {
  struct layout *layout = &buffer->layout;
  const bool is_first = layout->low == layout->high;
  if (is_first || low < layout->low) layout->low = low;
  if (is_first || high > layout->high) layout->high = high;
  const uintptr_t base = (uintptr_t)*buffer->address;
  return base + (uintptr_t)low < adsmArena.base + adsmArena.size && base + (uintptr_t)high > adsmArena.base;
}

static inline MPI_Aint offset_of(const struct buffer *buffer, int part, MPI_Aint extent) {
  if (buffer->offsets) return buffer->offsets[part];
  if (buffer->displacements) return buffer->displacements[part] * (buffer->types ? 1 : extent);
  return part * buffer->count * extent;
}

// Bad arguments are left for MPI to report.
static inline void use_part(struct buffer *buffer, int part, enum use use) {
  const MPI_Aint count = buffer->counts ? buffer->counts[part] : buffer->count;
  MPI_Datatype type = buffer->types ? buffer->types[part] : buffer->type;
  MPI_Aint low = 0, extent = 0, true_extent = 0;
  if (count <= 0 || type == MPI_DATATYPE_NULL || is_in_place(buffer)) return;
  PMPI_Type_get_extent(type, &low, &extent);
  PMPI_Type_get_true_extent(type, &low, &true_extent);
  const MPI_Aint offset = offset_of(buffer, part, extent), last = (count - 1) * extent;
  if (true_extent <= 0 || !widen(buffer, offset + low + (last < 0 ? last : 0),
                                 offset + low + true_extent + (last < 0 ? 0 : last)))
    return;
  const struct element element = element_of(type);
  if (use & READ) repeat(&buffer->layout.read, &element, offset, count);
  if (use & WRITTEN) repeat(&buffer->layout.written, &element, offset, count);
  buffer->layout.is_vague |= element.is_vague;
  free(element.strips.items);
}

static inline void stage(struct call *call, const struct buffer *buffer) {
  *buffer->address = staging_open(&call->exchange, *buffer->address, buffer->layout, call->form != BLOCKING);
}

static inline void stage_parts(struct call *call, struct buffer *buffer, int parts, enum use use) {
  for (int part = 0; part < parts && !is_in_place(buffer); part++) use_part(buffer, part, use);
  stage(call, buffer);
}

// Calls with no stand-in could reach the objects whose addresses a type holds, through MPI_BOTTOM.
STAND_IN(MPI_Type_commit, (MPI_Datatype * type)) {
  const int result = __real_MPI_Type_commit(type);
  void *bottom = NULL;
  struct buffer *buffer = EVEN(bottom, 1, result ? MPI_DATATYPE_NULL : *type);
  struct call call = {BLOCKING, NULL};
  if (has_shared_memory()) use_part(buffer, 0, READ);
  buffer->layout.low = 0; // no copy can stand for that
  stage(&call, buffer);
  return result;
}
