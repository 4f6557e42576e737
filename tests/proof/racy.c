// Two threads store to one shared word in no order.
#include <adsm.h>
#include <pthread.h>

static int *words;
static pthread_barrier_t start;

// A thread's first store takes the runtime's lock, which would order the two. So that one comes earlier.
static void *store(void *own) {
  *(int *)own = 1;
  pthread_barrier_wait(&start);
  for (int i = 0; i < 1000; i++) *(volatile int *)words = i;
  pthread_barrier_wait(&start);
  return NULL;
}

int main(void) {
  pthread_t other;
  if (adsmMalloc((void **)&words, 3 * sizeof *words) || pthread_barrier_init(&start, NULL, 2)) return 1;
  if (pthread_create(&other, NULL, store, words + 1)) return 1;
  store(words + 2);
  return pthread_join(other, NULL);
}
