#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "bench/jobs/checks.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/error.hpp"

namespace sensebench::page {
namespace {

/// Gathers the names that each statement is about, so that a suite of any size takes a few lines.
class Statements {
 public:
  void add(const std::string& statement, const std::string& name) { names_[statement].insert(name); }

  void append_to(std::vector<std::string>& lines) const {
    for (const auto& [statement, names] : names_)
      lines.push_back(fmt::format("{}: {}.", statement, in_a_list(std::vector(names.begin(), names.end()))));
  }

 private:
  std::map<std::string, std::set<std::string>> names_;
};

std::vector<Limit> limits_in(const CaseResult& result) {
  if (result.settings.find("limits") == nullptr) return {};
  try {
    return read_scenario(result.settings).limits;
  } catch (const Error&) {
    return {};  // The case could not run, or another version wrote it. No limit is then known to have held.
  }
}

/// "Limits of 5 missed and 1% phantom", or empty if none bounds the row.
std::string limits_on(const RowKey& key, const std::vector<Limit>& limits) {
  constexpr std::array kLimited{"missed", "phantom", "wrong_grade"};
  std::vector<std::string> bounds;
  for (const Limit& limit : limits) {
    for (std::size_t i = 0; applies_to(limit, key) && i < kLimited.size(); ++i) {
      if (const auto count = limit.counts[i]) bounds.push_back(fmt::format("{} {}", with_commas(*count), kLimited[i]));
      if (const auto share = limit.shares[i]) bounds.push_back(fmt::format("{:g}% {}", *share * 100, kLimited[i]));
    }
  }
  return bounds.empty() ? "" : fmt::format("{} of {}", bounds.size() == 1 ? "A limit" : "Limits", in_a_list(bounds));
}

/// Works out from a folder's tables what its command checked.
class CheckFinder {
 public:
  explicit CheckFinder(const Results& run) : run_(run), judges_traces_(run.command == "judge") {}

  ChecksMade find(const Tables& tables) && {
    for (const Tables& each : tables.by_case()) {
      find_defect_checks(each);
      find_window_checks(each);
    }
    find_frame_checks(tables);
    for (const std::string sense : {"sight", "hearing"}) {
      if (tables.of_sense(sense).correctness.empty()) out_of_scope_.add("No percepts were given to judge", sense);
    }
    ChecksMade checks;
    made_.append_to(checks.made);
    missing_.append_to(checks.missing);
    out_of_scope_.append_to(checks.out_of_scope);
    return checks;
  }

 private:
  /// A trace has no name but its sense.
  static std::string label_of(const RowKey& key) {
    return is_trace(key) ? "the engine's " + key.sense : sensor_name(key);
  }
  std::string in_its_case(const std::string& name, const RowKey& key) const {
    return run_.cases.size() > 1 ? fmt::format("{} in {}", name, key.case_name) : name;
  }

  /// Returns the rows whose `amount` is above 0. A sensor that has none at any crowd size is noted in `missing_`.
  template <typename TableRow, typename Amount>
  std::vector<TableRow> rows_with(const Amount& amount, std::vector<TableRow> rows, const char* otherwise) {
    std::set<std::pair<std::string, std::string>> active;
    for (const TableRow& row : rows) {
      if (amount(row) > 0) active.emplace(row.key.sense, label_of(row.key));
    }
    std::erase_if(rows, [&](const TableRow& row) {
      if (!active.contains({row.key.sense, label_of(row.key)}))
        missing_.add(otherwise, in_its_case(row.key.sense, row.key));
      return amount(row) == 0;
    });
    return rows;
  }

  void find_defect_checks(const Tables& one_case) {
    const auto result = std::ranges::find(run_.cases, one_case.key.case_name, &CaseResult::name);
    const std::vector<Limit> limits = result == run_.cases.end() ? std::vector<Limit>{} : limits_in(*result);
    const auto judged = [](const CorrectnessRow& row) { return row.score.judged(); };
    for (const CorrectnessRow& row :
         rows_with(judged, one_case.correctness, "Not judged, as nobody perceived anyone")) {
      const std::string name = label_of(row.key);
      const std::string bounds = limits_on(row.key, limits);
      if (row.score.beliefs > 0U) made_.add("Believed positions", counted(*row.score.beliefs, "row"));
      if (row.claims_exact) made_.add("The claim to be exact", name);
      if (!bounds.empty()) made_.add(bounds, name);
      if (row.claims_exact || !bounds.empty()) continue;
      if (judges_traces_) {
        made_.add("That there is no defect, unless it is waived", name);
      } else {
        missing_.add("Defects were measured, and no limit or claim to be exact holds them", in_its_case(name, row.key));
      }
    }
  }

  void find_window_checks(const Tables& one_case) {
    std::vector<ReactionRow> rows;
    for (const ReactionRow& row : one_case.reactions) {
      if (is_both_senses(row.key)) continue;
      if (run_.command == "budget" || row.basis == "measured") {
        rows.push_back(row);
      } else {
        out_of_scope_.add(judges_traces_ ? "Modelled reaction times count only where a window is asked for"
                                         : "Reaction times, which only budget holds to the window",
                          row.key.sense);
      }
    }
    const auto episodes = [](const ReactionRow& row) { return row.timed_episodes(); };
    for (const ReactionRow& row : rows_with(episodes, rows, "The window, as there was no reaction to time")) {
      made_.add(fmt::format("The window of {} to {} s", Cell(row.window_s.low).text(), Cell(row.window_s.high).text()),
                label_of(row.key));
    }
  }

  void find_frame_checks(const Tables& tables) {
    bool any = false;
    for (const ReactionRow& row : tables.reactions) {
      if (row.frame_verdict() == FrameVerdict::kNotAsked) continue;
      made_.add(fmt::format("The frame budget of {} ms", Cell(row.frame_ms).text()), label_of(row.key));
      any = true;
    }
    if (any) return;
    for (const TimingRow& row : tables.timing)
      out_of_scope_.add("Tick times, which only budget --frame-ms holds to a frame budget", row.key.sense);
  }

  const Results& run_;
  bool judges_traces_;
  Statements made_;
  Statements missing_;
  Statements out_of_scope_;
};

/// A gate asks only whether figures changed, whatever else its folder holds.
ChecksMade checks_of_gate(const Sheet& sheet) {
  Statements compared;
  Statements idle;
  Statements shown;
  ChecksMade checks;
  for (const Sheet::Line& line : sheet.lines) {
    const auto check = read_row<GateCheck>(sheet, line);
    if (check.verdict == GateVerdict::kShown) {
      shown.add("Shown by the gate, and not compared", check.figure);
      continue;
    }
    compared.add(fmt::format("The gate compared {}", check.key.sense), sensor_name(check.key));
    compared.add("The gate's figures", check.figure);
    if (check.figure == "expected" && check.after == 0)
      idle.add("Misses, as the rule perceived nobody", fmt::format("{} in {}", check.key.sense, check.key.case_name));
    if (check.verdict <= GateVerdict::kBetter) continue;
    compared.add(fmt::format("These were {}", name_of(check.verdict)), check.figure);
    checks.gate_objects = true;
  }
  compared.append_to(checks.made);
  idle.append_to(checks.missing);
  shown.append_to(checks.out_of_scope);
  return checks;
}

ChecksMade checks_of_capacities(const Tables& tables) {
  Statements confirmed;
  for (const CapacityRow& row : tables.capacities) {
    if (row.key.agents == 0) continue;
    confirmed.add(fmt::format("The frame budget of {} ms, and the window for every episode, at the crowd found",
                              Cell(row.frame_ms).text()),
                  sensor_name(row.key));
  }
  ChecksMade checks{.missing = {"Defects: a search for capacity does not count them, and run does."}};
  confirmed.append_to(checks.made);
  return checks;
}

}  // namespace

ChecksMade checks_made(const FileSet& files, const Tables& tables, const Results& run) {
  if (const auto gate = files.find(GateCheck::kFile); gate != files.end())
    return checks_of_gate(Sheet::parse(gate->second, gate->first));
  if (run.command.starts_with("gate")) return {};
  if (run.command == "budget --capacity") return checks_of_capacities(tables);
  if (run.command == "budget --tune")
    return {.made = {"Each setting that was tried, against the window and any claim, limit or frame budget."}};
  if (run.command == "simulate") {
    return {.made = {"The movement budgets, for paths and turns."},
            .missing = {"The sensors: their outcomes are measured, and none can fail a play."}};
  }
  return CheckFinder(run).find(tables);
}

}  // namespace sensebench::page
