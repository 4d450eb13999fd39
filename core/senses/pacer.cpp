#include "core/senses/pacer.hpp"

#include <algorithm>
#include <utility>

namespace sensebench::library {

Work Pacer::tick(const Frame& frame, double dt_s, Strategy& sight, Looks& looks) {
  // After a hitch everyone is due anyway, and no schedule could have been in time.
  const bool is_hitch = dt_s > lag_s_;
  if (!is_hitch) follow(dt_s);
  const bool everyone = std::exchange(everyone_next_, false) || is_hitch;
  return (everyone ? everyone_ : schedule_)->tick(frame, sight, looks);
}

void Pacer::follow(double dt_s) {
  constexpr double kRounding = 1e-6;
  constexpr double kSlack = 0.1;  // So that a frame rate that wavers does not ask for one new schedule after another.
  constexpr std::uint32_t kTicksRemembered = 600;
  const auto loosened = [](Pace pace) {
    if (pace.longest_s - pace.shortest_s <= kRounding * pace.longest_s) return Pace{pace.longest_s, pace.longest_s};
    return Pace{pace.shortest_s * (1 - kSlack), pace.longest_s * (1 + kSlack)};
  };
  recent_ = recent_ticks_++ == 0 ? Pace{dt_s, dt_s}
                                 : Pace{std::min(recent_.shortest_s, dt_s), std::max(recent_.longest_s, dt_s)};
  const bool is_outside = dt_s < pace_.shortest_s * (1 - kRounding) || dt_s > pace_.longest_s * (1 + kRounding);
  if (!schedule_ || is_outside) return adopt(loosened(recent_));
  if (recent_ticks_ < kTicksRemembered) return;
  recent_ticks_ = 0;
  if (deadline_period_s(lag_s_, loosened(recent_)) > (1 + 2 * kSlack) * deadline_period_s(lag_s_, pace_))
    adopt(loosened(recent_));
}

void Pacer::adopt(Pace pace) {
  pace_ = pace;
  schedule_ = make_deadline(lag_s_, pace);
  // Everyone's turn moves, so someone might otherwise wait for two.
  everyone_next_ = true;
}

}  // namespace sensebench::library
