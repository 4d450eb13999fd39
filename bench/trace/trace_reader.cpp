#include "bench/trace/trace_reader.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "bench/frames/frame_filling.hpp"
#include "bench/frames/props.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "bench/trace/trace_columns.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Rows whose times are closer than this are of one frame.
constexpr double kOneInstantS = 1e-6;

}  // namespace

TableReader open_trace_table(const Scenario& scenario) {
  const std::string& path = scenario.trace->file.text;
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    throw Error(fmt::format("{} is a pipe or a device, and a trace is read twice; save it as a file first", path));
  }
  return {path, required_trace_columns(), scenario.encoding()};
}

TraceReader::TraceReader(TableReader table, const Scenario& scenario)
    : table_(std::move(table)), rows_(table_, scenario), scenario_(scenario) {
  start_pass();
}

void TraceReader::rewind() {
  table_.rewind();
  start_pass();
}

void TraceReader::start_pass() {
  pass_ = {};
  const Props props(scenario_, 0);
  for (AgentId id = 0; id < props.size(); ++id)
    pass_.roster.enrol(props.name_of(id), std::numeric_limits<double>::infinity());
}

TraceFrame* TraceReader::next() {
  if (pass_.ticks == 0) read_ahead(-std::numeric_limits<double>::infinity());
  if (!pass_.ahead) return nullptr;
  if (pass_.ticks == kMaxTicks) {
    throw Error(fmt::format("{}: a trace may have {} frames at most; split it", table_.place(), kMaxTicks));
  }
  current_ = {.frame = {.tick = pass_.ticks++, .time_s = pass_.ahead->time_s}};
  Frame& frame = current_.frame;
  listings_.clear();
  gains_.clear();
  losses_.clear();
  listed_bytes_ = 0;
  std::size_t rows = 0;
  while (pass_.ahead && pass_.ahead->time_s < frame.time_s + kOneInstantS) {
    if (pass_.ahead->role) ++rows;
    add_row(*pass_.ahead);
    read_ahead(frame.time_s - kOneInstantS);
  }

  // In half a frame, those who are missing would make phantoms of right answers.
  const bool last_is_smaller = !pass_.ahead && rows < pass_.rows_before;
  if ((last_is_smaller && pass_.ends_abruptly) ||
      !std::ranges::all_of(listings_, [&](const TraceListing& each) { return add_reports(each); })) {
    warnings_[Warning::kCut] =
        fmt::format("{}: the last row is cut short, so its frame, at {} s, is left out", table_.place(), frame.time_s);
    return nullptr;
  }
  // A game that flushes each row is cut between two.
  const auto has_just_gone = [&](const Percept& each) { return pass_.roster[each.target].row_tick == frame.tick - 1; };
  const auto lists_one_gone = [&](const auto& reports) { return std::ranges::any_of(reports, has_just_gone); };
  if (last_is_smaller && std::ranges::any_of(current_.reports, lists_one_gone)) {
    warnings_[Warning::kCut] =
        fmt::format("{}: the last frame, at {} s, lacks an agent that it lists, so it seems cut short and is left out",
                    table_.name(), frame.time_s);
    return nullptr;
  }
  pass_.rows_before = rows;
  frame.id_limit = pass_.roster.id_limit();
  if (rows_.has(kGains)) hold_sightings();
  // An id must not pass to another agent while an answer about the first may still be held, or on its way.
  const ReactionBudget& reaction = scenario_.reaction;
  const double keep_s = std::max({scenario_.trace->lag_s, reaction.awareness.alert_s, reaction.latest_s}) + 1;
  pass_.roster.forget_those_before(frame.time_s - keep_s);
  return &current_;
}

void TraceReader::read_ahead(double earliest_s) {
  pass_.ahead.reset();
  if (!table_.next()) return;
  const bool no_line_end = table_.cut_short();
  const bool is_short = table_.short_row();
  // Some writers leave off the empty cells at the end of a row.
  if (no_line_end && is_short && !pass_.any_short_row) return leave_out_cut_row(table_.place());
  pass_.any_short_row = pass_.any_short_row || is_short;
  try {
    pass_.ahead = rows_.read(earliest_s);
  } catch (const Error&) {
    const std::string place = table_.place();
    const bool cut = is_short ? pass_.ticks > 0 && !table_.next() : no_line_end && rows_.failed_in_last_column();
    if (!cut) throw;
    return leave_out_cut_row(place);
  }
  if (!no_line_end) return;
  pass_.ends_abruptly = true;
  warnings_[Warning::kCut] =
      table_.place() + ": the last row has no line end, so it may be cut short; it is read as it stands";
}

void TraceReader::leave_out_cut_row(const std::string& place) {
  pass_.ends_abruptly = true;
  warnings_[Warning::kCut] = place + ": the last row is cut short, and is left out";
}

void TraceReader::add_row(const TraceRow& row) {
  Frame& frame = current_.frame;
  Agent agent = row.agent;
  agent.id = enrol(row.id, table_.line());
  if (row.role && Props(scenario_, 0).has(agent.id)) {
    throw Error(fmt::format("{}: the scenario has a blocker or a sound called '{}' too; rename one of them",
                            table_.place(), row.id));
  }
  Roster::Entry& entry = pass_.roster[agent.id];
  if (std::exchange(entry.row_tick, frame.tick) == frame.tick) {
    throw Error(
        fmt::format("{}: '{}' has a second row at {} s; give each agent an id of its own, or the time more "
                    "digits. One that observes and is a target has one row, with the role 'both'",
                    table_.place(), row.id, frame.time_s));
  }
  agent.generation = entry.generation;
  if (row.role) {
    enter(frame, agent, *row.role, row.noise_m);
  } else if (row.blocker) {
    frame.blockers.emplace_back(*row.blocker).id = agent.id;
  } else if (row.noise_m > 0) {
    frame.emit(agent, row.noise_m);
    current_.sound_rows.push_back(agent.id);
  }

  const auto ignore = [&](std::string_view column) {
    if (warnings_.contains(Warning::kIdleCell)) return;
    warnings_[Warning::kIdleCell] = fmt::format("{}: {} is ignored for the role of '{}'; make that 'both' if it counts",
                                                table_.place(), column, row.id);
  };
  if (row.believed_at && observes(*row.role)) {
    current_.beliefs.push_back({agent.id, *row.believed_at});
  } else if (row.believed_at) {
    ignore("the believed position");
  }
  for (const TraceList list : {kSees, kHears, kReacts, kOpen, kGains, kLoses}) {
    if (row.lists[list].empty()) continue;
    if (list != kOpen && !observes(row.role.value_or(Role::kTarget))) {
      ignore(kTraceListNames[list]);
      continue;
    }
    listed_bytes_ += row.lists[list].size();
    if (listed_bytes_ > kMaxTraceListBytes) {
      throw Error(fmt::format("{}: the lists of one frame are over {} MB long; record fewer agents", table_.place(),
                              kMaxTraceListBytes / 1'000'000));
    }
    (list == kOpen ? current_.open_doors : listings_)
        .push_back({list, agent.id, table_.line(), std::string(row.lists[list])});
  }
}

AgentId TraceReader::enrol(std::string_view name, std::size_t line) {
  const AgentId id = pass_.roster.enrol(name, current_.frame.time_s);
  if (id < kMaxTraceAgents) return id;
  throw Error(
      fmt::format("{}:{}: a trace may name {} agents at once; check that an agent keeps its id, and that the "
                  "time moves on",
                  table_.name(), line, kMaxTraceAgents));
}

std::pair<std::string_view, std::optional<Grade>> TraceReader::without_grade(std::string_view word) const {
  const std::size_t colon = word.rfind(':');
  if (colon == 0 || colon == std::string_view::npos || pass_.roster.find(word)) return {word, std::nullopt};
  const std::string tail = lower_case(word.substr(colon + 1));
  for (const Grade grade : {Grade::kAlert, Grade::kSuspicious, Grade::kNone}) {
    if (tail == sensebench::name_of(grade)) return {word.substr(0, colon), grade};
  }
  return {word, std::nullopt};
}

bool TraceReader::add_reports(const TraceListing& listing) {
  const Roster& roster = pass_.roster;
  const auto known = [&](std::string_view word) { return roster.find(without_grade(word).first).has_value(); };
  const auto about = [&](std::string_view word) {
    return fmt::format("{}:{}: {} has '{}'", table_.name(), listing.line, kTraceListNames[listing.list],
                       word.substr(0, kMaxTraceIdBytes));
  };
  const bool ends_the_file = table_.cut_short() && listing.line == table_.line() && rows_.is_last_column(listing.list);

  std::string_view rest = listing.text;
  for (std::string_view word; !(word = take_name(rest, roster.most_words(), known)).empty();) {
    const auto [name, grade] = without_grade(word);
    if (!roster.find(name)) {
      if (ends_the_file && rest.empty()) return false;
      if (!grade && roster.find(word.substr(0, word.rfind(':')))) {
        throw Error(about(word) + "; after the colon, write suspicious or alert");
      }
      if (name.size() > kMaxTraceIdBytes) throw Error(about(word) + ", too long for an id; put spaces between ids");
      // A game may take any time to forget a target that has left.
      if (listing.list == kLoses) continue;
      if (!warnings_.contains(Warning::kStranger)) {
        warnings_[Warning::kStranger] =
            about(name) + ", which has no row; record every target, with spaces between ids";
      }
    }
    if (grade == Grade::kNone && listing.list < kOpen) continue;
    const bool is_loss = listing.list == kLoses || grade == Grade::kNone;
    (listing.list < kOpen ? current_.reports[listing.list] : (is_loss ? losses_ : gains_))
        .push_back({listing.observer, enrol(name, listing.line), grade.value_or(Grade::kNone)});
  }
  return true;
}

void TraceReader::hold_sightings() {
  const Frame& frame = current_.frame;
  current_.reports[kSees] = pass_.sightings.update(frame, gains_, losses_);
  if (static_cast<double>(current_.reports[kSees].size()) > kMaxPairsInReach) {
    throw Error(fmt::format("{}: over {:.0f} million targets are gained and not lost; record fewer agents",
                            table_.place(), kMaxPairsInReach / 1e6));
  }
  const std::optional<Percept>& loss = pass_.sightings.unmatched_loss();
  if (!loss || warnings_.contains(Warning::kUnmatchedLoss)) return;
  warnings_[Warning::kUnmatchedLoss] = fmt::format(
      "{}: at {} s, '{}' loses '{}', which it has not gained; in the first frame, list in gains all that is already "
      "seen",
      table_.name(), frame.time_s, name_of(loss->observer), name_of(loss->target));
}

std::vector<std::string> TraceReader::warnings() const {
  std::vector<std::string> warnings = misspelt_trace_columns(table_);
  if (has_beliefs() && has(kReacts) && !has(kSees) && !has(kHears))
    warnings.push_back(table_.name() + ": kx, ky and kz are not judged without a column 'sees' or 'hears'");
  for (const auto& [kind, warning] : warnings_) warnings.push_back(warning);
  return warnings;
}

}  // namespace sensebench
