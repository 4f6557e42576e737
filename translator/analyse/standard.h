// The standard library's classes, sorted by what they do with memory, and the calls that touch little.
#ifndef ADSM_STANDARD_H
#define ADSM_STANDARD_H

#include "../tree.h"

enum class_kind {
  CLASS_OTHER,
  CLASS_ARRAY_CONTAINER, // its elements are in one allocation
  CLASS_NODE_CONTAINER,
  CLASS_ADAPTOR,        // around a container
  CLASS_HOLDER,         // its elements are inside it
  CLASS_VIEW,           // of an array
  CLASS_ARRAY_ITERATOR, // stepping one reads nothing
  CLASS_NODE_ITERATOR,  // stepping one reads only links, which are the host's own
  CLASS_SMART_POINTER,
  CLASS_STREAM,
  CLASS_SELF_CONTAINED, // its pointers lead only to what it allocates from the private heap
};
enum class_kind class_kind_of(const struct record *record);

// The allocator of a container or stream, unless it is std::allocator.
const struct type *allocator_of(const struct record *record);

bool is_stream(const struct type *type);
bool is_standard(const struct type *type, const char *names);

// Whether it is a library class that keeps its contents on the private heap, or, as a short string does,
// in itself.
bool owns_private_memory(const struct type *type);

// Whether stepping, comparing and dereferencing the iterator touch no element.
bool is_simple_iterator(const struct type *type);

// Whether a library call only finds its way around an object, changing nothing and touching no element.
bool is_accessor(const struct node *call);
// Whether it does no more than step, compare or convert simple iterators, or narrow a view.
bool only_navigates(const struct node *call);

#endif
