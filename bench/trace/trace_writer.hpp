#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/storage/staging.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// Writes frames, and what their observers perceived, as a trace. Numbers read back exactly.
class TraceWriter {
 public:
  /// `reports` are the columns to add: any of sees, hears and reacts. `with_blockers` adds those of blockers' rows.
  /// Throws an Error now if `path` cannot be written.
  TraceWriter(std::filesystem::path path, const World& world, const std::vector<std::string>& reports,
              bool with_blockers);

  /// `reports` has a list for each column, in any order within it. A grade of none gives a bare id.
  void write(const Frame& frame, const FrameSource& names, const std::vector<std::span<const Percept>>& reports);
  /// Until this call, `path` is as it was.
  void finish();

 private:
  void write_props(const Frame& frame, const FrameSource& names, const AgentIndex& observers);
  void check_stream() const;

  std::filesystem::path path_;
  std::optional<Staging> staging_;
  const World& world_;
  std::size_t report_columns_;
  bool with_blockers_;
  std::ofstream stream_;
};

}  // namespace sensebench
