#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include "bench/draw/canvas.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

/// An exhibit that is on the page, with its row of mismatches.csv or episodes.csv.
struct Pin {
  const Exhibit* exhibit;
  std::string id;
  std::string kind;  ///< The verdict or the outcome.
  std::string cause;
};

/// The exhibits' ids come from the tables, as a merger of folders numbers them afresh.
const Record* row_of_exhibit(const Exhibit& exhibit, const std::vector<const Record*>& rows) {
  const auto found = std::ranges::find_if(rows, [&](const Record* row) {
    return row->key == exhibit.key && row->count("tick") == exhibit.tick && row->text("observer") == exhibit.observer &&
           row->text("target") == exhibit.target;
  });
  return found == rows.end() ? nullptr : *found;
}

Html pin_popover(const Pin& pin) {
  const Exhibit& exhibit = *pin.exhibit;
  const std::string title = fmt::format("{} {}: {} by {}, tick {}", exhibit.is_episode ? "Episode" : "Mismatch", pin.id,
                                        exhibit.key.sense, row_name(exhibit.key), exhibit.tick);
  Html steps;
  for (const auto& [topic, text] : exhibit.explanation.steps) steps += html("<dt>{}</dt><dd>{}</dd>", topic, text);
  return html(R"(<div popover id="m{0}"><header><h4>{1}</h4>)"
              R"(<button popovertarget="m{0}" popovertargetaction="hide">Close</button></header>)"
              R"({2}<div><dl>{3}</dl><p class="small"><code>sensebench explain DIR {0}</code> also gives a command )"
              "that reproduces it.</p></div></div>\n",
              pin.id, title, picture(exhibit.explanation.svg, title), steps);
}

/// Adds the popover of each pin to `popovers`, until that has grown by `most_bytes`.
std::vector<Pin> choose_pins(const Gallery& gallery, const Tables& crowd, std::size_t most_bytes, Html& popovers) {
  const std::array lists{crowd.rows("mismatches"), crowd.rows("episodes")};
  const std::size_t limit = popovers.markup.size() + most_bytes;
  std::vector<Pin> pins;
  for (const Exhibit& exhibit : gallery.exhibits) {
    const Record* row = row_of_exhibit(exhibit, lists[exhibit.is_episode ? 1 : 0]);
    if (row == nullptr) continue;
    const Pin pin{&exhibit, row->text("id"), row->text(exhibit.is_episode ? "outcome" : "verdict"), row->text("cause")};
    const Html popover = pin_popover(pin);
    if (popovers.markup.size() + popover.markup.size() > limit) break;
    popovers += popover;
    pins.push_back(pin);
  }
  return pins;
}

Html pin_button(const Pin& pin, const Html& place = {}) {
  return html(R"(<button class="pin" data-kind="{0}" popovertarget="m{1}" title="{0} {2}"{3}>{1}</button>)", pin.kind,
              pin.id, pin.cause, place);
}

/// The squares in five shades, each for about the same multiple of the last, and the key to them.
std::pair<Html, Html> defect_layer(const DefectMap& map, const Gallery& gallery) {
  constexpr int kShades = 5;
  std::uint64_t most = 1;
  for (const DefectMap::Square& square : map.squares) most = std::max(most, square.defects);
  std::map<std::uint64_t, std::pair<int, Html>> shades;  // By the most defects that each stands for.
  for (int shade = kShades; shade > 0; --shade) {
    const double top = std::round(std::pow(static_cast<double>(most), 1.0 * shade / kShades));
    shades.try_emplace(shade == kShades ? most : static_cast<std::uint64_t>(top), shade, Html{});
  }
  const double side = gallery.square_m * gallery.pixels_per_m;
  for (const auto& [corner, defects] : map.squares)
    shades.lower_bound(defects)->second.second += html("M{0} {1}h{2:.1f}v{2:.1f}h-{2:.1f}z", corner.x, corner.y, side);
  Html layer;
  Html key = html("<li>defects in a {:g} m square, up to</li>", gallery.square_m);
  for (const auto& [top, shade] : shades) {
    layer += html(R"(<path class="h{}" d="{}"/>)", shade.first, shade.second);
    key += html(R"(<li><i class="h{}"></i>{}</li>)", shade.first, with_commas(top));
  }
  return {layer, key};
}

Html plan_figure(const Gallery& gallery, const std::string& plan_id, const RowKey& key, const std::vector<Pin>& pins) {
  const auto map = std::ranges::find(gallery.maps, key, &DefectMap::key);
  const auto [shading, legend] = map == gallery.maps.end() ? std::pair<Html, Html>() : defect_layer(*map, gallery);
  Html lines;
  Html buttons;
  for (const Pin& pin : pins) {
    const Pixel from = pin.exhibit->observer_at;
    const Pixel to = pin.exhibit->target_at;
    lines +=
        html(R"(<path class="tie" d="M{} {}L{} {}m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0"/>)", from.x, from.y, to.x, to.y);
    buttons += pin_button(pin, html(R"( style="left:{:.1f}%;top:{:.1f}%")", 100 * from.x / gallery.size.x,
                                    100 * from.y / gallery.size.y));
  }
  const Html storey = gallery.storey.empty() ? Html{} : html("<li><b>{}</b></li>", gallery.storey);
  const double bar_m = round_length(gallery.size.x / gallery.pixels_per_m / 4);
  return html(
      R"(<div><div class="plan" style="max-width:{0}px"><svg viewBox="0 0 {0} {1}" role="img" aria-label="The level from above">)"
      R"(<use href="#{2}f"/>{3}<use href="#{2}w"/>{4}</svg>{5})"
      R"(<p class="bar" style="width:{6:.1f}%">{7:g} m</p></div><ul class="legend">{8}</ul></div>)",
      gallery.size.x, gallery.size.y, plan_id, shading, lines, buttons,
      100 * bar_m * gallery.pixels_per_m / gallery.size.x, bar_m, storey + legend);
}

Html kind_item(const std::string& heading, std::string_view meaning, const std::vector<Pin>& pins, const Record& row,
               const char* kind_column) {
  Html buttons;
  for (const Pin& pin : pins) {
    if (pin.kind == row.text(kind_column) && pin.cause == row.text("cause")) buttons += pin_button(pin);
  }
  return html("<li><b>{}</b><span>{}</span><span>{}</span></li>\n", heading, meaning, buttons);
}

/// The failing episodes and the causes of one row, each with its pins.
Html kinds_list(const Tables& row, const std::vector<Pin>& pins) {
  Html items;
  for (const Record* episode : row.rows("episodes"))
    items += kind_item(fmt::format("The worst {} episode", episode->text("outcome")), "", pins, *episode, "outcome");
  std::vector<const Record*> causes = row.rows("causes");
  std::ranges::stable_sort(causes, std::greater{}, [](const Record* cause) { return cause->count("pairs"); });
  for (const Record* cause : causes) {
    const auto text = std::ranges::find(cause_texts(), cause->text("cause"), &CauseText::name);
    items += kind_item(
        fmt::format("{} {}, {}", with_commas(cause->count("pairs")), cause->text("verdict"), cause->text("cause")),
        text == cause_texts().end() ? "" : text->meaning, pins, *cause, "verdict");
  }
  return items.empty() ? Html{} : html(R"(<ul class="kinds">{}</ul>)", items);
}

Html plan_card(const Html& plan, const Html& beside) {
  return html(R"(<div class="card wide">{}{}</div>)", plan, beside);
}

/// A gallery that is on the page.
struct ShownGallery {
  const Gallery* gallery;
  std::string plan_id;
  std::vector<Pin> pins;

  bool shows(const RowKey& key) const {
    return std::ranges::count(gallery->maps, key, &DefectMap::key) +
               std::ranges::count(gallery->exhibits, key, &Exhibit::key) >
           0;
  }
};

/// One for each storey, and for each run that was merged. What the plans refer to goes into `hidden`.
std::vector<ShownGallery> show_galleries(const Tables& crowd, std::span<const Gallery> galleries,
                                         std::size_t picture_bytes, Layout& layout, Html& hidden) {
  std::vector<ShownGallery> shown;
  for (const Gallery& gallery : galleries) {
    if (gallery.case_name == crowd.key().case_name && gallery.agents == crowd.key().agents)
      shown.push_back({&gallery, fmt::format("p{}", ++layout.plans)});
  }
  for (ShownGallery& one : shown) {
    // The paths are escaped like any text, but must not be cut short.
    hidden += html(R"(<svg class="defs"><defs><path id="{0}f" class="floor" d="{1}"/>)"
                   R"(<path id="{0}w" class="walls" d="{2}"/></defs></svg>)",
                   one.plan_id, Html{escape_xml(one.gallery->floor)}, Html{escape_xml(one.gallery->walls)});
    one.pins = choose_pins(*one.gallery, crowd, picture_bytes / shown.size(), hidden);
  }
  return shown;
}

/// A plan for each storey on which the row has something to show, and beside them its causes.
Html plans_of_row(const Tables& crowd, const RowKey& key, const std::string& name,
                  const std::vector<ShownGallery>& shown, Layout& layout) {
  std::vector<Tab> storeys;
  std::vector<Pin> all_pins;
  for (const ShownGallery& one : shown) {
    if (!one.shows(key)) continue;
    std::vector<Pin> pins = one.pins;
    std::erase_if(pins, [&](const Pin& pin) { return pin.exhibit->key != key; });
    storeys.push_back({one.gallery->storey, plan_figure(*one.gallery, one.plan_id, key, pins)});
    all_pins.insert(all_pins.end(), pins.begin(), pins.end());
  }
  const Html kinds = kinds_list(crowd.of_row(key), all_pins);
  if (kinds.empty()) return {};
  return plan_card(storeys.empty() ? Html{} : html("<div>{}</div>", layout.tabs(storeys)),
                   html("<div><h4>{}</h4>{}</div>", name, kinds));
}

Html plans_of_crowd(const Tables& crowd, const std::vector<ShownGallery>& shown, Layout& layout) {
  std::vector<Tab> tabs;
  for (const Record* row : crowd.rows("correctness")) {
    if (tabs.size() == kMostRowsShown) break;
    const std::string name = fmt::format("{}: {}", row->key.sense, sensor_name(row->key));
    if (const Html plans = plans_of_row(crowd, row->key, name, shown, layout); !plans.empty())
      tabs.push_back({name, plans});
  }
  if (!tabs.empty() || shown.empty()) return layout.tabs(tabs);
  return plan_card(plan_figure(*shown.front().gallery, shown.front().plan_id, {}, {}),
                   html("<p>There is no mismatch to show.</p>"));
}

}  // namespace

Html plans_section(const Tables& tables, std::span<const Gallery> galleries, std::size_t picture_bytes,
                   Layout& layout) {
  const std::vector<Tables> crowds = tables.by_crowd();
  Html hidden;
  std::vector<Tab> tabs;
  // The smallest crowd leads, as its plan is the easiest to read.
  for (const Tables& crowd : std::views::reverse(crowds)) {
    const std::vector<ShownGallery> shown =
        show_galleries(crowd, galleries, picture_bytes / crowds.size(), layout, hidden);
    tabs.push_back({counted(crowd.key().agents, "agent"), plans_of_crowd(crowd, shown, layout)});
  }
  return section(
             "Where and why",
             "The level from above, shaded where observers stood when they were wrong. Each pin is an observer, tied "
             "to its target, and opens the story of that pair. The pins are a sample of mismatches.csv.",
             layout.tabs(tabs)) +
         hidden;
}

}  // namespace sensebench::page
