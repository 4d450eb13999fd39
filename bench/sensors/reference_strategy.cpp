#include "bench/reference/reference.hpp"
#include "bench/sensors/peers.hpp"

namespace sensebench {
namespace {

class ReferenceStrategy final : public Strategy {
 public:
  ReferenceStrategy(Sense sense, const World& world, const Workers& workers)
      : sense_(sense), reference_(world, workers) {}

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    const std::vector<Percept> percepts = reference_.perceive(sense_, frame, due);
    out.insert(out.end(), percepts.begin(), percepts.end());
    return {};
  }

  std::size_t memory_bytes() const override { return 0; }

 private:
  Sense sense_;
  reference::Reference reference_;
};

}  // namespace

std::unique_ptr<Strategy> make_sight_reference(const World& world, const Workers& workers) {
  return std::make_unique<ReferenceStrategy>(Sense::kSight, world, workers);
}

std::unique_ptr<Strategy> make_hearing_reference(const World& world, const Workers& workers) {
  return std::make_unique<ReferenceStrategy>(Sense::kHearing, world, workers);
}

}  // namespace sensebench
