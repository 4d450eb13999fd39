#include <cmath>
#include <optional>

#include "core/base/memory.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {
namespace {

/// A fraction of the period in 64-bit fixed point, so that sums wrap round once a period.
using Phase = std::uint64_t;

Phase phase_at(double turns) { return static_cast<Phase>((turns - std::floor(turns)) * 0x1p63) << 1U; }

/// Each observer has a phase offset, set by its id, and looks on the tick in which the clock's phase passes it.
class IntervalSchedule final : public Schedule {
 public:
  IntervalSchedule(double hz, bool stagger, Pace pace) : hz_(hz), first_tick_s_(pace.longest_s) {
    if (!stagger) return;
    // A period of a whole number of ticks assigns ids round-robin. Otherwise golden-ratio steps are nearly as even.
    const double ticks = 1 / (hz * pace.longest_s);
    const bool whole = std::abs(ticks - std::round(ticks)) < 1e-6 && ticks > 0.5 && pace.shortest_s == pace.longest_s;
    offset_step_ = phase_at(whole ? 1 / std::round(ticks) : 0.6180339887498949);
  }

 private:
  Work take_turns(const Frame& frame, Strategy& strategy, Looks& looks) override {
    // The clock runs an epsilon ahead, so that an offset exactly on a tick is passed on that tick despite rounding.
    constexpr double kEpsilon = 1e-7;
    const double before = last_s_.value_or(frame.time_s - first_tick_s_) * hz_ + kEpsilon;
    const double now = frame.time_s * hz_ + kEpsilon;
    last_s_ = frame.time_s;
    const Phase clock_phase = phase_at(now);
    const Phase swept = clock_phase - phase_at(before);
    const bool everyone = now - before >= 1 - kEpsilon;

    keep_room(looks.observers, frame.observers.size());
    for (std::uint32_t index = 0; index < frame.observers.size(); ++index) {
      if (everyone || clock_phase - frame.observers[index].id * offset_step_ < swept) looks.observers.push_back(index);
    }
    return strategy.sense(frame, looks.observers, looks.percepts);
  }

  double hz_;
  double first_tick_s_;
  Phase offset_step_ = 0;
  std::optional<double> last_s_;
};

}  // namespace

std::unique_ptr<Schedule> make_interval(double hz, bool stagger, Pace pace) {
  return std::make_unique<IntervalSchedule>(hz, stagger, pace);
}

}  // namespace sensebench
