// Messages from one process to another, and packing.

static inline void plan_send(struct call *call, struct buffer *from, int peer) {
  if (peer != MPI_PROC_NULL) stage_parts(call, from, 1, READ);
}

static inline void plan_receive(struct call *call, struct buffer *to, int peer, enum use also) {
  stage_parts(call, to, 1, (peer == MPI_PROC_NULL ? UNUSED : WRITTEN) | also);
  if (call->exchange) call->exchange->is_receive = true;
}

#define ALL_FORMS(blocking, immediate, ...)                                                                  \
  BLOCKING_CALL(blocking, __VA_ARGS__)                                                                       \
  CALL_WITH_REQUEST(IMMEDIATE, immediate, __VA_ARGS__)                                                       \
  CALL_WITH_REQUEST(PERSISTENT, blocking##_init, __VA_ARGS__)

#define SEND(blocking, immediate)                                                                            \
  ALL_FORMS(blocking, immediate,                                                                             \
            (const void *from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm),              \
            (from, count, type, peer, tag, comm), plan_send(&call, EVEN(from, count, type), peer))

SEND(MPI_Send, MPI_Isend)
SEND(MPI_Bsend, MPI_Ibsend)
SEND(MPI_Rsend, MPI_Irsend)
SEND(MPI_Ssend, MPI_Issend)

#define CALL_WITH_STATUS(name, parameters, arguments, plan)                                                  \
  STAND_IN(name, (SPREAD parameters, MPI_Status * status)) {                                                 \
    struct call call = {BLOCKING, NULL};                                                                     \
    MPI_Status own;                                                                                          \
    if (has_shared_memory()) (void)(plan);                                                                   \
    if (status == MPI_STATUS_IGNORE) status = &own;                                                          \
    begin(&call);                                                                                            \
    return end_blocking(&call, __real_##name(SPREAD arguments, status), status);                             \
  }

#define RECEIVE(...)                                                                                         \
  CALL_WITH_STATUS(MPI_Recv, __VA_ARGS__)                                                                    \
  CALL_WITH_REQUEST(IMMEDIATE, MPI_Irecv, __VA_ARGS__)                                                       \
  CALL_WITH_REQUEST(PERSISTENT, MPI_Recv_init, __VA_ARGS__)

RECEIVE((void *to, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm),
        (to, count, type, peer, tag, comm), plan_receive(&call, EVEN(to, count, type), peer, UNUSED))

#define MATCHED_RECEIVE(...)                                                                                 \
  CALL_WITH_STATUS(MPI_Mrecv, __VA_ARGS__)                                                                   \
  CALL_WITH_REQUEST(IMMEDIATE, MPI_Imrecv, __VA_ARGS__)

MATCHED_RECEIVE((void *to, int count, MPI_Datatype type, MPI_Message *message), (to, count, type, message),
                plan_receive(&call, EVEN(to, count, type),
                             message && *message == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : MPI_ANY_SOURCE,
                             UNUSED))

CALL_WITH_STATUS(MPI_Sendrecv,
                 (const void *from, int sent, MPI_Datatype sent_type, int target, int sent_tag, void *to,
                  int count, MPI_Datatype type, int source, int tag, MPI_Comm comm),
                 (from, sent, sent_type, target, sent_tag, to, count, type, source, tag, comm),
                 (plan_send(&call, EVEN(from, sent, sent_type), target),
                  plan_receive(&call, EVEN(to, count, type), source, UNUSED)))

CALL_WITH_STATUS(MPI_Sendrecv_replace,
                 (void *both, int count, MPI_Datatype type, int target, int sent_tag, int source, int tag,
                  MPI_Comm comm),
                 (both, count, type, target, sent_tag, source, tag, comm),
                 plan_receive(&call, EVEN(both, count, type), source,
                              target == MPI_PROC_NULL ? UNUSED : READ))

// Packed data takes the bytes of its type, from `position` on.
static inline void plan_packed(struct call *call, void **packed, int room, const int *position,
                               struct buffer *plain, enum use use) {
  MPI_Count size = 0;
  if (!position || plain->type == MPI_DATATYPE_NULL) return;
  PMPI_Type_size_x(plain->type, &size);
  const MPI_Aint offset = *position, wanted = (MPI_Aint)size * plain->count;
  if (wanted > room - offset) return;
  stage_parts(call, plain, 1, use == READ ? WRITTEN : READ);
  stage_parts(call, BUFFER(*packed, .count = wanted, .type = MPI_BYTE, .offsets = &offset), 1, use);
}

BLOCKING_CALL(MPI_Pack,
              (const void *from, int count, MPI_Datatype type, void *to, int room, int *position,
               MPI_Comm comm),
              (from, count, type, to, room, position, comm),
              plan_packed(&call, &to, room, position, EVEN(from, count, type), WRITTEN))

BLOCKING_CALL(MPI_Unpack,
              (const void *from, int room, int *position, void *to, int count, MPI_Datatype type,
               MPI_Comm comm),
              (from, room, position, to, count, type, comm),
              plan_packed(&call, (void **)&from, room, position, EVEN(to, count, type), READ))
