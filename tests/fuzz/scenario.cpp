// Needs: bench/scenario/{play_spec,scenario*}.cpp bench/settings/*.cpp core/mind/*.cpp -ltomlplusplus
// Needs: bench/text/{files,names,numbers,text}.cpp -licuuc

#include "bench/scenario/scenario.hpp"

#include <string>

#include "tests/fuzz/targets.hpp"

namespace sensebench {

// A scenario, and after each "--set " the KEY=VALUE of a flag.
void fuzz::scenario(std::string_view bytes) {
  constexpr std::string_view kFlag = "--set ";
  Setting settings = parse_toml(bytes.substr(0, bytes.find(kFlag)), "a.toml");
  while (bytes.find(kFlag) != std::string_view::npos) {
    bytes.remove_prefix(bytes.find(kFlag) + kFlag.size());
    const std::string_view assignment = bytes.substr(0, bytes.find(kFlag));
    const std::size_t equals = assignment.find('=');
    settings.set(assignment.substr(0, equals), parse_flag_value(assignment.substr(equals + 1), "--set"));
  }
  const Scenario read = read_scenario(settings);
  require(!read.agents.empty() && read.ticks > 0 && read.kinds.size() >= 2, "a scenario can be played");
}

}  // namespace sensebench
