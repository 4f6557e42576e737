#include "transfer.h"

#include <stdatomic.h>

#include "driver.h"
#include "pages.h"
#include "report.h"
#include "site.h"
#include "stats.h"
#include "trace.h"
#include "usage.h"
#include "workers.h"

enum {
  // A load is what one buffer carries: long enough to fill the bus, short enough to stay in cache.
  LOAD_SIZE = 1 << 20,
  // A further thread repays its wake-up from this many loads on.
  LOADS_PER_THREAD = 2,
  // Objects are at least this far apart only if something but padding lies between them.
  LARGEST_PADDING = 256,
  // Well within what any device takes for a 2-D copy.
  LARGEST_PITCH = 1 << 30,
};

struct piece {
  uintptr_t device;
  char *host;
  size_t size;
  bool is_row;
};

struct load {
  size_t first_piece, piece_count, size;
};

// The CPU copies through one of a thread's two buffers while the bus uses the other.
struct buffer {
  char *bytes;
  CUevent arrived;
  const struct load *load; // on the bus, or NULL
};

struct lane {
  CUstream stream;
  struct buffer buffers[2];
};

static struct lane lanes[MAX_WORKERS + 1];
static LIST(struct piece) pieces;
static LIST(struct load) loads;
static size_t gathered;
static atomic_size_t next_load;
static enum direction current_direction;

static void must(CUresult result) { driver_must(result, "moving shared memory"); }

static void add_piece(struct piece piece) {
  if (!loads.count || loads.items[loads.count - 1].size + piece.size > LOAD_SIZE)
    LIST_PUSH(loads, (struct load){.first_piece = pieces.count});
  LIST_PUSH(pieces, piece);
  loads.items[loads.count - 1].piece_count++;
  loads.items[loads.count - 1].size += piece.size;
  gathered += piece.size;
}

// Neighbouring objects travel as one piece, with the padding between them.
static bool extend_last_piece(struct piece next) {
  if (!pieces.count) return false;
  struct piece *last = &pieces.items[pieces.count - 1];
  struct load *load = &loads.items[loads.count - 1];
  const size_t gap = next.device - (last->device + last->size), growth = gap + next.size;
  const bool in_place = (uintptr_t)last->host == last->device && (uintptr_t)next.host == next.device;
  if (!in_place || gap > LARGEST_PADDING || load->size + growth > LOAD_SIZE) return false;
  last->size += growth;
  load->size += growth;
  gathered += growth;
  return true;
}

void transfer_add(uintptr_t device, void *host, size_t size) {
  usage_note_part(device, size);
  for (size_t done = 0; done < size; done += LOAD_SIZE) {
    const struct piece piece = {device + done, (char *)host + done, smaller(size - done, LOAD_SIZE), false};
    if (!extend_last_piece(piece)) add_piece(piece);
  }
}

void transfer_add_row(uintptr_t device, void *host, size_t size) {
  usage_note_part(device, size);
  add_piece((struct piece){device, host, size, true});
}

static CUresult open_stream(struct lane *lane) {
  return lane->stream ? CUDA_SUCCESS : driver.cuStreamCreate(&lane->stream, CU_STREAM_NON_BLOCKING);
}

static void open_buffers(struct lane *lane) {
  if (lane->buffers[0].bytes) return;
  void *bytes = NULL;
  must(open_stream(lane));
  must(driver.cuMemHostAlloc(&bytes, 2 * (size_t)LOAD_SIZE, 0));
  for (size_t i = 0; i < 2; i++) {
    lane->buffers[i].bytes = (char *)bytes + i * LOAD_SIZE;
    must(driver.cuEventCreate(&lane->buffers[i].arrived, CU_EVENT_DISABLE_TIMING));
  }
}

// How many pieces from `first` on are of one size and evenly spaced.
static size_t count_rows(const struct piece *first, const struct piece *end) {
  const size_t pitch = first + 1 < end ? first[1].device - first->device : 0;
  size_t count = 1;
  while (first->is_row && pitch >= first->size && pitch <= LARGEST_PITCH && first + count < end &&
         first[count].size == first->size && first[count].device == first->device + count * pitch)
    count++;
  return count;
}

// In the buffer the rows lie side by side.
static CUresult send_rows(const struct piece *rows, size_t count, char *packed, CUstream stream) {
  const bool is_upload = current_direction == TO_DEVICE;
  if (count == 1)
    return is_upload ? driver.cuMemcpyHtoDAsync(rows->device, packed, rows->size, stream)
                     : driver.cuMemcpyDtoHAsync(packed, rows->device, rows->size, stream);
  const size_t pitch = rows[1].device - rows->device;
  const CUDA_MEMCPY2D copy = {.srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                              .srcHost = packed,
                              .srcDevice = rows->device,
                              .srcPitch = is_upload ? rows->size : pitch,
                              .dstMemoryType = is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                              .dstHost = packed,
                              .dstDevice = rows->device,
                              .dstPitch = is_upload ? pitch : rows->size,
                              .WidthInBytes = rows->size,
                              .Height = count};
  return driver.cuMemcpy2DAsync(&copy, stream);
}

static void send(const struct lane *lane, struct buffer *buffer, const struct load *load) {
  char *at = buffer->bytes;
  const struct piece *piece = &pieces.items[load->first_piece], *end = piece + load->piece_count;
  for (size_t count; piece < end; at += count * piece->size, piece += count) {
    count = count_rows(piece, end);
    for (size_t i = 0; current_direction == TO_DEVICE && i < count; i++)
      pages_read(at + i * piece->size, piece[i].host, piece->size);
    must(send_rows(piece, count, at, lane->stream));
  }
  must(driver.cuEventRecord(buffer->arrived, lane->stream));
  buffer->load = load;
}

static void land(struct buffer *buffer) {
  const struct load *load = buffer->load;
  if (!load) return;
  must(driver.cuEventSynchronize(buffer->arrived));
  const char *at = buffer->bytes;
  for (size_t i = 0; current_direction == TO_HOST && i < load->piece_count; i++) {
    const struct piece *piece = &pieces.items[load->first_piece + i];
    pages_write(piece->host, at, piece->size);
    at += piece->size;
  }
  buffer->load = NULL;
}

static const char *const span_names[] = {[TO_DEVICE] = "adsm: to device", [TO_HOST] = "adsm: to host"};

// Returns how many bytes this lane took.
static size_t carry_loads(struct lane *lane) {
  size_t turn = 0, carried = 0;
  for (size_t load; (load = atomic_fetch_add(&next_load, 1)) < loads.count; turn ^= 1) {
    open_buffers(lane);
    land(&lane->buffers[turn]);
    send(lane, &lane->buffers[turn], &loads.items[load]);
    carried += loads.items[load].size;
  }
  land(&lane->buffers[turn]);
  land(&lane->buffers[turn ^ 1]);
  return carried;
}

static void carry_as_worker(unsigned worker) {
  site_set("(helping another thread)");
  const struct trace_span span = trace_begin(span_names[current_direction]);
  driver_enter();
  const size_t carried = carry_loads(&lanes[worker]);
  driver_leave();
  trace_end(span, carried);
}

// Returns whether any helper has started.
static bool begin(enum direction direction, size_t helpers) {
  current_direction = direction;
  next_load = 0;
  return helpers && workers_start(carry_as_worker, (unsigned)smaller(helpers, MAX_WORKERS));
}

static void end(bool is_helped) {
  if (is_helped) workers_finish();
  pieces.count = loads.count = gathered = 0;
}

// Returns how long it took.
static long long carry_all(enum direction direction) {
  const struct trace_span span = trace_begin(span_names[direction]);
  const bool is_helped = begin(direction, (loads.count - 1) / LOADS_PER_THREAD);
  const size_t carried = carry_loads(&lanes[0]);
  end(is_helped);
  return trace_end(span, carried);
}

void transfer_run(enum direction direction) {
  if (!loads.count) return;
  stats_add(direction == TO_DEVICE ? BYTES_TO_DEVICE : BYTES_TO_HOST, gathered);
  usage_note_transfer(direction, carry_all(direction));
}

void transfer_inspect(void) {
  usage_forget_parts();
  if (loads.count) carry_all(TO_HOST);
}

void transfer_start_to_host(void) {
  if (!begin(TO_HOST, 1 + loads.count / LOADS_PER_THREAD)) {
    transfer_run(TO_HOST);
    return;
  }
  stats_add(BYTES_TO_HOST, gathered);
  usage_note_transfer(TO_HOST, 0);
}

void transfer_finish(void) {
  const struct trace_span span = trace_begin("adsm: wait for a transfer");
  end(true);
  usage_note_late_wait(trace_end(span, 0));
}

bool transfer_zero(uintptr_t device, size_t size) {
  struct lane *lane = &lanes[0];
  return !open_stream(lane) && !driver.cuMemsetD8Async(device, 0, size, lane->stream) &&
         !driver.cuStreamSynchronize(lane->stream);
}

void transfer_close(void) {
  for (struct lane *lane = lanes; lane <= lanes + MAX_WORKERS; lane++) {
    if (lane->stream) driver.cuStreamDestroy(lane->stream);
    if (lane->buffers[0].bytes) {
      driver.cuMemFreeHost(lane->buffers[0].bytes);
      for (size_t i = 0; i < 2; i++) driver.cuEventDestroy(lane->buffers[i].arrived);
    }
    *lane = (struct lane){0};
  }
}
