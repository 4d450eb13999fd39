#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "bench/draw/replay.hpp"

namespace sensebench {

inline std::int64_t thousandths(double value) { return std::llround(std::clamp(value, -1e9, 1e9) * 1000); }
inline std::int64_t centimetres(double metres) { return thousandths(metres / 10); }

/// A user's text, cut to the length that a replay has room for.
inline std::string replay_text(const std::string& text) {
  constexpr std::size_t kMostBytes = 160;
  return text.size() > kMostBytes ? text.substr(0, kMostBytes) + "…" : text;
}

/// Makes the keys of a track from its values in the frames in which it is there.
class TrackWriter {
 public:
  using Values = std::vector<std::int64_t>;

  TrackWriter(std::string role, const std::string& name) : track_{.role = std::move(role), .name = replay_text(name)} {}

  /// Frames come in order.
  void set(std::size_t frame, Values values) {
    if (frame > next_frame_) change(next_frame_, {});
    change(frame, std::move(values));
    next_frame_ = frame + 1;
  }

  /// The count of numbers in the keys so far.
  std::size_t size() const { return size_; }

  PairReplay::Track finish() && {
    change(next_frame_, {});
    return std::move(track_);
  }

 private:
  void change(std::size_t frame, Values values) {
    if (values == latest_) return;
    Values& key = track_.keys.emplace_back(1, static_cast<std::int64_t>(frame));
    for (std::size_t i = 0; i < values.size(); ++i)
      key.push_back(values[i] - (values.size() == latest_.size() ? latest_[i] : 0));
    size_ += key.size();
    latest_ = std::move(values);
  }

  PairReplay::Track track_;
  Values latest_;
  std::size_t next_frame_ = 0;
  std::size_t size_ = 0;
};

}  // namespace sensebench
