#pragma once

#include <string_view>

namespace sensebench {

/// Receives the progress, notes and warnings of long work. This base class ignores them.
class Monitor {
 public:
  Monitor() = default;
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  /// `share_done` runs from 0 to 1 for each step. It is cheap enough to call on every tick.
  virtual void progress(std::string_view /*step*/, double /*share_done*/) {}
  /// A choice that was made for the user, and that the results depend on.
  virtual void inform(std::string_view /*message*/) {}
  virtual void warn(std::string_view /*message*/) {}
};

}  // namespace sensebench
