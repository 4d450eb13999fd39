#include "bench/results/scan_record.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/results/run_record.hpp"
#include "bench/results/table.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/text/csv.hpp"
#include "bench/text/files.hpp"
#include "bench/text/json.hpp"
#include "bench/text/names.hpp"
#include "bench/text/numbers.hpp"
#include "bench/text/table_reader.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"
#include "core/geometry/box_tree.hpp"

namespace sensebench {
namespace {

/// By FindingKind.
constexpr std::array<std::string_view, 4> kFindingNouns{"crack", "patch of unwatched ground", "sound gap",
                                                        "sound leak"};

std::vector<std::string> finding_columns() {
  return split(
      "id,finding,x,y,z,size,groups,ox,oy,oz,tx,ty,tz,fx,fy,fz,range,min_x,min_y,min_z,max_x,max_y,max_z,ground_m2,"
      "stance,accepted",
      ',');
}

/// Coordinates are written exactly, as a witness's line may have less than a millimetre to spare.
std::vector<Cell> finding_cells(const FindingRow& row) {
  std::vector<Cell> cells{row.id, name_of(row.kind)};
  const auto add = [&](std::optional<Vec3> point) {
    for (int axis = 0; axis < 3; ++axis) cells.push_back(point ? Cell((*point)[axis]) : Cell());
  };
  const std::optional<scan::Witness>& pair = row.witness;
  add(row.at);
  cells.insert(cells.end(), {row.size, fmt::format("{}", fmt::join(row.groups, ";"))});
  add(pair ? std::optional(pair->observer) : std::nullopt);
  add(pair ? std::optional(pair->target) : std::nullopt);
  add(pair && row.sense() == Sense::kSight ? std::optional(pair->target - pair->observer) : std::nullopt);
  cells.emplace_back(row.range_m);
  add(row.extent.empty() ? row.at : row.extent.min);
  add(row.extent.empty() ? row.at : row.extent.max);
  cells.insert(cells.end(), {row.ground_m2, row.stance, row.accepted});
  return cells;
}

std::vector<FindingRow> parse_findings(const std::string& bytes, const std::string& name) {
  TableReader table = TableReader::of_bytes(bytes, name, finding_columns());
  const std::vector<std::string> kinds(scan::kFindingNames.begin(), scan::kFindingNames.end());
  const auto number = [&](const char* column) { return table.number(table.column(column), Range::from(0, 1e15)); };
  const auto text = [&](const char* column) {
    return std::string(without_formula_guard(table.text(table.column(column))));
  };
  const auto point = [&](const char* prefix) {
    const auto [x, y, z] = table.axes(prefix);
    return narrow(Vec3d{table.number(x, kCoordinate), table.number(y, kCoordinate), table.number(z, kCoordinate)});
  };
  std::vector<FindingRow> rows;
  while (table.next()) {
    FindingRow& row = rows.emplace_back();
    row.id = static_cast<std::size_t>(number("id"));
    row.kind = static_cast<scan::FindingKind>(table.choice(table.column("finding"), kinds));
    row.at = point("");
    row.size = number("size");
    if (!text("groups").empty()) row.groups = split(text("groups"), ';');
    if (table.any_filled(table.axes("o"))) row.witness = scan::Witness{point("o"), point("t")};
    if (!text("range").empty()) row.range_m = narrow(number("range"));
    row.extent = {point("min_"), point("max_")};
    row.ground_m2 = number("ground_m2");
    row.stance = text("stance");
    row.accepted = text("accepted");
  }
  return rows;
}

}  // namespace

bool is_at(const scan::Finding& finding, Vec3 place) {
  constexpr float kSamePlaceM = 0.5F;
  return grown(finding.extent, kSamePlaceM, kSamePlaceM).overlaps({place, place});
}

FileSet scan_record_files(const ScanRecord& record) {
  Csv findings(finding_columns());
  for (const FindingRow& row : record.findings) findings.add(finding_cells(row));
  return {{kFindingsFile, findings.text()},
          {kScanFile, json_text({{"sensebench", kScanCommand},
                                 {"level", record.level},
                                 {"ground_m2", std::round(record.ground_m2)},
                                 {"checked", record.checked},
                                 {"not_checked", record.not_checked}})}};
}

ScanRecord parse_scan_record(const FileSet& files, const std::filesystem::path& folder) {
  ScanRecord record{.findings = parse_findings(files.at(kFindingsFile), (folder / kFindingsFile).string())};
  try {
    const nlohmann::json json = nlohmann::json::parse(decode_text(files.at(kScanFile)));
    json.at("level").get_to(record.level);
    json.at("ground_m2").get_to(record.ground_m2);
    json.at("checked").get_to(record.checked);
    json.at("not_checked").get_to(record.not_checked);
  } catch (const nlohmann::json::exception& error) {
    reject_result_file((folder / kScanFile).string(), fmt::format("is damaged ({})", error.what()));
  }
  return record;
}

bool holds_a_scan(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(folder / kRecordFile, ignored) &&
         read_run_record(folder).command == kScanCommand;
}

ScanResults read_scan_results(const std::filesystem::path& folder) {
  ScanResults stored{.run = read_run_record(folder)};
  if (stored.run.command != kScanCommand) {
    throw Error(fmt::format("{} holds the results of `{}`; name a folder that `sensebench scan` wrote", folder.string(),
                            stored.run.command));
  }
  if (stored.run.cases.size() != 1 || stored.run.cases.front().comparisons.size() != 1)
    reject_result_file((folder / kRecordFile).string(), "does not say what was scanned");
  for (const char* name : {kFindingsFile, kScanFile}) require_file(folder / name);
  for (const char* name : kScanFiles) {
    if (std::filesystem::exists(folder / name)) stored.files[name] = read_file(folder / name);
  }
  stored.record = parse_scan_record(stored.files, folder);
  return stored;
}

std::string faults_in_words(const std::vector<FindingRow>& findings) {
  std::array<std::size_t, kFindingNouns.size()> counts{};
  for (const FindingRow& row : findings) {
    if (row.is_fault() && row.accepted.empty()) ++counts[static_cast<std::size_t>(row.kind)];
  }
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] > 0) parts.push_back(counted(counts[kind], kFindingNouns[kind]));
  }
  return parts.empty() ? "" : in_a_list(parts);
}

std::string scan_headline(const ScanRecord& record) {
  const std::string faults = faults_in_words(record.findings);
  const bool is_named = !is_no_level(record.level);
  if (!faults.empty()) return fmt::format("{} has {}", is_named ? record.level : "The level", faults);
  const bool any_accepted = std::ranges::any_of(record.findings, &FindingRow::is_fault);
  return fmt::format("No fault was found in {}{}", is_named ? record.level : "the level",
                     any_accepted ? ", but for those accepted" : "");
}

std::string groups_in_short(const scan::Finding& finding) {
  constexpr std::size_t kMostNamed = 2;
  std::vector<std::string> names = finding.groups;
  if (names.size() <= kMostNamed + 1) return fmt::format("{}", fmt::join(names, ", "));
  names.resize(kMostNamed);
  return fmt::format("{} and {} more", fmt::join(names, ", "), finding.groups.size() - kMostNamed);
}

std::string size_in_words(const scan::Finding& finding) {
  if (finding.kind == scan::FindingKind::kCrack) return fmt::format("{:.1f} cm", finding.size * 100);
  return finding.kind == scan::FindingKind::kUnwatched ? three_digits(finding.size) + " m²"
                                                       : fmt::format("{:.1f} m", finding.size);
}

std::string place_in_words(Vec3 place) {
  // Adding zero turns -0 into 0.
  const auto rounded = [](float metres) { return std::round(widen(metres) * 100) / 100 + 0.0; };
  return fmt::format("({:.2f}, {:.2f}, {:.2f})", rounded(place.x), rounded(place.y), rounded(place.z));
}

std::string finding_in_words(const scan::Finding& finding) {
  return fmt::format("a {} of {} at {}{}", kFindingNouns[static_cast<std::size_t>(finding.kind)],
                     size_in_words(finding), place_in_words(finding.at),
                     finding.groups.empty() ? "" : ", by " + in_a_list(finding.groups));
}

}  // namespace sensebench
