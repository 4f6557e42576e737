// The exchanges of staging.h that wait for their completion. Programs poll for that in tight loops, so the
// table has a mutex of its own, under which nothing else is called.
#include <pthread.h>
#include <stdatomic.h>

#include "staging.h"

enum { BUCKET_COUNT = 1021 }; // a prime, since requests are often aligned addresses

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct exchange *buckets[BUCKET_COUNT];
static atomic_size_t count;

void pending_keep(struct exchange *exchange, uintptr_t request) {
  pthread_mutex_lock(&mutex);
  exchange->request = request;
  exchange->next = buckets[request % BUCKET_COUNT];
  buckets[request % BUCKET_COUNT] = exchange;
  count++;
  pthread_mutex_unlock(&mutex);
}

struct exchange *pending_take(uintptr_t request) {
  struct exchange *taken = NULL;
  if (!count) return NULL;
  pthread_mutex_lock(&mutex);
  for (struct exchange **link = &buckets[request % BUCKET_COUNT], *each; (each = *link);) {
    if (each->request != request) {
      link = &each->next;
      continue;
    }
    *link = each->next;
    each->next = taken;
    taken = each;
    count--;
  }
  pthread_mutex_unlock(&mutex);
  return taken;
}
