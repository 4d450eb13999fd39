#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "bench/reference/walks.hpp"
#include "bench/sensors/plugin/c_model.hpp"
#include "bench/sensors/plugin/protocol.hpp"
#include "core/model/last_looks.hpp"
#include "core/navmesh/detour.hpp"
#include "core/sight/moving_occluders.hpp"

namespace sensebench::plugin {

/// All that stands behind the SbHosts of a plug-in, in the plug-in's process.
class Services {
 public:
  Services(Level level, Rule rule, NavMesh navmesh, Task task);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;
  ~Services() = default;

  SbHost* host() const { return hosts_.front(); }
  const SbFrame* frame() const { return frame_.get(); }
  void set_frame(Frame frame);

  /// Lets the plug-in report until take_reports().
  void expect_reports(std::size_t due_count);
  std::vector<Report> take_reports(std::span<const std::uint32_t> due);
  /// Since it was last taken.
  Work take_work();
  /// Throws an Error if the plug-in gave up, or misused a host.
  void check() const;

 private:
  /// One thread's host, on cache lines of its own.
  struct alignas(128) ThreadHost : SbHost {
    ThreadHost(Services& owner, const SbHost& face);

    Services& services;
    DetourQuery detour;
    reference::Walks walks;
    std::vector<Segment> segments;
    std::vector<Report> reports;
    std::string complaint;  ///< The first. No exception may pass through the plug-in's code.
  };
  /// The functions of an SbHost.
  struct Calls;

  World world_;
  Task task_;
  CWorld c_world_;
  Frame latest_;
  CFrame frame_;
  std::vector<MovingOccluders> occluders_;  ///< By kind.
  LastLooks last_looks_;
  DetourMesh detour_;
  std::deque<ThreadHost> thread_hosts_;
  std::vector<SbHost*> hosts_;
  std::size_t most_reports_ = 0;  ///< 0 outside sense().
};

}  // namespace sensebench::plugin
