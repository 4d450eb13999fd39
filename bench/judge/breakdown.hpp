#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench {

/// What defects are broken down by. A stance is the target's, unless it is called the observer's.
enum class Aspect : std::uint8_t { kKind, kObserver, kObserverStance, kTargetKind, kStance, kGroup };
inline constexpr std::array<std::string_view, 6> kAspectNames{"kind",        "observer", "observer_stance",
                                                              "target_kind", "stance",   "group"};
constexpr std::string_view name_of(Aspect aspect) { return kAspectNames[static_cast<std::size_t>(aspect)]; }

/// The pairs that have one value of an aspect, such as the kind "camera".
struct Slice {
  Aspect aspect = Aspect::kKind;
  std::string value;  ///< Empty for all the values that have no slice of their own.
  std::uint64_t pairs = 0;
  std::uint64_t defects = 0;
};

/// Counts one sensor's pairs and defects by each aspect. Its memory does not grow with the number of frames, nor with
/// the number of observers that come and go.
class Breakdown {
 public:
  /// The index of a pair's value in each aspect but the group. It outlives the frame, as a verdict may come later.
  using Traits = std::array<std::optional<std::uint32_t>, kAspectNames.size() - 1>;

  /// It keeps a reference to the world.
  explicit Breakdown(const World& world) : world_(world) {}

  void begin_tick(const Truth& truth, const FrameSource& frames);
  Traits add_pair(const Truth& truth, AgentId observer, std::optional<AgentId> target);
  void add_defect(const Traits& traits, const std::optional<reference::Obstacle>& on_line);

  /// In the order of the aspects, and within one the most defects first.
  std::vector<Slice> slices() const;

 private:
  struct Tally {
    double pairs = 0;  ///< For a group, an estimate.
    std::uint64_t defects = 0;

    void operator+=(const Tally& more) {
      pairs += more.pairs;
      defects += more.defects;
    }
  };
  using NamedTallies = std::map<std::string, Tally>;
  struct Holder {
    std::string name;
    std::optional<std::uint32_t> generation;
  };

  /// Puts all but the `count` values with the most defects together, under the empty name.
  static void keep_worst(NamedTallies& tallies, std::size_t count);

  Tally& tally(Aspect aspect, std::uint32_t index);
  std::string value_name(Aspect aspect, std::uint32_t index) const;
  void follow_observers(const Frame& frame, const FrameSource& names);
  void sample_lines(const Truth& truth, std::uint32_t ticks);

  const World& world_;
  std::array<std::vector<Tally>, kAspectNames.size()> tallies_;  ///< By Aspect, and then by the index of a value.
  std::vector<Holder> holders_;                                  ///< By id: the observer that has it, or last had it.
  NamedTallies departed_;                                        ///< Of the observers whose ids have passed on.
};

}  // namespace sensebench
