#include <algorithm>

#include "bench/reference/reference.hpp"
#include "bench/sensors/peers.hpp"
#include "core/model/last_looks.hpp"

namespace sensebench {
namespace {

class ReferenceStrategy final : public Strategy {
 public:
  ReferenceStrategy(Sense sense, const World& world, const Workers& workers)
      : sense_(sense), keeps_(sense == Sense::kSight && world.rule().keeps()), reference_(world, workers) {}

  void begin_tick(const Frame& frame) override {
    if (keeps_) last_looks_.begin_tick(frame);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    std::vector<Percept> percepts = reference_.perceive(sense_, frame, due);
    if (keeps_) {
      std::vector<Percept> kept;
      for (const std::uint32_t index : due)
        last_looks_.for_each_seen(frame.observers[index].id, [&](const Percept& seen) { kept.push_back(seen); });
      std::ranges::sort(kept);
      percepts = reference_.keep_seeing(frame, percepts, kept);
      last_looks_.record(frame, due, percepts);
    }
    out.insert(out.end(), percepts.begin(), percepts.end());
    return {};
  }

  std::size_t memory_bytes() const override { return 0; }

 private:
  Sense sense_;
  bool keeps_;
  reference::Reference reference_;
  LastLooks last_looks_;
};

}  // namespace

std::unique_ptr<Strategy> make_sight_reference(const World& world, const Workers& workers) {
  return std::make_unique<ReferenceStrategy>(Sense::kSight, world, workers);
}

std::unique_ptr<Strategy> make_hearing_reference(const World& world, const Workers& workers) {
  return std::make_unique<ReferenceStrategy>(Sense::kHearing, world, workers);
}

}  // namespace sensebench
