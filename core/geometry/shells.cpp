#include "core/geometry/shells.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/disjoint_sets.hpp"

namespace sensebench {
namespace {

/// For each vertex, one index that stands for all those in its place.
std::vector<std::uint32_t> weld_by_position(std::span<const Vec3> vertices) {
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {},
                    [&](std::uint32_t i) { return std::tuple(vertices[i].x, vertices[i].y, vertices[i].z); });
  std::vector<std::uint32_t> welded(vertices.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && vertices[order[i]] == vertices[order[i - 1]];
    welded[order[i]] = repeats ? welded[order[i - 1]] : order[i];
  }
  return welded;
}

struct ShellEdge {
  std::pair<std::uint32_t, std::uint32_t> ends;  ///< Welded, the lower first.
  std::uint32_t triangle = 0;
  std::uint8_t corner = 0;  ///< Where it starts in the triangle.
  bool forward = false;     ///< The triangle runs from the lower end to the higher.
};

/// Sorts `edges` by `key`, and calls `visit` with each run that has the same key.
template <typename Key, typename Visit>
void for_each_edge_run(std::span<ShellEdge> edges, const Key& key, const Visit& visit) {
  std::ranges::sort(edges, {}, key);
  for (auto first = edges.begin(); first != edges.end();) {
    const auto end = std::find_if(first, edges.end(), [&](const ShellEdge& edge) { return key(edge) != key(*first); });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

Shells find_shells(const Level& level, std::span<const Triangle> triangles) {
  const std::vector<std::uint32_t> welded = weld_by_position(level.vertices);
  const auto ends_of = [&](std::uint32_t triangle, std::size_t corner) {
    return std::pair(triangles[triangle].corners[corner], triangles[triangle].corners[(corner + 1) % 3]);
  };
  std::vector<ShellEdge> edges;
  edges.reserve(3 * triangles.size());
  for (std::uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
    for (std::uint8_t corner = 0; corner < 3; ++corner) {
      const auto [from, to] = ends_of(triangle, corner);
      edges.push_back({std::minmax(welded[from], welded[to]), triangle, corner, welded[from] < welded[to]});
    }
  }

  Shells shells;
  DisjointSets sets(triangles.size());
  const auto join_pair = [&](std::span<ShellEdge> run) {
    if (run.size() == 2 && run[0].forward != run[1].forward) sets.join(run[0].triangle, run[1].triangle);
  };
  const auto group_of = [&](const ShellEdge& edge) { return triangles[edge.triangle].group; };
  const auto own_ends = [&](const ShellEdge& edge) {
    const auto [from, to] = ends_of(edge.triangle, edge.corner);
    return std::minmax({from, to});
  };
  const auto welded_ends = [](const ShellEdge& edge) { return edge.ends; };
  for_each_edge_run(edges, welded_ends, [&](std::span<ShellEdge> run) {
    if (run.size() == 2 && run[0].forward == run[1].forward)
      shells.clashes.push_back({run[0].triangle, run[1].triangle});
    join_pair(run);
    if (run.size() <= 2) return;
    // Where solids touch, the file's own groups and indices tell which faces belong together.
    for_each_edge_run(run, group_of, join_pair);
    for_each_edge_run(run, own_ends, join_pair);
  });

  for (std::uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
    const std::uint32_t root = sets.root(triangle);
    shells.of_triangle.push_back(root == triangle ? static_cast<std::uint32_t>(shells.closed.size())
                                                  : shells.of_triangle[root]);
    if (root == triangle) shells.closed.push_back(true);
  }
  const auto in_shell = [&](const ShellEdge& edge) { return std::pair(shells.of_triangle[edge.triangle], edge.ends); };
  for_each_edge_run(edges, in_shell, [&](std::span<ShellEdge> run) {
    if (2 * std::ranges::count(run, true, &ShellEdge::forward) != std::ssize(run))
      shells.closed[shells.of_triangle[run[0].triangle]] = false;
  });
  return shells;
}

}  // namespace sensebench
