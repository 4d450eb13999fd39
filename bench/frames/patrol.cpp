#include "bench/frames/patrol.hpp"

#include "bench/frames/crowd.hpp"
#include "bench/frames/frame_filling.hpp"
#include "bench/frames/placed.hpp"
#include "bench/frames/props.hpp"
#include "bench/frames/surroundings.hpp"

namespace sensebench {
namespace {

class Patrol final : public FrameSource {
 public:
  Patrol(const World& world, const Scenario& scenario, std::uint32_t agents)
      : scenario_(scenario),
        doors_(world.level(), scenario),
        placed_(world, scenario),
        crowd_(world, scenario, agents, static_cast<AgentId>(placed_.names().size())),
        props_(scenario, agent_count()) {
    frame_.id_limit = agent_count() + props_.size();
    rewind();
  }

  std::uint32_t ticks() const override { return scenario_.ticks; }

  Pace pace() const override { return {1 / scenario_.tick_hz, 1 / scenario_.tick_hz}; }

  void rewind() override {
    next_tick_ = 0;
    placed_.rewind();
    crowd_.rewind();
  }

  const Frame& next() override {
    begin_frame(frame_, next_tick_++, scenario_.tick_hz);
    doors_.set_doors(frame_.time_s, frame_.open_doors);
    placed_.enter_into(frame_);
    crowd_.enter_into(frame_);
    props_.set_blockers(frame_.time_s, frame_.blockers);
    props_.add_sounds(frame_, frame_.time_s - pace().longest_s, placed_.anchors());
    return frame_;
  }

  std::string name_of(AgentId id) const override {
    if (props_.has(id)) return props_.name_of(id);
    return id < placed_.names().size() && !placed_.names()[id].empty() ? placed_.names()[id] : std::to_string(id);
  }

 private:
  AgentId agent_count() const { return static_cast<AgentId>(placed_.names().size()) + crowd_.size(); }

  const Scenario& scenario_;
  DoorTimetable doors_;
  Placed placed_;
  Crowd crowd_;
  Props props_;
  Frame frame_;
  std::uint32_t next_tick_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> make_patrol(const World& world, const Scenario& scenario, std::uint32_t agents) {
  return std::make_unique<Patrol>(world, scenario, agents);
}

}  // namespace sensebench
