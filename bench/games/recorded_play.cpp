#include "bench/games/recorded_play.hpp"

#include <cmath>
#include <string>
#include <vector>

#include "bench/games/play.hpp"
#include "bench/sensors/recording.hpp"

namespace sensebench {
namespace {

class RecordedPlay final : public FrameSource {
 public:
  RecordedPlay(const World& world, const Scenario& scenario, std::uint32_t crowd, Monitor& monitor)
      : ticks_(scenario.ticks), tick_hz_(scenario.tick_hz) {
    constexpr double kLooksPerS = 10;
    play::Senses senses = play::reference_senses(scenario);
    if (senses.sight)
      senses.sight->schedule_factory = {.make = [](Pace pace) { return make_interval(kLooksPerS, true, pace); },
                                        .is_prompt = false};
    const auto warm_up = static_cast<std::uint32_t>(std::round(scenario.play->warm_up_s * tick_hz_));
    Scenario whole = scenario;
    whole.ticks += warm_up;

    const Workers workers(Workers::cores());
    play::Play live(world, whole, crowd, senses, workers);
    for (std::uint32_t tick = 0; tick < whole.ticks; ++tick) {
      monitor.progress("playing", static_cast<double>(tick) / whole.ticks);
      const Frame& frame = live.at(tick);
      if (tick >= warm_up)
        recording_.write(frame.observers, frame.targets, frame.sounds, frame.open_doors, frame.emitters,
                         frame.blockers);
    }
    frame_.id_limit = live.state().frame().id_limit;
    for (AgentId id = 0; id < frame_.id_limit; ++id) names_.push_back(live.name_of(id));
    rewind();
  }

  std::uint32_t ticks() const override { return ticks_; }
  Pace pace() const override { return {1 / tick_hz_, 1 / tick_hz_}; }

  void rewind() override {
    recording_.rewind();
    next_tick_ = 0;
  }

  const Frame& next() override {
    frame_.tick = next_tick_++;
    frame_.time_s = frame_.tick / tick_hz_;
    recording_.read(frame_.observers, frame_.targets, frame_.sounds, frame_.open_doors, frame_.emitters,
                    frame_.blockers);
    return frame_;
  }

  std::string name_of(AgentId id) const override { return id < names_.size() ? names_[id] : std::to_string(id); }

 private:
  std::uint32_t ticks_;
  double tick_hz_;
  Recording recording_;
  std::vector<std::string> names_;
  Frame frame_;
  std::uint32_t next_tick_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> record_play(const World& world, const Scenario& scenario, std::uint32_t crowd,
                                         Monitor& monitor) {
  return std::make_unique<RecordedPlay>(world, scenario, crowd, monitor);
}

}  // namespace sensebench
