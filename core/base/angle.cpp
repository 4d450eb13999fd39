#include "core/base/angle.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>

namespace sensebench {

SinCos sin_cos_deg(double angle_deg) {
  const double quarters = std::round(angle_deg / 90);
  const double x = (angle_deg - quarters * 90) * (std::numbers::pi / 180);

  // Taylor series in Horner form. With |x| at most pi/4, the first term left out is below 1e-17.
  double sin = 1;
  double cos = 1;
  for (int n = 16; n > 0; n -= 2) {
    sin = 1 - sin * x * x / (n * (n + 1));
    cos = 1 - cos * x * x / (n * (n - 1));
  }
  sin *= x;

  switch (static_cast<std::int64_t>(quarters) & 3) {
    case 0: return {sin, cos};
    case 1: return {cos, -sin};
    case 2: return {-sin, -cos};
    default: return {-cos, sin};
  }
}

}  // namespace sensebench
