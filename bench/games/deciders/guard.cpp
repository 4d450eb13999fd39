#include "bench/games/deciders/guard.hpp"

#include <algorithm>
#include <array>

#include "bench/games/deciders/behaviour_tree.hpp"
#include "bench/games/deciders/decision_tree.hpp"
#include "bench/games/deciders/hierarchical_machine.hpp"
#include "bench/games/deciders/state_machine.hpp"
#include "bench/scenario/play_spec.hpp"

namespace sensebench {
namespace guard_logic {
namespace {

using enum GuardAction;

bool alert(const GuardFacts& facts) { return facts.alertness == Alertness::kAlert; }
bool suspicious(const GuardFacts& facts) { return facts.alertness == Alertness::kSuspicious; }
bool calm(const GuardFacts& facts) { return facts.alertness == Alertness::kPatrolling; }
bool done(const GuardFacts& facts) { return facts.done; }
bool calm_and_done(const GuardFacts& facts) { return calm(facts) && done(facts); }
bool not_alert(const GuardFacts& facts) { return !alert(facts); }
bool on_a_lead(const GuardFacts& facts) { return facts.doing == kInvestigate || facts.doing == kChase; }
bool searching(const GuardFacts& facts) { return facts.doing == kSearch; }
bool giving_up(const GuardFacts& facts) { return facts.doing == kGiveUp; }

// clang-format off
GuardAction by_state_machine(const GuardFacts& facts) {
  static const StateMachine<GuardFacts, GuardAction> machine{
      {kPatrol, alert, kChase},          {kPatrol, suspicious, kInvestigate},
      {kInvestigate, alert, kChase},     {kInvestigate, calm_and_done, kSearch},
      {kChase, calm_and_done, kSearch},  {kChase, not_alert, kInvestigate},
      {kSearch, alert, kChase},          {kSearch, suspicious, kInvestigate},  {kSearch, done, kGiveUp},
      {kGiveUp, alert, kChase},          {kGiveUp, suspicious, kInvestigate},  {kGiveUp, done, kPatrol}};
  return machine.next(facts.doing, facts);
}

GuardAction by_hierarchical_machine(const GuardFacts& facts) {
  using Machine = HierarchicalMachine<GuardFacts, GuardAction>;
  static const Machine machine(
      Machine::group({{alert, kChase}, {suspicious, kInvestigate}}, {
          Machine::state(kPatrol),
          Machine::group({{done, kSearch}}, {
              Machine::state(kInvestigate),
              Machine::state(kChase, {{calm, kInvestigate}})}),
          Machine::state(kSearch, {{done, kGiveUp}}),
          Machine::state(kGiveUp, {{done, kPatrol}})}));
  return machine.next(facts.doing, facts);
}

GuardAction by_decision_tree(const GuardFacts& facts) {
  using Ask = DecisionTree<GuardFacts, GuardAction>;
  static const Ask tree(calm,
      Ask(on_a_lead,
          Ask(done, kSearch, kInvestigate),
          Ask(searching,
              Ask(done, kGiveUp, kSearch),
              Ask(giving_up, Ask(done, kPatrol, kGiveUp), kPatrol))),
      Ask(alert, kChase, kInvestigate));
  return tree.decide(facts);
}

GuardAction by_behaviour_tree(const GuardFacts& facts) {
  using Tree = BehaviourTree<GuardFacts, GuardAction>;
  static const Tree tree = Tree::selector({
      Tree::sequence({Tree::condition(alert), Tree::action(kChase)}),
      Tree::sequence({Tree::condition(suspicious), Tree::action(kInvestigate)}),
      Tree::sequence({Tree::condition(on_a_lead), Tree::action(kInvestigate, done), Tree::action(kSearch)}),
      Tree::sequence({Tree::condition(searching), Tree::action(kSearch, done), Tree::action(kGiveUp)}),
      Tree::sequence({Tree::condition(giving_up), Tree::action(kGiveUp, done), Tree::action(kPatrol)}),
      Tree::action(kPatrol)});
  return tree.decide(facts).value_or(kPatrol);
}
// clang-format on

}  // namespace
}  // namespace guard_logic

std::span<const GuardDecider> guard_deciders() {
  using namespace guard_logic;
  static constexpr std::array kDeciders{
      GuardDecider{"state-machine", "a flat table of transitions", by_state_machine},
      GuardDecider{"hierarchical", "a state machine whose groups of states share their exits", by_hierarchical_machine},
      GuardDecider{"decision-tree", "questions with a yes and a no", by_decision_tree},
      GuardDecider{"behaviour-tree", "selectors and sequences, from the root on every tick", by_behaviour_tree}};
  static_assert(std::ranges::equal(kDeciders, kDeciderNames, {}, &GuardDecider::name));
  return kDeciders;
}

}  // namespace sensebench
