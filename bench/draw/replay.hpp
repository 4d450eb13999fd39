#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sensebench {

/// A few seconds of play about one pair, as the report's script draws it. Its size does not grow with the level, the
/// crowd or the frame rate.
struct PairReplay {
  /// What one party said of the pair, with a character for each frame.
  struct Lane {
    static constexpr char kAbsent = ' ';  ///< There is no such pair in the frame.
    static constexpr char kNone = '.';
    static constexpr char kSuspicious = 's';
    static constexpr char kAlert = 'a';
    static constexpr char kListed = 'l';  ///< A trace's bare id, which stands for either grade.

    std::string label;
    std::string answers;
  };

  /// An episode's "window", or its "reaction", which has no length.
  struct Span {
    std::string label;
    double from_s = 0;
    double to_s = 0;
  };

  struct Zone {
    std::string grade;  ///< Or "kept", for a zone's lose-sight bounds.
    bool is_wedge = false;
    double range_m = 0;
    double angle_deg = 0;
    double vertical_deg = 0;  ///< Negative if it has none.
    double height_m = 0;
  };

  /// Something that changes from frame to frame. Lengths are in centimetres, and directions and shares in thousandths.
  /// The values of each role are:
  ///
  /// - observer: feet x y z, eye x y z, gaze x y z, the height at which to cut the zones, the scale of their ranges
  /// - target: feet x y z
  /// - belief: x z of where the observer thinks its target is
  /// - ray: end x y z, the share of the range that is left, the share of the way to a hit or -1, a note or -1
  /// - noise, the target's sound: x z, the ranges in which it is heard and alerts, how far it travels or -1
  /// - way: x z of each corner of that sound's walk
  /// - agent: x z, gaze x z
  /// - sound: x z
  /// - blocker, smoke: x z, a radius, then x z from there of each corner of the shape that is grown by that radius
  /// - door: 1 if it is open
  struct Track {
    std::string role;
    std::string name;
    std::string path;  ///< A door's outline on the plan.
    /// Each is the index of a frame, then the values from that frame on, or none while the thing is not there. If the
    /// key before has as many values, these are differences from those.
    std::vector<std::vector<std::int64_t>> keys;
  };

  /// A part of the level, as the data of an SVG path.
  struct Layer {
    std::string role;
    std::string label;
    std::string path;
  };

  struct Plan {
    std::array<double, 2> size_px{};
    std::array<double, 2> origin_px{};  ///< Where the world's origin lies.
    double pixels_per_m = 1;
    double bar_m = 1;
    std::vector<Layer> layers;
  };

  std::vector<std::uint32_t> ticks;  ///< Of each frame. Some ticks are left out where frames are very close.
  std::vector<double> times_s;
  std::size_t marked = 0;   ///< The frame of the mismatch, or of the start of the episode.
  std::vector<Lane> lanes;  ///< The "rule", then the "sensor" and what it "reacts" to, where those are known.
  std::string looks;        ///< For each frame, '1' if the observer has looked since the one before.
  std::vector<Span> spans;
  Plan plan;
  std::vector<Zone> zones;  ///< In the order in which to draw them.
  std::vector<Track> tracks;
  std::vector<std::string> notes;  ///< What became of the rays, in words.
};

/// As it is in pictures.jsonl.
std::string replay_json(const PairReplay& replay);

}  // namespace sensebench
