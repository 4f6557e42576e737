// Bodies that all attract each other, with their places written to a file every few steps.
#include "common.h"

static __global__ void accelerate(float4 *speeds, const float4 *places, Range bodies, bool is_first) {
  const size_t i = own_index(bodies);
  const float4 own = places[i];
  float4 speed = is_first ? float4{} : speeds[i];
  for (size_t j = 0; j < bodies.end; j++) {
    const float4 other = places[j];
    const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    const float closeness = rsqrtf(x * x + y * y + z * z + 1);
    const float pull = other.w * closeness * closeness * closeness;
    speed = {speed.x + x * pull, speed.y + y * pull, speed.z + z * pull, 0};
  }
  speeds[i] = speed;
}

static __global__ void advance(float4 *places, const float4 *speeds, Range bodies) {
  const size_t i = own_index(bodies);
  places[i] = {places[i].x + speeds[i].x, places[i].y + speeds[i].y, places[i].z + speeds[i].z, places[i].w};
}

static void place_bodies(float4 *places, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const unsigned bits = scatter(i);
    places[i] = {float(bits & 1023), float(bits >> 10 & 1023), float(bits >> 20 & 1023), 0.01F};
  }
}

struct NBody {
  enum { FRAMES = 20, STEPS_PER_FRAME = 5 };
  const Array<float4> places, speeds = allocate<float4>(places.all.end, KERNELS_ONLY);

  // The work grows with the square of the count.
  explicit NBody(size_t size) : places(allocate<float4>(((size_t)sqrt(4.0 * size) / THREADS) * THREADS)) {}

  Result write_frame(FILE *file) const {
    await();
    if (fwrite(places.host, sizeof(float4), places.all.end, file) != places.all.end) exit(1);
    return sum((const float *)places.host, {0, 4 * places.all.end});
  }

  Result run() const {
    const Range bodies = places.all;
    FILE *file = scratch_file();
    Result total = 0;
    place_bodies(places.host, bodies.end);
    send(places, bodies);
    for (int frame = 0; frame < FRAMES; frame++) {
      for (int step = 0; step < STEPS_PER_FRAME; step++) {
        accelerate<<<bodies.blocks(), THREADS>>>(speeds.device, places.device, bodies, !frame && !step);
        advance<<<bodies.blocks(), THREADS>>>(places.device, speeds.device, bodies);
      }
      // With a copy of its own, the host can write one frame while the next is computed.
      if (is_tuned && frame > 0) total += write_frame(file);
      request(places, bodies);
      if (!is_tuned || frame == FRAMES - 1) total += write_frame(file);
    }
    const Untimed closing;
    fclose(file);
    return total;
  }
};
