#include "bench/report/scan_files.hpp"

#include <cmath>

#include "bench/text/csv.hpp"

namespace sensebench {
namespace {

std::string watched_table(const scan::GroundCells& ground, const scan::Watch& watch) {
  Csv csv({"x", "y", "z", "area_m2", "standing", "crouching"});
  for (scan::CellId id = 0; id < ground.cells.size(); ++id) {
    const Vec3 at = ground.cells[id].anchor.point;
    csv.add({at.x, at.y, at.z, ground.cells[id].area_m2, watch.of(scan::Stance::kStanding).shares[id],
             watch.of(scan::Stance::kCrouching).shares[id]});
  }
  return csv.text();
}

std::string way_table(const scan::Watch& watch) {
  Csv csv({"stance", "x", "y", "z"});
  for (const scan::Stance stance : scan::kStances) {
    const scan::UnseenWay way = watch.of(stance).way.value_or(scan::UnseenWay{});
    for (const Vec3 corner : way.corners) csv.add({name_of(stance), corner.x, corner.y, corner.z});
  }
  return csv.text();
}

std::string carry_table(const scan::GroundCells& ground, const scan::Carry& carry) {
  Csv csv({"x", "y", "z", "area_m2", "distance", "grade"});
  for (scan::CellId id = 0; id < ground.cells.size(); ++id) {
    const Vec3 at = ground.cells[id].anchor.point;
    const float travel_m = carry.travel_m[id];
    if (!std::isfinite(travel_m)) continue;
    csv.add({at.x, at.y, at.z, ground.cells[id].area_m2, travel_m,
             name_of(travel_m <= carry.alert_m ? Grade::kAlert : Grade::kSuspicious)});
  }
  return csv.text();
}

}  // namespace

FileSet ground_files(const Scan& scan) {
  FileSet files;
  if (scan.watch) files[kWatchedFile] = watched_table(scan.cells, *scan.watch);
  if (scan.watch && scan.watch->of(scan::Stance::kStanding).way) files[kWayFile] = way_table(*scan.watch);
  if (scan.carry) files[kSoundFile] = carry_table(scan.cells, *scan.carry);
  return files;
}

}  // namespace sensebench
