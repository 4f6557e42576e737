#include "block.h"

#include "memory.h"
#include "protection.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static struct crew *spares;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;

// Steps x fastest, and tells whether there was another index.
static bool advance(struct emu_index *index, struct emu_index size) {
  if (++index->x < size.x) return true;
  index->x = 0;
  if (++index->y < size.y) return true;
  index->y = 0;
  return ++index->z < size.z;
}

static void begin_thread(struct thread *thread) {
  struct block *block = thread->block;
  const uint32_t rank = block->started++;
  block->threads[rank] = thread;
  thread->visible.index = block->next_index;
  thread->visible.lane = rank % EMU_WARP_SIZE;
  thread->visible.warp = rank / EMU_WARP_SIZE;
  thread->visible.polls = thread->yields = 0;
  advance(&block->next_index, block->visible.size);
}

static void end_thread(struct thread *thread) {
  struct block *block = thread->block;
  const uint32_t warp = thread->visible.warp, lane = thread->visible.lane;
  block->threads[warp * EMU_WARP_SIZE + lane] = NULL;
  block->live--;
  block->warps[warp].live &= ~(1U << lane);
  if (block->barriers_in_use || block->warps[warp].waiting) barriers_note_exit(block, warp);
}

// What a fiber does for ever.
static _Noreturn void carry_threads(void *argument) {
  struct thread *thread = argument;
  for (;;) {
    struct block *block = thread->block;
    while (block->started < block->size) {
      begin_thread(thread);
      block->grid->kernel->run(&thread->visible, NULL, block->grid->arguments);
      end_thread(thread);
    }
    thread->next_idle = block->crew->idle;
    block->crew->idle = thread;
    thread_suspend(thread, THREAD_READY);
  }
}

void thread_suspend(struct thread *thread, enum thread_state state) {
  thread->state = state;
  fiber_switch(&thread->fiber, &thread->block->crew->scheduler);
}

void grid_fail(struct emu_thread *self, cudaError_t error) {
  struct thread *thread = (struct thread *)self;
  thread->block->error = error;
  for (;;) thread_suspend(thread, THREAD_READY);
}

void adsm_emu_trap(struct emu_thread *self) { grid_fail(self, cudaErrorLaunchFailure); }

// The thread is deep in its calls, so its fiber is of no further use.
void adsm_emu_exit(struct emu_thread *self) {
  struct thread *thread = (struct thread *)self;
  end_thread(thread);
  for (;;) thread_suspend(thread, THREAD_ABANDONED);
}

static void destroy_thread(struct thread *thread) {
  if (thread) fiber_destroy(&thread->fiber);
  free(thread);
}

static struct thread *create_thread(void) {
  struct thread *thread = calloc(1, sizeof *thread);
  if (!thread || !fiber_create(&thread->fiber, carry_threads, thread)) {
    free(thread);
    return NULL;
  }
  thread->visible.stack = (uintptr_t)thread->fiber.stack;
  return thread;
}

static struct thread *take_idle_thread(struct block *block) {
  struct thread *thread = block->crew->idle ? block->crew->idle : create_thread();
  if (!thread) return NULL;
  block->crew->idle = thread->next_idle;
  thread->block = block;
  thread->visible.block = &block->visible;
  return thread;
}

static void resume(struct block *block, struct thread *thread) {
  protection_suspect = &thread->visible;
  fiber_switch(&block->crew->scheduler, &thread->fiber);
  protection_suspect = NULL;
  if (thread->state == THREAD_ABANDONED) destroy_thread(thread);
}

static void start_threads(struct block *block) {
  while (block->started < block->size && !block->error) {
    struct thread *thread = take_idle_thread(block);
    if (thread)
      resume(block, thread);
    else
      block->error = cudaErrorLaunchOutOfResources;
  }
}

// Gives each thread that is ready one turn, and tells whether there was any.
static bool rotate(struct block *block) {
  bool moved = false;
  for (uint32_t rank = 0; rank < block->size && !block->error; rank++) {
    struct thread *thread = block->threads[rank];
    if (!thread || thread->state != THREAD_READY) continue;
    resume(block, thread);
    moved = true;
  }
  return moved;
}

static void report_deadlock(struct block *block) {
  const struct emu_index index = block->visible.index;
  fprintf(stderr,
          "adsm emulator: divergent barrier in kernel %s, block [%u,%u,%u]: %u threads wait for "
          "others that never arrive\n",
          block->grid->kernel->name, index.x, index.y, index.z, block->live);
  block->error = cudaErrorLaunchFailure;
}

static void start_block(struct block *block, struct emu_index index) {
  block->visible.index = index;
  block->started = block->barriers_in_use = 0;
  block->live = block->size;
  block->next_index = (struct emu_index){0};
  for (uint32_t first = 0; first < block->size; first += EMU_WARP_SIZE) {
    const uint32_t lanes = block->size - first;
    block->warps[first / EMU_WARP_SIZE] =
        (struct warp){.live = lanes < EMU_WARP_SIZE ? (1U << lanes) - 1 : ~0U};
  }
  start_threads(block);
}

// Gives the first `count` blocks turns until all have ended, or one fails.
static cudaError_t finish_blocks(struct block *first, size_t count) {
  for (bool busy = true; busy;) {
    busy = false;
    struct block *block = first;
    for (size_t i = 0; i < count; i++, block = block->next) {
      if (block->live && !block->error && !rotate(block)) report_deadlock(block);
      if (block->error) return block->error;
      busy |= block->live != 0;
    }
  }
  return cudaSuccess;
}

static struct block *create_block(struct crew *crew) {
  struct block *block = calloc(1, sizeof *block);
  if (!block) return NULL;
  block->crew = crew;
  block->visible.shared = mmap(NULL, EMU_SHARED_BYTES, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block->visible.shared != MAP_FAILED) return block;
  free(block);
  return NULL;
}

static bool prepare_blocks(struct crew *crew, const struct grid *grid, size_t count) {
  crew->workspace[0] = sizeof crew->workspace;
  crew->workspace[1] = 0;
  for (struct block **link = &crew->blocks; count--; link = &(*link)->next) {
    if (!*link) *link = create_block(crew);
    struct block *block = *link;
    if (!block) return false;
    block->grid = grid;
    block->error = cudaSuccess;
    block->size = grid->block_size.x * grid->block_size.y * grid->block_size.z;
    block->visible.window = memory_window(grid->device);
    block->visible.size = grid->block_size;
    block->visible.grid_size = grid->size;
    block->visible.dynamic_shared_bytes = grid->dynamic_shared_bytes;
    block->visible.workspace = grid->cooperative ? (uintptr_t)crew->workspace : 0;
  }
  return true;
}

static cudaError_t run_with(struct crew *crew, const struct grid *grid) {
  const size_t together = grid->cooperative ? (size_t)grid->size.x * grid->size.y * grid->size.z : 1;
  if (!prepare_blocks(crew, grid, together)) return cudaErrorLaunchOutOfResources;
  struct emu_index index = {0};
  cudaError_t error = cudaSuccess;
  for (bool more = true; more && !error;) {
    struct block *block = crew->blocks;
    for (size_t i = 0; i < together; i++, block = block->next) {
      start_block(block, index);
      more = advance(&index, grid->size);
    }
    error = finish_blocks(crew->blocks, together);
  }
  return error;
}

// A failed kernel leaves threads in mid-call.
static void dismiss_threads(struct crew *crew) {
  for (struct block *block = crew->blocks; block; block = block->next)
    for (uint32_t rank = 0; rank < block->size; rank++) {
      destroy_thread(block->threads[rank]);
      block->threads[rank] = NULL;
    }
}

static cudaError_t run_blocks(const struct grid *grid) {
  pthread_mutex_lock(&spares_lock);
  struct crew *crew = spares;
  if (crew) spares = crew->next_spare;
  pthread_mutex_unlock(&spares_lock);
  if (!crew) crew = calloc(1, sizeof *crew);
  if (!crew) return cudaErrorLaunchOutOfResources;

  const cudaError_t error = run_with(crew, grid);
  if (error) dismiss_threads(crew);
  pthread_mutex_lock(&spares_lock);
  crew->next_spare = spares;
  spares = crew;
  pthread_mutex_unlock(&spares_lock);
  return error;
}

// The thread is the program's. The kernel neither sees its floating-point settings nor changes its errno.
cudaError_t grid_run(const struct grid *grid) {
  const int host_errno = errno;
  protection_start();
  fenv_t host_environment;
  fegetenv(&host_environment);
  fesetenv(FE_DFL_ENV);
  const cudaError_t error = run_blocks(grid);
  fesetenv(&host_environment);
  errno = host_errno;
  return error;
}
