// What it costs to have many objects. `objects launches` times launches beside ten idle objects and beside
// 100,000, and `objects instructions` counts what they execute, which no other load disturbs.
// `objects churn` watches memory over a million allocations and frees.
#include <adsm.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <vector>

enum { FEW = 10, MANY = 100000, IDLE_SIZE = 200, ROUNDS = 11, LAUNCHES = 5000 };
enum { ALLOCATIONS = 1000000, LIVE = 1000, SAMPLES = 10, LAUNCH_PERIOD = 100, LARGE_PERIOD = 1000 };

static void must(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "objects: %s: %s\n", what, cudaGetErrorString(cudaGetLastError()));
  exit(1);
}

static int *allocate(size_t size) {
  int *object;
  must(!adsmMalloc(&object, size), "an allocation failed");
  return object;
}

static void release(void *object) { must(!adsmFree(object), "a free failed"); }
static void wait_for_device() { must(!adsmSync(), "a kernel failed"); }

static double microseconds() {
  using namespace std::chrono;
  return duration<double, std::micro>(steady_clock::now().time_since_epoch()).count();
}

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Counter {
  int value, *address;
};

static __global__ void count_closed(int *value) { ++*value; }
static __global__ void count_open(Counter *counter) { ++*counter->address; }

struct Case {
  const char *name;
  bool is_open, is_round_trip;
  std::vector<double> beside_few, beside_many;
};

static Counter *new_counter() {
  Counter *counter = (Counter *)allocate(sizeof *counter);
  counter->address = &counter->value;
  return counter;
}

static void launch(const Case &each, Counter *counter) {
  if (each.is_open)
    count_open<<<1, 1>>>(counter);
  else
    count_closed<<<1, 1>>>(&counter->value);
}

// In a round trip the host counts too, so the counter crosses the bus both ways for each launch.
static double time_launches(const Case &each, Counter *counter, int launches) {
  counter->value = 0;
  const double start = microseconds();
  for (int i = 0; i < launches; i++) {
    launch(each, counter);
    if (!each.is_round_trip) continue;
    wait_for_device();
    counter->value++;
  }
  wait_for_device();
  const double elapsed = microseconds() - start;
  must(counter->value == launches * (1 + each.is_round_trip), "the count is wrong");
  return elapsed / launches;
}

// The first open launch uploads every new object. That follows what changed, and is left out.
static double time_warm_launches(const Case &each, Counter *counter) {
  time_launches(each, counter, LAUNCHES / 10);
  return time_launches(each, counter, LAUNCHES);
}

static void keep_idle(std::vector<int *> &idle, size_t count) {
  for (; idle.size() > count; idle.pop_back()) release(idle.back());
  while (idle.size() < count) {
    idle.push_back(allocate(IDLE_SIZE));
    *idle.back() = 1;
  }
}

// The two counts take turns, so that a drift in the machine's speed meets both alike.
static void compare_launches() {
  Case cases[] = {{"closed, queued", false, false},
                  {"closed, round trip", false, true},
                  {"open, queued", true, false},
                  {"open, round trip", true, true}};
  Counter *counter = new_counter();
  std::vector<int *> idle;
  for (int round = 0; round < ROUNDS; round++) {
    keep_idle(idle, FEW);
    for (Case &each : cases) each.beside_few.push_back(time_warm_launches(each, counter));
    keep_idle(idle, MANY);
    for (Case &each : cases) each.beside_many.push_back(time_warm_launches(each, counter));
  }
  printf("Microseconds a launch, median of %d rounds of %d\n", ROUNDS, LAUNCHES);
  printf("| kernel | %d idle objects | %d | ratio |\n|---|--:|--:|--:|\n", FEW, MANY);
  for (const Case &each : cases) {
    const double few = median(each.beside_few), many = median(each.beside_many);
    printf("| %s | %.2f | %.2f | %.2f |\n", each.name, few, many, many / few);
  }
}

// It queues behind another, since the first after a wait makes the emulator start a thread.
static void launch_between_signals(const Case &each, Counter *counter) {
  time_launches(each, counter, 3);
  counter->value = 0;
  launch(each, counter);
  raise(SIGUSR1);
  launch(each, counter);
  raise(SIGUSR1);
  wait_for_device();
  must(counter->value == 2, "the count is wrong");
}

static void be_stepped() {
  must(!ptrace(PTRACE_TRACEME, 0, NULL, NULL), "tracing is not allowed");
  const Case cases[] = {{"closed", false, true}, {"open", true, true}};
  Counter *counter = new_counter();
  std::vector<int *> idle;
  puts("| idle objects | kernel | instructions |\n|--:|---|--:|");
  for (const int count : {FEW, MANY}) {
    keep_idle(idle, count);
    for (const Case &each : cases) {
      printf("| %d | %s | ", count, each.name);
      fflush(stdout);
      launch_between_signals(each, counter);
    }
  }
}

// Steps the child from one SIGUSR1 to the next, and ends its row with the count.
static void compare_instructions() {
  const pid_t child = fork();
  if (child == 0) return be_stepped();
  int status = 0;
  for (long steps = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status);) {
    const int signal = WSTOPSIG(status);
    if (signal == SIGUSR1 && steps) dprintf(STDOUT_FILENO, "%ld |\n", steps);
    steps = signal == SIGUSR1 ? !steps : steps + (signal == SIGTRAP);
    const long passed_on = signal == SIGUSR1 || signal == SIGTRAP ? 0 : signal;
    ptrace(steps ? PTRACE_SINGLESTEP : PTRACE_CONT, child, NULL, passed_on);
  }
  _exit(child < 0 || status != 0);
}

static void print_memory(int allocations) {
  const double mebibyte = 1 << 20;
  size_t available, total, resident_pages;
  FILE *status = fopen("/proc/self/statm", "r");
  must(status && fscanf(status, "%*u %zu", &resident_pages) == 1, "/proc/self/statm cannot be read");
  fclose(status);
  must(!cudaMemGetInfo(&available, &total), "cudaMemGetInfo failed");
  printf("| %d | %.1f | %.1f |\n", allocations, resident_pages * getpagesize() / mebibyte,
         (total - available) / mebibyte);
  fflush(stdout);
}

// Up to 64 KiB with every power of two as likely, and now and then an object with chunks of its own.
static size_t size_of_allocation(int number) {
  if (number % LARGE_PERIOD == 0) return (size_t)3 << 20;
  const size_t least = (size_t)16 << rand() % 12;
  return least + rand() % least;
}

// Each new object replaces one of the live ones at random. The host writes each, and a kernel some.
static void churn() {
  std::vector<int *> live(LIVE);
  printf("Memory in MiB, with %d objects alive\n", LIVE);
  printf("| allocations | host, resident | device, in use |\n|--:|--:|--:|\n");
  for (int number = 1; number <= ALLOCATIONS; number++) {
    int *&object = live[rand() % LIVE];
    release(object);
    object = allocate(size_of_allocation(number));
    *object = number;
    if (number % LAUNCH_PERIOD == 0) {
      count_closed<<<1, 1>>>(object);
      wait_for_device();
      must(*object == number + 1, "the count is wrong");
    }
    if (number % (ALLOCATIONS / SAMPLES) == 0) print_memory(number);
  }
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)();
  } modes[] = {{"launches", compare_launches}, {"instructions", compare_instructions}, {"churn", churn}};
  for (const auto &mode : modes)
    if (argc == 2 && strcmp(argv[1], mode.name) == 0) return mode.run(), 0;
  fputs("usage: objects launches | instructions | churn\n", stderr);
  return 2;
}
