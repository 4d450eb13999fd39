#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/jobs/simulation.hpp"
#include "tests/support/play.hpp"

namespace sensebench::test {

/// A floor 80 m square round the origin.
inline constexpr std::string_view kOpenGround =
    "navmesh = [[[-40, 0, -40], [-40, 0, 40], [40, 0, 40], [40, 0, -40]]]\n";

/// The same with a wall along x = 5, which can be passed only beyond z = 10.
inline constexpr std::string_view kWalledGround = R"(
  solids = [{ box = [[4.9, 0, -40], [5.1, 3, 9.7]] }]
  navmesh = [[[-40, 0, -40], [-40, 0, 40], [4.6, 0, 40], [4.6, 0, -40]],
             [[4.6, 0, 10], [4.6, 0, 40], [5.4, 0, 40], [5.4, 0, 10]],
             [[5.4, 0, -40], [5.4, 0, 40], [40, 0, 40], [40, 0, -40]]]
)";

/// A play of placed agents at 60 ticks a second. They sense by the best strategies, unless `run` keys name others.
class Staged {
 public:
  /// One agent on one tick.
  struct Moment {
    double time_s;
    Agent agent;
    std::string_view doing;
  };

  Staged(std::string_view ground, const std::string& keys)
      : scenario_(scenario_from("level = 'none'\nagents = 0\n" + std::string(ground) + keys)),
        world_(build_world(scenario_, 0, true, warnings_)),
        play_(*world_, scenario_, 0, choose_lineups(scenario_, {}, false).front().senses, workers_) {}

  /// Plays every tick up to and including this time.
  Staged& until(double time_s) {
    for (; ticks_ <= std::lround(time_s * scenario_.tick_hz); ++ticks_) {
      const Frame& frame = play_.at(static_cast<std::uint32_t>(ticks_));
      for (const play::Actor& actor : play_.state().actors()) {
        if (actor.present) stories_[play_.name_of(actor.agent.id)].push_back({frame.time_s, actor.agent, actor.doing});
      }
    }
    return *this;
  }

  std::optional<double> outcome(std::string_view name) const {
    const std::vector<play::Figure> all = play_.outcomes();
    return all.at(static_cast<std::size_t>(std::ranges::find(all, name, &play::Figure::name) - all.begin())).value;
  }

  /// The ticks at whose end it was there.
  const std::vector<Moment>& story(const std::string& name) const { return stories_.at(name); }
  Vec3 feet(const std::string& name) const { return story(name).back().agent.feet; }

  /// What it did, without repeats.
  std::vector<std::string_view> deeds(const std::string& name) const {
    std::vector<std::string_view> all;
    for (const Moment& moment : story(name)) {
      if (all.empty() || all.back() != moment.doing) all.push_back(moment.doing);
    }
    return all;
  }

  /// The first tick on which it did this.
  Moment began(const std::string& name, std::string_view doing) const {
    const std::vector<Moment>& all = story(name);
    return all.at(static_cast<std::size_t>(std::ranges::find(all, doing, &Moment::doing) - all.begin()));
  }

  /// When it first came within 0.3 m of a point.
  std::optional<double> reached_s(const std::string& name, Vec3 point) const {
    for (const Moment& moment : story(name)) {
      if (distance(moment.agent.feet, point) <= 0.3F) return moment.time_s;
    }
    return std::nullopt;
  }

  /// Its speed from each tick to the next.
  std::vector<double> speeds_mps(const std::string& name) const {
    const std::vector<Moment>& all = story(name);
    std::vector<double> speeds;
    for (std::size_t i = 1; i < all.size(); ++i)
      speeds.push_back(widen(distance(all[i].agent.feet, all[i - 1].agent.feet)) * scenario_.tick_hz);
    return speeds;
  }

  const play::Play& play() const { return play_; }
  const play::MovementRecord& moves() const { return play_.state().movement().record(); }

 private:
  WarningList warnings_;
  Scenario scenario_;
  std::unique_ptr<World> world_;
  Workers workers_;
  play::Play play_;
  long ticks_ = 0;
  std::map<std::string, std::vector<Moment>> stories_;
};

}  // namespace sensebench::test
