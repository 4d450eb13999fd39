#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/games/floor_grid.hpp"
#include "bench/games/play.hpp"
#include "bench/reference/reference.hpp"

namespace sensebench::play {

enum class MapKind : std::uint8_t {
  kVisits,      ///< Seconds that observers, and targets that move, spent there.
  kDetections,  ///< Times that a target was perceived there after a second in which nobody had.
  kUnwatched,   ///< 1 where no observer would have seen a lit target of a kind that it senses.
  kMismatches,  ///< Beliefs about a target there that differed from the rule, stale ones included.
};
inline constexpr std::array<std::string_view, 4> kMapNames{"visits", "detections", "unwatched", "mismatches"};

struct TelemetryOptions {
  double sample_s = 0.5;
  std::optional<double> span_s;  ///< Without it, the maps cover the whole play.
  bool mismatches = true;        ///< They cost a tick of the reference for each sample.
};

/// The heat maps of one span of time.
struct HeatMaps {
  double from_s = 0;
  double to_s = 0;
  std::array<std::optional<std::map<Square, double>>, kMapNames.size()> maps;  ///< By MapKind; none if not taken.
};

struct Position {
  double time_s = 0;
  std::string name;
  Agent agent;
  std::string_view doing;
};

struct Telemetry {
  std::vector<Position> positions;
  std::vector<HeatMaps> spans;
};

/// Takes notes on a play, and has no say in it.
class Spectator {
 public:
  /// It keeps a reference to the play and the grid.
  Spectator(const Play& play, const FloorGrid& grid, const TelemetryOptions& options);

  /// Call after every tick.
  void watch();
  Telemetry finish() &&;

 private:
  void begin_span();
  void end_span();
  void add(MapKind kind, Vec3 where, double amount);
  void note_detections();
  void note_positions();
  void note_watched_ground();
  void note_mismatches(Sense sense);

  const Play& play_;
  const FloorGrid& grid_;
  TelemetryOptions options_;
  std::uint32_t sample_ticks_;
  std::uint32_t span_ticks_;
  Workers workers_{Workers::cores()};
  std::optional<reference::Reference> reference_;
  std::unique_ptr<World> bodiless_;  ///< Null if no body blocks anyway.
  LiveSensor ground_sight_;
  Frame probe_;                      ///< Its targets stand on the squares that nobody has looked at in this span.
  std::vector<double> perceived_s_;  ///< By id, when anybody last perceived it.
  Telemetry notes_;
};

}  // namespace sensebench::play
