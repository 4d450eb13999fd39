#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/scan/finding.hpp"
#include "bench/storage/result_folder.hpp"

// What a result folder keeps of a scan. docs/scan.md describes the files.

namespace sensebench {

inline constexpr const char* kScanCommand = "scan";
inline constexpr const char* kFindingsFile = "findings.csv";
inline constexpr const char* kScanFile = "scan.json";
inline constexpr const char* kPlansFile = "plans.json";
inline constexpr const char* kWatchedFile = "watched.csv";
inline constexpr const char* kWayFile = "way.csv";
inline constexpr const char* kSoundFile = "sound.csv";
inline constexpr std::array kScanFiles{kFindingsFile, kScanFile, kPlansFile, kWatchedFile, kWayFile, kSoundFile};

struct FindingRow : scan::Finding {
  std::size_t id = 0;                 ///< From 1, in the file's order.
  std::optional<float> range_m = {};  ///< Of the sound by which `probe` shows a gap or a leak.
  std::string stance = {};            ///< In which ground is unwatched.
  std::string accepted = {};          ///< The scenario's reason, if it accepts the finding.

  /// A fault of the level, where unwatched ground is a matter of design.
  bool is_fault() const { return kind != scan::FindingKind::kUnwatched; }
  Sense sense() const { return is_fault() && kind != scan::FindingKind::kCrack ? Sense::kHearing : Sense::kSight; }
  /// "crack", or "unwatched, crouching".
  std::string label() const { return std::string(name_of(kind)) + (stance.empty() ? "" : ", " + stance); }
};

/// Whether a place is within half a metre of the finding's extent, which is how findings are matched.
bool is_at(const scan::Finding& finding, Vec3 place);

struct ScanRecord {
  std::string level;
  double ground_m2 = 0;
  std::vector<FindingRow> findings;      ///< Kind by kind, the highest first.
  std::vector<std::string> checked;      ///< Sentences: what was looked for, and what came of it.
  std::vector<std::string> not_checked;  ///< Sentences: what was not, and why.
};

/// findings.csv and scan.json.
FileSet scan_record_files(const ScanRecord& record);
/// From those two. `folder` is for messages.
ScanRecord parse_scan_record(const FileSet& files, const std::filesystem::path& folder = {});

/// Whether the folder's run.json is a scan's.
bool holds_a_scan(const std::filesystem::path& folder);

/// What a scan's folder holds.
struct ScanResults {
  Results run;  ///< With one case, of one comparison.
  ScanRecord record;
  FileSet files;  ///< Those of kScanFiles that it has.
};
ScanResults read_scan_results(const std::filesystem::path& folder);

/// "2 cracks and 1 sound gap", of the faults that are not accepted; empty if there is none.
std::string faults_in_words(const std::vector<FindingRow>& findings);
/// "keep.glb has 2 cracks and 1 sound gap".
std::string scan_headline(const ScanRecord& record);
/// The first groups' names, for a table.
std::string groups_in_short(const scan::Finding& finding);
/// "5.0 cm" or "12 m²".
std::string size_in_words(const scan::Finding& finding);
/// "(4.00, 1.20, -3.50)".
std::string place_in_words(Vec3 place);
/// "a crack of 5.0 cm at (4.00, 1.20, -3.50), by Door and Wall".
std::string finding_in_words(const scan::Finding& finding);

}  // namespace sensebench
