#include "bench/report/starter_scenario.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/check/hints.hpp"
#include "bench/level/generate/levels.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "bench/scenario/built_in.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/settings/setting.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/names.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

std::string quoted_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), toml_quoted);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string point_list(Vec3 p) { return fmt::format("[{}, {}, {}]", p.x, p.y, p.z); }

/// A key that is not in use is written as a comment.
std::string key_line(bool in_use, std::string_view key, std::string_view value, std::string_view remark) {
  return fmt::format("{:<32}  # {}\n", fmt::format("{}{} = {}", in_use ? "" : "# ", key, value), remark);
}

/// Without patterns, a comment with an example.
std::string patterns_line(std::string_view key, const std::vector<std::string>& patterns, const std::string& example,
                          std::string_view remark) {
  return key_line(!patterns.empty(), key, quoted_list(patterns.empty() ? std::vector{example} : patterns), remark);
}

/// What the flags gave, and what the level's names hint at.
std::string group_lines(const Level& level, const LevelOptions& options) {
  LevelHints hints = find_hints(level);
  // What is asked for by name stays.
  std::erase_if(hints.exclude, [&](const std::string& pattern) {
    return std::ranges::any_of(level.groups, [&](const Group& group) {
      return fits(group, std::span(&pattern, 1)) && fits(group, options.include);
    });
  });
  std::vector<std::string> exclude = options.exclude;
  exclude.insert(exclude.end(), hints.exclude.begin(), hints.exclude.end());
  if (options.include.empty()) exclude.insert(exclude.end(), hints.drawn_twice.begin(), hints.drawn_twice.end());
  hints.glass.insert(hints.glass.end(), hints.water.begin(), hints.water.end());
  const bool has_doors = !hints.doors.empty();
  return patterns_line("exclude", exclude, "*trigger*",
                       "groups to leave out, by name, parent or material; `sensebench inspect` lists them") +
         patterns_line("include", options.include, "*_LOD1", "groups to keep that an engine's conventions leave out") +
         patterns_line("glass", hints.glass, "*glass*", "groups that pass sight") +
         patterns_line("curtains", hints.curtains, "*bush*", "groups that pass sound and walkers") +
         key_line(has_doors, "doors",
                  fmt::format("[{{ groups = {} }}]", has_doors ? quoted_list(hints.doors) : R"(["*door*"])"),
                  "shut until a trace opens them; add period = 4 to open and shut them");
}

std::string navmesh_transform_lines(const LevelSpec& spec) {
  if (!spec.navmesh || !spec.navmesh_transform_given()) return {};
  const Transform& transform = spec.navmesh_transform;
  const std::string axis = transform.flip_axis ? std::string(1, static_cast<char>('x' + *transform.flip_axis)) : "none";
  return key_line(true, "navmesh_scale", fmt::format("{}", transform.scale), "metres in one unit of the navmesh") +
         key_line(true, "navmesh_up", transform.z_up ? R"("z")" : R"("y")", "the axis that points up in the navmesh") +
         key_line(true, "navmesh_flip", toml_quoted(axis), "the axis of the navmesh to negate");
}

std::string level_lines(const Inspection& inspection, const LevelSpec& spec, const std::filesystem::path& folder) {
  const Transform& transform = spec.options.transform;
  const std::optional<Box3>& clip = spec.options.clip;
  const LevelCheck& level_check = inspection.level_check;
  const Level& level = inspection.world->level();
  const Box3 box = clip.value_or(level.triangles.empty() ? Box3{{}, {}} : level.bounds());
  const auto outward = [](Vec3 p, auto round) { return point_list({round(p.x), round(p.y), round(p.z)}); };
  const std::string corners = clip ? fmt::format("[{}, {}]", point_list(box.min), point_list(box.max))
                                   : fmt::format("[{}, {}]", outward(box.min, [](float v) { return std::floor(v); }),
                                                 outward(box.max, [](float v) { return std::ceil(v); }));
  const char axis = static_cast<char>('x' + transform.flip_axis.value_or(0));

  std::string text = key_line(true, "level", toml_quoted(path_from(folder, spec.source.text)),
                              "a file relative to this one, or town, rooms or field");
  text += key_line(spec.navmesh.has_value(), "navmesh",
                   spec.navmesh ? toml_quoted(path_from(folder, spec.navmesh->text)) : "\"navmesh.obj\"",
                   "a mesh or a Detour MSET file; without one, it is baked");
  if (!spec.options.encoding.empty())
    text += key_line(true, "encoding", toml_quoted(spec.options.encoding), "of the files that are not UTF-8");
  text += key_line(spec.scale_given, "scale",
                   fmt::format("{}", spec.scale_given ? transform.scale : level_check.scale.value_or(1)),
                   "metres in one unit of the file");
  text += key_line(spec.up_given || transform.z_up, "up", spec.up_given && !transform.z_up ? R"("y")" : R"("z")",
                   "the axis that points up in the file");
  text += key_line(transform.flip_axis.has_value(), "flip", toml_quoted({axis}),
                   "the axis to negate, for a left-handed file");
  text += key_line(clip.has_value(), "clip", corners, "keep what lies between two corners");
  return text + navmesh_transform_lines(spec) + group_lines(level, spec.options);
}

std::string crowd_lines(const Inspection& inspection, const Scenario& scenario, Vec3 spot) {
  std::string agents = fmt::format("[{}]", fmt::join(scenario.agents, ", "));
  std::string remark = "observers; targets are a tenth unless `targets` is set";
  if (inspection.navmesh && inspection.navmesh->crowd_area_m2 > 0 && !is_generated_level(scenario.level.source.text)) {
    // To one digit, and with enough targets for each gait.
    const double fitting = std::clamp(inspection.navmesh->crowd_area_m2 / kAreaPerObserverM2, 30.0, 10'000.0);
    const double power = std::pow(10, std::floor(std::log10(fitting)));
    agents = fmt::format("[{:.0f}]", std::round(fitting / power) * power);
    remark = fmt::format("observers, on {:.0f} m² of ground; targets are a tenth unless `targets` is set",
                         inspection.navmesh->crowd_area_m2);
  }
  return key_line(true, "agents", agents, remark) +
         key_line(false, "crowd", fmt::format("{{ near = {}, radius = 20 }}", point_list(spot)),
                  "where the crowd starts") +
         key_line(true, "ticks", std::to_string(scenario.ticks),
                  fmt::format("at {} a second, unless `tick_hz` is set", scenario.tick_hz));
}

/// A point on the crowd's ground, to the centimetre.
Vec3 example_spot(const Inspection& inspection) {
  if (!inspection.navmesh || inspection.navmesh->crowd_ground.empty()) return {};
  const NavMesh& mesh = inspection.world->navmesh();
  const auto area = [&](PolygonId polygon) { return plan_area(mesh, polygon); };
  const Vec3 spot = centre_of(mesh, std::ranges::max(inspection.navmesh->crowd_ground, {}, area)) * 100.0F;
  return Vec3{std::round(spot.x), std::round(spot.y), std::round(spot.z)} / 100.0F;
}

std::string_view default_rule_lines() {
  const std::string_view patrol = std::ranges::find(built_in_files(), "patrol", &BuiltInFile::name)->text;
  return patrol.substr(patrol.find("[sight]"));
}

}  // namespace

std::string path_from(const std::filesystem::path& folder, const std::string& path) {
  if (is_generated_level(path) || std::filesystem::path(path).is_absolute()) return path;
  // Links are followed as far as the folders, since ".." follows them too. The file keeps its own name and ending.
  const std::filesystem::path file = std::filesystem::absolute(path);
  return (std::filesystem::relative(file.parent_path(), "." / folder) / file.filename())
      .lexically_normal()
      .generic_string();
}

std::string starter_scenario(const Inspection& inspection, const Scenario& scenario,
                             const std::filesystem::path& folder) {
  std::string text =
      "# A scenario for sensebench. Metres, seconds, degrees; Y is up, and a position is at the feet.\n"
      "# Every key is optional, and docs/scenarios.md describes them all.\n";
  for (std::string warning : inspection.warnings) {
    std::ranges::replace_if(warning, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
    text += fmt::format("# Check: {}.\n", warning);
  }
  const Vec3 spot = example_spot(inspection);
  return text + fmt::format(R"(version = 1

{}
{}
{}
# A game's own rule often has more. In a zone: vertical_angle, keep_range, keep_angle and through_walls.
# In [sight]: bodies. In [hearing]: through_walls, max_walls, round_corners, acuity and max_range.
# The built-in scenario heist shows these, and [reaction.meter], [[materials]], [[blockers]] and [[sounds]].

# [[place]]                  # an agent put in by hand, beside the crowd
# at = {}
# gaze = [1, 0, 0]
# sweep = 60

# [[limits]]                 # fail the run when an approximate strategy is worse than this
# strategy = "ray-fan"
# missed_share = 0.02
)",
                            level_lines(inspection, scenario.level, folder), crowd_lines(inspection, scenario, spot),
                            default_rule_lines(), point_list(spot));
}

}  // namespace sensebench
