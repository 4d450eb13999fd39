#include "bench/sensors/plugin/proxy.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/system/stopwatch.hpp"

namespace sensebench::plugin {
namespace {

class Proxy final : public Strategy {
 public:
  Proxy(std::shared_ptr<Library> library, const World& world, const Task& task) {
    spent_ms_ += milliseconds_of([&] {
      client_.emplace(std::move(library));
      client_->ask(Request::kPrepare, "before create()", world.level(), world.rule(), world.navmesh(), task);
      client_->ask(Request::kCreate, "in create()");
    });
  }

  void begin_tick(const Frame& frame) override {
    spent_ms_ += milliseconds_of([&] {
      targets_.update(frame.targets, frame.id_limit);
      due_on_call_.resize(frame.id_limit);
      client_->ask(Request::kBeginTick, fmt::format("in begin_tick() on tick {}", frame.tick), frame);
    });
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    spent_ms_ += milliseconds_of([&] {
      client_->ask(Request::kSense, fmt::format("in sense() on tick {}", frame.tick), due);
      work = client_->take<Work>();
      ++calls_;
      for (const std::uint32_t index : due) due_on_call_[frame.observers[index].id] = calls_;
      accept(client_->take<std::vector<Report>>(), frame.tick, out);
    });
    return work;
  }

  std::size_t memory_bytes() const override {
    client_->ask(Request::kMemory, "in memory_bytes()");
    return client_->take<std::uint64_t>();
  }

  double overhead_ms() const override { return spent_ms_ - client_->own_ms(); }

 private:
  void accept(std::vector<Report> reports, std::uint32_t tick, std::vector<Percept>& out) {
    const auto key_of = [](const Report& report) { return pair_key(report.observer, report.target); };
    std::ranges::sort(reports, {}, key_of);
    const Report* previous = nullptr;
    for (const Report& report : reports) {
      const char* fault = fault_of(report);
      if (previous != nullptr && key_of(*previous) == key_of(report)) fault = "it had reported that pair already";
      if (fault != nullptr) {
        client_->fail(fmt::format("reported observer {}, target {} and grade {} on tick {}, but {}", report.observer,
                                  report.target, report.grade, tick, fault));
      }
      out.push_back({report.observer, report.target, static_cast<Grade>(report.grade)});
      previous = &report;
    }
  }

  const char* fault_of(const Report& report) const {
    if (report.observer >= due_on_call_.size() || due_on_call_[report.observer] != calls_) {
      return "no due observer has that id; report frame->observers[due[i]].id";
    }
    if (targets_.find(report.target) == nullptr) return "no target has that id; report its id, not its index";
    if (report.grade > static_cast<std::uint32_t>(Grade::kAlert)) return "the highest grade is SB_GRADE_ALERT, 2";
    return nullptr;
  }

  mutable std::optional<Client> client_;
  AgentIndex targets_;
  std::vector<std::uint64_t> due_on_call_;  ///< By id, the last call of sense() for which the observer was due.
  std::uint64_t calls_ = 0;
  double spent_ms_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_proxy(std::shared_ptr<Library> library, const World& world, const Task& task) {
  return std::make_unique<Proxy>(std::move(library), world, task);
}

}  // namespace sensebench::plugin
