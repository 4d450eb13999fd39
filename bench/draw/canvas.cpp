#include "bench/draw/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "bench/text/escape.hpp"

namespace sensebench {
namespace {

constexpr double kCanvasWidthPx = 760;
constexpr double kCanvasHeightPx = 560;
constexpr double kStripHeightPx = 220;
constexpr double kSheetPx = 1000;
constexpr double kRowPx = 22;

using PixelChain = std::vector<Vec3d>;

/// To half a pixel, which also joins the ends of edges that nearly meet.
Vec3d snapped_pixel(Vec3d p) { return {std::round(p.x * 2) / 2, 0, std::round(p.z * 2) / 2}; }

std::vector<PixelChain> chains_of(const std::vector<PlanEdge>& edges) {
  using Spot = std::pair<double, double>;
  std::multimap<Spot, Spot> open;
  for (const auto& [from, to] : edges) {
    if (from != to) open.emplace(Spot{from.x, from.z}, Spot{to.x, to.z});
  }
  std::vector<PixelChain> chains;
  while (!open.empty()) {
    auto edge = open.begin();
    PixelChain& chain = chains.emplace_back(1, Vec3d{edge->first.first, 0, edge->first.second});
    while (edge != open.end()) {
      const Spot to = open.extract(edge).mapped();
      chain.push_back({to.first, 0, to.second});
      edge = open.find(to);
    }
  }
  return chains;
}

/// Douglas and Peucker's simplification.
PixelChain simplified_chain(const PixelChain& chain, double tolerance_px) {
  PixelChain kept{chain.front()};
  std::size_t first = 0;
  for (std::vector<std::size_t> ends{chain.size() - 1}; !ends.empty();) {
    const Vec3d along = chain[ends.back()] - chain[first];
    std::size_t farthest = first;
    double most_px = tolerance_px;
    for (std::size_t i = first + 1; i < ends.back(); ++i) {
      const Vec3d offset = chain[i] - chain[first];
      const double share = along == Vec3d{} ? 0 : std::clamp(dot(offset, along) / length_squared(along), 0.0, 1.0);
      if (const double off_px = distance(offset, along * share); off_px > most_px) {
        most_px = off_px;
        farthest = i;
      }
    }
    if (farthest != first) {
      ends.push_back(farthest);
      continue;
    }
    first = ends.back();
    ends.pop_back();
    kept.push_back(chain[first]);
  }
  return kept;
}

std::string path_through(const PixelChain& chain) {
  std::string path = fmt::format("M{} {}l", chain.front().x, chain.front().z);
  for (std::size_t i = 1; i < chain.size(); ++i) {
    path += fmt::format("{}{} {}", i > 1 ? " " : "", chain[i].x - chain[i - 1].x, chain[i].z - chain[i - 1].z);
  }
  return path;
}

std::string path_element(std::string_view path, const Pen& pen) {
  return fmt::format(R"(<path d="{}" fill="{}" fill-opacity="{}" stroke="{}" stroke-width="{}"{}/>)"
                     "\n",
                     path, pen.fill, pen.fill_opacity, pen.stroke, pen.width_px,
                     pen.dashed ? R"( stroke-dasharray="6 5")" : "");
}

std::string text_element(double x, double y, std::string_view text, std::string_view attributes = {}) {
  return fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\"{}>{}</text>\n", x, y, attributes, escape_xml(text));
}

double frame_height_px(const Box3& box, Canvas::Fit fit) {
  if (fit != Canvas::Fit::kSheet) return fit == Canvas::Fit::kStrip ? kStripHeightPx : kCanvasHeightPx;
  const double aspect = widen(box.size().z) / std::max(widen(box.size().x), 0.01);
  return std::round(std::clamp(kSheetPx * aspect, kStripHeightPx, kSheetPx));
}

std::string svg_document(std::string_view title, double width_px, double height_px, std::string_view body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" data-by="sensebench" role="img" width="{0}" height="{1}" )"
      R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" stroke-linejoin="round">)"
      "\n<title>{2}</title>\n"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>{3}</svg>)"
      "\n",
      width_px, height_px, escape_xml(title), body);
}

}  // namespace

double round_length(double most) {
  const double power = std::pow(10, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : (most >= 2 * power ? 2 : 1));
}

Canvas::Canvas(const Box3& box, Fit fit)
    : width_px_(fit == Fit::kSheet ? kSheetPx : kCanvasWidthPx),
      height_px_(frame_height_px(box, fit)),
      pixels_per_m_(
          std::min(width_px_ / std::max(widen(box.size().x), 0.01), height_px_ / std::max(widen(box.size().z), 0.01))),
      size_px_(fit == Fit::kTight ? in_plan(widen(box.size())) * pixels_per_m_ : Vec3d{width_px_, 0, height_px_}),
      corner_((widen(box.min) + widen(box.max)) / 2 - size_px_ / (2 * pixels_per_m_)) {}

Box3 Canvas::view() const {
  const Vec3 low = narrow(corner_);
  const Vec3 high = narrow(corner_ + size_px_ / pixels_per_m_);
  return {{low.x, -Box3::kFar, low.z}, {high.x, Box3::kFar, high.z}};
}

void Canvas::add_path(const std::string& path, const Pen& pen, std::string_view key_shape) {
  if (path.empty()) return;
  body_ += path_element(path, pen);
  if (pen.label.empty() || std::ranges::any_of(legend_, [&](const Key& key) { return key.pen.label == pen.label; }))
    return;
  if (key_shape.empty()) key_shape = pen.fill == "none" ? "m-10 0h20" : "m-10-6h20v12h-20z";
  legend_.push_back({pen, std::string(key_shape)});
}

void Canvas::line(std::span<const Vec3d> points, const Pen& pen) {
  if (points.empty()) return;
  PixelChain chain(points.size());
  std::ranges::transform(points, chain.begin(), [&](Vec3d point) { return snapped_pixel(to_pixels(point)); });
  add_path(path_through(simplified_chain(chain, 0.5)) + (pen.fill == "none" ? "" : "z"), pen);
}

void Canvas::edges(std::span<const PlanEdge> edges, const Pen& pen, std::size_t max_bytes) {
  add_path(path_of(edges, max_bytes), pen);
}

std::string Canvas::path_of(std::span<const PlanEdge> edges, std::size_t max_bytes) const {
  std::vector<PlanEdge> snapped(edges.size());
  std::ranges::transform(edges, snapped.begin(), [&](const PlanEdge& edge) {
    return PlanEdge{snapped_pixel(to_pixels(edge.from)), snapped_pixel(to_pixels(edge.to))};
  });
  const std::vector<PixelChain> chains = chains_of(snapped);
  std::string path;
  double tolerance_px = 0.4;
  do {
    path.clear();
    for (const PixelChain& chain : chains) {
      const PixelChain kept = simplified_chain(chain, tolerance_px);
      if (kept.size() > 2 || distance(kept.front(), kept.back()) > tolerance_px) path += path_through(kept);
    }
    tolerance_px *= 1.5;
  } while (path.size() > max_bytes);
  return path;
}

void Canvas::mark(Vec3d at, Mark mark, const Pen& pen) {
  constexpr std::array<std::string_view, 5> kShapes{"m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0", "m0-8l8 8-8 8-8-8z",
                                                    "m-6-6l12 12m0-12l-12 12", "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
                                                    "m0-8l2 6 6 2-6 2-2 6-2-6-6-2 6-2z"};
  const std::string_view shape = kShapes[static_cast<std::size_t>(mark)];
  const Vec3d pixel = snapped_pixel(to_pixels(at));
  add_path(fmt::format("M{} {}{}", pixel.x, pixel.z, shape), pen, shape);
}

bool Canvas::label(Vec3d at, std::string_view text, std::string_view colour, Beside beside) {
  constexpr double kLetterPx = 6.6;
  const Vec3d half{kLetterPx * static_cast<double>(text.size()) / 2 + 1, 0, 6};
  const Vec3d right{half.x + 8, 0, 0};
  const Vec3d down{0, 0, half.z + 8};
  const std::vector<Vec3d> offsets =
      beside == Beside::kMark ? std::vector{right, Vec3d{} - down, down, Vec3d{} - right} : std::vector{Vec3d{}};
  for (const Vec3d offset : offsets) {
    const Vec3d middle = to_pixels(at) + offset;
    const Box3 room{narrow(middle - half), narrow(middle + half)};
    const bool is_inside =
        room.min.x >= 0 && room.min.z >= 0 && widen(room.max.x) <= size_px_.x && widen(room.max.z) <= size_px_.z;
    if (!is_inside || std::ranges::any_of(taken_px_, [&](const Box3& other) { return other.overlaps(room); })) continue;
    taken_px_.push_back(room);
    labels_ += text_element(
        middle.x, middle.z + 4, text,
        fmt::format(R"( text-anchor="middle" fill="{}" stroke="#fff" stroke-width="2.5" paint-order="stroke")",
                    colour));
    return true;
  }
  return false;
}

void Canvas::grid() {
  const double major_m = round_length(metres(130));
  const double minor_m = round_length(major_m * 0.26);
  const auto parts = std::llround(major_m / minor_m);
  std::array<std::string, 2> paths;
  for (const bool is_x : {true, false}) {
    const double start_m = is_x ? corner_.x : corner_.z;
    const double end_m = start_m + metres(is_x ? size_px_.x : size_px_.z);
    for (auto line = std::llround(std::ceil(start_m / minor_m)); static_cast<double>(line) * minor_m < end_m; ++line) {
      const double at_m = static_cast<double>(line) * minor_m;
      const double at_px = (at_m - start_m) * pixels_per_m_;
      const bool is_major = line % parts == 0;
      paths[is_major ? 1 : 0] += is_x ? fmt::format("M{:.1f} 0v{:.0f}", at_px, size_px_.z)
                                      : fmt::format("M0 {:.1f}h{:.0f}", at_px, size_px_.x);
      if (!is_major) continue;
      const std::string text = fmt::format("{}={:.9g}", is_x ? 'x' : 'z', at_m);
      const double inset_m = metres(is_x ? 9 : 4 + 3.3 * static_cast<double>(text.size()));
      label(is_x ? Vec3d{at_m, 0, corner_.z + inset_m} : Vec3d{corner_.x + inset_m, 0, at_m}, text, ink::kBlack,
            Beside::kNothing);
    }
  }
  add_path(paths[0], {.stroke = ink::kGrey, .width_px = 0.2});
  add_path(
      paths[1],
      {.label = fmt::format("grid of {:g} m, and of {:g} m", major_m, minor_m), .stroke = ink::kGrey, .width_px = 0.6});
}

std::string Canvas::panel(double top_px, std::string_view caption) const {
  const double bar_y = top_px + height_px_ + kRowPx;
  const double bar_m = round_length(metres(200));
  return fmt::format(R"(<svg y="{2}" width="{0}" height="{1}">)"
                     "\n{3}"
                     R"(<rect width="{0}" height="{1}" fill="none" stroke="#999"/></svg>)"
                     "\n",
                     width_px_, height_px_, top_px, body_ + labels_) +
         path_element(fmt::format("M10 {}v6h{:.1f}v-6", bar_y - 6, bar_m * pixels_per_m_),
                      {.stroke = ink::kBlack, .width_px = 2}) +
         text_element(18 + bar_m * pixels_per_m_, bar_y, fmt::format("{:g} m", bar_m)) +
         text_element(width_px_ - 8, bar_y, caption, R"( text-anchor="end")");
}

std::string Canvas::sheet(double& top_px, std::string_view title, const Canvas* side,
                          std::string_view side_caption) const {
  constexpr double kTitlePx = 30;
  constexpr double kColumnPx = 250;
  const auto columns = static_cast<std::size_t>(width_px_ / kColumnPx);
  std::string body = text_element(8, top_px + 20, title, R"( font-size="14" font-weight="bold")") +
                     panel(top_px + kTitlePx, "From above: X to the right, Z down");
  double bottom_px = top_px + kTitlePx + height_px_ + kRowPx;
  std::vector<Key> legend = legend_;
  if (side != nullptr) {
    body += side->panel(bottom_px + kRowPx / 2, side_caption);
    bottom_px += side->height_px_ + 1.5 * kRowPx;
    for (const Key& key : side->legend_) {
      if (std::ranges::none_of(legend, [&](const Key& own) { return own.pen.label == key.pen.label; }))
        legend.push_back(key);
    }
  }
  for (std::size_t i = 0; i < legend.size(); ++i) {
    if (i % columns == 0) bottom_px += kRowPx;
    const double x = 20 + static_cast<double>(i % columns) * kColumnPx;
    body += path_element(fmt::format("M{} {}{}", x, bottom_px, legend[i].shape), legend[i].pen);
    body += text_element(x + 16, bottom_px + 4, legend[i].pen.label);
  }
  top_px = bottom_px + kRowPx;
  return body;
}

std::string Canvas::svg(std::string_view title, const Canvas* side, std::string_view side_caption) const {
  double height_px = 0;
  const std::string body = sheet(height_px, title, side, side_caption);
  return svg_document(title, width_px_, height_px, body);
}

std::string Canvas::stacked_svg(std::string_view title, std::span<const std::pair<std::string, Canvas>> sheets) {
  double width_px = 0;
  double height_px = 0;
  std::string body;
  for (const auto& [heading, canvas] : sheets) {
    body += canvas.sheet(height_px, heading, nullptr, {});
    width_px = std::max(width_px, canvas.width_px_);
  }
  return svg_document(title, width_px, height_px, body);
}

}  // namespace sensebench
