#include "bench/scan/cracks.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "bench/scan/crack_views.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

struct OpenMouth {
  Mouth mouth;
  CrackView view;
};

/// Splits mouths into sets in which each is within `reach_m` of another to which it is `related`.
template <typename Related>
std::vector<std::vector<const OpenMouth*>> chains_of(const std::vector<const OpenMouth*>& mouths, double reach_m,
                                                     const Related& related) {
  std::vector<Box3> boxes;
  for (const OpenMouth* each : mouths) boxes.push_back({narrow(each->mouth.middle), narrow(each->mouth.middle)});
  const BoxTree tree(boxes);
  std::vector<bool> is_taken(mouths.size());
  std::vector<std::vector<const OpenMouth*>> chains;
  for (std::size_t first = 0; first < mouths.size(); ++first) {
    if (is_taken[first]) continue;
    is_taken[first] = true;
    std::vector<const OpenMouth*>& chain = chains.emplace_back(1, mouths[first]);
    for (std::size_t next = 0; next < chain.size(); ++next) {
      const Mouth& mouth = chain[next]->mouth;
      const Vec3 middle = narrow(mouth.middle);
      tree.for_each(grown({middle, middle}, narrow(reach_m), narrow(reach_m)), [&](std::uint32_t index) {
        const Mouth& other = mouths[index]->mouth;
        if (is_taken[index] || distance(mouth.middle, other.middle) > reach_m || !related(mouth, other)) return;
        is_taken[index] = true;
        chain.push_back(mouths[index]);
      });
    }
  }
  return chains;
}

/// Some mouths run from a front edge to a back one, and so are wider than the opening.
double width_of_opening(const std::vector<const OpenMouth*>& mouths) {
  std::vector<double> widths_m;
  for (const OpenMouth* each : mouths) widths_m.push_back(each->view.width_m);
  std::ranges::sort(widths_m);
  return widths_m[widths_m.size() / 4];
}

/// A gap beside a pipe or a bracket: one side of it is too thin to hide anyone, and whoever shows through it shows
/// round it as well, or is behind a wall that the line runs along. A railing is as open, but is long enough to be taken
/// for cover.
bool is_clutter(const std::vector<const OpenMouth*>& mouths) {
  constexpr float kRailingM = 1.5F;
  Box3 extent;
  double cover = 0;
  double witnessed = 0;
  bool hides_a_body = false;
  for (const OpenMouth* each : mouths) {
    if (!each->view.witness) continue;
    extent.add(narrow(each->mouth.middle));
    cover += each->view.cover;
    hides_a_body = hides_a_body || (each->view.exposure < 0.2 && !each->view.skirts_a_wall);
    ++witnessed;
  }
  return cover / witnessed < 0.4 && !hides_a_body && length(in_plan(extent.size())) < kRailingM;
}

Finding crack_of(const std::vector<const OpenMouth*>& mouths, const Level& level) {
  Finding crack;
  std::set<std::string> groups;
  std::set<std::uint64_t> cells;
  double cover = 0;
  double witnessed = 0;
  for (const OpenMouth* each : mouths) {
    crack.extent.add(narrow(each->mouth.middle));
    crack.size = std::max(crack.size, each->view.width_m);
    cells.insert(each->view.cells.begin(), each->view.cells.end());
    if (!each->view.witness) continue;
    for (const std::uint32_t triangle : each->mouth.triangles)
      groups.insert(level.groups[level.triangles[triangle].group].name);
    cover += each->view.cover;
    ++witnessed;
  }
  crack.groups.assign(groups.begin(), groups.end());
  // What shows through a railing shows round its bars too, so it counts for little.
  crack.ground_m2 = static_cast<double>(cells.size()) * std::pow(CrackViewer::kCellM * cover / witnessed, 2);

  // The middle of a bent fence is not on it. That of a thick wall's crack is between its two mouths.
  constexpr double kInsideM = 0.35;
  const Vec3d centre = widen(lerp(crack.extent.min, crack.extent.max, 0.5F));
  const auto off_centre_m = [&](const OpenMouth* each) { return distance(each->mouth.middle, centre); };
  const OpenMouth* nearest = std::ranges::min(mouths, {}, off_centre_m);
  crack.at = narrow(off_centre_m(nearest) < kInsideM ? centre : nearest->mouth.middle);
  crack.witness = std::ranges::min(mouths, {}, [&](const OpenMouth* each) {
                    return std::tuple(!each->view.witness, !each->view.is_firm, off_centre_m(each));
                  })->view.witness;
  return crack;
}

std::vector<OpenMouth> find_open_mouths(const Site& site, double gap_m, Monitor& monitor) {
  constexpr float kAroundTheGroundM = 8;
  constexpr double kMostSlant = 2.5;  // A crack that goes through a wall at a slant has a mouth wider than itself.
  constexpr std::size_t kEdgesInABatch = 1024;
  const std::vector<Box3> polygons = polygon_bounds(site.world.navmesh());
  Box3 bounds;
  for (const PolygonId polygon : site.ground) {
    bounds.add(polygons[polygon].min);
    bounds.add(polygons[polygon].max);
  }
  const SightRule& rule = site.world.rule().kinds[kGuardKind].sight;
  const MouthFinder finder(site.world.level(), rule.walls.opaque(), grown(bounds, kAroundTheGroundM, kAroundTheGroundM),
                           kMostSlant * gap_m);
  const CrackViewer viewer(site, gap_m);
  // A crack that runs up a tower is taken to end a little over people's heads.
  const double highest_m = 2 * widen(std::max(rule.eye_height_m, 1.6F));

  std::vector<OpenMouth> open;
  for (std::size_t first = 0; first < finder.edges(); first += kEdgesInABatch) {
    monitor.progress("looking for cracks", static_cast<double>(first) / static_cast<double>(finder.edges()));
    std::vector<std::vector<OpenMouth>> by_edge(std::min(kEdgesInABatch, finder.edges() - first));
    site.workers.parallel_for(by_edge.size(), [&](std::size_t index, std::size_t /*thread*/) {
      for (const Mouth& mouth : finder.mouths_along(first + index)) {
        std::optional<CrackView> view = viewer.view_through(mouth);
        if (view && (view->witness || view->clearance_m <= highest_m))
          by_edge[index].push_back({mouth, std::move(*view)});
      }
    });
    for (std::vector<OpenMouth>& mouths : by_edge) std::ranges::move(mouths, std::back_inserter(open));
  }
  return open;
}

}  // namespace

std::vector<Finding> find_cracks(const Site& site, float gap_m, Monitor& monitor) {
  constexpr double kPlankM = 0.6;
  if (site.ground.empty()) return {};
  std::vector<OpenMouth> open = find_open_mouths(site, widen(gap_m), monitor);
  std::vector<const OpenMouth*> all;
  for (const OpenMouth& each : open) all.push_back(&each);

  // Mouths in a row make an opening, which counts if any has a witness. Openings a plank apart make one finding.
  const auto run_alike = [](const Mouth& a, const Mouth& b) { return std::abs(dot(a.along, b.along)) > 0.8; };
  std::vector<const OpenMouth*> witnessed;
  for (const std::vector<const OpenMouth*>& opening : chains_of(all, 2 * MouthFinder::kSpacingM, run_alike)) {
    if (std::ranges::none_of(opening, [](const OpenMouth* each) { return each->view.witness.has_value(); })) continue;
    const double width_m = width_of_opening(opening);
    for (const OpenMouth* each : opening) open[static_cast<std::size_t>(each - open.data())].view.width_m = width_m;
    witnessed.insert(witnessed.end(), opening.begin(), opening.end());
  }
  std::vector<Finding> cracks;
  for (const std::vector<const OpenMouth*>& mouths :
       chains_of(witnessed, kPlankM, [](const Mouth&, const Mouth&) { return true; }))
    if (!is_clutter(mouths)) cracks.push_back(crack_of(mouths, site.world.level()));
  std::ranges::sort(cracks, {}, [](const Finding& crack) {
    return std::tuple(-crack.ground_m2, crack.at.x, crack.at.y, crack.at.z);
  });
  return cracks;
}

}  // namespace sensebench::scan
