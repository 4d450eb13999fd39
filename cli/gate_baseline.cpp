#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "bench/gate/gate_report.hpp"
#include "bench/gate/regressions.hpp"
#include "bench/gate/replay.hpp"
#include "bench/gate/update.hpp"
#include "bench/report/merge.hpp"
#include "bench/report/result_files.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/scan_record.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/text/escape.hpp"
#include "cli/conclude.hpp"
#include "cli/gate.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

BaselineRules baseline_rules_from(const Arguments& arguments) {
  BaselineRules rules{.tolerance = share_from(arguments, "--tolerance", BaselineRules{}.tolerance),
                      .level_renamed = arguments.has("--level"),
                      .candidate_is_fresh = !arguments.has("--candidate")};
  if (const auto seeds = arguments.value("--seeds")) {
    const Setting typed = parse_flag_value(*seeds, "--seeds");
    rules.seeds = static_cast<std::uint32_t>(Field(typed, "the number").whole(Range::from(3, 1000)));
  }
  return rules;
}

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
        // An update may add its own report to the baseline that it makes.
        folder_(updating_ && is_same_folder(out_path_from(arguments), path_) ? ResultFolder(path_)
                                                                             : gate_folder_from(arguments)),
        rules_(baseline_rules_from(arguments)) {
    if (has_scenario_ && arguments.has("--candidate")) {
      throw Error("--candidate stands in place of a scenario; give one or the other");
    }
  }

  Exit run() {
    if (!updating_ || std::filesystem::exists(path_ / kRecordFile)) baseline_ = read_snapshot(path_);
    const std::optional<std::string> given = arguments_.value("--candidate");
    if (given && holds_a_scan(*given)) {
      throw Error(fmt::format("{} is a scan, and {} is none; make a scan's first baseline with `sensebench scan --out`",
                              *given, path_.string()));
    }
    if (given) candidate_ = read_snapshot(*given);
    const std::vector<Case> cases = choose_scope();
    if (!given) candidate_ = rerun(cases);

    GateOutcome outcome = compare();
    if (updating_ && candidate_.record.findings.errors.empty()) accept(outcome);
    print_verdict(outcome, console_);
    save(outcome);
    return conclude(findings_of(outcome), console_, arguments_.has("--strict"));
  }

 private:
  /// Every case that is chosen, whichever shard it falls in.
  std::vector<Case> all_cases() const {
    if (has_scenario_ || (!baseline_ && rules_.candidate_is_fresh)) return cases_from(arguments_);
    std::vector<Case> cases = baseline_ ? recorded_cases(baseline_->record) : std::vector<Case>{};
    for (Case& each : recorded_cases(candidate_.record)) {
      if (!baseline_ || baseline_->find_case(each.name) == nullptr) cases.push_back(std::move(each));
    }
    return choose_cases(std::move(cases),
                        {.overrides = overrides_from(arguments_), .filter = arguments_.value("--filter")});
  }

  /// The cases to run, which also settles those that are compared.
  std::vector<Case> choose_scope() {
    std::vector<Case> cases = all_cases();
    std::set<std::string> chosen;
    for (const Case& each : cases) chosen.insert(each.name);
    keep_shard(arguments_, cases, folder_);
    if (!baseline_) return cases;

    for (Case& each : cases) {
      compared_.push_back(each.name);
      const CaseResult* before = baseline_->find_case(each.name);
      if (before != nullptr && !before->comparisons.empty() && baseline_->record.command == "budget")
        set_default(each, "ticks", before->comparisons.front().ticks);
    }
    bool any_known = false;
    for (const CaseResult& before : baseline_->record.cases) {
      const bool gone = !before.comparisons.empty() && !chosen.contains(before.name) && !arguments_.has("--filter");
      if (gone) compared_.push_back(before.name);
      any_known = any_known || gone || chosen.contains(before.name);
    }
    if (!any_known)
      throw Error(fmt::format("none of the chosen cases is in {}; add them with --update", path_.string()));
    return cases;
  }

  Snapshot rerun(const std::vector<Case>& cases) {
    for (const Case& each : cases) {
      const Setting* trace = each.settings.find("trace");
      if (!has_scenario_ && baseline_ && !arguments_.has("--trace") && trace != nullptr &&
          trace->find("file") != nullptr) {
        throw Error(
            fmt::format("{} in {} is of a trace; name today's recording after --trace, or a suite that names it",
                        each.name, path_.string()));
      }
      require_recorded_files(each);
    }
    // An update from a scenario is how a row leaves the baseline.
    fresh_ = rerun_cases(cases,
                         {.command = baseline_ ? baseline_->record.command : "run",
                          .baseline = baseline_ && !(updating_ && has_scenario_) ? &*baseline_ : nullptr,
                          .from_scenario = has_scenario_,
                          .flags = flags_,
                          .folder = shell_word(folder_.path().string())},
                         console_);
    gather_warnings(fresh_->findings, console_);
    if (baseline_ && !has_scenario_) keep_recorded_run_tables();
    Results whole = *fresh_;
    for (CaseResult& result : whole.cases) {
      for (Comparison& comparison : result.comparisons) {
        std::erase_if(comparison.rows,
                      [](const Row& row) { return row.timings.empty() && !row.reactions && !row.score; });
      }
    }
    return snapshot_of(whole);
  }

  /// A rerun goes by the rows. Its record still says what the scenario named, so that a later change to that shows.
  void keep_recorded_run_tables() {
    for (CaseResult& result : fresh_->cases) {
      Setting settings = baseline_->find_case(result.name)->settings;
      settings.overlay(result.settings);
      result.settings = std::move(settings);
    }
  }

  GateOutcome compare() const {
    const Findings& own = candidate_.record.findings;
    GateOutcome outcome{.errors = own.errors};
    if (baseline_ && own.errors.empty())
      outcome = compare_with_baseline(*baseline_, candidate_, compared_, rules_,
                                      SceneReplayer({&*baseline_, &candidate_}, flags_, console_));
    outcome.subject = baseline_ ? fmt::format("{} against {}", fresh_ ? "This run" : candidate_.name, path_.string())
                                : fmt::format("A new baseline in {}", path_.string());
    if (arguments_.has("--tolerance"))
      outcome.subject += fmt::format(", with a tolerance of {:g}%", rules_.tolerance * 100);
    if (!updating_ && own.errors.empty() && !outcome.errors.empty()) {
      outcome.errors.back() += "; if that is meant, accept it with --update";
    }
    if (baseline_) explain_other_reading(outcome);
    if (updating_) {
      for (const std::string& failure : own.failures) console_.warn(failure);
    }
    return outcome;
  }

  void explain_other_reading(GateOutcome& outcome) const {
    const auto moved = [&](const GateCheck& check) {
      return check.verdict > GateVerdict::kPassed && !is_generated_level(check.key.level);
    };
    if (std::ranges::none_of(outcome.checks, moved) || !reads_levels_otherwise(baseline_->files.at(kRecordFile)))
      return;
    outcome.notes.push_back(
        fmt::format("{} is from a release that read levels otherwise, so figures can move though no file was edited: "
                    "this one leaves out what an engine's rays pass through, finds floors whatever their winding, and "
                    "keeps crowds off water; look at the level with `sensebench inspect`, and accept it with --update",
                    path_.string()));
    // They say what was left out, and where the crowd stands.
    std::ranges::copy(candidate_.record.findings.notes, std::back_inserter(outcome.notes));
  }

  void accept(GateOutcome& outcome) {
    outcome.accepted = true;
    std::ranges::move(std::exchange(outcome.errors, {}), std::back_inserter(outcome.notes));
    if (fresh_) {
      candidate_.files[kRecordFile] = run_json(*fresh_, path_);
    } else {
      const std::array source{std::filesystem::path(candidate_.name)};
      candidate_.files[kRecordFile] = merge_results(source, path_).files.at(kRecordFile);
    }
    const FileSet files = baseline_files(candidate_, baseline_, SceneReplayer({&candidate_}, flags_, console_));
    ResultFolder destination(path_);
    for (const auto& [name, bytes] : files) destination.add(name, bytes);
    destination.replace_baseline();
    if (baseline_ && files == baseline_->files)
      outcome.notes.emplace_back("no figure changed, so the baseline is as it was");
  }

  /// The folders that were compared only ever gain the gate's own files.
  void save(const GateOutcome& outcome) {
    add_gate_files(outcome, folder_);
    if (is_same_folder(folder_.path(), path_) || (!fresh_ && is_same_folder(folder_.path(), candidate_.name))) {
      folder_.add_to_existing();
      return point_to_results(folder_, console_);
    }
    Results record = fresh_.value_or(Results{.command = "gate --candidate"});
    const bool measured = fresh_ ? measured_anything(record) : outcome.errors.empty() || !outcome.checks.empty();
    record.findings = findings_of(outcome);
    gather_warnings(record.findings, console_);
    if (!fresh_) {
      for (const std::string& name : compared_) record.cases.push_back({.name = name});
    }
    add_result_files(record, folder_);
    save_results(folder_, measured, console_);
  }

  const Arguments& arguments_;
  Console& console_;
  std::filesystem::path path_;
  bool updating_;
  bool has_scenario_;
  Selection flags_;
  ResultFolder folder_;
  BaselineRules rules_;
  std::vector<std::string> compared_;  ///< The cases of this shard, and those of the baseline that no shard has.
  std::optional<Snapshot> baseline_;   ///< None before the first update.
  std::optional<Results> fresh_;       ///< None with --candidate.
  Snapshot candidate_;
};

}  // namespace

Exit gate_on_baseline(const Arguments& arguments, Console& console) { return BaselineGate(arguments, console).run(); }

}  // namespace sensebench
