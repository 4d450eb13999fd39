#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/gate/gate_report.hpp"
#include "bench/gate/regressions.hpp"
#include "bench/gate/replay.hpp"
#include "bench/gate/scenario_difference.hpp"
#include "bench/gate/update.hpp"
#include "bench/input/level_source.hpp"
#include "bench/report/each_row.hpp"
#include "bench/report/escape.hpp"
#include "bench/report/merge.hpp"
#include "bench/report/result_files.hpp"
#include "bench/report/run_record.hpp"
#include "cli/gate.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr std::uint32_t kDefaultSeeds = 10;

/// One use of `gate --baseline`, step by step.
class BaselineGate {
 public:
  BaselineGate(const Arguments& arguments, Console& console)
      : arguments_(arguments),
        console_(console),
        path_(*arguments.value("--baseline")),
        updating_(arguments.has("--update")),
        has_scenario_(!arguments.operands.empty()),
        flags_(selection_from(arguments)),
        folder_(folder_from(arguments)),
        rules_{.tolerance = share_from(arguments, "--tolerance", BaselineRules{}.tolerance),
               .level_renamed = arguments.has("--level")} {
    if (const auto seeds = arguments.value("--seeds")) {
      const Setting typed = parse_flag_value(*seeds, "--seeds");
      seeds_ = static_cast<std::uint32_t>(Field(typed, "the number").whole(Range::from(3, 1000)));
    }
    if (has_scenario_ && arguments.has("--candidate")) {
      throw Error("--candidate stands in place of a scenario; give one or the other");
    }
  }

  Exit run() {
    if (!updating_ || std::filesystem::exists(path_ / "run.json")) baseline_ = read_snapshot(path_);
    const std::vector<Case> cases = choose_scope();
    const std::optional<std::string> given = arguments_.value("--candidate");
    candidate_ = given ? read_snapshot(*given) : rerun(cases);
    if (candidate_.record.findings.errors.empty()) play_seeds();

    GateOutcome outcome = compare();
    if (updating_ && candidate_.record.findings.errors.empty()) accept(outcome);
    save(outcome);
    return conclude_gate(outcome, folder_, arguments_, console_);
  }

 private:
  /// The cases to run, which also settles those of the baseline that the candidate must have.
  std::vector<Case> choose_scope() {
    std::vector<Case> cases =
        has_scenario_ || !baseline_
            ? cases_from(arguments_)
            : choose_cases(recorded_cases(baseline_->record),
                           {.overrides = overrides_from(arguments_), .filter = arguments_.value("--filter")});
    const std::vector<Case> unsharded = cases;
    keep_shard(arguments_, cases, folder_);
    if (!baseline_) return cases;
    for (const CaseResult& before : baseline_->record.cases) {
      const auto chosen = std::ranges::find(cases, before.name, &Case::name);
      const bool gone = !arguments_.has("--filter") && std::ranges::count(unsharded, before.name, &Case::name) == 0;
      if (!before.heats.empty() && (chosen != cases.end() || gone)) rules_.cases.push_back(before.name);
      if (chosen == cases.end() || baseline_->record.command != "budget" || before.heats.empty()) continue;
      set_default(*chosen, "ticks", before.heats.front().ticks);
    }
    if (rules_.cases.empty()) {
      throw Error(fmt::format("none of the chosen cases is in {}; add them with --update", path_.string()));
    }
    return cases;
  }

  Snapshot rerun(const std::vector<Case>& cases) {
    Results recorded = baseline_ ? baseline_->record : Results{.command = "run"};
    for_each_heat(recorded, [&](const CaseResult& result, const Heat& heat) {
      const bool chosen = std::ranges::count(cases, result.name, &Case::name) > 0;
      if (!heat.trace_hash || !chosen || has_scenario_ || arguments_.has("--trace")) return;
      throw Error(fmt::format("{} in {} is of a trace; name today's recording after --trace, or a suite that names it",
                              result.name, path_.string()));
    });
    // This is how a row leaves the baseline.
    if (updating_ && has_scenario_) recorded.cases.clear();
    fresh_ = replay_cases(cases, recorded, flags_, shell_word(folder_.path().string()), console_);
    Results whole = *fresh_;
    for (CaseResult& result : whole.cases) {
      for (Heat& heat : result.heats) {
        std::erase_if(heat.rows, [](const Row& row) { return row.timings.empty() && !row.reactions && !row.score; });
      }
    }
    return snapshot_of(whole);
  }

  bool was_edited(const CaseResult& result, const Heat& heat) const {
    if (std::ranges::count(rules_.cases, result.name) == 0) return false;
    const CaseResult& before = *baseline_->find_case(result.name);
    const Heat* old_heat = find_heat(before, heat);
    return old_heat != nullptr && is_edited(*old_heat, heat) &&
           scenario_difference(before, result, rules_.level_renamed).empty();
  }

  /// A baseline keeps the seeds of a level that someone can edit, as its old geometry will be gone by then.
  void play_seeds() {
    const auto wanted = [&](const CaseResult& result, const Heat& heat) {
      const bool editable = !is_generated_level(heat.level) || result.settings.find("solids") != nullptr;
      return updating_ ? editable : was_edited(result, heat);
    };
    try {
      if (!has_seeds(candidate_, wanted)) add_seeds(candidate_, wanted, seeds_, flags_, console_);
    } catch (const Error& error) {
      if (fresh_) throw;
      const std::string cause = fmt::format("{} cannot be played with more seeds: {}", candidate_.name, error.what());
      if (!updating_ && !has_seeds(*baseline_, wanted)) {
        throw Error(fmt::format("its level has been edited, and {}; run the gate without --candidate", cause));
      }
      console_.warn(cause);
    }
  }

  /// For every heat of the candidate that is wanted.
  bool has_seeds(const Snapshot& snapshot, const HeatFilter& wanted) const {
    bool all = true;
    for_each_heat(candidate_.record, [&](const CaseResult& result, const Heat& heat) {
      if (heat.crowd == 0 || heat.rows.empty() || !wanted(result, heat)) return;
      const RowFigures* row = snapshot.find_row(heat.rows.front().key);
      all = all && row != nullptr && !row->seeds.empty();
    });
    return all;
  }

  GateOutcome compare() const {
    const Findings& own = candidate_.record.findings;
    GateOutcome outcome{.errors = own.errors};
    if (baseline_ && own.errors.empty()) outcome = compare_with_baseline(*baseline_, candidate_, rules_);
    outcome.subject = baseline_ ? fmt::format("{} against {}", fresh_ ? "This run" : candidate_.name, path_.string())
                                : fmt::format("A new baseline in {}", path_.string());
    if (arguments_.has("--tolerance"))
      outcome.subject += fmt::format(", with a tolerance of {:g}%", rules_.tolerance * 100);
    if (!updating_ && own.errors.empty() && !outcome.errors.empty()) {
      outcome.errors.back() += "; if that is meant, accept it with --update";
    }
    if (!baseline_ || updating_ || own.failures.size() > baseline_->record.findings.failures.size()) {
      for (const std::string& failure : own.failures) console_.warn(failure);
    }
    return outcome;
  }

  void accept(GateOutcome& outcome) {
    outcome.accepted = true;
    std::ranges::move(std::exchange(outcome.errors, {}), std::back_inserter(outcome.notes));
    if (fresh_) {
      candidate_.files["run.json"] = run_json(*fresh_, path_);
    } else {
      const std::array source{std::filesystem::path(candidate_.name)};
      candidate_.files["run.json"] = merge_results(source, path_).files.at("run.json");
    }
    const FileSet files = baseline_files(candidate_, baseline_);
    ResultFolder destination(path_);
    for (const auto& [name, bytes] : files) destination.add(name, bytes);
    destination.replace_all();
    if (baseline_ && files == baseline_->files)
      outcome.notes.emplace_back("no figure changed, so the baseline is as it was");
  }

  /// The folders that were compared only ever gain the gate's own files.
  void save(const GateOutcome& outcome) {
    add_gate_files(outcome, folder_);
    if (is_same_folder(folder_.path(), path_) || (!fresh_ && is_same_folder(folder_.path(), candidate_.name))) {
      return folder_.add_to_existing();
    }
    if (fresh_) {
      fresh_->findings = findings_of(outcome);
      add_result_files(*fresh_, folder_);
      if (candidate_.files.contains(kSeedsFile)) folder_.add(kSeedsFile, candidate_.files.at(kSeedsFile));
    } else {
      Results record{.command = "gate --candidate", .findings = findings_of(outcome)};
      for (const std::string& name : rules_.cases) record.cases.push_back({.name = name});
      folder_.add("run.json", run_json(record, folder_.path()));
    }
    folder_.replace_all();
  }

  const Arguments& arguments_;
  Console& console_;
  std::filesystem::path path_;
  bool updating_;
  bool has_scenario_;
  Selection flags_;
  ResultFolder folder_;
  BaselineRules rules_;
  std::uint32_t seeds_ = kDefaultSeeds;
  std::optional<Snapshot> baseline_;  ///< None before the first update.
  std::optional<Results> fresh_;      ///< None with --candidate.
  Snapshot candidate_;
};

}  // namespace

Exit gate_on_baseline(const Arguments& arguments, Console& console) { return BaselineGate(arguments, console).run(); }

}  // namespace sensebench
