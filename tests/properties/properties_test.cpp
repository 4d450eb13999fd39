#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "bench/judge/answers.hpp"
#include "bench/judge/truth.hpp"
#include "bench/sensors/library_sensor.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "core/base/simd.hpp"
#include "core/navmesh/detour.hpp"
#include "core/sight/strategies.hpp"
#include "tests/properties/random_world.hpp"
#include "tests/support/faulty_sensors.hpp"

namespace sensebench {
namespace {

using test::Play;
using test::Plot;

rc::Gen<Plot> any_plot() {
  using namespace rc::gen;
  const auto from = [](std::uint32_t low, std::uint32_t high) { return resize(100, inRange(low, high + 1)); };
  // A third are plain, since a strategy takes its quickest paths only then.
  const auto features =
      weightedOneOf<std::uint32_t>({{2, just(0U)}, {3, from(0, test::kEveryFeature)}, {1, just(test::kEveryFeature)}});
  return build<Plot>(set(&Plot::seed, noShrink(from(0, 1'000'000))), set(&Plot::obstacles, from(0, 40)),
                     set(&Plot::agents, from(2, 100)), set(&Plot::ticks, from(1, 40)), set(&Plot::kinds, from(1, 4)),
                     set(&Plot::threads, from(1, 2)), set(&Plot::baked, arbitrary<bool>()),
                     set(&Plot::offset_m, element(0.0F, 0.0F, 300.0F, 5000.0F, -20000.0F)),
                     set(&Plot::features, features), set(&Plot::simd, from(0, 5)));
}

rc::Gen<Plot> awkward_plot() {
  using namespace rc::gen;
  return build(any_plot(), set(&Plot::wide_triangles, element(0U, 1U, 4U)), set(&Plot::on_surfaces, just(true)));
}

/// What is wrong with a plot, or nothing.
using Property = std::function<std::string(const Plot&)>;

/// The same `plots` on every run. To search further: RC_PARAMS="seed=2 max_success=1000".
void check_plots(int plots, const Property& property, const rc::Gen<Plot>& source = any_plot()) {
  const char* wish = std::getenv("RC_PARAMS");
  const rc::detail::Configuration configuration =
      rc::detail::configFromString(wish != nullptr ? wish : "", {.testParams = {.seed = 1, .maxSuccess = plots}});
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        const std::string fault = property(*source);
        if (!fault.empty()) RC_FAIL(fault);
      },
      rc::detail::TestMetadata{}, configuration.testParams, silent, configuration.reproduce);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

/// The first pair on which sorted `answers` differ from `expected` and are not borderline, in words.
std::string first_difference(const Truth& truth, const std::vector<Percept>& expected,
                             const std::vector<Percept>& answers) {
  std::vector<Percept> differences;
  std::ranges::set_symmetric_difference(expected, answers, std::back_inserter(differences));
  for (const auto& [observer, target, grade] : differences) {
    const Grade right = find_grade(expected, observer, target).value_or(Grade::kNone);
    const Grade given = find_grade(answers, observer, target).value_or(Grade::kNone);
    const auto pair = truth.pair(observer, target);
    if (pair && given != right && truth.borderline(*pair, given, 0)) continue;
    return fmt::format(
        "{} of {} by {} on tick {}: {}", name_of(truth.sense()), target, observer, truth.frame().tick,
        given == right ? "reported twice" : fmt::format("expected {}, got {}", name_of(right), name_of(given)));
  }
  return "";
}

/// The calls of sense() on one tick. For sight there may be none or several, with any observers in any order.
std::vector<std::vector<std::uint32_t>> random_turns(const Frame& frame, bool takes_any_turns, Random& random) {
  const bool everyone = !takes_any_turns || random.chance(0.5);
  const double share = everyone ? 1 : random.unit();
  std::vector<std::vector<std::uint32_t>> turns(everyone ? 1 : random.below(4));
  for (std::uint32_t index = 0; index < frame.observers.size() && !turns.empty(); ++index) {
    if (!random.chance(share)) continue;
    std::vector<std::uint32_t>& turn = turns[random.below(static_cast<std::uint32_t>(turns.size()))];
    turn.insert(everyone ? turn.end() : turn.begin() + random.below(static_cast<std::uint32_t>(turn.size() + 1)),
                index);
  }
  return turns;
}

/// Holds the kernels to one target for as long as it lives.
class HeldSimdTarget {
 public:
  explicit HeldSimdTarget(std::uint32_t index) {
    const std::vector<std::string> targets = simd_targets();
    hold_simd_to(targets[index % targets.size()]);
  }
  HeldSimdTarget(const HeldSimdTarget&) = delete;
  HeldSimdTarget& operator=(const HeldSimdTarget&) = delete;
  ~HeldSimdTarget() { hold_simd_to(""); }
};

/// Plays a plot to each sensor and to the reference. `percepts` counts what there was to find.
std::string first_defect(const Plot& plot, const std::vector<SensorSpec>& sensors, std::size_t& percepts) {
  const Sense sense = sensors.front().sense;
  const Play play = test::make_play(plot, sense);
  const HeldSimdTarget target(plot.simd);
  const Workers one_thread;
  const Workers workers(plot.threads);
  reference::Reference reference(*play.world, one_thread);
  std::vector<std::unique_ptr<Strategy>> strategies;
  strategies.reserve(sensors.size());
  for (const SensorSpec& sensor : sensors) strategies.push_back(sensor.factory.make(*play.world, workers));

  const bool keeps = sense == Sense::kSight && play.world->rule().keeps();
  std::vector<Answers> histories(sensors.size());
  Random random(plot.seed, 1);
  // A copy that lasts for its tick alone, so that a sanitizer catches whoever points into an old frame.
  for (const Frame& original : play.frames) {
    const Frame frame = original;  // NOLINT(performance-unnecessary-copy-initialization)
    const Truth truth(reference, sense, frame);
    const auto turns =
        random_turns(frame, sense == Sense::kSight && sensors.front().strategy != kLibraryStrategy, random);
    Looks looks;
    for (const auto& due : turns) looks.observers.insert(looks.observers.end(), due.begin(), due.end());
    std::vector<std::uint8_t> looked(frame.id_limit);
    for (const std::uint32_t index : looks.observers) looked[frame.observers[index].id] = 1;

    // Each sensor is held to its own last look. Those differ only after a borderline answer.
    Truth own = truth;
    std::vector<Percept> expected;
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      looks.percepts.clear();
      strategies[i]->begin_tick(frame);
      for (const auto& due : turns) strategies[i]->sense(frame, due, looks.percepts);
      std::ranges::sort(looks.percepts);
      if (keeps) histories[i].update(frame, looks);
      if (i == 0 || histories[i].before() != histories[i - 1].before()) {
        own = truth.keeping(histories[i].before());
        expected = own.percepts();
        std::erase_if(expected, [&](const Percept& percept) { return looked[percept.observer] == 0; });
      }
      if (i == 0) percepts += expected.size();
      const std::string difference = first_difference(own, expected, looks.percepts);
      if (!difference.empty()) return sensors[i].strategy + ": " + difference;
    }
  }
  return "";
}

/// A strategy joins the tests by being in the registry. The reference's own entry serves due observers on several
/// threads, so it is one of them.
void check_exact_strategies(Sense sense, int plots, const rc::Gen<Plot>& source, bool of_library = false) {
  std::vector<SensorSpec> sensors;
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense != sense || entry.claim != Claim::kExact || (entry.name == kLibraryStrategy) != of_library)
      continue;
    const Spec spec = Spec::parse(entry.name, "the test");
    sensors.push_back({.sense = sense, .strategy = spec.text, .factory = factory_for(sense, spec)});
  }
  std::size_t percepts = 0;
  check_plots(plots, [&](const Plot& plot) { return first_defect(plot, sensors, percepts); }, source);
  EXPECT_GT(percepts, 10'000U);
}

TEST(Properties, ExactSightEqualsTheReference) { check_exact_strategies(Sense::kSight, 100, any_plot()); }

TEST(Properties, ExactHearingEqualsTheReference) { check_exact_strategies(Sense::kHearing, 40, any_plot()); }

/// Observers whose ids are 1,024 apart share their words in the cache of pairs.
void fold_ids(test::Play& play, AgentId columns) {
  for (Frame& frame : play.frames) {
    for (std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
      for (Agent& agent : *agents) agent.id = agent.id / columns * 1024 + agent.id % columns;
    }
    frame.id_limit = (frame.id_limit / columns + 1) * 1024;
  }
}

// Only a crowd turns its cache of pairs on. `batched` keeps nothing, and asks Embree. Fewer rays than percepts show
// that proofs were relied on.
TEST(Properties, CoherentsProofsHoldInACrowd) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const bool shares_words = seed >= 8;
    const Plot plot{.seed = seed,
                    .obstacles = shares_words ? 30U : 12U,
                    .agents = 200,
                    .ticks = 20,
                    .kinds = 1 + seed % 2,
                    .offset_m = seed % 4 == 3 ? 3000.0F : 0.0F,
                    .features = seed % 3 == 2 && !shares_words ? test::kEveryFeature : 0};
    test::Play play = test::make_play(plot, Sense::kSight);
    if (shares_words) fold_ids(play, seed < 10 ? 40 : 100);
    const Workers workers(1 + seed % 2);
    const std::array strategies{make_batched(*play.world, workers), make_coherent(*play.world, workers)};
    const auto schedule = make_every_tick();
    std::array<Looks, 2> looks;
    std::uint64_t rays = 0;
    std::uint64_t percepts = 0;
    for (const Frame& frame : play.frames) {
      schedule->tick(frame, *strategies[0], looks[0]);
      rays += schedule->tick(frame, *strategies[1], looks[1]).rays;
      for (Looks& each : looks) std::ranges::sort(each.percepts);
      ASSERT_TRUE(looks[0].percepts == looks[1].percepts) << plot << " on tick " << frame.tick;
      percepts += looks[0].percepts.size();
    }
    if (plot.features == 0 && plot.kinds == 1 && !shares_words) {
      EXPECT_LT(rays, percepts) << plot;
    }
  }
}

// Senses chooses who looks, so it is asked about everyone.
TEST(Properties, TheLibrarysFrontDoorEqualsTheReference) {
  check_exact_strategies(Sense::kSight, 60, any_plot(), true);
  check_exact_strategies(Sense::kHearing, 40, any_plot(), true);
}

TEST(Properties, ExactSightHoldsOnSurfacesAndWideTriangles) {
  check_exact_strategies(Sense::kSight, 60, awkward_plot());
}

TEST(Properties, ExactHearingHoldsOnSurfacesAndWideTriangles) {
  check_exact_strategies(Sense::kHearing, 25, awkward_plot());
}

bool random_plays_catch(Sense sense, test::Fault fault, std::uint32_t features = 0) {
  std::size_t percepts = 0;
  for (std::uint32_t seed = 0; seed < (fault == test::Fault::kNone ? 2 : 10); ++seed) {
    const Plot plot{.seed = seed, .obstacles = 30, .agents = 30, .ticks = 10, .kinds = 4, .features = features};
    if (!first_defect(plot, {test::faulty_sensor(sense, fault)}, percepts).empty()) return true;
  }
  return false;
}

TEST(Properties, RandomPlaysCatchPlantedFaults) {
  using enum test::Fault;
  for (const test::Fault fault : {kNone, kStaleCache, kDoorsStayOpen, kIgnoresLayers, kKeepsRemovedTargets,
                                  kIgnoresPitch, kIgnoresCrouch, kIgnoresLight, kEndlessWedge, kAnyPointWillDo}) {
    EXPECT_EQ(random_plays_catch(Sense::kSight, fault), fault != kNone) << static_cast<int>(fault);
  }
  for (const test::Fault fault : {kNone, kStaleCache, kDoorsStayOpen, kNeverDirect, kPartialPathAccepted}) {
    EXPECT_EQ(random_plays_catch(Sense::kHearing, fault), fault != kNone) << static_cast<int>(fault);
  }
}

TEST(Properties, RandomPlaysCatchAFaultInEachFeature) {
  using enum test::Fault;
  for (const test::Fault fault : {kNone, kNoVerticalAngle, kNoKeepRange, kNoKeepAngle, kKeepsAcrossReusedIds,
                                  kNearSenseNeedsALine, kAimsAtAStandingEye, kSeesThroughBodies, kBlockersAreBoxes,
                                  kBlockersNeverTurn, kSmokeIsSolid, kPartialWallsAreClear, kNeverCountsGroups}) {
    EXPECT_EQ(random_plays_catch(Sense::kSight, fault, test::kEveryFeature), fault != kNone) << static_cast<int>(fault);
  }
  for (const test::Fault fault : {kNone, kOnePool, kCountsEveryWall, kMuffledGoesStraight, kAlwaysRoundCorners,
                                  kIgnoresAcuity, kIgnoresMaxRange, kHearsOnlyTargets, kEmittersMustStand}) {
    EXPECT_EQ(random_plays_catch(Sense::kHearing, fault, test::kEveryFeature), fault != kNone)
        << static_cast<int>(fault);
  }
}

/// The exact strategies equal the reference wherever the level lies, so it is the reference that is held to this.
std::string first_change_when_moved(Plot plot, Sense sense) {
  Random random(plot.seed, 2);
  const Vec3 shift = test::middle_of(plot);
  plot.offset_m = 0;
  plot.ticks = std::min(plot.ticks, 4U);
  Play play = test::make_play(plot, sense);
  // Looking straight up or down, right is +Z however the world is turned.
  for (Frame& frame : play.frames) {
    for (Agent& agent : frame.observers) {
      if (plot.has(test::Feature::kVerticalAngles) && in_plan(agent.gaze) == Vec3{}) agent.gaze = {};
    }
  }
  const Play moved = test::moved_play(play, random.between(0.0, 360.0), shift);
  const Workers workers;
  reference::Reference here(*play.world, workers);
  reference::Reference there(*moved.world, workers);
  for (std::size_t tick = 0; tick < play.frames.size(); ++tick) {
    const Truth before(here, sense, play.frames[tick]);
    if (here.perceive(sense, test::reordered(play.frames[tick], random.bits())) != before.percepts()) {
      return fmt::format("the order of the agents matters on tick {}", tick);
    }
    const Truth after(there, sense, moved.frames[tick]);
    std::string difference = first_difference(after, after.percepts(), before.percepts());
    if (!difference.empty()) return difference;
  }
  return "";
}

TEST(Properties, MovingTurningOrReorderingChangesNoSight) {
  check_plots(40, [](const Plot& plot) { return first_change_when_moved(plot, Sense::kSight); });
}

TEST(Properties, MovingTurningOrReorderingChangesNoHearing) {
  check_plots(25, [](const Plot& plot) { return first_change_when_moved(plot, Sense::kHearing); });
}

/// `detours` counts the walks that bend.
std::string first_wrong_walk(Plot plot, std::size_t& detours) {
  plot.ticks = 1;
  plot.agents = std::min(plot.agents, 30U);
  const Play play = test::make_play(plot, Sense::kHearing);
  const Frame& frame = play.frames.front();
  std::vector<Anchor> anchors;
  for (const Agent& agent : frame.observers) {
    if (agent.anchor.valid()) anchors.push_back(agent.anchor);
  }
  reference::Walks walks(play.world->navmesh());
  std::vector<std::vector<double>> lengths;
  lengths.reserve(anchors.size());
  for (const Anchor& from : anchors) {
    lengths.push_back(walks.lengths(from, anchors, std::numeric_limits<double>::infinity(), frame.open_doors));
  }
  DetourMesh mesh(play.world->navmesh());
  mesh.set_doors(frame.open_doors);
  DetourQuery detour(mesh);

  const double slack_m = reference::Body(Agent{.feet = test::middle_of(plot)}).nudge_m(0);
  for (std::size_t a = 0; a < anchors.size(); ++a) {
    for (std::size_t b = 0; b < anchors.size(); ++b) {
      const double walk_m = lengths[a][b];
      const double straight_m = plan_distance(widen(anchors[a].point), widen(anchors[b].point));
      const DetourWalk by_detour = detour.walk(anchors[a], anchors[b]);
      const bool whole = by_detour.status == DetourWalk::Status::kWhole;
      if (whole && walk_m > straight_m + 0.1) ++detours;
      if (walk_m <= lengths[b][a] + slack_m && walk_m >= straight_m - slack_m && whole == std::isfinite(walk_m) &&
          (!whole || walk_m <= widen(by_detour.length_m) + slack_m)) {
        continue;
      }
      return fmt::format("from {} to {} the walk is {} m, back {} m, straight {} m, and by Detour {} m{}", a, b, walk_m,
                         lengths[b][a], straight_m, by_detour.length_m, whole ? "" : ", in part");
    }
  }
  return "";
}

TEST(Properties, AWalkIsSymmetricAndBetweenTheStraightLineAndDetours) {
  std::size_t detours = 0;
  check_plots(25, [&](const Plot& plot) { return first_wrong_walk(plot, detours); });
  EXPECT_GT(detours, 1000U);
}

}  // namespace
}  // namespace sensebench
