// What one Senses with both senses costs, beside the parts that it is made of. `scripts/publish library` runs it.
// The harness times one sense at a time, so its two `senses` rows each pay for a set of minds.

#include <cstdint>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/jobs/scene.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/system/large_pages.hpp"
#include "bench/system/stopwatch.hpp"
#include "core/hearing/strategies.hpp"
#include "core/include/sensebench/senses.hpp"
#include "core/mind/minds.hpp"
#include "core/schedule/schedule.hpp"
#include "core/sight/strategies.hpp"

namespace sensebench {
namespace {

constexpr std::uint32_t kAgents = 10'000;
constexpr std::uint32_t kTicks = 120;
constexpr int kPasses = 25;

struct PassCost {
  double sight_ms = 0;
  double hearing_ms = 0;
  double minds_ms = 0;
  double anchors_ms = 0;
  double poses_ms = 0;

  /// The first tick is cold, and does not count.
  void add(std::uint32_t tick, const PassCost& cost) {
    for (const auto part : {&PassCost::sight_ms, &PassCost::hearing_ms, &PassCost::minds_ms, &PassCost::anchors_ms,
                            &PassCost::poses_ms}) {
      this->*part += tick == 0 ? 0 : cost.*part / (kTicks - 1);
    }
  }
};

PassCost play_parts(const World& world, const std::vector<Frame>& frames) {
  const SensesDef def;
  const Workers workers(1);
  const auto sight = make_coherent(world, workers);
  const auto hearing = make_wavefront(world, workers);
  const auto deadline = make_deadline(def.awareness.spare_s(def.latest_reaction_s), Pace{});
  const auto every_tick = make_every_tick();
  Minds minds(world.rule(), def.awareness, def.loudest_m);
  Looks looks;
  Frame frame;
  PassCost pass;
  for (std::uint32_t tick = 0; tick < kTicks; ++tick) {
    frame = frames[tick];  // Freshly written, as the poses of Senses are.
    PassCost cost;
    cost.sight_ms = milliseconds_of([&] { deadline->tick(frame, *sight, looks); });
    cost.minds_ms = milliseconds_of([&] { minds.see(frame, looks.observers, looks.percepts); });
    cost.hearing_ms = milliseconds_of([&] { every_tick->tick(frame, *hearing, looks); });
    cost.minds_ms += milliseconds_of([&] { minds.hear(frame, looks.percepts); });
    pass.add(tick, cost);
  }
  return pass;
}

PassCost play_senses(const World& world, const std::vector<Frame>& frames) {
  Result<Senses> senses = Senses::create({.level = world.level(), .rule = world.rule(), .navmesh = world.navmesh()});
  std::vector<AgentHandle> handles(frames[0].id_limit);
  for (const Agent& agent : frames[0].observers) handles[agent.id] = senses->add_agent({.kind = agent.kind});
  for (const Agent& agent : frames[0].targets)
    handles[agent.id] = senses->add_agent({.kind = agent.kind, .observes = false, .is_target = true});
  PassCost pass;
  for (std::uint32_t tick = 0; tick < kTicks; ++tick) {
    const Frame& frame = frames[tick];
    const double poses_ms = milliseconds_of([&] {
      for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
        for (const Agent& agent : *agents) senses->set_pose(handles[agent.id], agent.feet, agent.gaze);
      }
      for (const Sound& sound : frame.sounds) senses->emit_sound(handles[frame.source_of(sound).id], sound.range_m);
    });
    const double update_ms = milliseconds_of([&] { senses->update(Pace{}.longest_s); });
    const UpdateCost cost = senses->cost();
    pass.add(tick, {cost.sight_ms, cost.hearing_ms, update_ms - cost.sight_ms - cost.hearing_ms - cost.anchors_ms,
                    cost.anchors_ms, poses_ms});
  }
  return pass;
}

void compare() {
  Scenario scenario = read_scenario(read_cases({}).front().settings);
  scenario.ticks = kTicks;
  Monitor silence;
  const Scene scene = load_scene(scenario, kAgents, true, silence);
  std::vector<Frame> frames;
  while (frames.size() < kTicks) frames.push_back(scene.frames->at(static_cast<std::uint32_t>(frames.size())));

  fmt::print("pass,sensor,sight_ms,hearing_ms,minds_ms,anchors_ms,poses_ms\n");
  for (int pass = 0; pass < kPasses; ++pass) {
    for (const auto& [name, play] : {std::pair("parts", &play_parts), std::pair("senses", &play_senses)}) {
      const PassCost cost = play(*scene.world, frames);
      fmt::print("{},{},{:.4f},{:.4f},{:.4f},{:.4f},{:.4f}\n", pass, name, cost.sight_ms, cost.hearing_ms,
                 cost.minds_ms, cost.anchors_ms, cost.poses_ms);
    }
  }
}

}  // namespace
}  // namespace sensebench

// NOLINTNEXTLINE(bugprone-exception-escape): nothing here should fail, and a failure may as well abort.
int main() {
  sensebench::use_large_pages();
  sensebench::compare();
}
