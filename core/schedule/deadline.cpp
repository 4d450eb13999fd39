#include <algorithm>
#include <cmath>

#include "core/schedule/schedule.hpp"

namespace sensebench {

// The worst case is a target that comes into view on the tick after a look. With even ticks and a period of n of them,
// the next look is n - 1 ticks later. With uneven ones, a look falls on the first tick after it is due, which is less
// than the longest tick late, and the target appears at least the shortest tick after the look before.
double deadline_period_s(double lag_s, Pace pace) {
  if (pace.shortest_s == pace.longest_s)
    return (std::floor(std::max(lag_s, 0.0) / pace.longest_s + 1e-9) + 1) * pace.longest_s;
  return std::max(lag_s - (pace.longest_s - pace.shortest_s), pace.shortest_s);
}

// Nobody knows what an observer will see next, so none can wait longer than this period, and none need look sooner.
std::unique_ptr<Schedule> make_deadline(double lag_s, Pace pace) {
  return make_interval(1 / deadline_period_s(lag_s, pace), true, pace);
}

}  // namespace sensebench
