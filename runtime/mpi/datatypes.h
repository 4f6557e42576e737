// Lists the bytes of a datatype, by asking MPI how it was made.

void *report_if_null(void *allocation) FOR_HOOKS(report_if_null);

// One element of a type.
struct element {
  struct strips strips;
  MPI_Aint extent;
  bool is_vague;
};

// The arguments of the call that made a type.
struct recipe {
  int combiner, integer_count, address_count, type_count;
  int *integers;
  MPI_Aint *addresses;
  MPI_Datatype *types;
};

static inline struct element element_of(MPI_Datatype type);

static inline void repeat(struct strips *strips, const struct element *element, MPI_Aint offset,
                          MPI_Aint count) {
  const struct strip *first = element->strips.items, *end = first + element->strips.count;
  if (first + 1 == end && (MPI_Aint)first->size == element->extent) {
    if (count > 0) strips_add(strips, offset + first->offset, (size_t)count * first->size);
    return;
  }
  for (MPI_Aint i = 0; i < count; i++)
    for (const struct strip *each = first; each < end; each++)
      strips_add(strips, offset + i * element->extent + each->offset, each->size);
}

// A type that was made with large counts gets no combiner.
static inline struct recipe envelope_of(MPI_Datatype type) {
  struct recipe recipe = {.combiner = MPI_UNDEFINED};
#if MPI_VERSION >= 4
  MPI_Count integers = 0, addresses = 0, large = 0, types = 0;
  int combiner = 0;
  PMPI_Type_get_envelope_c(type, &integers, &addresses, &large, &types, &combiner);
  if (large) return recipe;
#endif
  PMPI_Type_get_envelope(type, &recipe.integer_count, &recipe.address_count, &recipe.type_count,
                         &recipe.combiner);
  return recipe;
}

static inline void read_recipe(struct recipe *recipe, MPI_Datatype type) {
  recipe->integers = report_if_null(calloc((size_t)recipe->integer_count + 1, sizeof(int)));
  recipe->addresses = report_if_null(calloc((size_t)recipe->address_count + 1, sizeof(MPI_Aint)));
  recipe->types = report_if_null(calloc((size_t)recipe->type_count, sizeof(MPI_Datatype)));
  PMPI_Type_get_contents(type, recipe->integer_count, recipe->address_count, recipe->type_count,
                         recipe->integers, recipe->addresses, recipe->types);
}

static inline void free_recipe(const struct recipe *recipe) {
  for (int i = 0; i < recipe->type_count; i++) {
    const struct recipe inner = envelope_of(recipe->types[i]);
    if (inner.type_count || inner.combiner == MPI_UNDEFINED) PMPI_Type_free(&recipe->types[i]);
  }
  free(recipe->integers);
  free(recipe->addresses);
  free((void *)recipe->types);
}

// So many elements of an inner type, side by side.
struct block {
  MPI_Aint offset, count;
};

// The count is negative for a combiner that is not made of blocks.
static inline struct block block_of(const struct recipe *recipe, int index, MPI_Aint extent) {
  const int *integers = recipe->integers, count = integers[0];
  const MPI_Aint *addresses = recipe->addresses;
  switch (recipe->combiner) {
  case MPI_COMBINER_DUP:
  case MPI_COMBINER_RESIZED: return (struct block){0, 1};
  case MPI_COMBINER_CONTIGUOUS: return (struct block){0, count};
  case MPI_COMBINER_VECTOR: return (struct block){extent * integers[2] * index, integers[1]};
  case MPI_COMBINER_HVECTOR: return (struct block){addresses[0] * index, integers[1]};
  case MPI_COMBINER_INDEXED: return (struct block){extent * integers[1 + count + index], integers[1 + index]};
  case MPI_COMBINER_INDEXED_BLOCK: return (struct block){extent * integers[2 + index], integers[1]};
  case MPI_COMBINER_HINDEXED_BLOCK: return (struct block){addresses[index], integers[1]};
  case MPI_COMBINER_HINDEXED:
  case MPI_COMBINER_STRUCT: return (struct block){addresses[index], integers[1 + index]};
  default: return (struct block){0, -1};
  }
}

static inline void add_blocks(struct element *whole, const struct recipe *recipe) {
  const int count =
      recipe->integer_count && recipe->combiner != MPI_COMBINER_CONTIGUOUS ? recipe->integers[0] : 1;
  struct element inner = {0};
  for (int i = 0; i < count && !whole->is_vague; i++) {
    if (i < recipe->type_count) {
      free(inner.strips.items);
      inner = element_of(recipe->types[i]);
    }
    const struct block block = block_of(recipe, i, inner.extent);
    whole->is_vague = inner.is_vague || block.count < 0;
    repeat(&whole->strips, &inner, block.offset, block.count);
  }
  free(inner.strips.items);
}

// Builds it up from the axis that varies fastest.
static inline struct element subarray_of(const struct recipe *recipe) {
  const ptrdiff_t axes = recipe->integers[0];
  const int *sizes = recipe->integers + 1, *taken = sizes + axes, *starts = taken + axes,
            order = starts[axes];
  struct element inner = element_of(recipe->types[0]);
  for (ptrdiff_t i = 0; i < axes; i++) {
    const ptrdiff_t axis = order == MPI_ORDER_C ? axes - 1 - i : i;
    struct element outer = {.extent = inner.extent * sizes[axis], .is_vague = inner.is_vague};
    repeat(&outer.strips, &inner, inner.extent * starts[axis], taken[axis]);
    free(inner.strips.items);
    inner = outer;
  }
  return inner;
}

static inline struct element derived_element(MPI_Datatype type, struct recipe *recipe) {
  struct element element = {0};
  read_recipe(recipe, type);
  if (recipe->combiner == MPI_COMBINER_SUBARRAY)
    element = subarray_of(recipe);
  else
    add_blocks(&element, recipe);
  free_recipe(recipe);
  return element;
}

// The only predefined types with a hole are the pairs that end in an int, such as MPI_SHORT_INT.
static inline struct element predefined_element(MPI_Aint size, MPI_Aint true_extent) {
  struct element element = {0};
  const MPI_Aint last = size < true_extent ? (MPI_Aint)sizeof(int) : 0;
  strips_add(&element.strips, 0, (size_t)(size - last));
  strips_add(&element.strips, true_extent - last, (size_t)last);
  return element;
}

static inline struct element element_of(MPI_Datatype type) {
  struct recipe recipe = envelope_of(type);
  struct element element = {.is_vague = true};
  MPI_Aint low = 0, true_low = 0, true_extent = 0;
  MPI_Count size = 0;
  PMPI_Type_size_x(type, &size);
  PMPI_Type_get_true_extent(type, &true_low, &true_extent);
  if (!size || recipe.combiner != MPI_UNDEFINED)
    element = size && recipe.type_count ? derived_element(type, &recipe)
                                        : predefined_element((MPI_Aint)size, size ? true_extent : 0);
  if (element.is_vague) {
    element.strips.count = 0;
    strips_add(&element.strips, true_low, (size_t)true_extent);
  }
  PMPI_Type_get_extent(type, &low, &element.extent);
  return element;
}
