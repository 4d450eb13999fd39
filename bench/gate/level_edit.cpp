#include "bench/gate/level_edit.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/gate/scenario_difference.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The false-positive rate for a comparison whose true change is just at the tolerance. It is for each comparison, and
/// not shared over the suite, so that a shard gives the verdict that the whole suite would.
constexpr double kPerceptsRisk = 0.01;
constexpr double kOtherFiguresRisk = 0.02;

/// What an edit may do without harm. Work has the most room, as a crate that is moved cuts the navmesh anew.
double edit_tolerance(FigureKind kind) {
  if (kind == FigureKind::kPercepts) return 0.05;
  return kind == FigureKind::kWork ? 0.25 : 0.1;
}

/// By row, and then by seed.
using SeedSamples = std::vector<std::vector<Figures>>;

SeedSamples figures_of(const std::vector<std::vector<RowFigures>>& rows) {
  SeedSamples samples;
  for (const std::vector<RowFigures>& seeds : rows)
    std::ranges::transform(seeds, std::back_inserter(samples.emplace_back()), &RowFigures::figures);
  return samples;
}

/// The smallest true rise that the check would more likely block than not.
double smallest_visible_change(const GateCheck& check, double tolerance) {
  return tolerance + *check.change - check.interval->low;
}

bool is_fault(const FigureSpec& spec) { return spec.kind == FigureKind::kDefect || spec.kind == FigureKind::kOutcome; }

void only_show(GateCheck& check) {
  check.verdict = GateVerdict::kShown;
  check.message.clear();
}

class EditComparison {
 public:
  EditComparison(StoredScene before, StoredScene after, std::span<RowPair> pairs, const BaselineRules& rules,
                 const SceneReplayer& replayer)
      : before_(before),
        after_(after),
        pairs_(pairs),
        rules_(rules),
        replayer_(replayer),
        restaged_(is_restaged(before.settings, after.settings)),
        rebuilt_(has_other_geometry(before.comparison, after.comparison)),
        seeds_(before.comparison.crowd > 0 && rebuilt_ ? rules.seeds : 1) {}

  std::string run() {
    SeedSamples new_scene = stored_samples(&RowPair::after);
    std::vector<std::vector<RowFigures>> old_scene;
    try {
      if (!rules_.candidate_is_fresh) require_candidates_code();
      if (seeds_ > 1 || (rebuilt_ && restaged_)) new_scene = replay_new_geometry();
      old_scene = replay_old_scene();
    } catch (const StrategyFailure&) {
      throw;
    } catch (const Error& obstacle) {
      return compare_without_old_scene(new_scene, obstacle.what());
    }
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      for (GateCheck& check : check_counts(pairs_[i], old_scene[i].front(), rules_.tolerance)) {
        check.figure += "_before_edit";
        if (!check.message.empty()) check.message = "on the level as it was, " + check.message;
        pairs_[i].checks.push_back(std::move(check));
      }
    }
    return "the code was checked on the level as it was, count for count; " +
           check_edit(figures_of(old_scene), new_scene);
  }

 private:
  std::vector<RowKey> candidate_rows() const {
    std::vector<RowKey> keys;
    for (const RowPair& pair : pairs_) keys.push_back(pair.after->row.key);
    return keys;
  }

  SeedSamples stored_samples(const RowFigures* RowPair::* which) const {
    SeedSamples samples;
    for (const RowPair& pair : pairs_) {
      const RowFigures& row = *(pair.*which);
      samples.push_back(seeds_ > 1 && !row.seeds.empty() ? row.seeds : std::vector{row.figures});
    }
    return samples;
  }

  void require_candidates_code() const {
    const SeedSamples again = figures_of(replayer_.play(after_.settings, after_.comparison, candidate_rows(), 1));
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      if (again[i].front() != pairs_[i].after->figures) throw Error("the code at hand is not that of the candidate");
    }
  }

  /// With the old agents and lamps, so that a lamp that moved does not hide a wall that was removed.
  SeedSamples replay_new_geometry() const {
    return figures_of(replayer_.play(with_staging_of(before_.settings, after_.settings), after_.comparison,
                                     candidate_rows(), seeds_));
  }

  std::vector<std::vector<RowFigures>> replay_old_scene() const {
    Setting settings = before_.settings;
    // The trace is the same one, and may have moved.
    if (const Setting* trace = after_.settings.find("trace")) settings.set("trace", *trace);
    return replayer_.play(settings, before_.comparison, candidate_rows(), seeds_);
  }

  double risk_for(const FigureSpec& spec) const {
    if (spec.kind == FigureKind::kPercepts)
      return kPerceptsRisk / static_cast<double>(std::ranges::count(pairs_, true, &RowPair::first_of_sense));
    // Only one end of these intervals can block.
    return 2 * kOtherFiguresRisk / static_cast<double>(pairs_.size() * gated_figures().size());
  }

  /// Today's code plays the old and the new level, so any change is the edit's. Returns the end of the note.
  std::string check_edit(const SeedSamples& old_scene, const SeedSamples& new_scene) {
    double visible = 0;
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      for (const FigureSpec& spec : pairs_[i].figures()) {
        const double tolerance = std::max(rules_.tolerance, edit_tolerance(spec.kind));
        std::optional<GateCheck> check = check_rate(spec, old_scene[i], new_scene[i], tolerance, risk_for(spec));
        if (!check) continue;
        const bool is_percepts = spec.kind == FigureKind::kPercepts;
        if (is_percepts)
          visible = std::max(visible, check->interval ? smallest_visible_change(*check, tolerance) : tolerance);
        // Placed agents have no seeds to tell noise from a regression, so only a qualitative change counts.
        const bool can_block = rebuilt_ && (seeds_ > 1 || is_percepts || (is_fault(spec) && check->before == 0));
        if (!can_block || check->verdict == GateVerdict::kBetter) only_show(*check);
        // Agents who moved with the walls may be no worse off, where the old ones would be.
        if (restaged_ && seeds_ == 1) check->verdict = std::min(check->verdict, GateVerdict::kInconclusive);
        if (!check->message.empty()) check->message = "by the edit, " + check->message;
        pairs_[i].checks.push_back(std::move(*check));
      }
    }
    if (!rebuilt_)
      return "a change of agents, lights, doors, blockers or sounds is meant to move the figures, so the new ones are "
             "only held to claims and limits";
    return fmt::format("the edit was judged by {}, where a change of {} in what the rule perceives would have shown",
                       seeds_ > 1 ? "rates over several seeds" : "the same agents on the new geometry",
                       percent(visible));
  }

  /// The code and the edit change the figures together, and only what stands out from the edit's noise can block.
  std::string compare_without_old_scene(const SeedSamples& new_scene, const std::string& obstacle) {
    const SeedSamples old_scene = stored_samples(&RowPair::before);
    const auto same_percepts = [](const RowPair& pair) {
      return !pair.first_of_sense || pair.before->row.score->expected == pair.after->row.score->expected;
    };
    const bool edit_did_nothing = std::ranges::all_of(pairs_, same_percepts);
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      RowPair& pair = pairs_[i];
      const bool has_spread = old_scene[i].size() + new_scene[i].size() > 2;
      std::vector<std::string> visible;
      for (const FigureSpec& spec : pair.figures()) {
        const bool by_own_seed = is_fault(spec) && edit_did_nothing;
        const double tolerance = std::max(rules_.tolerance, is_fault(spec) ? 0 : edit_tolerance(spec.kind));
        std::optional<GateCheck> check =
            by_own_seed
                ? check_rate(spec, std::array{pair.before->figures}, std::array{pair.after->figures}, tolerance, 0)
                : check_rate(spec, old_scene[i], new_scene[i], tolerance, risk_for(spec));
        if (!check) continue;
        if (!has_spread && !by_own_seed) only_show(*check);
        if (check->interval && (is_fault(spec) || spec.name == "rays"))
          visible.push_back(
              fmt::format("{} in {}", signed_percent(smallest_visible_change(*check, tolerance)), spec.name));
        pair.checks.push_back(std::move(*check));
      }
      pair.checks.push_back(
          {.figure = "code",
           .verdict = GateVerdict::kInconclusive,
           .message = fmt::format("a change in its code cannot be told from the edit: {}",
                                  visible.empty() ? "no size of change would surely have shown"
                                                  : fmt::format("it could have seen {}", fmt::join(visible, ", ")))});
    }
    return fmt::format(
        "the code could not be checked apart from the edit, as {}; a baseline from --update keeps what that takes",
        obstacle);
  }

  StoredScene before_;
  StoredScene after_;
  std::span<RowPair> pairs_;
  const BaselineRules& rules_;
  const SceneReplayer& replayer_;
  bool restaged_;
  bool rebuilt_;  ///< The geometry has changed.
  std::uint32_t seeds_;
};

}  // namespace

std::string check_across_edit(StoredScene before, StoredScene after, std::span<RowPair> pairs,
                              const BaselineRules& rules, const SceneReplayer& replayer) {
  return EditComparison(before, after, pairs, rules, replayer).run();
}

}  // namespace sensebench
