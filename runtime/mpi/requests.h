// The life of an exchange: it is filled when its operation starts, and lands when that completes.
//
// MPI may reuse a request on another thread as soon as it is complete, so an exchange is taken out of the
// table before any call that may complete it, and put back if its request lives on.

// Where exchanges wait whose request the program has freed while it was active. Each has it in `orphan`.
#define ORPHANS UINTPTR_MAX

static inline uintptr_t key_of(MPI_Request request) { return (uintptr_t)request; }

static inline int class_of(int result) {
  int kind = MPI_SUCCESS;
  if (result) PMPI_Error_class(result, &kind);
  return kind;
}

static inline size_t bytes_received(const MPI_Status *status) {
  MPI_Count size = 0;
  int is_cancelled = 0;
  PMPI_Test_cancelled(status, &is_cancelled);
  if (!is_cancelled) PMPI_Get_elements_x(status, MPI_BYTE, &size);
  return size > 0 ? (size_t)size : 0;
}

static inline void activate(struct exchange *chain) {
  for (; chain; chain = chain->next) {
    staging_fill(chain);
    chain->is_active = true;
  }
}

static inline void complete(struct exchange *chain, int result, const MPI_Status *status) {
  const bool has_data = !result || class_of(result) == MPI_ERR_TRUNCATE;
  for (; chain; chain = chain->next) {
    if (chain->is_active && has_data)
      staging_land(chain, chain->is_receive ? bytes_received(status) : SIZE_MAX);
    chain->is_active = false;
  }
}

static inline void keep_or_close(struct exchange *chain, MPI_Request request) {
  for (struct exchange *each; (each = chain);) {
    chain = each->next;
    if (request == MPI_REQUEST_NULL)
      staging_close(each);
    else
      pending_keep(each, key_of(request));
  }
}

// A program learns that such an operation is over from some later one.
static inline void collect_orphans(void) {
  for (struct exchange *chain = pending_take(ORPHANS), *each; (each = chain);) {
    MPI_Request request = (MPI_Request)each->orphan;
    MPI_Status status;
    int is_done = 0;
    chain = each->next;
    each->next = NULL;
    const int result = PMPI_Test(&request, &is_done, &status);
    if (!result && !is_done) {
      pending_keep(each, ORPHANS);
      continue;
    }
    complete(each, result, &status);
    if (request != MPI_REQUEST_NULL) PMPI_Request_free(&request);
    staging_close(each);
  }
}

static inline void begin(const struct call *call) {
  if (call->form != PERSISTENT) activate(call->exchange);
}

static inline int end_blocking(const struct call *call, int result, const MPI_Status *status) {
  complete(call->exchange, result, status);
  keep_or_close(call->exchange, MPI_REQUEST_NULL);
  collect_orphans();
  return result;
}

static inline int end_with_request(const struct call *call, int result, const MPI_Request *request) {
  if (call->exchange) keep_or_close(call->exchange, result ? MPI_REQUEST_NULL : *request);
  return result;
}

#define SPREAD(...) __VA_ARGS__

// `plan` stages the buffers of `call`. The lists come in parentheses.
#define BLOCKING_CALL(name, parameters, arguments, plan)                                                     \
  STAND_IN(name, parameters) {                                                                               \
    struct call call = {BLOCKING, NULL};                                                                     \
    if (has_shared_memory()) (void)(plan);                                                                   \
    begin(&call);                                                                                            \
    return end_blocking(&call, __real_##name arguments, NULL);                                               \
  }

#define CALL_WITH_REQUEST(form, name, parameters, arguments, plan)                                           \
  STAND_IN(name, (SPREAD parameters, MPI_Request * request)) {                                               \
    struct call call = {form, NULL};                                                                         \
    if (has_shared_memory()) (void)(plan);                                                                   \
    begin(&call);                                                                                            \
    return end_with_request(&call, __real_##name(SPREAD arguments, request), request);                       \
  }

static inline void start(MPI_Request request) {
  struct exchange *chain = pending_take(key_of(request));
  activate(chain);
  keep_or_close(chain, request);
}

STAND_IN(MPI_Start, (MPI_Request * request)) {
  if (request) start(*request);
  return __real_MPI_Start(request);
}

STAND_IN(MPI_Startall, (int count, MPI_Request *requests)) {
  for (int i = 0; requests && i < count; i++) start(requests[i]);
  return __real_MPI_Startall(count, requests);
}

// The requests of one call that waits or tests.
struct batch {
  int count;
  const MPI_Request *requests;
  struct exchange **taken; // NULL if none is staged
  MPI_Status *statuses, *own_statuses;
};

// A receive's size is in its status, so there are statuses even if the program wants none.
static inline struct batch open_batch(int count, const MPI_Request *requests, MPI_Status *statuses,
                                      bool is_ignored) {
  struct batch batch = {count, requests, NULL, statuses, NULL};
  for (int i = 0; requests && i < count; i++) {
    struct exchange *chain = pending_take(key_of(requests[i]));
    if (chain && !batch.taken)
      batch.taken = (struct exchange **)report_if_null(calloc((size_t)count, sizeof(struct exchange *)));
    if (chain) batch.taken[i] = chain;
  }
  if (batch.taken && is_ignored)
    batch.statuses = batch.own_statuses = report_if_null(calloc((size_t)count, sizeof(MPI_Status)));
  return batch;
}

// `done` requests are complete: those at `indices` or, for NULL, the first ones.
static inline int close_batch(const struct batch *batch, int result, int done, const int *indices) {
  const bool has_own_results = class_of(result) == MPI_ERR_IN_STATUS;
  for (int i = 0; batch->taken && i < done; i++) {
    const int index = indices ? indices[i] : i, own = has_own_results ? batch->statuses[i].MPI_ERROR : result;
    if (index >= 0 && index < batch->count && class_of(own) != MPI_ERR_PENDING)
      complete(batch->taken[index], own, &batch->statuses[i]);
  }
  for (int i = 0; batch->taken && i < batch->count; i++) keep_or_close(batch->taken[i], batch->requests[i]);
  free((void *)batch->taken);
  free(batch->own_statuses);
  collect_orphans();
  return result;
}

STAND_IN(MPI_Wait, (MPI_Request * request, MPI_Status *status)) {
  const struct batch batch = open_batch(1, request, status, status == MPI_STATUS_IGNORE);
  return close_batch(&batch, __real_MPI_Wait(request, batch.statuses), 1, NULL);
}

STAND_IN(MPI_Test, (MPI_Request * request, int *is_done, MPI_Status *status)) {
  const struct batch batch = open_batch(1, request, status, status == MPI_STATUS_IGNORE);
  const int result = __real_MPI_Test(request, is_done, batch.statuses);
  return close_batch(&batch, result, is_done && *is_done, NULL);
}

STAND_IN(MPI_Request_get_status, (MPI_Request request, int *is_done, MPI_Status *status)) {
  const struct batch batch = open_batch(1, &request, status, status == MPI_STATUS_IGNORE);
  const int result = __real_MPI_Request_get_status(request, is_done, batch.statuses);
  return close_batch(&batch, result, is_done && *is_done, NULL);
}

STAND_IN(MPI_Waitany, (int count, MPI_Request *requests, int *index, MPI_Status *status)) {
  const struct batch batch = open_batch(count, requests, status, status == MPI_STATUS_IGNORE);
  return close_batch(&batch, __real_MPI_Waitany(count, requests, index, batch.statuses), index != NULL,
                     index);
}

STAND_IN(MPI_Testany, (int count, MPI_Request *requests, int *index, int *is_done, MPI_Status *status)) {
  const struct batch batch = open_batch(count, requests, status, status == MPI_STATUS_IGNORE);
  const int result = __real_MPI_Testany(count, requests, index, is_done, batch.statuses);
  return close_batch(&batch, result, index && is_done && *is_done, index);
}

STAND_IN(MPI_Waitall, (int count, MPI_Request *requests, MPI_Status *statuses)) {
  const struct batch batch = open_batch(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  return close_batch(&batch, __real_MPI_Waitall(count, requests, batch.statuses), count, NULL);
}

STAND_IN(MPI_Testall, (int count, MPI_Request *requests, int *is_done, MPI_Status *statuses)) {
  const struct batch batch = open_batch(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  const int result = __real_MPI_Testall(count, requests, is_done, batch.statuses);
  return close_batch(&batch, result, result || *is_done ? count : 0, NULL);
}

// With no active request, `done` is MPI_UNDEFINED, which is negative.
#define SOME(name)                                                                                           \
  STAND_IN(name, (int count, MPI_Request *requests, int *done, int *indices, MPI_Status *statuses)) {        \
    const struct batch batch = open_batch(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);       \
    const int result = __real_##name(count, requests, done, indices, batch.statuses);                        \
    return close_batch(&batch, result, !result || class_of(result) == MPI_ERR_IN_STATUS ? *done : 0,         \
                       indices);                                                                             \
  }
SOME(MPI_Waitsome)
SOME(MPI_Testsome)

// The copy must live as long as the operation, so an active request is freed only when it is complete.
STAND_IN(MPI_Request_free, (MPI_Request * request)) {
  struct exchange *chain = request ? pending_take(key_of(*request)) : NULL;
  if (!chain || !chain->is_active) {
    keep_or_close(chain, MPI_REQUEST_NULL);
    return __real_MPI_Request_free(request);
  }
  if (chain->next) keep_or_close(chain->next, *request);
  chain->orphan = key_of(*request);
  pending_keep(chain, ORPHANS);
  *request = MPI_REQUEST_NULL;
  collect_orphans();
  return MPI_SUCCESS;
}

BLOCKING_CALL(MPI_Barrier, (MPI_Comm comm), (comm), 0)
