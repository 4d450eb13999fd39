#include <cmath>
#include <optional>

#include "core/base/memory.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {
namespace {

/// A place on a dial that goes round once a period. The whole dial is 2^64, so sums wrap as the dial does.
using Dial = std::uint64_t;

Dial dial_at(double turns) { return static_cast<Dial>((turns - std::floor(turns)) * 0x1p63) << 1U; }

/// Each observer has a mark on the dial, set by its id, and looks when the hand passes it.
class IntervalSchedule final : public Schedule {
 public:
  IntervalSchedule(double hz, bool stagger, Pace pace) : hz_(hz), first_tick_s_(pace.longest_s) {
    if (!stagger) return;
    // A period of a whole number of ticks deals the ids out like cards. Otherwise the golden ratio does nearly as well.
    const double ticks = 1 / (hz * pace.longest_s);
    const bool whole = std::abs(ticks - std::round(ticks)) < 1e-6 && ticks > 0.5 && pace.shortest_s == pace.longest_s;
    mark_step_ = dial_at(whole ? 1 / std::round(ticks) : 0.6180339887498949);
  }

 private:
  Work take_turns(const Frame& frame, Strategy& strategy, Looks& looks) override {
    // The hand runs a hair ahead, so that a mark that falls on a tick is passed on that tick whatever the rounding.
    constexpr double kAhead = 1e-7;
    const double before = last_s_.value_or(frame.time_s - first_tick_s_) * hz_ + kAhead;
    const double now = frame.time_s * hz_ + kAhead;
    last_s_ = frame.time_s;
    const Dial hand = dial_at(now);
    const Dial swept = hand - dial_at(before);
    const bool everyone = now - before >= 1 - kAhead;

    keep_room(looks.observers, frame.observers.size());
    for (std::uint32_t index = 0; index < frame.observers.size(); ++index) {
      if (everyone || hand - frame.observers[index].id * mark_step_ < swept) looks.observers.push_back(index);
    }
    return strategy.sense(frame, looks.observers, looks.percepts);
  }

  double hz_;
  double first_tick_s_;
  Dial mark_step_ = 0;
  std::optional<double> last_s_;
};

}  // namespace

std::unique_ptr<Schedule> make_interval(double hz, bool stagger, Pace pace) {
  return std::make_unique<IntervalSchedule>(hz, stagger, pace);
}

}  // namespace sensebench
