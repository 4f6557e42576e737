// GMAC gives each thread an address space, which these calls pass on. Here all threads share one, so what is
// left to pass is the choice of a GPU, and the order: a receiver waits for the sender and its kernels.
#include <adsm.h>

#include "errors.h"

struct letter {
  struct letter *next;
  pthread_t receiver;
  int device;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static struct letter *letters; // oldest first

void gmacSend(THREAD_T thread) {
  struct letter *letter = calloc(1, sizeof *letter);
  if (!letter) {
    fputs("adsm: error: gmacSend is out of memory\n", stderr);
    abort();
  }
  letter->receiver = thread;
  const cudaError_t error = cudaGetDevice(&letter->device);
  errors_note_cuda(error ? error : adsmSync());

  pthread_mutex_lock(&lock);
  struct letter **end = &letters;
  while (*end) end = &(*end)->next;
  *end = letter;
  pthread_cond_broadcast(&posted);
  pthread_mutex_unlock(&lock);
}

void gmacCopy(THREAD_T thread) { gmacSend(thread); }

static struct letter **own_letter(void) {
  struct letter **at = &letters;
  while (*at && !pthread_equal((*at)->receiver, pthread_self())) at = &(*at)->next;
  return at;
}

void gmacReceive(void) {
  pthread_mutex_lock(&lock);
  struct letter **at = own_letter();
  for (; !*at; at = own_letter()) pthread_cond_wait(&posted, &lock);
  struct letter *letter = *at;
  *at = letter->next;
  pthread_mutex_unlock(&lock);
  errors_note_cuda(cudaSetDevice(letter->device));
  free(letter);
}

void gmacSendReceive(THREAD_T thread) {
  gmacSend(thread);
  gmacReceive();
}
