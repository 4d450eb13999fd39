#include "bench/judge/judge.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/judge/belief_judge.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kSampleOfEachKind = 10;

std::optional<double> share_right(std::uint64_t right, std::uint64_t wrong) {
  if (right + wrong == 0) return std::nullopt;
  return static_cast<double>(right) / static_cast<double>(right + wrong);
}

bool is_beyond_bounds(Verdict verdict, Cause cause) {
  return verdict == Verdict::kPhantom && (is_outside_zone(cause) || cause == Cause::kTooDark);
}

/// Calls `visit(observer, target, expected, reported)` for each pair that is in either sorted list.
template <typename Visit>
void for_each_pair_in_either(std::span<const Percept> truth, std::span<const Percept> answers, const Visit& visit) {
  auto rule = truth.begin();
  auto said = answers.begin();
  while (rule != truth.end() || said != answers.end()) {
    const bool in_truth = said == answers.end() || (rule != truth.end() && pair_key(*rule) <= pair_key(*said));
    const bool in_answers = rule == truth.end() || (said != answers.end() && pair_key(*said) <= pair_key(*rule));
    const Percept& pair = in_truth ? *rule : *said;
    const Grade expected = in_truth ? (rule++)->grade : Grade::kNone;
    visit(pair.observer, pair.target, expected, in_answers ? std::optional((said++)->grade) : std::nullopt);
  }
}

}  // namespace

std::string name_of(const reference::Obstacle& obstacle, const Level& level, const FrameSource& names) {
  return obstacle.type == reference::Obstacle::Type::kGroup ? level.groups[obstacle.id].name
                                                            : names.name_of(obstacle.id);
}

Mismatch describe(const Dispute& dispute, const Truth& truth, const FrameSource& names) {
  const auto feet_of = [](const Agent* agent) { return agent != nullptr ? std::optional(agent->feet) : std::nullopt; };
  const Level& level = truth.reference().world().level();
  return {.tick = truth.frame().tick,
          .time_s = truth.frame().time_s,
          .observer = names.name_of(dispute.observer),
          .target = names.name_of(dispute.target),
          .verdict = dispute.verdict,
          .cause = dispute.cause,
          .expected = dispute.expected,
          .reported = dispute.either_grade ? Reported::kUngraded : static_cast<Reported>(dispute.reported),
          .observer_at = feet_of(truth.observer(dispute.observer)),
          .target_at = feet_of(truth.target(dispute.target)),
          .on_line = dispute.obstacle ? std::optional(name_of(*dispute.obstacle, level, names)) : std::nullopt,
          .seen_before = truth.sense() == Sense::kSight ? std::optional(dispute.seen_before) : std::nullopt};
}

std::string things_on_line(std::span<const Mismatch> sample, Cause cause) {
  constexpr std::size_t kFew = 3;
  std::set<std::string> names;
  for (const Mismatch& mismatch : sample) {
    if (mismatch.cause == cause && mismatch.on_line) names.insert(*mismatch.on_line);
  }
  return names.empty() || names.size() > kFew ? "" : fmt::format(" ({})", fmt::join(names, ", "));
}

std::string commonest_cause(const Score& score, std::span<const Mismatch> sample,
                            const std::function<bool(Cause)>& counted) {
  const auto weight_of = [&](const auto& entry) {
    const auto [verdict, cause] = entry.first;
    return std::pair(verdict != Verdict::kGlimpse && (!counted || counted(cause)), entry.second);
  };
  const Cause cause = std::ranges::max_element(score.causes, {}, weight_of)->first.second;
  const auto [name, meaning] = cause_texts()[static_cast<std::size_t>(cause)];
  return fmt::format("The commonest cause is {}{}: {}", name, things_on_line(sample, cause), meaning);
}

std::uint64_t Score::judged() const { return reported() + (*this)[Verdict::kMissed] + (*this)[Verdict::kStale]; }

std::uint64_t Score::defects(bool exact) const {
  using enum Verdict;
  return (*this)[kMissed] + (*this)[kPhantom] + (*this)[kWrongGrade] + (exact ? (*this)[kGlimpse] : 0);
}

std::uint64_t Score::reported() const {
  using enum Verdict;
  return (*this)[kAgreed] + (*this)[kWrongGrade] + (*this)[kPhantom] + (*this)[kGlimpse];
}

std::optional<double> Score::recall() const {
  using enum Verdict;
  return share_right((*this)[kAgreed] + (*this)[kWrongGrade], (*this)[kMissed]);
}

std::optional<double> Score::precision(bool exact) const {
  using enum Verdict;
  return share_right((*this)[kAgreed] + (*this)[kWrongGrade], (*this)[kPhantom] + (exact ? (*this)[kGlimpse] : 0));
}

void Judge::judge_tick(const Truth& truth, const Answers& answers, const FrameSource& names) {
  begin_tick(truth, answers);
  if (breakdown_) breakdown_->begin_tick(truth, names);
  std::vector<Dispute> disputes;
  std::uint64_t agreed = 0;
  const auto compare = [&](AgentId observer, AgentId target, Grade expected, std::optional<Grade> said) {
    const bool either_grade = said == Grade::kNone;
    const Grade reported = either_grade ? std::max(expected, Grade::kSuspicious) : said.value_or(Grade::kNone);
    const Breakdown::Traits traits = breakdown_ ? breakdown_->add_pair(truth, observer, target) : Breakdown::Traits{};
    if (reported == expected) {
      ++agreed;
    } else {
      disputes.push_back({.observer = observer,
                          .target = target,
                          .expected = expected,
                          .reported = reported,
                          .seen_before = find_grade(answers.before(), observer, target).has_value(),
                          .either_grade = either_grade,
                          .traits = traits});
    }
  };
  for_each_pair_in_either(truth.percepts(), answers.percepts(), compare);
  if (is_scored(truth.frame().tick)) {
    score_.expected += truth.expected();
    score_.verdicts[static_cast<std::size_t>(Verdict::kAgreed)] += agreed;
  }

  truth.reference().workers().parallel_for(disputes.size(), [&](std::size_t index, std::size_t thread) {
    find_verdict(disputes[index], truth, answers, thread);
  });
  for (const Dispute& dispute : disputes) {
    needs_samples_ = needs_samples_ || (dispute.other_cause && dispute.reported < dispute.expected);
    settle(dispute, truth, answers, names);
  }
  if (needs_samples_) evidence_.sample(truth, answers);
}

void Judge::count_beliefs(std::span<const JudgedBelief> beliefs, const Truth& truth, const FrameSource& names) {
  score_.beliefs = score_.beliefs.value_or(0) + (is_scored(truth.frame().tick) ? beliefs.size() : 0);
  for (const auto& [belief, fault, target] : beliefs) {
    const auto traits = breakdown_ ? breakdown_->add_pair(truth, belief.observer, std::nullopt) : Breakdown::Traits{};
    if (!fault) continue;
    evidence_.add_belief(*fault);
    const Dispute dispute{
        .observer = belief.observer,
        .target = target.value_or(belief.observer),
        .expected = target ? truth.grade(belief.observer, *target) : Grade::kNone,
        .verdict = Verdict::kPhantom,
        .cause = *fault,
        .other_cause = fault == Cause::kToldByAnother ? std::optional(Cause::kTracksUnseen) : std::nullopt,
        .either_grade = true,
        .traits = traits};
    Mismatch mismatch = describe(dispute, truth, names);
    mismatch.believed_at = belief.at;
    mismatch.seen_before.reset();
    if (!target) {
      mismatch.target.clear();
      mismatch.target_at.reset();
    }
    count(dispute, mismatch);
  }
}

void Judge::find_verdict(Dispute& dispute, const Truth& truth, const Answers& answers, std::size_t thread) const {
  const std::optional<reference::Pair> pair = truth.pair(dispute.observer, dispute.target);
  const auto as_reported = [&](Grade grade) {
    return dispute.either_grade ? grade != Grade::kNone : grade == dispute.reported;
  };
  dispute.verdict = pair && truth.after_some_move(*pair, as_reported, thread) ? Verdict::kBorderline
                    : is_stale(dispute, truth, answers)                       ? Verdict::kStale
                    : dispute.reported == Grade::kNone                        ? Verdict::kMissed
                    : dispute.expected == Grade::kNone                        ? Verdict::kPhantom
                                                                              : Verdict::kWrongGrade;
  if (!pair || dispute.verdict < Verdict::kGlimpse) return;
  const Diagnosis diagnosis = diagnose(truth, *pair, dispute.expected, dispute.reported, thread);
  dispute.cause = diagnosis.cause;
  dispute.obstacle = diagnosis.obstacle;
  dispute.other_cause = diagnosis.otherwise;
  if (dispute.seen_before && is_beyond_bounds(dispute.verdict, dispute.cause))
    dispute.other_cause = Cause::kLoseSightLate;
  // These two causes are those for which a part of the body is in a zone and unblocked.
  if (dispute.verdict == Verdict::kPhantom &&
      (dispute.cause == Cause::kPartlyCovered || dispute.cause == Cause::kZoneEdge)) {
    dispute.verdict = Verdict::kGlimpse;
  }
}

void Judge::count(const Dispute& dispute, const Mismatch& mismatch) {
  if (is_beyond_bounds(dispute.verdict, dispute.cause))
    evidence_.add_stray(pair_key(dispute.observer, dispute.target), dispute.seen_before);
  if (!is_scored(mismatch.tick)) return;
  ++score_.verdicts[static_cast<std::size_t>(dispute.verdict)];
  if (dispute.verdict < Verdict::kGlimpse) return;
  ++score_.causes[{dispute.verdict, dispute.cause}];
  if (dispute.other_cause) ++doubtful_[{dispute.verdict, dispute.cause, *dispute.other_cause}];
  if (dispute.verdict != Verdict::kGlimpse && breakdown_) breakdown_->add_defect(dispute.traits, dispute.obstacle);
  if (dispute.verdict != Verdict::kGlimpse && mismatch.observer_at)
    ++score_.defects_by_place[{std::floor(mismatch.observer_at->x), std::ceil(mismatch.observer_at->y),
                               std::floor(mismatch.observer_at->z)}];
  // Reservoir sampling: those with the lowest random keys are an even sample, however many come.
  std::map<std::uint64_t, Sample>& kept = samples_[{dispute.verdict, dispute.cause}];
  const std::uint64_t key = mix_bits(mix_bits(pair_key(dispute.observer, dispute.target)) + mismatch.tick);
  if (kept.size() == kSampleOfEachKind && key > kept.rbegin()->first) return;
  kept[key] = {mismatch, dispute.other_cause};
  if (kept.size() > kSampleOfEachKind) kept.erase(std::prev(kept.end()));
}

void Judge::finish() {
  settle_the_rest();
  if (breakdown_) score_.slices = breakdown_->slices();
  for (const auto& [causes, pairs] : std::exchange(doubtful_, {})) {
    const Verdict verdict = std::get<0>(causes);
    const Cause first = std::get<1>(causes);
    const Cause other = std::get<2>(causes);
    if (!evidence_.favours(other, first)) continue;
    score_.causes[{verdict, other}] += pairs;
    score_.causes[{verdict, first}] -= pairs;
    if (score_.causes[{verdict, first}] == 0) score_.causes.erase({verdict, first});
    std::map<std::uint64_t, Sample>& to = samples_[{verdict, other}];
    std::erase_if(samples_[{verdict, first}], [&](const auto& entry) {
      if (entry.second.other_cause != other) return false;
      Mismatch& moved = (to[entry.first] = {entry.second.mismatch}).mismatch;
      moved.cause = other;
      moved.on_line.reset();
      return true;
    });
    while (to.size() > kSampleOfEachKind) to.erase(std::prev(to.end()));
  }
}

std::vector<Mismatch> Judge::sample() const {
  std::vector<Mismatch> sample;
  for (const auto& [kind, kept] : samples_) {
    for (const auto& [key, each] : kept) sample.push_back(each.mismatch);
  }
  std::ranges::sort(sample, {}, [](const Mismatch& m) { return std::tie(m.tick, m.observer, m.target); });
  return sample;
}

void ScheduleJudge::begin_tick(const Truth& /*truth*/, const Answers& answers) {
  std::erase_if(wrong_when_given_,
                [&](const auto& entry) { return !answers.holds(entry.second.observer, entry.second.target); });
}

bool ScheduleJudge::is_stale(const Dispute& dispute, const Truth& truth, const Answers& answers) const {
  return !answers.looked(dispute.observer) && truth.target(dispute.target) != nullptr &&
         !wrong_when_given_.contains(pair_key(dispute.observer, dispute.target));
}

void ScheduleJudge::settle(Dispute dispute, const Truth& truth, const Answers& answers, const FrameSource& names) {
  const std::uint64_t key = pair_key(dispute.observer, dispute.target);
  if (answers.looked(dispute.observer)) {
    if (dispute.verdict >= Verdict::kGlimpse) wrong_when_given_[key] = dispute;
  } else if (dispute.verdict == Verdict::kPhantom || dispute.verdict == Verdict::kGlimpse) {
    // A glimpse that is held does not turn into a phantom when the target moves on.
    const auto given = wrong_when_given_.find(key);
    if (given != wrong_when_given_.end() && given->second.verdict == Verdict::kGlimpse) {
      dispute = given->second;
      dispute.obstacle.reset();  // It may have gone since.
    }
  }
  count(dispute, describe(dispute, truth, names));
}

}  // namespace sensebench
