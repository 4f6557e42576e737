// Host code that never meets shared memory, in a program that has some. Each job gets its data through
// parameters, so the translator cannot prove that. Prints each job's name, best time in ms, and result.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

#ifdef ONE_POINTER
#include <adsm.h>
#endif

#define JOB __attribute__((noinline)) static unsigned long

// The data fits in the cache, where a check shows most.
enum { SIDE = 128, COUNT = SIDE * SIDE, REPEATS = 15 };

class Matrix {
public:
  explicit Matrix(int side) : side_(side), cells_(new float[side * side]()) {}
  float &operator()(int row, int column) { return cells_[row * side_ + column]; }
  float at(int row, int column) const { return cells_[row * side_ + column]; }
  int side() const { return side_; }

private:
  int side_;
  float *cells_;
};

class Particle {
public:
  float place() const { return place_; }
  void push(float force) { speed_ += force; }
  void move(float time) { place_ += speed_ * time; }

private:
  float place_ = 1, speed_ = 0;
};

struct Node {
  Node *left, *right;
  unsigned key;
};

struct Data {
  float *x = new float[COUNT](), *y = new float[COUNT](), *z = new float[COUNT]();
  unsigned *keys = new unsigned[COUNT], *bins = new unsigned[256]();
  Matrix from{SIDE}, to{SIDE};
  std::vector<Particle> particles{COUNT};
  std::vector<unsigned> numbers, scratch;
  std::string text;
  Node *root = nullptr;
};

JOB saxpy(float *y, const float *x, int count) {
  for (int i = 0; i < count; i++) y[i] += 2 * x[i];
  return y[7];
}

JOB multiply(float *c, const float *a, const float *b, int side) {
  for (int i = 0; i < side; i++)
    for (int k = 0; k < side; k++)
      for (int j = 0; j < side; j++) c[i * side + j] += a[i * side + k] * b[k * side + j];
  return c[7];
}

JOB walk_pointers(float *to, const float *from, const float *end) {
  while (from != end) *to++ = *from++ + 1;
  return to[-1];
}

JOB blur(Matrix &to, const Matrix &from) {
  for (int row = 1; row < from.side() - 1; row++)
    for (int column = 1; column < from.side() - 1; column++)
      to(row, column) = from.at(row - 1, column) + from.at(row + 1, column) + from.at(row, column - 1) + 1;
  return to(7, 7);
}

JOB step(std::vector<Particle> &particles) {
  for (Particle &particle : particles) {
    particle.push(-particle.place());
    particle.move(0.01F);
  }
  return 100 * particles[7].place() + 1000;
}

JOB histogram(unsigned *bins, const unsigned *keys, int count) {
  for (int i = 0; i < count; i++) bins[keys[i] & 255]++;
  return bins[7];
}

JOB gather(float *to, const float *from, const unsigned *keys, int count) {
  for (int i = 0; i < count; i++) to[i] = from[keys[i] % COUNT];
  return to[7];
}

JOB search_tree(const Node *root, const unsigned *keys, int count) {
  unsigned long depth = 0;
  for (int i = 0; i < count; i++)
    for (const Node *node = root; node->key != keys[i]; depth++)
      node = keys[i] < node->key ? node->left : node->right;
  return depth;
}

JOB sum_tree(const Node *node) { return node ? sum_tree(node->left) + node->key + sum_tree(node->right) : 0; }

JOB index_vectors(std::vector<unsigned> &to, const std::vector<unsigned> &from) {
  for (size_t i = 0; i < from.size(); i++) to[i] = 3 * from[i] + 1;
  return to[7];
}

JOB push_back(std::vector<unsigned> &to, const std::vector<unsigned> &from) {
  to.clear();
  for (const unsigned number : from) to.push_back(number + 1);
  return std::accumulate(to.begin(), to.end(), 0UL);
}

JOB sort(std::vector<unsigned> &to, const std::vector<unsigned> &from) {
  to = from;
  std::sort(to.begin(), to.end(), [](const unsigned &a, const unsigned &b) { return a > b; });
  return to[7];
}

JOB count_in_maps(const std::vector<unsigned> &numbers) {
  std::map<unsigned, int> ordered;
  std::unordered_map<unsigned, int> hashed;
  for (const unsigned number : numbers) ordered[number & 63] += ++hashed[number & 1023];
  return ordered.begin()->second;
}

JOB count_words(const std::string &text) {
  unsigned long words = 0;
  for (size_t i = 1; i < text.size(); i++) words += text[i] == ' ' && text[i - 1] != ' ';
  return words;
}

static const struct {
  const char *name;
  int calls;
  unsigned long (*run)(Data &);
} jobs[] = {
    {"dense/saxpy", 1000, [](Data &d) { return saxpy(d.y, d.x, COUNT); }},
    {"dense/multiply", 10, [](Data &d) { return multiply(d.z, d.x, d.x, SIDE); }},
    {"dense/pointers", 1000, [](Data &d) { return walk_pointers(d.z, d.x, d.x + COUNT); }},
    {"accessors/matrix", 500, [](Data &d) { return blur(d.to, d.from); }},
    {"accessors/particles", 200, [](Data &d) { return step(d.particles); }},
    {"histograms/count", 300, [](Data &d) { return histogram(d.bins, d.keys, COUNT); }},
    {"histograms/gather", 300, [](Data &d) { return gather(d.z, d.x, d.keys, COUNT); }},
    {"trees/search", 4, [](Data &d) { return search_tree(d.root, d.keys, COUNT); }},
    {"trees/sum", 40, [](Data &d) { return sum_tree(d.root); }},
    {"stl/index", 1000, [](Data &d) { return index_vectors(d.scratch, d.numbers); }},
    {"stl/push_back", 200, [](Data &d) { return push_back(d.scratch, d.numbers); }},
    {"stl/sort", 4, [](Data &d) { return sort(d.scratch, d.numbers); }},
    {"stl/maps", 6, [](Data &d) { return count_in_maps(d.numbers); }},
    {"stl/string", 300, [](Data &d) { return count_words(d.text); }},
};

static void make(Data &data) {
  for (int i = 0; i < COUNT; i++) {
    const unsigned key = data.keys[i] = rand();
    data.x[i] = key & 3;
    data.numbers.push_back(key);
    data.text += "ab cd e"[key % 7];
    Node **link = &data.root;
    while (*link) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = new Node{nullptr, nullptr, key};
  }
  data.scratch = data.numbers;
}

static double cpu_ms() {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main() {
#ifdef ONE_POINTER
  int *shared;
  if (adsmMalloc(&shared, sizeof *shared)) return 1;
#endif
  Data data;
  make(data);
  for (const auto &job : jobs) {
    double best = 1e9;
    unsigned long result = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      const double start = cpu_ms();
      for (int call = 0; call < job.calls; call++) {
        result += job.run(data);
        __asm__ volatile("" ::: "memory"); // or a job that only reads would run once
      }
      best = std::min(best, cpu_ms() - start);
    }
    printf("%s %.3f %lu\n", job.name, best, result);
  }
}
