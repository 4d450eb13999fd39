#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/grid.hpp"
#include "core/sight/eye_grid.hpp"
#include "core/sight/outlook.hpp"

namespace sensebench {

/// The due observers of one kind, and what they look for.
struct Watch {
  KindId kind;
  const Outlook& outlook;
  const EyeGrid& eyes;
  /// Into the outlook's marks, in order of place, so that the rays to one find in the cache what those to the last
  /// used.
  std::span<const std::uint32_t> marks;
  bool first_of_tick;  ///< The outlook has just been updated.
};

/// All that the tuned strategies do before they cast a ray.
class Survey {
 public:
  explicit Survey(const World& world) : outlooks_(world), kinds_(outlooks_.size()) {}

  void begin_tick();

  /// Calls `look(watch)` for each kind that can see and has an observer due.
  template <typename Look>
  void for_each_watch(const Frame& frame, Due due, const Look& look) {
    // Reading every observer is a large part of a short tick. Most crowds are of one kind, and so are read just once.
    std::size_t left = due.size();
    for (std::size_t step = 0; left > 0 && step < kinds_.size(); ++step) {
      const auto kind = static_cast<KindId>((frame.observers[due.front()].kind + step) % kinds_.size());
      if (is_looking(frame, due, kind)) look(watch_of(frame, due, kind, left));
    }
  }

  std::size_t memory_bytes() const;

 private:
  struct Marks {
    Grid grid;
    bool current = false;  ///< It and the outlook are of this tick.
  };

  bool is_looking(const Frame& frame, Due due, KindId kind) const;
  /// Takes the kind's due observers off `left`.
  Watch watch_of(const Frame& frame, Due due, KindId kind, std::size_t& left);
  std::span<const std::uint32_t> marks_near_eyes(KindId kind);

  Outlooks outlooks_;
  std::vector<Marks> kinds_;
  EyeGrid eyes_;
  std::vector<std::uint32_t> near_;
};

}  // namespace sensebench
