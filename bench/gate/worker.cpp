#include "bench/gate/worker.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/jobs/comparison.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/numbers.hpp"
#include "bench/text/text.hpp"
#include "bench/timing/timing.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

/// One sensor that plays the frames round and round.
class LoopingSensor {
 public:
  LoopingSensor(Scenario scenario, const Selection& selection)
      : scenario_(std::move(scenario)),
        sensor_(choose_sensors(scenario_, selection).front()),
        scene_(load_scene(scenario_, scenario_.agents.front(), sensor_.sense == Sense::kHearing, silence_)),
        workers_(scenario_.threads.front()),
        caches_(scenario_.evict_mb) {}

  /// Part of the protocol, so it goes by the plainest facts of a frame, and not by the layout of any struct.
  std::uint64_t hash_of_frames() const {
    constexpr std::uint32_t kHashedTicks = 10;
    Hasher hasher;
    for (std::uint32_t tick = 0; tick < std::min(kHashedTicks, scene_.frames->ticks()); ++tick) {
      const Frame& frame = scene_.frames->at(tick);
      for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
        for (const Agent& agent : *agents) hasher.add_all<Vec3>(std::array{agent.feet, agent.gaze});
      }
      hasher.add(frame.sounds.size());
    }
    return hasher.add(scene_.world->level().triangles.size()).value();
  }

  double play(std::uint32_t ticks) {
    double ms = 0;
    for (std::uint32_t tick = 0; tick < ticks; ++tick) {
      if (!live_ || next_tick_ == scene_.frames->ticks()) start_pass();
      ms += play_tick();
    }
    return ms;
  }

 private:
  /// As under `run`, a pass has a fresh strategy, whose cold first tick counts only if it is the only one.
  void start_pass() {
    live_.emplace(sensor_, *scene_.world, workers_, scene_.frames->pace());
    next_tick_ = 0;
    if (scene_.frames->ticks() > 1) play_tick();
  }

  double play_tick() {
    const Frame& frame = scene_.frames->at(next_tick_++);
    caches_.evict();
    live_->answer(frame);
    return live_->cost().ms;
  }

  Monitor silence_;  ///< The parent has built the same scene, and given its warnings.
  Scenario scenario_;
  SensorSpec sensor_;
  Scene scene_;
  Workers workers_;
  CacheEvictor caches_;
  std::optional<LiveSensor> live_;
  std::uint32_t next_tick_ = 0;
};

std::string as_toml_file(const Setting& settings) {
  std::string toml;
  for (const Setting& item : settings.items) {
    toml += fmt::format("{} = {}\n", toml_quoted(item.key), item.to_toml());
  }
  return toml;
}

std::vector<std::string> worker_arguments(std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"gate", "--worker", std::string(kWorkerProtocol)});
  return flags;
}

}  // namespace

void serve_as_worker(std::string_view protocol, const Selection& selection, std::span<const Override> flags) {
  const Channel parent = Channel::to_parent();
  try {
    std::string message;
    if (parent.receive(message) != Delivery::kDone) return;
    if (protocol != kWorkerProtocol) {
      throw Error(fmt::format("it speaks version {} of the gate's protocol, not {}; compare builds that are closer",
                              kWorkerProtocol, protocol));
    }
    Setting settings = parse_toml(message, kHandedOnSettings);
    for (const Override& flag : flags) settings.set(flag.path, flag.value);
    LoopingSensor sensor(read_scenario(settings), selection);
    parent.send("ok " + hash_text(sensor.hash_of_frames()));
    while (parent.receive(message) == Delivery::kDone) {
      const double ticks = std::clamp<double>(parse_number(message).value_or(0), 0, kMaxTicks);
      parent.send(fmt::format("ok {}", sensor.play(static_cast<std::uint32_t>(ticks))));
    }
  } catch (const Error& error) {
    parent.send(fmt::format("error {}", error.what()));
  }
}

GateWorker::GateWorker(const std::filesystem::path& program, std::vector<std::string> flags, const Setting& settings)
    : name_(fmt::format("{} in {}", flags.at(1), program.string())),
      process_(program, worker_arguments(std::move(flags))) {
  frames_hash_ = ask(as_toml_file(settings));
}

double GateWorker::play_tick() {
  const std::optional<double> ms = parse_number(ask("1"));
  if (!ms || *ms < 0) throw Error(fmt::format("{} gave a time that is no time; is it sensebench?", name_));
  return *ms;
}

std::string GateWorker::ask(const std::string& question) {
  constexpr double kPatienceS = 600;
  std::string answer;
  Delivery delivery = process_.channel().send(question, kPatienceS);
  if (delivery == Delivery::kDone) delivery = process_.channel().receive(answer, kPatienceS);
  if (delivery == Delivery::kDone && answer.starts_with("ok ")) return answer.substr(3);
  if (delivery == Delivery::kDone) throw Error(fmt::format("{}: {}", name_, answer.substr(answer.find(' ') + 1)));
  if (delivery == Delivery::kTimedOut) {
    throw Error(fmt::format("{} gave no answer in {} s; try it alone with `run`", name_, kPatienceS));
  }
  throw Error(fmt::format(
      "{} {} before it answered; {}", name_, process_.finish(1).how,
      frames_hash_.empty() ? "it must be a build of sensebench that has `gate`" : "try it alone with `run`"));
}

}  // namespace sensebench
