#pragma once

#include <vector>

namespace sensebench {

/// While it lives, holds the calling thread, and the programs that it starts, to the core that it is on. Where the
/// system refuses, it does nothing.
class CorePin {
 public:
  CorePin();
  CorePin(const CorePin&) = delete;
  CorePin& operator=(const CorePin&) = delete;
  ~CorePin();

 private:
  std::vector<unsigned> allowed_before_;
};

}  // namespace sensebench
