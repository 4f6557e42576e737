// The runtime API for streams, events and callbacks.
#include "queue.h"
#include "services.h"

#include <stdlib.h>

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = LEAST_PRIORITY;
  if (greatest) *greatest = GREATEST_PRIORITY;
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return error_record(stream_create(stream, cudaStreamDefault, 0));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return error_record(stream_create(stream, flags, 0));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  if (priority > LEAST_PRIORITY) priority = LEAST_PRIORITY;
  if (priority < GREATEST_PRIORITY) priority = GREATEST_PRIORITY;
  return error_record(stream_create(stream, flags, priority));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return error_record(stream_destroy(stream)); }

API_TWINS(cudaStreamSynchronize, _ptsz, (cudaStream_t stream), stream_wait(ON(stream)));
API_TWINS(cudaStreamQuery, _ptsz, (cudaStream_t stream), stream_query(ON(stream)));
API_TWINS(cudaStreamWaitEvent, _ptsz, (cudaStream_t stream, cudaEvent_t event, unsigned flags),
          flags ? cudaErrorInvalidValue : stream_follow(ON(stream), event));

// Ids start at 1, so that of a bad handle is 0.
static struct stream_traits traits_of(cudaStream_t stream) {
  struct stream_traits traits = {0};
  stream_describe(stream, &traits);
  return traits;
}

#define ANSWER_FOR(stream, to, value)                                                                        \
  (traits_of(stream).id ? ANSWER(to, value) : cudaErrorInvalidResourceHandle)

API_TWINS(cudaStreamGetFlags, _ptsz, (cudaStream_t stream, unsigned *flags),
          ANSWER_FOR(ON(stream), flags, traits_of(ON(stream)).flags));
API_TWINS(cudaStreamGetPriority, _ptsz, (cudaStream_t stream, int *priority),
          ANSWER_FOR(ON(stream), priority, traits_of(ON(stream)).priority));
API_TWINS(cudaStreamGetId, _ptsz, (cudaStream_t stream, unsigned long long *id),
          ANSWER_FOR(ON(stream), id, traits_of(ON(stream)).id));
API_TWINS(cudaStreamGetDevice, _ptsz, (cudaStream_t stream, int *device), ANSWER_FOR(ON(stream), device, 0));
API_TWINS(cudaStreamIsCapturing, _ptsz, (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
          ANSWER_FOR(ON(stream), status, cudaStreamCaptureStatusNone));

// Has one of the two functions.
struct callback {
  struct work work;
  cudaHostFn_t plain;
  cudaStreamCallback_t with_status;
  cudaStream_t stream;
  void *data;
};

static cudaError_t run_callback(struct work *work, cudaError_t fault) {
  const struct callback *callback = (struct callback *)work;
  services_flush_output();
  if (callback->with_status)
    callback->with_status(callback->stream, fault, callback->data);
  else if (!fault)
    callback->plain(callback->data);
  return fault;
}

static cudaError_t add_callback(cudaStream_t stream, struct callback model) {
  if (!model.plain && !model.with_status) return cudaErrorInvalidValue;
  struct callback *callback = malloc(sizeof *callback);
  model.work.run = run_callback;
  if (callback) *callback = model;
  return queue_submit(stream, (struct work *)callback);
}

API_TWINS(cudaLaunchHostFunc, _ptsz, (cudaStream_t stream, cudaHostFn_t function, void *data),
          add_callback(ON(stream), (struct callback){.plain = function, .data = data}));
API_TWINS(cudaStreamAddCallback, _ptsz,
          (cudaStream_t stream, cudaStreamCallback_t function, void *data, unsigned flags),
          flags ? cudaErrorInvalidValue
                : add_callback(ON(stream),
                               (struct callback){.with_status = function, .stream = stream, .data = data}));

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return error_record(event_create(event, cudaEventDefault));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return error_record(event_create(event, flags));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return error_record(event_destroy(event)); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return error_record(event_wait(event)); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return error_record(event_query(event)); }

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return error_record(event_elapsed(milliseconds, start, end));
}

API_TWINS(cudaEventRecord, _ptsz, (cudaEvent_t event, cudaStream_t stream), event_record(event, ON(stream)));
API_TWINS(cudaEventRecordWithFlags, _ptsz, (cudaEvent_t event, cudaStream_t stream, unsigned flags),
          flags ? cudaErrorInvalidValue : event_record(event, ON(stream)));
