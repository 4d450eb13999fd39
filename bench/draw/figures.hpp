#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/draw/explanation.hpp"
#include "bench/draw/replay.hpp"
#include "bench/jobs/comparison.hpp"

// pictures.jsonl: what the report shows of a level, drawn while the level is at hand. It has a line for each storey
// of each comparison, so the files of several folders merge by being joined.

namespace sensebench {

inline constexpr const char* kFiguresFile = "pictures.jsonl";

/// A place on a storey's plan, in pixels from its top left.
struct Pixel {
  double x = 0;
  double y = 0;
};

/// How many of a row's defects had their observer in each square of the plan.
struct DefectMap {
  struct Square {
    Pixel corner;
    std::uint64_t defects = 0;
  };

  RowKey key;
  std::vector<Square> squares;
};

/// A mismatch or an episode, with its place on the plan and its explanation.
struct PairFigure {
  RowKey key;
  std::uint32_t tick = 0;
  std::string observer;
  std::string target;
  bool is_episode = false;
  Pixel observer_at;
  Pixel target_at;
  Explanation explanation;
  std::optional<PairReplay> replay;
};

/// The pictures of one comparison, for the observers on one storey.
struct StoreyFigures {
  std::string case_name;
  std::uint32_t agents = 0;
  std::string storey;  ///< Its name; empty if it is the only one.
  Pixel size;
  double pixels_per_m = 1;
  double square_m = 1;
  std::string floor;  ///< The data of an SVG path, and so are the walls.
  std::string walls;
  std::vector<DefectMap> maps;
  std::vector<PairFigure> pair_figures;  ///< Any prefix is a fair sample of all rows and kinds.
};

/// Fills in the pictures of a comparison that has been judged: its plans, and a sample of its mismatches.
void draw_figures(const Scenario& scenario, const Scene& scene, Recordings recordings, Comparison& comparison);
/// With the worst episodes as well.
void draw_figures_with_episodes(const Scenario& scenario, const Scene& scene, Recordings recordings,
                                Comparison& comparison);

/// Ends in a line end.
std::string figures_line(const StoreyFigures& figures);
/// Throws an Error for a damaged line.
std::vector<StoreyFigures> read_figures_file(const std::string& lines);

}  // namespace sensebench
