#include "core/hearing/strategies.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "bench/sensors/peers.hpp"
#include "core/base/random.hpp"
#include "core/base/simd.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

using HearingMaker = decltype(&make_radius);

struct Heard {
  std::vector<std::vector<Percept>> ticks;
  Work work;
};

Heard hear_frames(HearingMaker make, const World& world, const std::vector<Frame>& frames, std::size_t threads = 1) {
  const Workers workers(threads);
  const auto strategy = make(world, workers);
  Heard heard;
  for (const Frame& frame : frames) {
    std::vector<std::uint32_t> everyone(frame.observers.size());
    std::iota(everyone.begin(), everyone.end(), 0U);
    strategy->begin_tick(frame);
    heard.work += strategy->sense(frame, everyone, heard.ticks.emplace_back());
  }
  return heard;
}

std::vector<Percept> sorted_percepts(const Heard& heard) {
  std::vector<Percept> all;
  for (const std::vector<Percept>& tick : heard.ticks) {
    all.insert(all.end(), tick.begin(), tick.end());
    std::sort(all.end() - std::ssize(tick), all.end());
  }
  return all;
}

// Some listeners have no straight way and some another alert share; some sounds outreach the bake.
constexpr std::string_view kNoisyCrowd = R"(
  agents = 150
  targets = 12
  ticks = 6
  crowd.teleports = 30
  hearing = { interval = 0, ranges = { sneak = 4, walk = 13, run = 35 } }
  kinds.mole = { share = 0.3, hearing = { direct = false, alert_share = 0.8 } }
  kinds.statue = { share = 0.1, hearing = false }
  kinds.dog = { role = "both", share = 0.03 }
)";

TEST(Wavefront, HearsWhatTheReferenceHears) {
  for (const char* level : {"town:size=40", "rooms:size=20:storeys=2", "field:size=40"}) {
    const test::Playback play(fmt::format("level = '{}'{}", level, kNoisyCrowd));
    const std::vector<Percept> expected =
        sorted_percepts(hear_frames(make_hearing_reference, *play.world, play.frames));
    EXPECT_GT(expected.size(), 1000U) << level;
    const std::uint64_t in_range = hear_frames(make_radius, *play.world, play.frames).work.pairs_tested;
    for (const std::string& target : simd_targets()) {
      hold_simd_to(target);
      const Heard heard = hear_frames(make_wavefront, *play.world, play.frames);
      EXPECT_TRUE(sorted_percepts(heard) == expected) << level << " " << target;
      EXPECT_EQ(heard.work.pairs_tested, in_range) << level << " " << target;
      EXPECT_LT(heard.work.rays, in_range) << level << " " << target;
    }
    hold_simd_to("");
  }
}

TEST(HearingStrategies, GiveTheSameOnAnyNumberOfThreads) {
  const test::Playback play("level = 'town:size=40'\nagents = 2500\ntargets = 6\nticks = 2\nhearing.interval = 0");
  for (const HearingMaker make : {make_radius, make_flood, make_wavefront}) {
    const Heard alone = hear_frames(make, *play.world, play.frames);
    const Heard together = hear_frames(make, *play.world, play.frames, 3);
    EXPECT_GT(alone.work.pairs_tested, 1000U);
    EXPECT_TRUE(alone.ticks == together.ticks);
    EXPECT_EQ(alone.work, together.work);
  }
}

// Its ways are real walks, so it can only hear too little.
TEST(Flood, HearsRoundCornersAndMakesNothingUp) {
  const test::Playback play(fmt::format("level = 'town:size=40'{}", kNoisyCrowd));
  const Heard truth = hear_frames(make_hearing_reference, *play.world, play.frames);
  const Heard flood = hear_frames(make_flood, *play.world, play.frames);
  for (std::size_t tick = 0; tick < truth.ticks.size(); ++tick) {
    for (const Percept& said : flood.ticks[tick]) {
      ASSERT_TRUE(std::ranges::any_of(truth.ticks[tick], [&](const Percept& due) {
        return pair_key(due) == pair_key(said) && due.grade >= said.grade;
      }));
    }
  }
  EXPECT_GT(sorted_percepts(flood).size(), sorted_percepts(truth).size() * 9 / 10);
}

// From a heap of a few metres to a line of 100 km, and from whispers to a range near the largest float.
TEST(PairLoop, LosesNoOneWhateverTheSpreadAndTheRanges) {
  const World world({}, {});
  Random random(1);
  for (const auto& [spread, loudest_m] : {std::pair{Vec3{3, 1, 3}, 2.0F},
                                          {{300, 9, 300}, 25.0F},
                                          {{1e5F, 0, 0}, 900.0F},
                                          {{0, 0, 0}, 1e-6F},
                                          {{50, 5, 50}, 3e38F}}) {
    Frame frame;
    for (; frame.id_limit < 1530; ++frame.id_limit) {
      const Vec3 feet{5000 + random.between(0.0F, 1.0F) * spread.x, random.between(0.0F, 1.0F) * spread.y,
                      random.between(0.0F, 1.0F) * spread.z};
      (frame.id_limit < 30 ? frame.targets : frame.observers).push_back({.id = frame.id_limit, .feet = feet});
    }
    std::uint64_t pairs = 0;
    for (std::uint32_t source = 0; source < frame.targets.size(); ++source) {
      frame.sounds.push_back({source, loudest_m * random.between(0.01F, 1.0F)});
      for (const Agent& listener : frame.observers) {
        if (distance(listener.feet, frame.targets[source].feet) <= frame.sounds.back().range_m) ++pairs;
      }
    }
    EXPECT_GT(pairs, 100U);
    EXPECT_EQ(hear_frames(make_radius, world, {frame}).ticks.front().size(), pairs) << loudest_m;
  }
}

#ifndef _WIN32
TEST(Wavefront, HearsJustAboveEachPublishedLengthAndNotJustBelow) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const test::TempFolder folder;
  for (const char* map : {"arena", "cape"}) {
    const std::string path = (test::outside_data() / "walks" / map).string();
    const std::vector<test::CsvRow> walks = test::read_csv(path + ".csv");
    std::string pairs = "x,y,z,tx,ty,tz,range\n";
    for (const test::CsvRow& walk : walks) {
      for (const double margin_m : {0.001, -0.001}) {
        for (const char* column : {"x", "y", "z", "tx", "ty", "tz"}) pairs += walk.at(column) + ",";
        pairs += fmt::format("{}\n", std::stod(walk.at("shortest")) + margin_m);
      }
    }
    folder.write("pairs.csv", pairs);
    const test::Outcome outcome = test::shell(fmt::format("sensebench probe --level {0}.obj --navmesh {0}.obj --set "
                                                          "hearing.direct=false --hearing wavefront --pairs pairs.csv",
                                                          path),
                                              folder.path());
    const std::vector<test::CsvRow> answers = test::parse_csv(outcome.out);
    ASSERT_EQ(answers.size(), 2 * walks.size()) << outcome.err;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      EXPECT_EQ(answers[i].at("grade"), i % 2 == 0 ? "suspicious" : "none") << map << " row " << i / 2 + 1;
    }
  }
}
#endif

}  // namespace
}  // namespace sensebench
