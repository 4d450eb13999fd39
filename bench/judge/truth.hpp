#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "bench/reference/reference.hpp"

namespace sensebench {

/// What the rule says of one sense on one tick. It holds as long as the frame does.
class Truth {
 public:
  /// `kept` are the pairs that the rule saw on the tick before, sorted. With `only`, which is a pair_key(), all other
  /// pairs are left out.
  Truth(reference::Reference& reference, Sense sense, const Frame& frame,
        std::optional<std::uint64_t> only = std::nullopt, std::span<const Percept> kept = {});

  /// The truth for observers who saw these pairs at their last look, in place of those that the rule did.
  Truth keeping(std::span<const Percept> kept) const;
  /// The truth with the grades of the detection meters, one for each percept. Such a grade may be none.
  Truth metered(std::span<const Percept> grades) const;

  reference::Reference& reference() const { return *reference_; }
  Sense sense() const { return sense_; }
  const Frame& frame() const { return *frame_; }

  /// The number of percepts by the rule's own history.
  std::size_t expected() const { return expected_; }
  /// Sorted.
  const std::vector<Percept>& percepts() const { return percepts_; }
  Grade grade(AgentId observer, AgentId target) const;

  const Agent* observer(AgentId id) const { return shared_->observers.find(id); }
  /// For hearing, an emitter is a target too.
  const Agent* target(AgentId id) const { return shared_->targets.find(id); }
  /// None unless both are in the frame, in these roles.
  std::optional<reference::Pair> pair(AgentId observer_id, AgentId target_id) const;
  /// The range of the sound that a target makes on this tick, or 0.
  float sound_range_m(const Agent& target) const { return shared_->sound_ranges_m[target.id]; }

  /// Whether the rule's grade passes `test` after one of the small moves. `thread` is the caller's number in the
  /// reference's workers.
  bool after_some_move(const reference::Pair& pair, const std::function<bool(Grade)>& test, std::size_t thread) const;
  bool borderline(const reference::Pair& pair, Grade grade, std::size_t thread) const {
    return after_some_move(pair, [&](Grade moved) { return moved == grade; }, thread);
  }

 private:
  /// What does not depend on anyone's history.
  struct Shared {
    AgentIndex observers;
    AgentIndex targets;
    std::vector<float> sound_ranges_m;  ///< By id.
    std::vector<Percept> percepts;      ///< With nothing kept.
  };

  void keep(std::span<const Percept> kept);

  reference::Reference* reference_;
  Sense sense_;
  const Frame* frame_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::vector<Percept> percepts_;
  std::vector<Percept> kept_;
  std::size_t expected_ = 0;
  bool is_metered_ = false;
};

/// The grade of a pair among sorted percepts, if it is there.
std::optional<Grade> find_grade(std::span<const Percept> percepts, AgentId observer, AgentId target);

}  // namespace sensebench
