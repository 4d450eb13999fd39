#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/model/strategy.hpp"

namespace sensebench {

/// One piece of a strategy's work: the items from `first` to before `last`, and where its results go.
struct Chunk {
  std::size_t first;
  std::size_t last;
  std::size_t thread;
  std::vector<Percept>& out;
  Work& work;
};

/// Spreads a strategy's items over threads so that the output is the same, in the same order, on any number of them:
/// chunks have a fixed size, and their percepts are joined in chunk order.
class ChunkedJob {
 public:
  explicit ChunkedJob(const Workers& workers) : workers_(workers), trays_(workers.threads()) {}

  template <typename Job>
  Work run(std::size_t items, std::size_t chunk_size, std::vector<Percept>& out, const Job& job) {
    Work work;
    const std::size_t chunks = (items + chunk_size - 1) / chunk_size;
    const auto run_chunk = [&](std::size_t index, std::size_t thread, std::vector<Percept>& percepts, Work& counts) {
      job(Chunk{index * chunk_size, std::min(items, (index + 1) * chunk_size), thread, percepts, counts});
    };
    if (workers_.threads() == 1 || chunks <= 1) {
      for (std::size_t index = 0; index < chunks; ++index) run_chunk(index, 0, out, work);
      return work;
    }

    pieces_.resize(chunks);
    workers_.parallel_for(chunks, [&](std::size_t index, std::size_t thread) {
      Tray& tray = trays_[thread];
      const std::size_t first = tray.percepts.size();
      run_chunk(index, thread, tray.percepts, tray.work);
      pieces_[index] = {thread, first, tray.percepts.size()};
    });
    const std::size_t before = out.size();
    for (const Piece& piece : pieces_) {
      const Percept* percepts = trays_[piece.thread].percepts.data();
      out.insert(out.end(), percepts + piece.first, percepts + piece.last);
    }
    for (Tray& tray : trays_) {
      work += tray.work;
      tray.work = {};
      tray.percepts.clear();
      // Any thread may get all of the next tick's chunks.
      keep_room(tray.percepts, out.size() - before);
    }
    return work;
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = heap_bytes(pieces_);
    for (const Tray& tray : trays_) bytes += heap_bytes(tray.percepts);
    return bytes;
  }

 private:
  /// One thread's results, on cache lines of their own.
  struct alignas(128) Tray {
    std::vector<Percept> percepts;
    Work work;
  };
  struct Piece {
    std::size_t thread;
    std::size_t first;
    std::size_t last;
  };

  const Workers& workers_;
  std::vector<Tray> trays_;
  std::vector<Piece> pieces_;
};

}  // namespace sensebench
