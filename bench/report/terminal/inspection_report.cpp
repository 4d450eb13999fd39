#include "bench/report/terminal/inspection_report.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "bench/level/check/hints.hpp"
#include "bench/settings/setting.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/json.hpp"
#include "bench/text/numbers.hpp"
#include "bench/text/text.hpp"

namespace sensebench {
namespace {

using InspectionJson = nlohmann::ordered_json;

std::string_view group_role(const Group& group, bool has_material) {
  if (group.door != kNoDoor) return "door";
  if (has_material) return "material";
  if (!group.blocks_sound) return group.blocks_sight ? "curtain" : "glass, curtain";
  return group.blocks_sight ? "solid" : "glass";
}

std::string length_text(float metres) {
  return std::abs(metres) < 0.005F ? "0" : fmt::format("{:.{}f}", metres, std::abs(metres) < 10 ? 2 : 1);
}

std::string size_text(const Box3& box) {
  return fmt::format("{} x {} x {}", length_text(box.size().x), length_text(box.size().y), length_text(box.size().z));
}

std::string extent_text(const Box3& box) {
  const auto point = [](Vec3 p) {
    return fmt::format("({}, {}, {})", length_text(p.x), length_text(p.y), length_text(p.z));
  };
  return fmt::format("from {} to {}", point(box.min), point(box.max));
}

std::string area_text(double area_m2) {
  return area_m2 < 10 ? fmt::format("{:.1f}", area_m2) : with_commas(static_cast<std::uint64_t>(std::llround(area_m2)));
}

void print_fact(Console& console, std::string_view topic, const std::string& text) {
  console.line({{fmt::format("  {:<11}", topic), Tone::kFaint}, {text}});
}

void print_hint(Console& console, std::string_view finding, std::string_view key, std::vector<std::string> patterns) {
  constexpr std::size_t kMostShown = 6;
  if (patterns.empty()) return;
  const bool more = patterns.size() > kMostShown;
  patterns.resize(std::min(patterns.size(), kMostShown));
  std::ranges::transform(patterns, patterns.begin(), toml_quoted);
  print_fact(
      console, "hint",
      fmt::format("{}; `init` writes {} = [{}{}]", finding, key, fmt::join(patterns, ", "), more ? ", ..." : ""));
}

void print_hints(const LevelHints& hints, Console& console) {
  print_hint(console, "drawn meshes and hidden colliders both count; to keep one copy, exclude the drawn", "exclude",
             hints.drawn_twice);
  print_hint(console, "groups named like a sky, a trigger or a kill plane are solid", "exclude", hints.exclude);
  print_hint(console, "groups named like glass stop sight", "glass", hints.glass);
  print_hint(console, "groups named like water stop sight", "glass", hints.water);
  print_hint(console, "groups named like foliage stop sound and walkers", "curtains", hints.curtains);
  print_hint(console, "groups named like doors never open", "doors.groups", hints.doors);
}

void print_groups(const std::vector<GroupSummary>& groups, std::size_t most, Console& console) {
  std::map<std::string_view, std::set<std::string_view>> paths;
  for (const GroupSummary& summary : groups) paths[summary.group.name].insert(summary.group.path);
  std::vector<std::vector<Span>> rows{{{"group"}, {"material"}, {"role"}, {"triangles"}, {"size in m"}}};
  for (const auto& [group, triangles, bounds, has_material] : std::span(groups).first(std::min(most, groups.size()))) {
    rows.push_back({{paths[group.name].size() > 1 && !group.path.empty() ? group.path : group.name},
                    {group.material},
                    {std::string(group_role(group, has_material))},
                    {with_commas(triangles)},
                    {size_text(bounds)}});
  }
  console.table(rows, 3);
  if (groups.size() > most)
    console.line(fmt::format("  and {} more; --all-groups lists them", with_commas(groups.size() - most)),
                 Tone::kFaint);
}

void print_navmesh(const NavMeshSummary& navmesh, std::size_t polygons, Console& console) {
  constexpr std::size_t kNamedIslands = 5;
  print_fact(console, "navmesh", fmt::format("{} m² in {}", area_text(navmesh.area_m2), counted(polygons, "polygon")));
  if (polygons == 0) return;
  const std::size_t islands = navmesh.islands_m2.size();
  std::vector<std::string> areas(std::min(islands, kNamedIslands));
  std::ranges::transform(std::span(navmesh.islands_m2).first(areas.size()), areas.begin(), area_text);
  print_fact(console, "islands",
             fmt::format("{}, {}of {} m²", with_commas(islands), islands > kNamedIslands ? "the largest " : "",
                         fmt::join(areas, ", ")));
  print_fact(console, "crowd",
             fmt::format("on {} m², {}", area_text(navmesh.crowd_area_m2), extent_text(navmesh.crowd_bounds)));
}

/// A float with the digits that tell it from its neighbours, and no more.
InspectionJson box_json(const Box3& box) {
  if (box.empty()) return nullptr;
  const auto number = [](float value) { return parse_number(fmt::format("{}", value)).value_or(0); };
  const auto point = [&](Vec3 p) { return InspectionJson::array({number(p.x), number(p.y), number(p.z)}); };
  return {{"min", point(box.min)}, {"max", point(box.max)}};
}

}  // namespace

void print_inspection(const Inspection& inspection, std::size_t most_groups, Console& console) {
  const Level& level = inspection.world->level();
  const LevelFile& left_out = inspection.left_out;
  console.line(inspection.name, Tone::kStrong);
  print_fact(console, "triangles", with_commas(level.triangles.size()));
  print_fact(console, "dropped", with_commas(left_out.dropped) + " of zero area");
  if (left_out.excluded > 0) print_fact(console, "excluded", with_commas(left_out.excluded));
  if (left_out.clipped > 0) print_fact(console, "clipped", with_commas(left_out.clipped) + ", wholly or in part");
  if (left_out.lines_and_points > 0)
    print_fact(console, "ignored", with_commas(left_out.lines_and_points) + " lines and points");
  if (!level.triangles.empty())
    print_fact(console, "size", fmt::format("{} m, {}", size_text(level.bounds()), extent_text(level.bounds())));
  if (inspection.navmesh) {
    print_navmesh(*inspection.navmesh, inspection.world->navmesh().polygons.size(), console);
  } else {
    print_fact(console, "navmesh",
               inspection.level_check.too_large_to_bake ? "not baked until there is a --scale" : "not baked");
  }
  print_hints(find_hints(level), console);
  if (inspection.groups.empty()) return;
  console.line();
  print_groups(inspection.groups, most_groups, console);
}

std::string inspection_json(const Inspection& inspection) {
  const Level& level = inspection.world->level();
  InspectionJson root{{"level", inspection.name},
                      {"triangles", level.triangles.size()},
                      {"dropped", inspection.left_out.dropped},
                      {"excluded", inspection.left_out.excluded},
                      {"left_out", inspection.left_out.conventions_note},
                      {"clipped", inspection.left_out.clipped},
                      {"lines_and_points", inspection.left_out.lines_and_points},
                      {"bounds", box_json(level.bounds())},
                      {"navmesh", nullptr},
                      {"warnings", inspection.warnings},
                      {"suggested", InspectionJson::object()},
                      {"groups", InspectionJson::array()}};
  if (const std::optional<NavMeshSummary>& navmesh = inspection.navmesh) {
    root["navmesh"] = {{"polygons", inspection.world->navmesh().polygons.size()},
                       {"area_m2", navmesh->area_m2},
                       {"islands", navmesh->islands_m2.size()},
                       {"island_areas_m2", navmesh->islands_m2},
                       {"crowd_area_m2", navmesh->crowd_area_m2},
                       {"crowd_bounds", box_json(navmesh->crowd_bounds)}};
  }
  const LevelCheck& level_check = inspection.level_check;
  if (level_check.scale) root["suggested"]["scale"] = *level_check.scale;
  if (level_check.up) root["suggested"]["up"] = std::string(1, *level_check.up);
  if (level_check.clip) root["suggested"]["clip"] = box_json(*level_check.clip);
  LevelHints hints = find_hints(level);
  hints.exclude.insert(hints.exclude.end(), hints.drawn_twice.begin(), hints.drawn_twice.end());
  hints.glass.insert(hints.glass.end(), hints.water.begin(), hints.water.end());
  root["hints"] = {
      {"exclude", hints.exclude}, {"glass", hints.glass}, {"curtains", hints.curtains}, {"doors", hints.doors}};
  for (const auto& [group, triangles, bounds, has_material] : inspection.groups) {
    root["groups"].push_back(
        {{"name", group.name},
         {"path", group.path.empty() ? group.name : group.path},
         {"material", group.material},
         {"door", group.door == kNoDoor ? InspectionJson() : InspectionJson(level.doors[group.door])},
         {"role", group_role(group, has_material)},
         {"triangles", triangles},
         {"bounds", box_json(bounds)}});
  }
  return json_text(root);
}

}  // namespace sensebench
