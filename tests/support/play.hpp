#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bench/frames/patrol.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"

namespace sensebench::test {

/// The scenario that a file named s.toml with this text would give.
inline Scenario scenario_from(std::string_view toml) {
  return read_scenario(over_defaults(parse_toml(toml, "s.toml"), ""));
}

struct WarningList final : Monitor {
  std::vector<std::string> messages;
  void warn(std::string_view message) override { messages.emplace_back(message); }
};

/// A scenario at its first crowd size, with all its frames.
struct Playback {
  explicit Playback(std::string_view toml)
      : scenario(scenario_from(toml)),
        world(build_world(scenario, scenario.agents[0], has_crowd(scenario, scenario.agents[0]), warnings)),
        source(make_patrol(*world, scenario, scenario.agents[0])),
        frames(replay()) {}

  std::vector<Frame> replay() const {
    std::vector<Frame> pass(source->ticks());
    for (std::uint32_t tick = 0; tick < pass.size(); ++tick) pass[tick] = source->at(tick);
    return pass;
  }

  WarningList warnings;
  Scenario scenario;
  std::unique_ptr<World> world;
  std::unique_ptr<FrameSource> source;
  std::vector<Frame> frames;
};

}  // namespace sensebench::test
