#include "bench/draw/pair_event.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/text/files.hpp"
#include "bench/text/limits.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::string outcome_in_words(const Episode& episode, Outcome outcome) {
  if (outcome == Outcome::kUnnoticed) return fmt::format("it lasts {:.3f} s, and is never reported", episode.lag_s);
  std::string total = fmt::format("the observer reacts after {:.3f} s", episode.reaction_s());
  if (episode.delay_s == 0) return total;
  return fmt::format("{}, which is {:.3f} s of lag and {:.3f} s of designed delay", total, episode.lag_s,
                     episode.delay_s);
}

}  // namespace

PairEvent event_of(const MismatchRow& row) {
  const auto& [key, id, mismatch] = row;
  const CauseText& cause = cause_texts()[static_cast<std::size_t>(mismatch.cause)];
  const std::string_view given =
      mismatch.reported == Reported::kUngraded ? "the bare id, with no grade" : name_of(mismatch.reported);
  const std::optional<Vec3>& at = mismatch.believed_at;
  const std::string fault =
      at ? fmt::format("the believed position is ({:.2f}, {:.2f}, {:.2f})", at->x, at->y, at->z)
         : fmt::format("the rule gives {}, and {} gave {}", name_of(mismatch.expected), key.strategy, given);
  return {.key = key,
          .tick = mismatch.tick,
          .time_s = mismatch.time_s,
          .observer = mismatch.observer,
          .target = mismatch.target,
          .observer_at = mismatch.observer_at,
          .target_at = mismatch.target_at,
          .expected = mismatch.expected,
          .seen_before = mismatch.seen_before,
          .label = fmt::format("{}, {}", name_of(mismatch.verdict), cause.name),
          .findings = {{"verdict", fmt::format("{}: {}", name_of(mismatch.verdict), fault)},
                       {"cause", fmt::format("{}{}: {}", cause.name,
                                             things_on_line(std::span(&mismatch, 1), mismatch.cause), cause.meaning)}}};
}

PairEvent event_of(const EpisodeRow& row) {
  const auto& [key, outcome, episode] = row;
  return {
      .key = key,
      .tick = episode.tick,
      .time_s = episode.start_s,
      .observer = episode.observer,
      .target = episode.target,
      .observer_at = episode.observer_at,
      .target_at = episode.target_at,
      .expected = episode.grade,
      .is_episode = true,
      .reaction_s = outcome == Outcome::kUnnoticed ? std::nullopt : std::optional(episode.reaction_s()),
      .label = std::string(name_of(outcome)),
      .findings = {{"start", fmt::format("the rule gives {} from {:.3f} s", name_of(episode.grade), episode.start_s)},
                   {"outcome", fmt::format("{}: {}", name_of(outcome), outcome_in_words(episode, outcome))}}};
}

PairEvent read_pair_event(const std::filesystem::path& folder, const std::string& id) {
  const bool is_episode = id.starts_with('e');
  const std::string digits = id.substr(is_episode ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw Error(fmt::format("'{}' is not an id; take one such as 7 from mismatches.csv, or e7 from episodes.csv", id));
  }
  const std::string_view noun = is_episode ? "episode" : "mismatch";
  const std::filesystem::path file = folder / (is_episode ? EpisodeRow::kFile : MismatchRow::kFile);
  if (!std::filesystem::exists(file)) {
    throw Error(fmt::format("{} has no {}; `sensebench {}` writes one", folder.string(), file.filename().string(),
                            is_episode ? "budget" : "run"));
  }
  const Sheet sheet = Sheet::parse(read_file(file), file.string());
  if (sheet.lines.empty()) throw Error(fmt::format("{} lists no {}, so there is nothing to explain", sheet.name, noun));
  const auto line = std::ranges::find(sheet.lines, id, [&](const Sheet::Line& each) { return sheet.text(each, "id"); });
  if (line == sheet.lines.end()) {
    throw Error(fmt::format("{} has no {} '{}' among its {}; take one from its id column", sheet.name, noun, id,
                            sheet.lines.size()));
  }
  PairEvent event =
      is_episode ? event_of(read_row<EpisodeRow>(sheet, *line)) : event_of(read_row<MismatchRow>(sheet, *line));
  if (event.tick > kMaxTicks || (event.key.sense != "sight" && event.key.sense != "hearing"))
    reject_result_file(sheet.name, fmt::format("has a tick or a sense for {} {} that cannot be replayed", noun, id));
  return event;
}

}  // namespace sensebench
