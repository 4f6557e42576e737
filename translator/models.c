#include "models.h"

#include <string.h>

static const struct model c_rows[] = {
    {"malloc calloc aligned_alloc memalign valloc alloca getenv secure_getenv strerror mmap mmap64 "
     "__errno_location __h_errno_location __ctype_* localtime gmtime ctime setlocale",
     "", TRAIT_RETURNS_PRIVATE},
    {"realloc reallocarray", "-", TRAIT_RETURNS_PRIVATE},
    {"posix_memalign", "we", TRAIT_GIVES_PRIVATE},
    {"strdup", "rs", TRAIT_RETURNS_PRIVATE},
    {"strndup", "r1", TRAIT_RETURNS_PRIVATE},
    {"free munmap madvise mlock munlock va_start va_end va_copy prefetch object_size dynamic_object_size "
     "constant_p assume_aligned addressof launder expect classify_type",
     "...-", 0},

    {"memcpy memmove", "w2 r2", TRAIT_COPIES},
    {"memset", "w2", TRAIT_FILLS},
    {"mempcpy strncpy stpncpy strxfrm", "w2 r2", 0},
    {"memccpy", "w3 r3", 0},
    {"bcopy", "r2 w2", 0},
    {"bzero explicit_bzero getrandom getcwd gethostname", "w1", 0},
    {"memcmp bcmp", "r2 r2", 0},
    {"memchr memrchr", "r2", 0},
    {"memmem", "r1 r3", 0},
    {"strlen strcmp strcasecmp strcoll strchr strrchr strchrnul strstr strcasestr strspn strcspn strpbrk index "
     "rindex atoi atol atoll atof puts perror remove unlink rename fopen fopen64 open open64 system",
     "...rs", 0},
    {"strnlen", "r1", 0},
    {"strncmp strncasecmp", "r2 r2", 0},
    {"strcpy stpcpy strcat", "w+ rs", 0},
    {"strncat", "w+ r2", 0},
    {"strtol strtoll strtoul strtoull strtod strtof strtold strtoimax strtoumax", "rs we", 0},
    {"strtok", "wt rs", 0},
    {"strtok_r", "ws rs pe", 0},
    {"strsep", "pe rs", 0},
    {"getline getdelim", "pe we", 0},
    {"tsearch tfind tdelete", "f we", 0},
    {"hsearch hsearch_r insque remque", "k", 0},
    {"rand_r time frexp frexpf modf modff sincos sincosf remquo remquof", "...we", 0},
    {"qsort", "w1*2", 0},
    {"qsort_r", "w1*2 - - - f", 0},
    {"bsearch", "f r2*3", 0},

    {"printf", "rs ...r%", 0},
    {"fprintf dprintf syslog", "- rs ...r%", 0},
    {"sprintf", "w+ rs ...r%", 0},
    {"snprintf", "w1 - rs ...r%", 0},
    {"asprintf", "we rs ...r%", TRAIT_GIVES_PRIVATE},
    {"scanf", "rs ...w%", 0},
    {"fscanf", "- rs ...w%", 0},
    {"sscanf", "rs rs ...w%", 0},
    {"fputs", "rs", 0},
    {"fgets", "w1", 0},
    {"fread fread_unlocked", "w1*2", 0},
    {"fwrite fwrite_unlocked", "r1*2", 0},
    {"read pread pread64 recv", "- w2", TRAIT_WAITS},
    {"write pwrite pwrite64 send", "- r2", TRAIT_WAITS},
    {"readv writev preadv pwritev", "- p", TRAIT_WAITS},
    {"sendmsg recvmsg sendmmsg recvmmsg", "- p", TRAIT_WAITS},
    {"setbuf setvbuf setbuffer", "- k", 0},
    {"putenv fmemopen openlog", "k", 0},
    {"open_memstream", "k k", 0},
    {"aio_* lio_listio", "...k", TRAIT_WAITS},

    {"pthread_create", "we . - f", TRAIT_WAITS},
    {"thrd_create", "we - f", TRAIT_WAITS},
    {"pthread_join", "- we", TRAIT_WAITS},
    {"pthread_exit", "-", TRAIT_WAITS | TRAIT_LEAVES},
    {"pthread_setspecific tss_set", "- -", 0},
    {"on_exit", "- f", 0},
    {"pthread_* sem_* mtx_* cnd_* thrd_* wait* sleep usleep nanosleep sched_yield poll select epoll_* accept "
     "fork syscall __sync_* __atomic_* __c11_atomic_* atomic_* GOMP_*",
     "", TRAIT_WAITS},
    {"exit _exit _Exit quick_exit abort trap unreachable __assert* longjmp _longjmp siglongjmp err errx raise",
     "", TRAIT_LEAVES},
    {"setjmp _setjmp __sigsetjmp swapcontext", "", TRAIT_WAITS | TRAIT_LEAVES},
    {"dlsym dlvsym", "", TRAIT_RETURNS_CODE},
    {"*", "", 0},
};

// CUDA's void pointers are the device's to follow, and the hooks see to those.
static const struct model cuda_rows[] = {
    {"cudaMalloc cudaMallocHost cudaHostAlloc cudaMallocAsync", "we", TRAIT_WAITS | TRAIT_GIVES_PRIVATE},
    {"cudaMallocPitch", "we we", TRAIT_WAITS | TRAIT_GIVES_PRIVATE},
    {"cudaMallocManaged adsmMalloc cudaEventElapsedTime cudaEventCreate* cudaStreamCreate*", "we",
     TRAIT_WAITS},
    {"cudaStreamAttachMemAsync cudaMemPrefetchAsync cudaMemAdvise", "...-", TRAIT_WAITS},
    {"cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync", "...-",
     TRAIT_WAITS},
    {"cudaMemRangeGetAttribute", "w1", TRAIT_WAITS},
    {"cudaLaunchKernel cudaLaunchCooperativeKernel", "- - - p", TRAIT_WAITS},
    {"cudaLaunchKernelExC", ". - p", TRAIT_WAITS},
    {"cudaLaunchKernelEx", ". - ...f", TRAIT_WAITS},
    {"cudaLaunchHostFunc cudaStreamAddCallback cudaGraphAddHostNode cudaGraphAddNode cudaUserObjectCreate "
     "cuLaunchHostFunc cuStreamAddCallback",
     "...-", TRAIT_WAITS | TRAIT_CALLS_BACK},
    {"cuLaunch* cuMemcpy* cuMemset* cuGraphLaunch cuStreamWaitValue* cuStreamWriteValue* cuStreamBatchMemOp* "
     "cuMemFree* cuCtxCreate*",
     "...-", TRAIT_WAITS | TRAIT_UNHOOKED},
    {"cudaGetDriverEntryPoint* cuGetProcAddress*", "", TRAIT_WAITS | TRAIT_RETURNS_CODE},
    {"cudaGetErrorString cudaGetErrorName", "", TRAIT_RETURNS_PRIVATE},
    {"adsmAcquire* adsmRelease* adsmHold* adsmLeave adsmCheck adsmInArena", "...-", TRAIT_WAITS},
    {"cuda* adsm*", "", TRAIT_WAITS},
    {"*", "", 0},
};

// Rows go by the bare name, so each must hold for every function and method of that name. Here `f` says
// that a pointer which is passed by reference is only copied.
static const struct model cxx_rows[] = {
    {"move", "", TRAIT_TAKES_RANGE},
    {"move forward move_if_noexcept as_const addressof get tie forward_as_tuple ref cref back_inserter "
     "front_inserter inserter",
     "...f", TRAIT_ONLY_POINTS},
    {"swap exchange min max minmax make_pair make_tuple push_back begin end cbegin cend size data", "...f",
     0},
    {"span unique_ptr shared_ptr reset reference_wrapper", "...c", 0},
    {"distance next prev", "...-", 0},
    {"monotonic_buffer_resource setg setp setbuf pubsetbuf istrstream ostrstream strstream strstreambuf ctype",
     "k", 0},
    {"accumulate inner_product equal mismatch find find_if count count_if all_of any_of none_of min_element "
     "max_element minmax_element is_sorted lower_bound upper_bound binary_search operator<< vector basic_string "
     "basic_string_view append reduce transform_reduce find_if_not lexicographical_compare",
     "...r", 0},
    {"copy copy_if copy_backward transform partial_sum", "r r", TRAIT_TAKES_RANGE},
    {"join wait wait_for wait_until lock unlock try_lock load store sleep_for atomic_* arrive_and_wait acquire",
     "", TRAIT_WAITS},
    {"*", "", 0},
};

static const struct model device_library = {"*", "", TRAIT_WAITS};

static const struct model *find_row(const struct model *rows, const char *name) {
  while (!equal(rows->names, "*") && !is_among(name, rows->names)) rows++;
  return rows;
}

// __builtin_memcpy is memcpy.
static const char *plain_name(const char *name) {
  return starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

static const struct model *cxx_row(const struct function *function) {
  const struct model *row = find_row(cxx_rows, function->name);
  const types parameters = function->type->parameters;
  const bool takes_range = parameters.count > 2 && parameters.items[0] == parameters.items[1];
  return row->traits & TRAIT_TAKES_RANGE && !takes_range ? find_row(row + 1, function->name) : row;
}

static const struct model *look_up(const struct function *function) {
  const struct model *row = find_row(c_rows, plain_name(function->name));
  switch (function->family) {
  case FAMILY_C: return row;
  case FAMILY_CUDA:
    return equal(row->names, "*") || function->class_of ? find_row(cuda_rows, function->name) : row;
  case FAMILY_CXX: return cxx_row(function);
  case FAMILY_CCCL: return &device_library;
  default: return function->is_generated ? find_row(cxx_rows, "") : NULL;
  }
}

const struct model *model_of(const struct function *function) {
  static struct map known;
  if (!function || function->body) return NULL;
  void **slot = map_slot(&known, (const void *)&function, sizeof(const struct function *));
  if (!*slot) *slot = (void *)look_up(function);
  return *slot;
}

bool model_has(const struct function *function, enum trait trait) {
  const struct model *model = model_of(function);
  return model && (model->traits & trait);
}

const char *model_argument(const struct model *model, size_t index) {
  const char *word = model->arguments;
  for (; index && *word && !starts_with(word, "..."); index--) {
    word += strcspn(word, " ");
    word += strspn(word, " ");
  }
  if (starts_with(word, "...")) word += strlen("...");
  return *word ? copy_of(word, strcspn(word, " ")) : ".";
}
