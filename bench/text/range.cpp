#include "bench/text/range.hpp"

#include <fmt/format.h>

namespace sensebench {

std::string Range::in_words() const {
  return low_allowed ? fmt::format("from {} to {}", low, high) : fmt::format("above {} and at most {}", low, high);
}

}  // namespace sensebench
