#pragma once

#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/frame.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench {

/// Where it is at a time, and how it is turned; with no id.
Blocker blocker_at(const BlockerSpec& spec, double time_s);

/// A scenario's blockers, and the sounds that no agent makes. It keeps a reference to the scenario.
class Props {
 public:
  /// Their ids start at `first_id`, blockers first.
  Props(const Scenario& scenario, AgentId first_id) : scenario_(scenario), first_id_(first_id) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(scenario_.blockers.size() + scenario_.sounds.size()); }
  bool has(AgentId id) const { return id >= first_id_ && id - first_id_ < size(); }
  const std::string& name_of(AgentId id) const;

  void set_blockers(double time_s, std::vector<Blocker>& blockers) const;
  /// Adds the sounds whose time has come since `before_s`, the time of the tick before.
  void add_sounds(Frame& frame, double before_s, const AnchorFinder& anchors) const;

 private:
  const Scenario& scenario_;
  AgentId first_id_;
};

}  // namespace sensebench
