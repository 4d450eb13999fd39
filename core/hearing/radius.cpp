#include "core/hearing/earshot.hpp"
#include "core/hearing/strategies.hpp"

namespace sensebench {
namespace {

/// Everyone within a sound's range hears it.
class Radius final : public Strategy {
 public:
  Radius(const World& world, const Workers& workers) : earshot_(world, workers) {}

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    return earshot_.grade_pairs(frame, due, out, [](const Earful& earful, const Chunk&) { return earful.straight_m; });
  }

  std::size_t memory_bytes() const override { return earshot_.memory_bytes(); }

 private:
  Earshot earshot_;
};

}  // namespace

std::unique_ptr<Strategy> make_radius(const World& world, const Workers& workers) {
  return std::make_unique<Radius>(world, workers);
}

}  // namespace sensebench
