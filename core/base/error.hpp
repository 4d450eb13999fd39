#pragma once

#include <stdexcept>

namespace sensebench {

/// Bad data or a failed system call. The message is for the user: it names the place and the fix, starts in lower
/// case and has no full stop. A caller's bug is an assert instead.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sensebench
