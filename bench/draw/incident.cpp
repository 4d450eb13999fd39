#include "bench/draw/incident.hpp"

#include <fmt/format.h>

#include "bench/text/csv.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/table_reader.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The cells of a table's current row, by column name.
struct IncidentCells {
  TableReader& table;

  std::string text(std::string_view name) const {
    return std::string(without_formula_guard(table.text(table.column(name))));
  }

  double number(std::string_view name, Range range = Range::from(-1e12, 1e12)) const {
    const double value = table.number(table.column(name));
    if (!range.holds(value)) table.reject(table.column(name), "it must be " + range.in_words());
    return value;
  }

  std::uint32_t count(std::string_view name) const {
    return static_cast<std::uint32_t>(number(name, Range::from(0, kMaxTicks)));
  }

  template <typename Enum>
  Enum choice(std::string_view name, std::size_t choices) const {
    for (std::size_t i = 0; i < choices; ++i) {
      if (name_of(static_cast<Enum>(i)) == text(name)) return static_cast<Enum>(i);
    }
    table.reject(table.column(name), "restore the file, or make the results again");
  }

  Vec3 position(const std::string& prefix) const {
    return narrow(Vec3d{number(prefix + "x"), number(prefix + "y"), number(prefix + "z")});
  }

  RowKey key() const {
    const std::string sense(name_of(choice<Sense>("sense", 2)));
    return {text("case"), text("level"), sense, text("strategy"), text("schedule"), count("agents")};
  }

  Incident mismatch() const {
    return incident_of(key(), Mismatch{.tick = count("tick"),
                                       .observer = text("observer"),
                                       .target = text("target"),
                                       .verdict = choice<Verdict>("verdict", kVerdictNames.size()),
                                       .cause = choice<Cause>("cause", cause_texts().size()),
                                       .expected = choice<Grade>("expected", 3),
                                       .reported = choice<Reported>("reported", 4),
                                       .observer_at = text("x").empty() ? std::nullopt : std::optional(position("")),
                                       .target_at = text("tx").empty() ? std::nullopt : std::optional(position("t"))});
  }

  Incident episode() const {
    const Episode episode{.tick = count("tick"),
                          .start_s = number("start_s"),
                          .observer = text("observer"),
                          .target = text("target"),
                          .observer_at = position(""),
                          .target_at = position("t"),
                          .grade = choice<Grade>("expected", 3),
                          .delay_s = number("delay_s"),
                          .lag_s = number("lag_s")};
    return incident_of(key(), episode, choice<Outcome>("outcome", kBadOutcomes.size()));
  }
};

std::string outcome_in_words(const Episode& episode, Outcome outcome) {
  if (outcome == Outcome::kUnnoticed) return fmt::format("it lasts {:.3f} s, and is never reported", episode.lag_s);
  std::string total = fmt::format("the observer reacts after {:.3f} s", episode.reaction_s());
  if (episode.delay_s == 0) return total;
  return fmt::format("{}, which is {:.3f} s of lag and {:.3f} s of designed delay", total, episode.lag_s,
                     episode.delay_s);
}

}  // namespace

Incident incident_of(const RowKey& key, const Mismatch& mismatch) {
  const CauseText& cause = cause_texts()[static_cast<std::size_t>(mismatch.cause)];
  const std::string_view given =
      mismatch.reported == Reported::kUngraded ? "the bare id, with no grade" : name_of(mismatch.reported);
  return {.key = key,
          .tick = mismatch.tick,
          .observer = mismatch.observer,
          .target = mismatch.target,
          .observer_at = mismatch.observer_at,
          .target_at = mismatch.target_at,
          .expected = mismatch.expected,
          .label = fmt::format("{}, {}", name_of(mismatch.verdict), cause.name),
          .findings = {{"verdict", fmt::format("{}: the rule gives {}, and {} gave {}", name_of(mismatch.verdict),
                                               name_of(mismatch.expected), key.strategy, given)},
                       {"cause", fmt::format("{}: {}", cause.name, cause.meaning)}}};
}

Incident incident_of(const RowKey& key, const Episode& episode, Outcome outcome) {
  return {
      .key = key,
      .tick = episode.tick,
      .observer = episode.observer,
      .target = episode.target,
      .observer_at = episode.observer_at,
      .target_at = episode.target_at,
      .expected = episode.grade,
      .is_episode = true,
      .label = std::string(name_of(outcome)),
      .findings = {{"start", fmt::format("the rule gives {} from {:.3f} s", name_of(episode.grade), episode.start_s)},
                   {"outcome", fmt::format("{}: {}", name_of(outcome), outcome_in_words(episode, outcome))}}};
}

Incident read_incident(const std::filesystem::path& folder, const std::string& id) {
  const bool is_episode = id.starts_with('e');
  const std::string digits = id.substr(is_episode ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw Error(fmt::format("'{}' is not an id; take one such as 7 from mismatches.csv, or e7 from episodes.csv", id));
  }
  const std::string_view noun = is_episode ? "episode" : "mismatch";
  const std::filesystem::path file = folder / (is_episode ? "episodes.csv" : "mismatches.csv");
  if (!std::filesystem::exists(file)) {
    throw Error(fmt::format("{} has no {}; `sensebench {}` writes one", folder.string(), file.filename().string(),
                            is_episode ? "budget" : "run"));
  }
  TableReader table(file, {"id", "tick"});
  const IncidentCells cells{table};
  std::size_t rows = 0;
  for (; table.next(); ++rows) {
    if (cells.text("id") == id) return is_episode ? cells.episode() : cells.mismatch();
  }
  if (rows == 0) throw Error(fmt::format("{} lists no {}, so there is nothing to explain", table.name(), noun));
  throw Error(fmt::format("{} has no {} '{}' among its {}; take one from its id column", table.name(), noun, id, rows));
}

}  // namespace sensebench
