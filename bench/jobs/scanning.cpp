#include "bench/jobs/scanning.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>

#include <fmt/format.h>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/frames/placing.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/scan/cracks.hpp"
#include "bench/text/numbers.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

std::string none_or_count(std::size_t count) { return count == 0 ? "none" : with_commas(count); }

std::string way_in_words(const scan::UnseenWay& way) {
  if (way.exists()) return fmt::format("an unseen way of {:.1f} m", way.length_m);
  if (way.start_watched && way.goal_watched) return "no unseen way, as both are watched";
  if (way.start_watched || way.goal_watched)
    return fmt::format("no unseen way, as the {} is watched", way.start_watched ? "start" : "goal");
  return "no unseen way";
}

/// The parts of one scan. Each adds its findings to the record, and says there what it checked or why it could not.
class LevelScanner {
 public:
  LevelScanner(const scan::Site& site, const ScanSpec& spec, Scan& result, Monitor& monitor)
      : site_(site), spec_(spec), result_(result), record_(result.record), monitor_(monitor) {}

  void check_cracks() {
    const std::vector<scan::Finding> cracks = scan::find_cracks(site_, spec_.gap_m, monitor_);
    add(cracks, {});
    record_.checked.push_back(fmt::format("Cracks narrower than {:g} m, with the doors shut: {}.", spec_.gap_m,
                                          none_or_count(cracks.size())));
  }

  void check_sound() {
    const FindingRow heard{.range_m = scan::test_range_m(site_.scenario)};
    const auto gaps = scan::find_sound_gaps(site_, monitor_);
    if (!gaps) {
      record_.not_checked.emplace_back("Sound gaps and leaks: guards do not hear players round corners.");
      return;
    }
    add(*gaps, heard);
    record_.checked.push_back(fmt::format("Sound gaps, where the navmesh is cut: {}.", none_or_count(gaps->size())));
    const auto leaks = scan::find_sound_leaks(site_, monitor_);
    if (!leaks) {
      record_.not_checked.emplace_back(
          "Sound leaks: a baked navmesh passes through no wall. Give the game's own with --navmesh.");
      return;
    }
    add(*leaks, heard);
    record_.checked.push_back(
        fmt::format("Sound leaks, where the navmesh passes through a wall: {}.", none_or_count(leaks->size())));
  }

  void check_watch() {
    const auto journey = spec_.trip ? std::optional(scan::Journey{spec_.trip->from, spec_.trip->to}) : std::nullopt;
    if (std::ranges::any_of(site_.scenario.placements, observes, &Placement::role))
      result_.watch = scan::watch_ground(site_, cells(), journey, monitor_);
    if (!result_.watch) {
      record_.not_checked.push_back(fmt::format("Unwatched ground{}: the scenario places no observer. Add a [[place]].",
                                                journey ? ", and the unseen way" : ""));
      return;
    }
    const scan::Watch& watch = *result_.watch;
    for (const scan::Stance stance : scan::kStances) {
      const scan::StanceWatch& seen = watch.of(stance);
      add(seen.unwatched, {.stance = std::string(name_of(stance))});
      record_.checked.push_back(fmt::format("Unwatched by {}, {}: {:.0f} m², or {} of the ground.",
                                            counted(watch.observers, "observer"), name_of(stance), seen.unwatched_m2,
                                            percent(seen.unwatched_m2 / watch.ground_m2)));
    }
    for (const scan::Stance stance : scan::kStances) {
      if (!journey) break;
      record_.checked.push_back(fmt::format("From {} to {}, {}: {}.", place_in_words(journey->from),
                                            place_in_words(journey->to), name_of(stance),
                                            way_in_words(watch.of(stance).way.value_or(scan::UnseenWay{}))));
    }
  }

  void follow_sound(const ScanSpec::Sound& sound) {
    result_.carry = scan::carry_sound(site_, cells(), sound.at, sound.range_m, monitor_);
    record_.checked.push_back(fmt::format("A sound at {} with a range of {:g} m: heard on {:.0f} m² of the ground.",
                                          place_in_words(sound.at), sound.range_m, result_.carry->heard_m2));
  }

  void measure_ground() {
    const NavMesh& mesh = site_.world.navmesh();
    double all_m2 = 0;
    for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) all_m2 += plan_area(mesh, polygon);
    for (const PolygonId polygon : site_.ground) record_.ground_m2 += plan_area(mesh, polygon);
    if (all_m2 - record_.ground_m2 < 1) return;
    record_.not_checked.push_back(fmt::format(
        "Another {:.0f} m² of walkable ground, which is out of reach. To scan a part of it, set crowd.near.",
        all_m2 - record_.ground_m2));
  }

 private:
  const scan::GroundCells& cells() {
    if (result_.cells.cells.empty()) result_.cells = scan::cut_into_cells(site_.world.navmesh(), site_.ground);
    return result_.cells;
  }

  /// `row` has the columns that the findings share.
  void add(const std::vector<scan::Finding>& findings, FindingRow row) {
    for (const scan::Finding& finding : findings) {
      static_cast<scan::Finding&>(row) = finding;
      if (row.extent.empty()) row.extent.add(row.at);
      row.id = record_.findings.size() + 1;
      record_.findings.push_back(row);
    }
  }

  const scan::Site& site_;
  const ScanSpec& spec_;
  Scan& result_;
  ScanRecord& record_;
  Monitor& monitor_;
};

/// An acceptance covers one finding, the nearest, and so not a new crack beside that one.
void accept_finding(const Acceptance& acceptance, std::vector<FindingRow>& findings, Monitor& monitor) {
  const auto misfit = [&](const FindingRow& row) {
    return std::tuple(name_of(row.kind) != acceptance.finding || !is_at(row, acceptance.at), !row.accepted.empty(),
                      distance(row.at, acceptance.at));
  };
  const auto best = std::ranges::min_element(findings, {}, misfit);
  if (best == findings.end() || std::get<0>(misfit(*best))) {
    return monitor.warn(fmt::format("{}: there is no {} at {} to accept; if it was mended, remove the entry",
                                    acceptance.origin, acceptance.finding, place_in_words(acceptance.at)));
  }
  best->accepted = acceptance.reason;
}

}  // namespace

Scan scan_level(const Scenario& scenario, const ScanSpec& spec, std::size_t threads, Monitor& monitor) {
  Scan result{.world = build_world(scenario, scenario.agents.front(), true, monitor),
              .record = {.level = level_name(scenario.level)}};
  result.scenario = placed_in(*result.world, scenario, monitor);
  result.ground = crowd_ground(*result.world, result.scenario.crowd);
  const Workers workers(threads);
  const scan::Site site{result.scenario, *result.world, result.ground, workers};
  LevelScanner scanner(site, spec, result, monitor);
  scanner.check_cracks();
  scanner.check_sound();
  scanner.check_watch();
  if (spec.sound) scanner.follow_sound(*spec.sound);
  scanner.measure_ground();
  for (const Acceptance& acceptance : spec.accepted) accept_finding(acceptance, result.record.findings, monitor);
  return result;
}

}  // namespace sensebench
