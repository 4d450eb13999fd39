#include <numeric>

#include "core/base/memory.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {
namespace {

class EveryTick final : public Schedule {
  Work take_turns(const Frame& frame, Strategy& strategy, Looks& looks) override {
    keep_room(looks.observers, frame.observers.size());
    looks.observers.resize(frame.observers.size());
    std::iota(looks.observers.begin(), looks.observers.end(), 0U);
    return strategy.sense(frame, looks.observers, looks.percepts);
  }
};

}  // namespace

std::unique_ptr<Schedule> make_every_tick() { return std::make_unique<EveryTick>(); }

}  // namespace sensebench
