/* The part of inserted.h that C++ spells in its own way. One line of a template is wrapped for all
   of its instantiations, so each wrapper passes through the types that it does not apply to. They are
   noexcept, because one in a member's initialiser decides whether the implicit constructor is. */
#pragma GCC system_header

#define ADSM_AT_RUN_TIME(...) (__builtin_is_constant_evaluated() ? (void)0 : (void)(__VA_ARGS__))
#define ADSM_WRAPPER __attribute__((__always_inline__, __artificial__)) inline constexpr

namespace adsm {
namespace inserted {

/* Through a function, because compilers warn where the builtin itself is always false. */
ADSM_WRAPPER bool is_constant() noexcept { return __builtin_is_constant_evaluated(); }

/* A temporary whose holds last to the end of the full expression. */
struct scope {
  adsmMark first = 0;
  __attribute__((__always_inline__)) ~scope() { adsmLeave(&first); }
  __attribute__((__always_inline__)) adsmMark *mark() noexcept { return &first; }
};

/* The address that a pointer, an array or a pointer-sized integer stands for; otherwise 0. */
template <class T> inline adsmAddress target(const T &) { return 0; }
template <class T> inline adsmAddress target(T *pointer) { return (adsmAddress)pointer; }
inline adsmAddress target(long number) { return (adsmAddress)number; }
inline adsmAddress target(unsigned long number) { return number; }
inline adsmAddress target(long long number) { return (adsmAddress)number; }
inline adsmAddress target(unsigned long long number) { return number; }

template <class T> ADSM_WRAPPER T *read_at(const char *site, T *at) noexcept {
  return ADSM_AT_RUN_TIME(adsmCheckAt((adsmAddress)at, sizeof(T), site)), at;
}
template <class T> ADSM_WRAPPER T &read(const char *site, T &value) noexcept {
  return *inserted::read_at(site, __builtin_addressof(value));
}
template <class T> ADSM_WRAPPER const T &read(const char *site, const T &value) noexcept {
  return *inserted::read_at(site, __builtin_addressof(value));
}
template <class T>
ADSM_WRAPPER T read(const char *site, T &&value) noexcept(noexcept(T(static_cast<T &&>(value)))) {
  return static_cast<T &&>(inserted::read(site, value));
}

template <class T> ADSM_WRAPPER T *write_at(adsmMark *mark, const char *site, T *at) noexcept {
  return ADSM_AT_RUN_TIME(adsmHoldAt(mark, (adsmAddress)at, sizeof(T), ADSM_WRITING, site)), at;
}

template <class T>
ADSM_WRAPPER T &&hold(adsmMark *mark, const char *site, adsmMode mode, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(
             adsmHoldAt(mark, (adsmAddress)__builtin_addressof(value), sizeof value, mode, site)),
         static_cast<T &&>(value);
}

template <class T>
ADSM_WRAPPER T &&lend(adsmMark *mark, const char *site, adsmMode mode, adsmSize extent, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(adsmHoldAt(mark, inserted::target(value), extent, mode, site)),
         static_cast<T &&>(value);
}

template <class T>
ADSM_WRAPPER T &&reach(adsmMark *mark, const char *site, adsmMode mode, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(adsmKeep(
             mark, adsmAcquireReachAt((adsmAddress)__builtin_addressof(value), sizeof value, mode, site))),
         static_cast<T &&>(value);
}
template <class T> ADSM_WRAPPER T *reach_at(adsmMark *mark, const char *site, adsmMode mode, T *at) noexcept {
  return ADSM_AT_RUN_TIME(inserted::reach(mark, site, mode, *at)), at;
}

template <class T>
ADSM_WRAPPER T &&everything(adsmMark *mark, const char *site, adsmMode mode, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(adsmKeep(mark, adsmAcquireAllAt(mode, site))), static_cast<T &&>(value);
}

template <class T>
ADSM_WRAPPER T &&nodes(adsmMark *mark, const char *site, adsmMode mode, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(adsmKeep(mark, adsmAcquireNodesAt(mode, site))), static_cast<T &&>(value);
}

template <class T> ADSM_WRAPPER T *update_at(adsmMark *mark, const char *site, T *at) noexcept {
  return ADSM_AT_RUN_TIME(adsmKeep(mark, adsmAcquireAtomic((adsmAddress)at, site))), at;
}
template <class T> ADSM_WRAPPER T &&update(adsmMark *mark, const char *site, T &&value) noexcept {
  return (void)inserted::update_at(mark, site, __builtin_addressof(value)), static_cast<T &&>(value);
}

/* An atomic_ref is the address of its target. */
template <class T> inline void *stored_address(const T &reference) noexcept {
  void *address = nullptr;
  if (sizeof reference >= sizeof address)
    __builtin_memcpy(&address, (const void *)__builtin_addressof(reference), sizeof address);
  return address;
}
template <class T> ADSM_WRAPPER T &&update_through(adsmMark *mark, const char *site, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(inserted::update_at(mark, site, inserted::stored_address(value))),
         static_cast<T &&>(value);
}

template <class T> ADSM_WRAPPER T *arrow(T *pointer) noexcept { return pointer; }
template <class T>
ADSM_WRAPPER auto arrow(T &&object) noexcept(noexcept(static_cast<T &&>(object).operator->()))
    -> decltype(static_cast<T &&>(object).operator->()) {
  return static_cast<T &&>(object).operator->();
}

template <class T> ADSM_WRAPPER T &&pass(const char *callee, const char *site, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(adsmPass(inserted::target(value), callee, site)), static_cast<T &&>(value);
}

template <class T> ADSM_WRAPPER T &&listed(T &&value) noexcept { return static_cast<T &&>(value); }

template <class... T> ADSM_WRAPPER int each(T &&...) noexcept { return 0; }

/* What a kernel does through one parameter. */
struct use {
  adsmParameters reads, writes, polls;
};

/* A temporary, so that an exception between here and the launch leaves no summary behind. */
struct launch {
  template <class... Uses> explicit launch(const char *site, Uses... each) {
    const use uses[] = {use(), each...};
    adsmSummary summary = {0, 0, 0, site};
    for (adsmSize i = 0; i <= sizeof...(Uses); i++) {
      summary.reads |= uses[i].reads;
      summary.writes |= uses[i].writes;
      summary.polls |= uses[i].polls;
    }
    adsmDescribeLaunch(&summary);
  }
  ~launch() { adsmDescribeLaunch(nullptr); }
};

ADSM_WRAPPER int end_call() noexcept { return ADSM_AT_RUN_TIME(adsmEndCall(ADSM_INNERMOST_CALL)), 0; }

/* A method's object comes before its arguments. A comma would not do: of (a, b) + (c, d), g++ runs c before
 * b. */
struct begun {
  template <class T> ADSM_WRAPPER T end(T &&result) const {
    return (void)inserted::end_call(), static_cast<T &&>(result);
  }
};

/* A temporary, which ends the call if an exception passes. */
struct call {
  adsmCall depth;
  call(unsigned kind, unsigned count) noexcept : depth(adsmBeginCall(kind, count)) {}
  ~call() { adsmEndCall(depth); }
  begun begin() const noexcept { return begun(); }
};

template <class T> inline adsmAddress told(const T &value) { return inserted::target(value); }
inline adsmAddress told(int handle) { return (unsigned)handle; }
inline adsmAddress told(unsigned handle) { return handle; }

template <class T> ADSM_WRAPPER T tell(unsigned role, adsmSize size, T value) noexcept {
  return ADSM_AT_RUN_TIME(adsmTell(role, inserted::told(value), size)), value;
}

/* An object tells of the addresses in it, and an array of itself. */
template <class T> inline void tell_bytes(unsigned role, T &object) {
  adsmTell(role % ADSM_ONLY_READ == ADSM_DATA ? role - ADSM_DATA + ADSM_STORED : role,
           (adsmAddress)__builtin_addressof(object), sizeof object);
}
template <class T, adsmSize count> inline void tell_bytes(unsigned role, T (&array)[count]) {
  adsmTell(role, (adsmAddress)array, ADSM_OBJECT);
}
template <class T> ADSM_WRAPPER T &&tell_object(unsigned role, T &&value) noexcept {
  return ADSM_AT_RUN_TIME(inserted::tell_bytes(role, value)), static_cast<T &&>(value);
}

/* The overloads pick one of a set of functions, and turn a lambda into one. */
ADSM_WRAPPER auto callback(unsigned kind, const char *site, void (*function)(void *)) noexcept
    -> void (*)(void *) {
  return ADSM_AT_RUN_TIME(adsmDescribeCallback((adsmAddress)function, kind, site)), function;
}
template <class Stream, class Status>
ADSM_WRAPPER auto callback(unsigned kind, const char *site,
                           void (*function)(Stream *, Status, void *)) noexcept
    -> void (*)(Stream *, Status, void *) {
  return ADSM_AT_RUN_TIME(adsmDescribeCallback((adsmAddress)function, kind, site)), function;
}

} // namespace inserted
} // namespace adsm

#define ADSM_TEMPORARY (::adsm::inserted::is_constant() ? nullptr : ::adsm::inserted::scope().mark())

#define ADSM_HOLD(...) (__VA_ARGS__)
#define ADSM_READ(...) ::adsm::inserted::read(ADSM_SITE, (__VA_ARGS__))
#define ADSM_READ_AT(...) ::adsm::inserted::read_at(ADSM_SITE, (__VA_ARGS__))
#define ADSM_WRITE(...) ::adsm::inserted::hold(ADSM_TEMPORARY, ADSM_SITE, ADSM_WRITING, (__VA_ARGS__))
#define ADSM_WRITE_AT(...) ::adsm::inserted::write_at(ADSM_TEMPORARY, ADSM_SITE, (__VA_ARGS__))
#define ADSM_LEND(adsm_mode, adsm_extent, ...)                                                               \
  ::adsm::inserted::lend(ADSM_TEMPORARY, ADSM_SITE, adsm_mode, (adsmSize)(adsm_extent), (__VA_ARGS__))
#define ADSM_EVERYTHING(...)                                                                                 \
  ::adsm::inserted::everything(ADSM_TEMPORARY, ADSM_SITE, ADSM_WRITING, (__VA_ARGS__))
#define ADSM_EVERYTHING_READ(...)                                                                            \
  ::adsm::inserted::everything(ADSM_TEMPORARY, ADSM_SITE, ADSM_READING, (__VA_ARGS__))
#define ADSM_PASS(adsm_callee, ...) ::adsm::inserted::pass(adsm_callee, ADSM_SITE, (__VA_ARGS__))

/* An object that a library call reads through a reference. */
#define ADSM_SHOW(...) ::adsm::inserted::hold(ADSM_TEMPORARY, ADSM_SITE, ADSM_READING, (__VA_ARGS__))

/* A library object, such as an iterator, whose stored pointers a library call follows. */
#define ADSM_REACH(...) ::adsm::inserted::reach(ADSM_TEMPORARY, ADSM_SITE, ADSM_WRITING, (__VA_ARGS__))
#define ADSM_REACH_AT(...) ::adsm::inserted::reach_at(ADSM_TEMPORARY, ADSM_SITE, ADSM_WRITING, (__VA_ARGS__))
#define ADSM_REACH_READ(...) ::adsm::inserted::reach(ADSM_TEMPORARY, ADSM_SITE, ADSM_READING, (__VA_ARGS__))
#define ADSM_REACH_READ_AT(...)                                                                              \
  ::adsm::inserted::reach_at(ADSM_TEMPORARY, ADSM_SITE, ADSM_READING, (__VA_ARGS__))

/* The target of an atomic update: itself, its address, or an atomic_ref to it. */
#define ADSM_UPDATE(...) ::adsm::inserted::update(ADSM_TEMPORARY, ADSM_SITE, (__VA_ARGS__))
#define ADSM_UPDATE_AT(...) ::adsm::inserted::update_at(ADSM_TEMPORARY, ADSM_SITE, (__VA_ARGS__))
#define ADSM_UPDATE_THROUGH(...) ::adsm::inserted::update_through(ADSM_TEMPORARY, ADSM_SITE, (__VA_ARGS__))

/* A container of nodes, or its iterator. */
#define ADSM_NODES(...) ::adsm::inserted::nodes(ADSM_TEMPORARY, ADSM_SITE, ADSM_WRITING, (__VA_ARGS__))
#define ADSM_NODES_READ(...) ::adsm::inserted::nodes(ADSM_TEMPORARY, ADSM_SITE, ADSM_READING, (__VA_ARGS__))

/* One step from a class with operator-> towards its plain pointer. */
#define ADSM_ARROW(...) ::adsm::inserted::arrow((__VA_ARGS__))

/* An element of a std::initializer_list that has a comma in it, which nvcc must not see there. */
#define ADSM_LISTED(...) ::adsm::inserted::listed((__VA_ARGS__))

/* A wrapper, for every member of a pack. */
#define ADSM_PACK(...) ::adsm::inserted::each(__VA_ARGS__...)

/* A call into a library that runs on the device, and its arguments; see calls.h. */
#define ADSM_BEGIN_CALL(...)                                                                                 \
  (::adsm::inserted::is_constant() ? ::adsm::inserted::begun() : ::adsm::inserted::call(__VA_ARGS__).begin())
#define ADSM_CALL(adsm_kind, adsm_count, ...) ADSM_BEGIN_CALL(adsm_kind, adsm_count).end(__VA_ARGS__)
#define ADSM_VOID_CALL(adsm_kind, adsm_count, ...)                                                           \
  ((void)ADSM_BEGIN_CALL(adsm_kind, adsm_count), __VA_ARGS__, (void)::adsm::inserted::end_call())
#define ADSM_TELL_SIZED(adsm_role, adsm_size, ...) ::adsm::inserted::tell(adsm_role, adsm_size, (__VA_ARGS__))
#define ADSM_TELL_OBJECT(adsm_role, ...) ::adsm::inserted::tell_object(adsm_role, (__VA_ARGS__))

/* A function that a stream is going to call. */
#define ADSM_CALLBACK(adsm_kind, ...) ::adsm::inserted::callback(adsm_kind, ADSM_SITE, __VA_ARGS__)

/* The name of the parameter is there for the reader. */
#define adsmReleaseToDevice(...)                                                                             \
  (void)::adsm::inserted::launch { ADSM_SITE, __VA_ARGS__ }
#define ADSM_BIT(adsm_index) ((adsmParameters)1 << (adsm_index))
#define ADSM_READS(adsm_index, adsm_name) (::adsm::inserted::use{ADSM_BIT(adsm_index), 0, 0})
#define ADSM_WRITES(adsm_index, adsm_name) (::adsm::inserted::use{0, ADSM_BIT(adsm_index), 0})
#define ADSM_POLLS(adsm_index, adsm_name) (::adsm::inserted::use{0, 0, ADSM_BIT(adsm_index)})
#define ADSM_READS_ANY ADSM_READS(ADSM_ANY_PARAMETER, )
#define ADSM_WRITES_ANY ADSM_WRITES(ADSM_ANY_PARAMETER, )
