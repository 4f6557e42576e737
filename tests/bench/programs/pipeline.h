// Reads a file piece by piece, has a kernel change each piece, and writes it to another file.
#include "common.h"

static FILE *file_of_words(size_t count) {
  const Untimed making;
  FILE *file = scratch_file();
  std::vector<unsigned> words(count);
  fill(words.data(), {0, count}, 4);
  if (fwrite(words.data(), sizeof(unsigned), count, file) != count || fflush(file)) exit(1);
  return file;
}

static Result sum_and_close(FILE *file) {
  const Untimed checking;
  Result total = 0;
  unsigned words[1 << 14];
  rewind(file);
  for (size_t count; (count = fread(words, sizeof *words, 1 << 14, file));)
    total = 3 * total + sum(words, {0, count});
  fclose(file);
  return total;
}

struct Pipeline {
  enum { PIECE = 1 << 20 };
  FILE *const input;
  std::vector<Array<unsigned>> buffers;

  // With two buffers, the host reads and writes one while the other is on the GPU.
  explicit Pipeline(size_t size) : input(file_of_words(size / sizeof(unsigned))) {
    const size_t piece = std::min<size_t>(PIECE, size / sizeof(unsigned) / 4);
    for (int i = 0; i < (is_tuned ? 2 : 1); i++) buffers.push_back(allocate<unsigned>(piece));
  }

  size_t start(const Array<unsigned> &buffer) const {
    const Range piece = {0, fread(buffer.host, sizeof(unsigned), buffer.all.end, input)};
    if (!piece.end) return 0;
    send(buffer, piece);
    scramble<<<piece.blocks(), THREADS>>>(buffer.device, piece);
    request(buffer, piece);
    return piece.end;
  }

  Result run() const {
    FILE *output = scratch_file();
    std::vector<size_t> counts;
    rewind(input);
    for (const Array<unsigned> &buffer : buffers) counts.push_back(start(buffer));
    for (size_t turn = 0; counts[turn]; turn = (turn + 1) % buffers.size()) {
      await();
      if (fwrite(buffers[turn].host, sizeof(unsigned), counts[turn], output) != counts[turn]) exit(1);
      counts[turn] = start(buffers[turn]);
    }
    return sum_and_close(output);
  }
};
