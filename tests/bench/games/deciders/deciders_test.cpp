#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "bench/games/deciders/behaviour_tree.hpp"
#include "bench/games/deciders/decision_tree.hpp"
#include "bench/games/deciders/guard.hpp"
#include "bench/games/deciders/hierarchical_machine.hpp"
#include "bench/games/deciders/state_machine.hpp"

namespace sensebench::deciders_test {

TEST(Deciders, EveryFormOfTheGuardGivesTheSameTable) {
  // Patrol, Investigate, Chase, Search, Give up: for each, the next action while it is under way and once it is done.
  constexpr std::string_view kLetters = "PICSG";
  for (const GuardDecider& decider : guard_deciders()) {
    const auto row = [&](Alertness alertness) {
      std::string letters;
      for (std::size_t doing = 0; doing < kLetters.size(); ++doing) {
        for (const bool done : {false, true})
          letters +=
              kLetters[static_cast<std::size_t>(decider.decide({alertness, static_cast<GuardAction>(doing), done}))];
        letters += ' ';
      }
      return letters;
    };
    EXPECT_EQ(row(Alertness::kPatrolling), "PP IS IS SG GP ") << decider.name;
    EXPECT_EQ(row(Alertness::kSuspicious), "II II II II II ") << decider.name;
    EXPECT_EQ(row(Alertness::kAlert), "CC CC CC CC CC ") << decider.name;
  }
  EXPECT_EQ(guard_deciders().size(), 4U);
}

struct Enemy {
  bool visible = false;
  bool close = false;
  bool audible = false;
};
enum class Tactic : std::uint8_t { kWait, kAttack, kFlank, kCreep };

TEST(Deciders, TreesAttackFlankOrCreep) {
  using enum Tactic;
  const auto visible = [](const Enemy& enemy) { return enemy.visible; };
  const auto close = [](const Enemy& enemy) { return enemy.close; };
  const auto audible = [](const Enemy& enemy) { return enemy.audible; };
  using Ask = DecisionTree<Enemy, Tactic>;
  const Ask questions(visible, Ask(close, kAttack, kFlank), Ask(audible, kCreep, kWait));
  using Tree = BehaviourTree<Enemy, Tactic>;
  const Tree behaviours = Tree::selector(
      {Tree::sequence(
           {Tree::condition(visible),
            Tree::selector({Tree::sequence({Tree::condition(close), Tree::action(kAttack)}), Tree::action(kFlank)})}),
       Tree::sequence({Tree::condition(audible), Tree::action(kCreep)})});

  const auto expect = [&](Enemy enemy, Tactic tactic) {
    EXPECT_EQ(questions.decide(enemy), tactic);
    EXPECT_EQ(behaviours.decide(enemy).value_or(kWait), tactic);
  };
  for (const bool either : {false, true}) {
    expect({.visible = true, .close = true, .audible = either}, kAttack);
    expect({.visible = true, .close = false, .audible = either}, kFlank);
    expect({.visible = false, .close = either, .audible = true}, kCreep);
    expect({.visible = false, .close = either, .audible = false}, kWait);
  }
}

enum class News : std::uint8_t { kNothing, kSmallEnemy, kBigEnemy, kLosing, kWon, kEscaped };
enum class Stance : std::uint8_t { kGuard, kFight, kRunAway };

template <News kWanted>
bool is(const News& news) {
  return news == kWanted;
}

TEST(Deciders, MachinesGuardFightOrRunAway) {
  using enum News;
  using enum Stance;
  const StateMachine<News, Stance> flat{{kGuard, is<kSmallEnemy>, kFight}, {kGuard, is<kBigEnemy>, kRunAway},
                                        {kFight, is<kBigEnemy>, kRunAway}, {kFight, is<kLosing>, kRunAway},
                                        {kFight, is<kWon>, kGuard},        {kRunAway, is<kEscaped>, kGuard}};
  using Machine = HierarchicalMachine<News, Stance>;
  const Machine nested(
      Machine::group({}, {Machine::group({{is<kBigEnemy>, kRunAway}},
                                         {Machine::state(kGuard, {{is<kSmallEnemy>, kFight}}),
                                          Machine::state(kFight, {{is<kLosing>, kRunAway}, {is<kWon>, kGuard}})}),
                          Machine::state(kRunAway, {{is<kEscaped>, kGuard}})}));

  Stance stance = kGuard;
  const auto expect = [&](News news, Stance next) {
    EXPECT_EQ(flat.next(stance, news), next);
    EXPECT_EQ(nested.next(stance, news), next);
    stance = next;
  };
  expect(kNothing, kGuard);
  expect(kSmallEnemy, kFight);
  expect(kWon, kGuard);
  expect(kBigEnemy, kRunAway);
  expect(kSmallEnemy, kRunAway);
  expect(kEscaped, kGuard);
  expect(kSmallEnemy, kFight);
  expect(kLosing, kRunAway);
  expect(kEscaped, kGuard);
  expect(kSmallEnemy, kFight);
  expect(kBigEnemy, kRunAway);
}

}  // namespace sensebench::deciders_test
