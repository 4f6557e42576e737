// Classes and containers in shared memory. Kernels move the particles of a std::vector, and between steps
// the host sorts, erases and appends with the standard library.
#include <adsm.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <new>
#include <numeric>
#include <vector>

constexpr int PARTICLES = 20000, STEPS = 8, THREADS = 128;

struct Particle {
  int id;
  float place, speed;
};

// `new Box` lies in shared memory, so the host and kernels call the methods of one object.
class Box {
public:
  Box(float left, float right) : left(left), right(right) {}

  static void *operator new(size_t size) {
    void *memory;
    if (adsmMalloc(&memory, size) != cudaSuccess) throw std::bad_alloc();
    return memory;
  }
  static void operator delete(void *memory) { adsmFree(memory); }

  // Particles bounce off the left wall, and leave through the right one.
  __host__ __device__ void move(Particle &particle) const {
    particle.place += particle.speed;
    if (particle.place < left) particle = {particle.id, 2 * left - particle.place, -particle.speed};
  }
  bool has_lost(const Particle &particle) const { return particle.place > right; }
  void narrow() { left++, right--; }

private:
  float left, right;
};

__global__ void move_all(Particle *particles, int count, const Box *box) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) box->move(particles[i]);
}

using SharedParticles = std::vector<Particle, adsm::allocator<Particle>>;
using PlainParticles = std::vector<Particle>;

static void step(SharedParticles &particles, const Box &box) {
  const int count = particles.size();
  move_all<<<(count + THREADS - 1) / THREADS, THREADS>>>(particles.data(), count, &box);
  adsmSync();
}

static void step(PlainParticles &particles, const Box &box) {
  for (Particle &particle : particles) box.move(particle);
}

// The same code runs on both kinds of vector, so the plain one checks the shared one.
template <class Particles> Particles simulate() {
  const auto box = std::make_unique<Box>(0.0f, 100.0f);
  Particles particles;
  int next_id = 0;
  for (int round = 0; round < STEPS; round++) {
    for (; particles.size() < PARTICLES; next_id++)
      particles.push_back({next_id, float(next_id % 100), float(next_id % 17 - 8)});
    step(particles, *box);
    const auto is_lost = [&](const Particle &particle) { return box->has_lost(particle); };
    particles.erase(std::remove_if(particles.begin(), particles.end(), is_lost), particles.end());
    box->narrow();
  }
  std::stable_sort(particles.begin(), particles.end(),
                   [](const Particle &a, const Particle &b) { return a.place < b.place; });
  return particles;
}

int main() {
  const auto shared = simulate<SharedParticles>();
  const auto plain = simulate<PlainParticles>();
  const float sum = std::accumulate(shared.begin(), shared.end(), 0.0f,
                                    [](float sum, const Particle &particle) { return sum + particle.place; });
  printf("%zu particles are left, at %.1f on average\n", shared.size(), sum / shared.size());

  const auto are_alike = [](const Particle &a, const Particle &b) {
    return a.id == b.id && a.place == b.place;
  };
  const bool is_right = std::equal(shared.begin(), shared.end(), plain.begin(), plain.end(), are_alike);
  puts(is_right ? "ok" : "wrong");
  return !is_right;
}
