#pragma once

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "core/model/frame.hpp"

namespace sensebench {

/// An agent part of the way between two frames.
inline Agent pose_between(const Agent& from, const Agent& to, double along) {
  Agent pose = from;
  pose.feet = lerp(from.feet, to.feet, narrow(along));
  pose.eye = from.eye + (pose.feet - from.feet);
  pose.gaze = normalized(lerp(from.gaze, to.gaze, narrow(along)));
  return pose;
}

/// Where the targets were a fixed time before the latest frame.
class OldPoses {
 public:
  explicit OldPoses(double age_s) : age_s_(age_s) {}

  void add(const Frame& frame) {
    frames_.emplace_back(frame.time_s, frame.targets);
    while (frames_.size() > 1 && frames_[1].first <= frame.time_s - age_s_) frames_.pop_front();
  }

  /// A target that is younger than the age is where it first was.
  Agent of(const Agent& target) const {
    const auto is_it = [&](const Agent& other) {
      return other.id == target.id && other.generation == target.generation;
    };
    const double time_s = frames_.back().first - age_s_;
    const Agent* before = nullptr;
    for (const auto& [frame_s, targets] : frames_) {
      const auto found = std::ranges::find_if(targets, is_it);
      if (found == targets.end()) continue;
      if (frame_s < time_s) {
        before = &*found;
        continue;
      }
      const double before_s = frames_.front().first;
      return before == nullptr ? *found : pose_between(*before, *found, (time_s - before_s) / (frame_s - before_s));
    }
    return target;
  }

 private:
  double age_s_;
  std::deque<std::pair<double, std::vector<Agent>>> frames_;  ///< Only the first is older than the age.
};

}  // namespace sensebench
