#include "bench/fit/footage.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/judge/answers.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench::fit {
namespace {

constexpr std::size_t kFootageBytes = 80'000'000;
constexpr std::size_t kStillBytes = 600;  // With the allocator's share.
constexpr std::uint32_t kClipTicks = 400;

std::size_t bytes_of(const Still& still) {
  return kStillBytes + (still.by_x.size() + still.frame.emitters.size()) * (sizeof(Agent) + 2 * sizeof(void*)) +
         still.frame.blockers.size() * sizeof(Blocker) + still.frame.open_doors.size() +
         (still.said.size() + still.said_before.size()) * sizeof(Percept);
}

void sort_bodies(Still& still) {
  for (const std::vector<Agent>* agents : {&still.frame.observers, &still.frame.targets}) {
    for (const Agent& agent : *agents) still.by_x.push_back(&agent);
  }
  std::ranges::sort(still.by_x, {}, [](const Agent* agent) { return agent->feet.x; });
}

}  // namespace

Footage::Footage(FrameSource& frames, Sensor& sensor, Monitor& monitor)
    : pace_(frames.pace()), lag_s_(sensor.lag_s()), position_age_s_(sensor.position_age_s()) {
  Answers answers;
  std::vector<float> steps_s;
  std::size_t bytes = 0;
  bool keeping = true;
  for (std::uint32_t tick = 0; tick < frames.ticks() && bytes < kFootageBytes; ++tick) {
    const double done = static_cast<double>(tick) / frames.ticks();
    monitor.progress("reading the answers", done);
    const Frame& frame = frames.at(tick);
    const Looks& looks = sensor.answer(frame);
    answers.update(frame, looks);
    const bool follows = keeping && tick > 0;
    // A clip starts whenever the memory that is spent has fallen behind the run.
    if (tick % kClipTicks == 0) keeping = static_cast<double>(bytes) <= done * kFootageBytes;
    if (!keeping) continue;
    sort_bodies(stills_.emplace_back(Still{frame, follows, looks.observers, answers.percepts(), answers.before()}));
    bytes += bytes_of(stills_.back());
    if (follows) steps_s.push_back(narrow(frame.time_s - stills_[stills_.size() - 2].frame.time_s));
  }
  if (!steps_s.empty()) pace_ = {upper_quantile(steps_s, 0.05), upper_quantile(steps_s, 0.95)};
}

std::vector<KindId> Footage::kinds() const {
  std::set<KindId> kinds;
  for (const Still& still : stills_) {
    for (const Agent& observer : still.frame.observers) kinds.insert(observer.kind);
  }
  return {kinds.begin(), kinds.end()};
}

double upper_quantile(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(std::ceil(share * static_cast<double>(values.size() - 1)));
  std::ranges::nth_element(values, place);
  return widen(*place);
}

Reported said_of(std::span<const Percept> percepts, AgentId observer, AgentId target) {
  const std::optional<Grade> grade = find_grade(percepts, observer, target);
  if (!grade) return Reported::kNone;
  return *grade == Grade::kNone ? Reported::kUngraded : static_cast<Reported>(*grade);
}

std::span<const Percept> percepts_of(std::span<const Percept> percepts, AgentId observer) {
  const auto found = std::ranges::equal_range(percepts, observer, {}, &Percept::observer);
  return {found.begin(), found.end()};
}

}  // namespace sensebench::fit
