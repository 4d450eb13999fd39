#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/judge/answers.hpp"
#include "bench/judge/breakdown.hpp"
#include "bench/judge/causes.hpp"
#include "bench/judge/evidence.hpp"
#include "bench/judge/truth.hpp"

namespace sensebench {

struct JudgedBelief;

/// In the order in which they are tried.
enum class Verdict : std::uint8_t { kAgreed, kBorderline, kStale, kGlimpse, kMissed, kPhantom, kWrongGrade };
inline constexpr std::array<std::string_view, 7> kVerdictNames{"agreed", "borderline", "stale",      "glimpse",
                                                               "missed", "phantom",    "wrong_grade"};
constexpr std::string_view name_of(Verdict verdict) { return kVerdictNames[static_cast<std::size_t>(verdict)]; }

/// What a sensor gave: a Grade, or a trace's bare id, which stands for either.
enum class Reported : std::uint8_t { kNone, kSuspicious, kAlert, kUngraded };
constexpr std::string_view name_of(Reported reported) {
  return reported == Reported::kUngraded ? "ungraded" : name_of(static_cast<Grade>(reported));
}

/// A pair on a tick whose verdict is a glimpse or a defect.
struct Mismatch {
  std::uint32_t tick = 0;
  double time_s = 0;  ///< Not kept in mismatches.csv.
  std::string observer;
  std::string target;
  Verdict verdict = Verdict::kMissed;
  Cause cause = Cause::kNoSuchAgent;
  Grade expected = Grade::kNone;
  Reported reported = Reported::kNone;
  std::optional<Vec3> observer_at;
  std::optional<Vec3> target_at;
  std::optional<std::string> on_line;  ///< The name of the group, body or blocker that the cause is about.
  std::optional<bool> seen_before;     ///< For sight: whether the sensor saw the target at its last look.
  std::optional<Vec3> believed_at;     ///< If the mismatch is of a believed position.
};

/// A pair on which a sensor and the rule differ.
struct Dispute {
  AgentId observer = 0;
  AgentId target = 0;
  Grade expected = Grade::kNone;
  Grade reported = Grade::kNone;
  Verdict verdict = Verdict::kAgreed;
  Cause cause = Cause::kNoSuchAgent;
  std::optional<reference::Obstacle> obstacle;
  std::optional<Cause> other_cause;  ///< For Evidence to weigh.
  bool seen_before = false;
  bool either_grade = false;  ///< The sensor named no grade.
  Breakdown::Traits traits;
};

std::string name_of(const reference::Obstacle& obstacle, const Level& level, const FrameSource& names);
Mismatch describe(const Dispute& dispute, const Truth& truth, const FrameSource& names);

/// " (Hedge, Fence)", if a sample of the mismatches with this cause has just a few things on their lines; or else
/// empty.
std::string things_on_line(std::span<const Mismatch> sample, Cause cause);

/// Counts of pairs over all ticks. A pair that neither side reports is not counted.
struct Score {
  std::uint64_t expected = 0;  ///< Percepts by the rule.
  std::array<std::uint64_t, kVerdictNames.size()> verdicts{};
  std::map<std::pair<Verdict, Cause>, std::uint64_t> causes;
  /// Missed, phantom and wrong-grade pairs, by the observer's feet in whole metres: X and Z rounded down, and Y up.
  std::map<std::array<float, 3>, std::uint64_t> defects_by_place;
  std::vector<Slice> slices;  ///< If the judge was asked to break the defects down.
  /// The believed positions that were judged, if the sensor has any to give. A wrong one is a phantom.
  std::optional<std::uint64_t> beliefs;

  std::uint64_t operator[](Verdict verdict) const { return verdicts[static_cast<std::size_t>(verdict)]; }
  /// Pairs that got a verdict on their merits, which leaves out the borderline ones.
  std::uint64_t judged() const;
  /// A glimpse is a defect only for a strategy that claims to be exact.
  std::uint64_t defects(bool exact) const;
  /// Percepts that the sensor gave and that were judged right or wrong.
  std::uint64_t reported() const;
  /// Both leave out stale and borderline pairs and forgive a wrong grade; none if there was nothing to get right.
  std::optional<double> recall() const;
  std::optional<double> precision(bool exact) const;
};

/// "The commonest cause is through_wall (Fence): a wall that stops the sense stands on the line". Glimpses count only
/// if there is nothing else, and so do the causes that are not `counted`.
std::string commonest_cause(const Score& score, std::span<const Mismatch> sample,
                            const std::function<bool(Cause)>& counted = {});

/// Holds one sensor's answers against the truth, tick after tick. Its two forms differ only in when an answer is stale.
class Judge {
 public:
  /// With `only_tick`, the other ticks are followed and not scored: they tell a stale answer from a wrong one.
  explicit Judge(std::optional<std::uint32_t> only_tick) : only_tick_(only_tick) {}
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;
  virtual ~Judge() = default;

  /// Before the first tick, asks for the score's slices.
  void break_down(const World& world) { breakdown_.emplace(world); }
  void judge_tick(const Truth& truth, const Answers& answers, const FrameSource& names);
  /// After judge_tick(), adds the tick's believed positions to the score.
  void count_beliefs(std::span<const JudgedBelief> beliefs, const Truth& truth, const FrameSource& names);
  /// After the last tick, settles the verdicts and the causes that were still waiting.
  void finish();

  const Score& score() const { return score_; }
  /// A few of each verdict and cause, drawn evenly and the same on every run, in order of time.
  std::vector<Mismatch> sample() const;

 protected:
  void count(const Dispute& dispute, const Mismatch& mismatch);

 private:
  struct Sample {
    Mismatch mismatch;
    std::optional<Cause> other_cause;
  };

  virtual void begin_tick(const Truth& truth, const Answers& answers) = 0;
  virtual void settle_the_rest() {}
  /// Called from several threads.
  virtual bool is_stale(const Dispute& dispute, const Truth& truth, const Answers& answers) const = 0;
  /// Counts the dispute, now or later, with any change of verdict that the sensor's earlier answers call for.
  virtual void settle(Dispute dispute, const Truth& truth, const Answers& answers, const FrameSource& names) = 0;

  void find_verdict(Dispute& dispute, const Truth& truth, const Answers& answers, std::size_t thread) const;
  bool is_scored(std::uint32_t tick) const { return only_tick_.value_or(tick) == tick; }

  std::optional<std::uint32_t> only_tick_;
  Score score_;
  std::map<std::pair<Verdict, Cause>, std::map<std::uint64_t, Sample>> samples_;  ///< Each by its random key.

  std::optional<Breakdown> breakdown_;
  Evidence evidence_;
  std::map<std::tuple<Verdict, Cause, Cause>, std::uint64_t> doubtful_;  ///< Counts by the first and the other cause.
  bool needs_samples_ = false;
};

/// The judge of a sensor that says who looked. An answer is stale if it is held from an earlier look, and was right
/// then.
class ScheduleJudge final : public Judge {
 public:
  using Judge::Judge;

 private:
  void begin_tick(const Truth& truth, const Answers& answers) override;
  bool is_stale(const Dispute& dispute, const Truth& truth, const Answers& answers) const override;
  void settle(Dispute dispute, const Truth& truth, const Answers& answers, const FrameSource& names) override;

  std::map<std::uint64_t, Dispute> wrong_when_given_;  ///< By pair_key(), of the answers that observers now hold.
};

}  // namespace sensebench
