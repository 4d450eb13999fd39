#include "bench/report/html/replay_view.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "bench/text/escape.hpp"

// Each frame is one unit wide on the timeline, however long it lasts, so that a single frame always shows.

namespace sensebench::page {
namespace {

using ReplayLane = PairReplay::Lane;

struct AnswerStyle {
  char mark;
  const char* word;
  double height;
};
constexpr std::array kAnswerStyles{
    AnswerStyle{ReplayLane::kAbsent, "absent", 1}, AnswerStyle{ReplayLane::kSuspicious, "suspicious", 0.5},
    AnswerStyle{ReplayLane::kAlert, "alert", 1}, AnswerStyle{ReplayLane::kListed, "listed", 0.75}};

/// A bar for each run of one mark.
Html bars_of(std::string_view marks, char mark, const char* style, double height = 1) {
  Html path;
  for (std::size_t from = marks.find(mark); from != std::string_view::npos;) {
    const std::size_t to = std::min(marks.find_first_not_of(mark, from), marks.size());
    path += html("M{0} 1v-{2}H{1}V1z", from, to, height);
    from = marks.find(mark, to);
  }
  return path.empty() ? Html{} : html(R"(<path class="{}" d="{}"/>)", style, path);
}

Html timeline_row(const PairReplay& replay, std::string_view label, const char* style, const Html& bars) {
  return html(R"(<span>{}</span><svg class="{}" viewBox="0 0 {} 1" preserveAspectRatio="none" aria-hidden="true">)"
              R"({}<path class="marked" d="M{}.5 0v1"/></svg>)",
              label, style, replay.ticks.size(), bars, replay.marked);
}

Html lane_row(const PairReplay& replay, const ReplayLane& lane) {
  Html bars;
  const char* word = "none";
  for (const AnswerStyle& style : kAnswerStyles) {
    bars += bars_of(lane.answers, style.mark, style.word, style.height);
    if (style.mark == lane.answers[replay.marked]) word = style.word;
  }
  return timeline_row(replay, lane.label, "lane", bars) + html("<output>{}</output>", word);
}

/// '1' for each frame in which the sensor's answer is not the rule's, be that a defect or not.
std::string differing_frames(const ReplayLane& rule, const ReplayLane& sensor) {
  const auto perceives = [](char mark) { return mark != ReplayLane::kNone && mark != ReplayLane::kAbsent; };
  std::string marks;
  for (std::size_t i = 0; i < rule.answers.size(); ++i) {
    const char expected = rule.answers[i];
    const char said = sensor.answers[i];
    const bool agrees = perceives(expected) ? said == expected || said == ReplayLane::kListed : !perceives(said);
    marks += agrees ? '0' : '1';
  }
  return marks;
}

/// A frame's time is at the middle of its unit.
double place_of_time(const std::vector<double>& times_s, double time_s) {
  const auto after = std::ranges::upper_bound(times_s, time_s);
  if (after == times_s.begin()) return 0;
  const auto frames = static_cast<double>(after - times_s.begin());
  const double before_s = *std::prev(after);
  return frames - 0.5 + (after == times_s.end() ? 0 : (time_s - before_s) / (*after - before_s));
}

/// The window, with a wedge at the reaction if the replay reaches that far.
Html window_row(const PairReplay& replay) {
  if (replay.spans.empty()) return {};
  Html bars;
  Html outcome = html("<output>no reaction</output>");
  for (const auto& [label, from_s, to_s] : replay.spans) {
    const double from = place_of_time(replay.times_s, from_s);
    if (label == "window") {
      bars += html(R"(<path class="window" d="M{:.2f} 1V0H{:.2f}V1z"/>)", from, place_of_time(replay.times_s, to_s));
      continue;
    }
    outcome = html("<output>▲ {:+.3f} s</output>", from_s - replay.times_s[replay.marked]);
    if (from_s < replay.times_s.front() - 1e-4 || from_s > replay.times_s.back() + 1e-4) continue;
    const double half_width = static_cast<double>(replay.ticks.size()) / 70;
    bars += html(R"(<path class="reaction" d="M{0:.2f} 0l{1:.3f} 1h{2:.3f}z"/>)", std::max(from, 0.5), half_width,
                 -2 * half_width);
  }
  return timeline_row(replay, "window", "span", bars) + outcome;
}

}  // namespace

Html replay_view(const PairReplay& replay, bool is_episode) {
  Html rows;
  for (const ReplayLane& lane : replay.lanes) rows += lane_row(replay, lane);
  if (replay.lanes.size() > 1 && replay.lanes[1].label == "sensor")
    rows += timeline_row(replay, "differ", "thin",
                         bars_of(differing_frames(replay.lanes[0], replay.lanes[1]), '1', "differ"));
  if (replay.looks.find('0') != std::string::npos)
    rows += timeline_row(replay, "looks", "thin", bars_of(replay.looks, '1', "look"));
  rows += window_row(replay);

  const std::size_t ticks = std::size_t{replay.ticks.back()} - replay.ticks.front() + 1;
  const std::string thinned =
      ticks > replay.ticks.size() ? fmt::format(", in {} of its {} frames", replay.ticks.size(), ticks) : "";
  // The data is escaped like any text, but must not be cut short.
  return html(R"(<div class="replay" data-replay="{}"><div class="timeline">{}</div>)"
              R"(<p class="small">From {:.3f} to {:.3f} s{}. The timeline's dotted mark is {}, as pictured below.)"
              "<noscript> With scripts allowed, this plays on the plan.</noscript></p></div>",
              Html{escape_xml(replay_json(replay))}, rows, replay.times_s.front(), replay.times_s.back(), thinned,
              is_episode ? "the start of the episode" : "the mismatch");
}

}  // namespace sensebench::page
