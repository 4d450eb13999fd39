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
  explicit ChunkedJob(const Workers& workers) : workers_(workers), outputs_(workers.threads()) {}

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
      ThreadOutput& output = outputs_[thread];
      const std::size_t first = output.percepts.size();
      run_chunk(index, thread, output.percepts, output.work);
      pieces_[index] = {thread, first, output.percepts.size()};
    });
    const std::size_t before = out.size();
    for (const Piece& piece : pieces_) {
      const Percept* percepts = outputs_[piece.thread].percepts.data();
      out.insert(out.end(), percepts + piece.first, percepts + piece.last);
    }
    for (ThreadOutput& output : outputs_) {
      work += output.work;
      output.work = {};
      output.percepts.clear();
      // Any thread may get all of the next tick's chunks.
      keep_room(output.percepts, out.size() - before);
    }
    return work;
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = heap_bytes(pieces_);
    for (const ThreadOutput& output : outputs_) bytes += heap_bytes(output.percepts);
    return bytes;
  }

 private:
  /// Aligned to avoid false sharing.
  struct alignas(128) ThreadOutput {
    std::vector<Percept> percepts;
    Work work;
  };
  struct Piece {
    std::size_t thread;
    std::size_t first;
    std::size_t last;
  };

  const Workers& workers_;
  std::vector<ThreadOutput> outputs_;
  std::vector<Piece> pieces_;
};

}  // namespace sensebench
