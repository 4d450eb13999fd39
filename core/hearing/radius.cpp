#include "core/hearing/pairs.hpp"
#include "core/hearing/strategies.hpp"

namespace sensebench {
namespace {

/// Everyone within a sound's range hears it.
class Radius final : public Strategy {
 public:
  Radius(const World& world, const Workers& workers) : pairs_(world, workers) {}

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return pairs_.grade_pairs(frame, due, out, [](const auto& pair, const Chunk&) { return pair.straight_m; });
  }

  std::size_t memory_bytes() const override { return pairs_.memory_bytes(); }

 private:
  PairLoop pairs_;
};

}  // namespace

std::unique_ptr<Strategy> make_radius(const World& world, const Workers& workers) {
  return std::make_unique<Radius>(world, workers);
}

}  // namespace sensebench
