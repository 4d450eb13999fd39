// Needs: bench/scenario/{play_spec,scenario*}.cpp bench/settings/*.cpp core/mind/*.cpp -ltomlplusplus
// Needs: bench/text/{files,line_reader,names,numbers,table_cells,table_reader,text}.cpp -licuuc
// Needs: bench/frames/{itinerary,props}.cpp core/base/angle.cpp
// Needs: bench/trace/{roster,trace_columns,trace_reader,trace_rows}.cpp

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "bench/trace/trace_reader.hpp"
#include "core/base/hash.hpp"
#include "tests/fuzz/targets.hpp"

namespace sensebench {
namespace {

void check_trace_frame(const TraceFrame& read, const Scenario& scenario) {
  const Frame& frame = read.frame;
  for (const auto* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      fuzz::require(agent.id < frame.id_limit && agent.kind < scenario.kinds.size(), "an agent has an id and a kind");
      fuzz::require(is_finite(agent.feet) && is_finite(agent.eye), "positions are finite");
      fuzz::require(agent.height_m > 0 && std::isfinite(agent.height_m), "an agent has a height");
      fuzz::require(agent.gaze == Vec3{} || std::abs(length(agent.gaze) - 1) < 1e-5F, "a gaze has length 0 or 1");
    }
  }
  for (const Sound& sound : frame.sounds)
    fuzz::require(sound.source % Sound::kEmitterBit <
                          (sound.source < Sound::kEmitterBit ? frame.targets : frame.emitters).size() &&
                      std::isfinite(sound.range_m),
                  "a sound has a source");
  for (const std::vector<Percept>& reports : read.reports) {
    for (const Percept& percept : reports)
      fuzz::require(percept.observer < frame.id_limit && percept.target < frame.id_limit, "a report has its agents");
  }
}

}  // namespace

void fuzz::trace(std::string_view bytes) {
  static const Scenario kScenario = read_scenario(
      parse_toml("trace = { file = 'a.csv', scale = 0.5, up = 'z' }\nkinds.camera.sight.eye_height = 0", "a.toml"));
  TraceReader reader(TableReader::of_bytes(std::string(bytes), "a.csv", required_trace_columns()), kScenario);
  const auto read_all = [&] {
    Hasher hasher;
    double last_s = -std::numeric_limits<double>::infinity();
    while (const TraceFrame* read = reader.next()) {
      check_trace_frame(*read, kScenario);
      require(read->frame.time_s > last_s, "time moves on");
      last_s = read->frame.time_s;
      hasher.add(last_s).add(read->frame.id_limit).add(read->frame.targets.size()).add(read->reports[kSees].size());
    }
    return hasher.add(reader.warnings().size()).value();
  };
  const std::uint64_t first_pass = read_all();
  reader.rewind();
  require(read_all() == first_pass, "a second pass gives the same frames");
}

}  // namespace sensebench
