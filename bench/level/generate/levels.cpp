#include "bench/level/generate/levels.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "bench/settings/spec.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {

void require_level_size(std::string_view name, float size_m) {
  if (size_m >= kMinLevelSizeM && size_m <= kMaxLevelSizeM) return;
  throw Error(fmt::format("the size of level {} is {}; it must be from {} to {} m", name, size_m, kMinLevelSizeM,
                          kMaxLevelSizeM));
}

Level generate_level(const Setting& source, std::uint32_t observers) {
  constexpr double kSmallestGrownM = 40;
  constexpr Range kSizes = Range::from(widen(kMinLevelSizeM), widen(kMaxLevelSizeM));
  const Spec spec = Spec::parse(source.text, source.origin);
  const std::string name = lower_case(spec.name);
  Fields options = spec.fields();
  int storeys = name == "rooms" ? 3 : 1;
  if (name == "rooms") options.read("storeys", storeys, Range::from(1, kMaxStoreys));
  const double grown_m = std::round(std::sqrt(kAreaPerObserverM2 * observers / storeys));
  float size_m = narrow(std::clamp(grown_m, kSmallestGrownM, kSizes.high));
  options.read("size", size_m, kSizes);
  std::uint64_t seed = 1;
  options.read("seed", seed, Range::from(0, 1e15));
  options.finish();

  if (name == "town") return make_town(size_m, seed);
  if (name == "rooms") return make_rooms(size_m, storeys, seed);
  return make_field(size_m, seed);
}

}  // namespace sensebench
