#include "core/base/simd.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <hwy/targets.h>
#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace sensebench {

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

bool hold_simd_to(std::string_view target) {
  hwy::SetSupportedTargetsForTest(0);
  if (target.empty()) return true;
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  const auto found = std::ranges::find_if(targets, [&](std::int64_t t) { return target == hwy::TargetName(t); });
  if (found == targets.end()) return false;
  hwy::SetSupportedTargetsForTest(*found);
  return true;
}

Vectors vectors_beside_embree() {
#if HWY_ARCH_X86 && defined(__GNUC__)
  if (__builtin_cpu_is("intel")) return Vectors::kUpTo256Bits;
#elif HWY_ARCH_X86
  constexpr int kGenu = 0x756E6547;  // Of "GenuineIntel".
  std::array<int, 4> vendor{};
  __cpuid(vendor.data(), 0);
  if (vendor[1] == kGenu) return Vectors::kUpTo256Bits;
#endif
  return Vectors::kWidest;
}

}  // namespace sensebench
