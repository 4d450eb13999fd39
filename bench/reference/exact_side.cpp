#include "bench/reference/exact_side.hpp"

#include <array>
#include <cstddef>

namespace sensebench::reference {
namespace {

/// A floating-point expansion: an exact sum of up to six products, as non-overlapping doubles of rising magnitude.
class Expansion {
 public:
  void add_product(double a, double b) {
    const double rounded = a * b;
    add(std::fma(a, b, -rounded));
    add(rounded);
  }

  /// The largest part outweighs all the others together.
  int sign() const {
    if (count_ == 0) return 0;
    return parts_[count_ - 1] > 0 ? 1 : -1;
  }

 private:
  void add(double carry) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const double sum = carry + parts_[i];
      const double taken = sum - carry;
      const double lost = (carry - (sum - taken)) + (parts_[i] - taken);
      if (lost != 0) parts_[kept++] = lost;
      carry = sum;
    }
    if (carry != 0) parts_[kept++] = carry;
    count_ = kept;
  }

  std::array<double, 12> parts_{};
  std::size_t count_ = 0;
};

}  // namespace

int exact_side_by_expansion(Vec3d a, Vec3d b, Vec3d p) {
  Expansion sum;
  sum.add_product(a.z, b.x);
  sum.add_product(-a.x, b.z);
  sum.add_product(b.z, p.x);
  sum.add_product(-b.x, p.z);
  sum.add_product(p.z, a.x);
  sum.add_product(-p.x, a.z);
  return sum.sign();
}

}  // namespace sensebench::reference
