#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>

#include "bench/draw/canvas.hpp"
#include "bench/report/html/replay_view.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

/// A figure that is on the page, with its row of mismatches.csv or episodes.csv.
struct Pin {
  const PairFigure* figure;
  std::string id;
  std::string_view kind;  ///< The verdict or the outcome.
  std::string_view cause;
  bool has_replay = false;
};

/// A figure's id comes from the tables, as a merge of folders numbers the rows afresh.
std::optional<Pin> pin_of(const PairFigure& figure, const Tables& crowd) {
  const auto shows = [&](const RowKey& key, const auto& pair) {
    return key == figure.key && pair.tick == figure.tick && pair.observer == figure.observer &&
           pair.target == figure.target;
  };
  for (const auto& [key, outcome, episode] : crowd.episodes) {
    if (figure.is_episode && shows(key, episode)) return Pin{&figure, episode.id, name_of(outcome), ""};
  }
  for (const auto& [key, id, mismatch] : crowd.mismatches) {
    if (!figure.is_episode && shows(key, mismatch))
      return Pin{&figure, id, name_of(mismatch.verdict), name_of(mismatch.cause)};
  }
  return std::nullopt;
}

Html pin_popover(const Pin& pin, const Html& replay = {}) {
  const PairFigure& figure = *pin.figure;
  const std::string title = fmt::format("{} {}: {} by {}, tick {}", figure.is_episode ? "Episode" : "Mismatch", pin.id,
                                        figure.key.sense, row_name(figure.key), figure.tick);
  Html steps;
  for (const auto& [topic, text] : figure.explanation.steps) steps += html("<dt>{}</dt><dd>{}</dd>", topic, text);
  return html(
      R"(<div popover id="m{0}"><header><h4>{1}</h4>)"
      R"(<button popovertarget="m{0}" popovertargetaction="hide">Close</button></header>)"
      R"(<div>{4}{2}</div><div><dl>{3}</dl><p class="small"><code>sensebench explain DIR {0}</code> also gives a command )"
      "that reproduces it.</p></div></div>\n",
      pin.id, title, picture(figure.explanation.svg, title), steps, replay);
}

/// Adds the popover of each pin to `popovers`, until that has grown by `most_bytes`. Replays may take half of that, and
/// whatever more the pins do not need.
std::vector<Pin> choose_pins(const StoreyFigures& figures, const Tables& crowd, std::size_t most_bytes,
                             Html& popovers) {
  const std::size_t limit = popovers.markup.size() + most_bytes;
  std::vector<Pin> candidates;
  std::size_t pin_bytes = 0;
  for (const PairFigure& figure : figures.pair_figures) {
    if (const std::optional<Pin> pin = pin_of(figure, crowd))
      pin_bytes += pin_popover(candidates.emplace_back(*pin)).markup.size();
  }
  std::size_t replay_room = most_bytes - std::min(pin_bytes, most_bytes / 2);
  std::vector<Pin> pins;
  for (Pin& pin : candidates) {
    const PairFigure& figure = *pin.figure;
    const Html replay = figure.replay ? replay_view(*figure.replay, figure.is_episode) : Html{};
    Html popover = pin_popover(pin, replay);
    const auto fits = [&] { return popovers.markup.size() + popover.markup.size() <= limit; };
    pin.has_replay = !replay.empty() && replay.markup.size() <= replay_room && fits();
    if (pin.has_replay) {
      replay_room -= replay.markup.size();
    } else if (!replay.empty()) {
      popover = pin_popover(pin, html(R"(<p class="small">There is no room in this page for the replay.</p>)"));
    }
    if (!fits()) break;
    popovers += popover;
    pins.push_back(pin);
  }
  return pins;
}

Html pin_button(const Pin& pin, const Html& place = {}) {
  return html(R"(<button class="pin{4}" data-kind="{0}" popovertarget="m{1}" title="{0} {2}"{3}>{1}</button>)",
              pin.kind, pin.id, pin.cause, place, pin.has_replay ? " plays" : "");
}

/// The squares in five shades, each for about the same multiple of the last, and the key to them.
std::pair<Html, Html> defect_layer(const DefectMap& map, const StoreyFigures& figures) {
  constexpr int kShades = 5;
  std::uint64_t most = 1;
  for (const DefectMap::Square& square : map.squares) most = std::max(most, square.defects);
  std::map<std::uint64_t, std::pair<int, Html>> shades;  // By the most defects that each stands for.
  for (int shade = kShades; shade > 0; --shade) {
    const double top = std::round(std::pow(static_cast<double>(most), 1.0 * shade / kShades));
    shades.try_emplace(shade == kShades ? most : static_cast<std::uint64_t>(top), shade, Html{});
  }
  const double side = figures.square_m * figures.pixels_per_m;
  for (const auto& [corner, defects] : map.squares)
    shades.lower_bound(defects)->second.second += html("M{0} {1}h{2:.1f}v{2:.1f}h-{2:.1f}z", corner.x, corner.y, side);
  Html layer;
  Html key = html("<li>defects in a {:g} m square, up to</li>", figures.square_m);
  for (const auto& [top, shade] : shades) {
    layer += html(R"(<path class="h{}" d="{}"/>)", shade.first, shade.second);
    key += html(R"(<li><i class="h{}"></i>{}</li>)", shade.first, with_commas(top));
  }
  return {layer, key};
}

Html plan_figure(const StoreyFigures& figures, const std::string& plan_id, const RowKey& key,
                 const std::vector<Pin>& pins) {
  const auto map = std::ranges::find(figures.maps, key, &DefectMap::key);
  const auto [shading, legend] = map == figures.maps.end() ? std::pair<Html, Html>() : defect_layer(*map, figures);
  Html lines;
  Html buttons;
  for (const Pin& pin : pins) {
    const Pixel from = pin.figure->observer_at;
    const Pixel to = pin.figure->target_at;
    lines +=
        html(R"(<path class="tie" d="M{} {}L{} {}m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0"/>)", from.x, from.y, to.x, to.y);
    buttons += pin_button(pin, html(R"( style="left:{:.1f}%;top:{:.1f}%")", 100 * from.x / figures.size.x,
                                    100 * from.y / figures.size.y));
  }
  const Html storey = figures.storey.empty() ? Html{} : html("<li><b>{}</b></li>", figures.storey);
  const double bar_m = round_length(figures.size.x / figures.pixels_per_m / 4);
  return html(
      R"(<div><div class="plan" style="max-width:{0}px"><svg viewBox="0 0 {0} {1}" role="img" aria-label="The level from above">)"
      R"(<use href="#{2}f"/>{3}<use href="#{2}w"/>{4}</svg>{5})"
      R"(<p class="bar" style="width:{6:.1f}%">{7:g} m</p></div><ul class="legend">{8}</ul></div>)",
      figures.size.x, figures.size.y, plan_id, shading, lines, buttons,
      100 * bar_m * figures.pixels_per_m / figures.size.x, bar_m, storey + legend);
}

Html kind_item(const std::string& heading, std::string_view meaning, const std::vector<Pin>& pins,
               std::string_view kind, std::string_view cause) {
  Html buttons;
  for (const Pin& pin : pins) {
    if (pin.kind == kind && pin.cause == cause) buttons += pin_button(pin);
  }
  return html("<li><b>{}</b><span>{}</span><span>{}</span></li>\n", heading, meaning, buttons);
}

/// The failing episodes and the causes of one row, each with its pins.
Html kinds_list(Tables sensor, const std::vector<Pin>& pins) {
  Html items;
  for (const EpisodeRow& row : sensor.episodes)
    items += kind_item(fmt::format("The worst {} episode", name_of(row.outcome)), "", pins, name_of(row.outcome), "");
  std::ranges::stable_sort(sensor.causes, std::greater{}, &CauseRow::pairs);
  for (const CauseRow& row : sensor.causes) {
    const CauseText& cause = cause_texts()[static_cast<std::size_t>(row.cause)];
    items += kind_item(fmt::format("{} {}, {}", with_commas(row.pairs), name_of(row.verdict), cause.name),
                       cause.meaning, pins, name_of(row.verdict), cause.name);
  }
  return items.empty() ? Html{} : html(R"(<ul class="kinds">{}</ul>)", items);
}

Html plan_card(const Html& plan, const Html& beside) {
  return html(R"(<div class="card wide">{}{}</div>)", plan, beside);
}

/// A storey whose plan is on the page.
struct ShownStorey {
  const StoreyFigures* figures;
  std::string plan_id;
  std::vector<Pin> pins;

  bool shows(const RowKey& key) const {
    return std::ranges::count(figures->maps, key, &DefectMap::key) +
               std::ranges::count(figures->pair_figures, key, &PairFigure::key) >
           0;
  }
};

/// One for each storey, and for each run that was merged. What the plans refer to goes into `hidden`.
std::vector<ShownStorey> show_storeys(const Tables& crowd, std::span<const StoreyFigures> all_figures,
                                      std::size_t picture_bytes, Layout& layout, Html& hidden) {
  std::vector<ShownStorey> shown;
  for (const StoreyFigures& figures : all_figures) {
    if (figures.case_name == crowd.key.case_name && figures.agents == crowd.key.agents)
      shown.push_back({&figures, fmt::format("p{}", ++layout.plans)});
  }
  for (ShownStorey& one : shown) {
    // The paths are escaped like any text, but must not be cut short.
    hidden += html(R"(<svg class="defs"><defs><path id="{0}f" class="floor" d="{1}"/>)"
                   R"(<path id="{0}w" class="walls" d="{2}"/></defs></svg>)",
                   one.plan_id, Html{escape_xml(one.figures->floor)}, Html{escape_xml(one.figures->walls)});
    one.pins = choose_pins(*one.figures, crowd, picture_bytes / shown.size(), hidden);
  }
  return shown;
}

/// A plan for each storey on which the row has something to show, and beside them its causes.
Html plans_of_row(const Tables& crowd, const RowKey& key, const std::string& name,
                  const std::vector<ShownStorey>& shown, Layout& layout) {
  std::vector<Tab> storeys;
  std::vector<Pin> all_pins;
  for (const ShownStorey& one : shown) {
    if (!one.shows(key)) continue;
    std::vector<Pin> pins = one.pins;
    std::erase_if(pins, [&](const Pin& pin) { return pin.figure->key != key; });
    storeys.push_back({one.figures->storey, plan_figure(*one.figures, one.plan_id, key, pins)});
    all_pins.insert(all_pins.end(), pins.begin(), pins.end());
  }
  const Html kinds = kinds_list(crowd.of_row(key), all_pins);
  if (kinds.empty()) return {};
  return plan_card(storeys.empty() ? Html{} : html("<div>{}</div>", layout.tabs(storeys)),
                   html("<div><h4>{}</h4>{}</div>", name, kinds));
}

Html plans_of_crowd(const Tables& crowd, const std::vector<ShownStorey>& shown, Layout& layout) {
  std::vector<Tab> tabs;
  for (const CorrectnessRow& row : crowd.correctness) {
    if (tabs.size() == kMostRowsShown) break;
    const std::string name = fmt::format("{}: {}", row.key.sense, sensor_name(row.key));
    if (const Html plans = plans_of_row(crowd, row.key, name, shown, layout); !plans.empty())
      tabs.push_back({name, plans});
  }
  if (!tabs.empty() || shown.empty()) return layout.tabs(tabs);
  return plan_card(plan_figure(*shown.front().figures, shown.front().plan_id, {}, {}),
                   html("<p>There is no mismatch to show.</p>"));
}

/// What became of the replays of one case.
struct ReplayCount {
  std::size_t pins = 0;
  std::size_t recorded = 0;
  std::size_t shown = 0;

  void add(const ShownStorey& storey) {
    pins += storey.pins.size();
    for (const Pin& pin : storey.pins) shown += pin.has_replay ? 1U : 0U;
    for (const PairFigure& figure : storey.figures->pair_figures) recorded += figure.replay ? 1U : 0U;
  }

  std::string in_words() const {
    if (recorded == 0) return "";
    std::string words = fmt::format(" Those marked ▸ have a replay: {} of {}.", shown, pins);
    if (shown == recorded) return words;
    return fmt::format("{} There is no room for {}; run fewer cases or crowd sizes.", words,
                       counted(recorded - shown, "more replay"));
  }
};

}  // namespace

Html plans_section(const Tables& tables, std::span<const StoreyFigures> all_figures, std::size_t picture_bytes,
                   Layout& layout) {
  const std::vector<Tables> crowds = tables.by_crowd();
  Html hidden;
  ReplayCount replays;
  std::vector<Tab> tabs;
  // The smallest crowd leads, as its plan is the easiest to read.
  for (const Tables& crowd : std::views::reverse(crowds)) {
    const std::vector<ShownStorey> shown =
        show_storeys(crowd, all_figures, picture_bytes / crowds.size(), layout, hidden);
    tabs.push_back({counted(crowd.key.agents, "agent"), plans_of_crowd(crowd, shown, layout)});
    for (const ShownStorey& storey : shown) replays.add(storey);
  }
  layout.has_replays = layout.has_replays || replays.shown > 0;
  return section(
             "Where and why",
             "The level from above, shaded where observers stood when they were wrong. Each pin is an observer, tied "
             "to its target, and opens the story of that pair. The pins are a sample of mismatches.csv." +
                 replays.in_words(),
             layout.tabs(tabs)) +
         hidden;
}

}  // namespace sensebench::page
