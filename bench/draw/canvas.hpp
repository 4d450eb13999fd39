#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench {

/// Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
namespace ink {
inline constexpr std::string_view kBlack = "#111";
inline constexpr std::string_view kGrey = "#999";
inline constexpr std::string_view kBlue = "#0072B2";
inline constexpr std::string_view kSky = "#56B4E9";
inline constexpr std::string_view kGreen = "#009E73";
inline constexpr std::string_view kYellow = "#F0E442";
inline constexpr std::string_view kOrange = "#E69F00";
inline constexpr std::string_view kPurple = "#CC79A7";
inline constexpr std::string_view kVermilion = "#D55E00";
}  // namespace ink

/// How something is drawn. The legend lists each label once, if anything was drawn with it.
struct Pen {
  std::string label;
  std::string_view stroke = "none";
  double width_px = 1;
  bool dashed = false;
  std::string_view fill = "none";
  double fill_opacity = 1;
};

struct PlanEdge {
  Vec3d from;
  Vec3d to;
};

/// The greatest of 1, 2 and 5 times a power of ten that is at most `most`, for a scale bar.
double round_length(double most);

/// An SVG picture from above, with X to the right and Z down, a title, a scale bar and a legend. It has no ids, classes
/// or scripts, so that any number can lie in one HTML page. Text is escaped here.
class Canvas {
 public:
  enum class Mark : char { kDisc, kDiamond, kCross, kDot, kStar };

  enum class Fit : char { kWholeFrame, kTight, kStrip, kSheet };

  enum class Beside : char { kNothing, kMark };

  /// Shows the plan of `box`, and unless it is tight, what lies round it in a frame of 760 by 560 pixels. A strip is as
  /// wide, and 220 high. A sheet is 1000 wide, and as high as the plan needs, up to that.
  explicit Canvas(const Box3& box, Fit fit = Fit::kWholeFrame);

  /// The part of the world that the picture covers, at any height.
  Box3 view() const;
  Vec3d size_px() const { return size_px_; }
  double metres(double pixels) const { return pixels / pixels_per_m_; }
  Vec3d to_pixels(Vec3d point) const { return in_plan(point - corner_) * pixels_per_m_; }
  /// The data of the SVG path that edges() draws.
  std::string path_of(std::span<const PlanEdge> edges, std::size_t max_bytes) const;

  /// Through the points; a pen with a fill closes it.
  void line(std::span<const Vec3d> points, const Pen& pen);
  /// Joins the edges end to start, and gives up as much detail as it takes to stay within `max_bytes`.
  void edges(std::span<const PlanEdge> edges, const Pen& pen, std::size_t max_bytes);
  void mark(Vec3d at, Mark mark, const Pen& pen);
  /// Writes at a point, or beside the mark there, on top of all shapes. False if other labels leave no room.
  bool label(Vec3d at, std::string_view text, std::string_view colour, Beside beside = Beside::kMark);
  /// Lines at round values of X and Z, which are written along the top and the left.
  void grid();

  /// A `side` view, which is a strip, goes under the plan and shares its legend.
  std::string svg(std::string_view title, const Canvas* side = nullptr, std::string_view side_caption = {}) const;

  /// One picture of several, each under the last, with its own title and legend.
  static std::string stacked_svg(std::string_view title, std::span<const std::pair<std::string, Canvas>> sheets);

 private:
  struct Key {
    Pen pen;
    std::string shape;  ///< A path about the origin.
  };

  void add_path(const std::string& path, const Pen& pen, std::string_view key_shape = {});

  /// The picture and its scale bar, from `top_px` down.
  std::string panel(double top_px, std::string_view caption) const;
  /// With the title and the legend. It moves `top_px` to its bottom.
  std::string sheet(double& top_px, std::string_view title, const Canvas* side, std::string_view side_caption) const;

  double width_px_;
  double height_px_;
  double pixels_per_m_;
  Vec3d size_px_;
  Vec3d corner_;
  std::string body_;
  std::string labels_;
  std::vector<Box3> taken_px_;  ///< By the labels.
  std::vector<Key> legend_;
};

}  // namespace sensebench
