#include "bench/scenario/conformance.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <system_error>
#include <tuple>

#include <fmt/format.h>

#include "bench/scenario/built_in.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/scenario_file.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr std::string_view kKnownFailuresName = "known-failures";

/// A case starts from an empty scene, in which every target with a noise makes it on every tick.
Setting over_empty_scene(const Setting& file, const std::filesystem::path& folder) {
  Setting settings = parse_toml("level = 'none'\nagents = 0\nticks = 3\nhearing.interval = 0", "the default");
  settings.overlay(file);
  return over_defaults(std::move(settings), folder);
}

std::vector<std::filesystem::path> case_files_in(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::is_regular_file(folder, error)) return {folder};
  std::vector<std::filesystem::path> paths;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    if (lower_case(path.extension().string()) == ".toml" && !path.filename().string().starts_with('.')) {
      paths.push_back(path);
    }
  }
  if (error) throw Error(fmt::format("{}: {}; name a folder of .toml cases", folder.string(), error.message()));
  if (paths.empty()) throw Error(fmt::format("{} holds no case; a case is a .toml file", folder.string()));
  std::ranges::sort(paths);
  return paths;
}

void read_known_failures(const Setting& file, std::vector<KnownFailure>& into) {
  for (const Field& strategy : Fields(Field(file, "")).all()) {
    for (const Field& reason : Fields(strategy).all()) {
      if (!reason.is(Setting::Type::kText) || trimmed(reason.text()).empty()) {
        reason.reject("write CASE = \"why it fails\", and put quotes round a name that has a dot in it");
      }
      into.push_back({reason.setting().origin, strategy.setting().key, reason.setting().key, reason.text()});
    }
  }
}

void add_case_file(const std::filesystem::path& path, std::vector<Case>& cases) {
  const bool taken = std::ranges::count(cases, path.stem().string(), &Case::name) > 0;
  Case& added = cases.emplace_back(Case{.name = taken ? path.string() : path.stem().string()});
  try {
    added.settings = over_empty_scene(read_scenario_file(path), path.parent_path());
  } catch (const Error& error) {
    added.error = error.what();
  }
}

void check_listed_cases(const Casebook& book) {
  std::vector<std::string> names;
  names.reserve(book.cases.size());
  for (const Case& each : book.cases) names.push_back(each.name);
  for (const KnownFailure& known : book.known_failures) {
    if (std::ranges::count(names, known.case_name) > 0) continue;
    throw Error(
        fmt::format("{}: there is no case '{}'; {}", known.origin, known.case_name, suggest(known.case_name, names)));
  }
}

void read_expected_ticks(const Field& field, Fields& table, const Scenario& scenario, Expectation& expectation) {
  double first = 0;
  double last = scenario.ticks - 1;
  if (const auto ticks = table["ticks"]) {
    std::tie(first, last) = ticks->number_or_interval(Range::from(0, last));
    if (first != std::floor(first) || last != std::floor(last)) ticks->reject("ticks are whole; for seconds use from");
  }
  const auto first_tick_from = [&](const Field& time) {
    return std::ceil(time.number(kSeconds) * scenario.tick_hz - 1e-6);
  };
  if (const auto from = table["from"]) first = std::max(first, first_tick_from(*from));
  if (const auto until = table["until"]) last = std::min(last, first_tick_from(*until) - 1);
  if (first > last) field.reject(fmt::format("it covers none of the case's {} ticks; raise `ticks`", scenario.ticks));
  expectation.first_tick = static_cast<std::uint32_t>(first);
  expectation.last_tick = static_cast<std::uint32_t>(last);
}

/// One table may hold a grade for each sense.
void read_expectations(const Field& field, ConformanceCase& into) {
  Fields table(field);
  Expectation expectation{.origin = field.setting().origin};
  table.read("observer", expectation.observer);
  table.read("target", expectation.target);
  read_expected_ticks(field, table, into.scenario, expectation);
  const auto sight = table["sight"];
  const auto hearing = table["hearing"];
  const auto distance = table["distance"];
  table.finish();
  if (!sight && !hearing && !distance) {
    field.reject("it expects nothing; add sight or hearing, as none, suspicious or alert");
  }

  const auto add = [&](Sense sense, const std::optional<Field>& grade) {
    Expectation& added = into.expectations.emplace_back(expectation);
    added.sense = sense;
    if (grade) added.grade = static_cast<Grade>(grade->choice({"none", "suspicious", "alert"}));
  };
  if (sight) add(Sense::kSight, sight);
  if (distance) expectation.distance_m = distance->number_or_interval(Range::from(0, kMetres.high));
  if (hearing || distance) add(Sense::kHearing, hearing);
}

}  // namespace

bool ConformanceCase::tests(Sense sense) const {
  return std::ranges::count(expectations, sense, &Expectation::sense) > 0;
}

const KnownFailure* Casebook::known_failure(const std::string& spec, const std::string& case_name) const {
  const std::string bare = spec_parts(spec).front();
  const std::string file_name = std::filesystem::path(bare).filename().string();
  const auto found = std::ranges::find_if(known_failures, [&](const KnownFailure& known) {
    return known.case_name == case_name &&
           (matches(known.strategy, spec) || matches(known.strategy, bare) || matches(known.strategy, file_name));
  });
  return found == known_failures.end() ? nullptr : &*found;
}

Casebook read_casebook(std::span<const std::filesystem::path> folders) {
  Casebook book;
  for (const BuiltInFile& file : built_in_files("conformance")) {
    const std::string name(file.name);
    const Setting settings = parse_toml(file.text, "built-in " + name);
    if (name == kKnownFailuresName) {
      read_known_failures(settings, book.known_failures);
    } else {
      book.cases.push_back({name, over_empty_scene(settings, "")});
    }
  }
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& folder : folders) {
    for (const std::filesystem::path& path : case_files_in(folder)) {
      if (!seen.insert(std::filesystem::absolute(path).lexically_normal()).second) continue;
      if (lower_case(path.stem().string()) == kKnownFailuresName) {
        read_known_failures(read_scenario_file(path), book.known_failures);
      } else {
        add_case_file(path, book.cases);
      }
    }
  }
  check_listed_cases(book);
  return book;
}

ConformanceCase read_conformance_case(const Case& source) {
  if (!source.error.empty()) throw Error(source.error);
  Setting scenario = source.settings;
  for (const char* key : {"expect", "overflow_passes", "far"}) scenario.erase(key);
  ConformanceCase read{.name = source.name, .scenario = read_scenario(scenario)};

  Fields top(Field(source.settings, ""));
  for (const Field& field : top.list("expect")) read_expectations(field, read);
  if (read.expectations.empty()) throw Error("the case expects nothing; add an [[expect]] table");
  top.read("overflow_passes", read.overflow_passes);

  const LevelSpec& level = read.scenario.level;
  const bool movable = is_no_level(level.source.text) && !level.navmesh;
  read.also_far = movable;
  top.read("far", read.also_far);
  if (read.also_far && !movable) top.require("far").reject("only solids and a navmesh in the case itself can be moved");
  return read;
}

Scenario moved_far(Scenario scenario) {
  const auto move = [](Vec3& point) { point = point + Vec3{5000, 5000, 5000}; };
  for (Solid& solid : scenario.level.solids) {
    std::ranges::for_each(solid.polygon, move);
    if (!solid.box) continue;
    move(solid.box->min);
    move(solid.box->max);
  }
  for (std::vector<Vec3>& polygon : scenario.level.navmesh_polygons) std::ranges::for_each(polygon, move);
  for (BlockerSpec& blocker : scenario.blockers) std::ranges::for_each(blocker.route, move);
  for (SoundSpec& sound : scenario.sounds) move(sound.at);
  for (PointLight& light : scenario.lighting.points) move(light.at);
  if (scenario.crowd.near) move(*scenario.crowd.near);
  for (Placement& place : scenario.placements) {
    std::ranges::for_each(place.route, move);
    for (Placement::Jump& jump : place.jumps) move(jump.to);
  }
  return scenario;
}

}  // namespace sensebench
