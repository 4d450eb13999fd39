#include "bench/sensors/plugin/factory.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/sensors/plugin/client.hpp"
#include "bench/system/stopwatch.hpp"
#include "bench/text/names.hpp"
#include "core/model/sensebench_plugin.h"

namespace sensebench::plugin {
namespace {

/// A strategy that stands for a plug-in in a fresh process. It passes on only percepts that it has checked, and
/// declares as overhead all its time but that of the plug-in's own calls.
class Proxy final : public Strategy {
 public:
  Proxy(std::shared_ptr<Library> library, const World& world, const Task& task)
      : sense_(task.sense == SB_SIGHT ? Sense::kSight : Sense::kHearing) {
    spent_ms_ += milliseconds_of([&] {
      client_.emplace(std::move(library));
      client_->ask(Request::kPrepare, "before create()", world.level(), world.rule(), world.navmesh(), task);
      client_->ask(Request::kCreate, "in create()");
    });
  }

  void begin_tick(const Frame& frame) override {
    spent_ms_ += milliseconds_of([&] {
      targets_.update(frame, sense_);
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

  Sense sense_;
  mutable std::optional<Client> client_;
  AgentIndex targets_;
  std::vector<std::uint64_t> due_on_call_;  ///< By id, the last call of sense() for which the observer was due.
  std::uint64_t calls_ = 0;
  double spent_ms_ = 0;
};

void check_may_load(Sense sense, const Spec& spec) {
  const std::string& origin = spec.options.origin;
  if (!spec.permit) {
    throw Error(
        fmt::format("{}: {} is a plug-in, and only one that is named on the command line is loaded; if you "
                    "trust it, pass it after --{}",
                    origin, spec.name, name_of(sense)));
  }
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(spec.name, ignored)) {
    throw Error(
        fmt::format("{}: there is no file {}; give the path of the plug-in's shared library", origin, spec.name));
  }
}

/// The values go to the plug-in as they were typed, not as TOML reads them.
std::vector<Option> options_as_typed(const Spec& spec) {
  const std::vector<std::string> parts = spec_parts(spec.text);
  std::vector<Option> options;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::size_t equals = part.find('=');
    options.push_back({lower_case(trimmed(part.substr(0, equals))), std::string(trimmed(part.substr(equals + 1)))});
  }
  return options;
}

std::optional<Description> describe_library(const std::shared_ptr<Library>& library) {
  try {
    return Client(library).description();
  } catch (const StrategyFailure& failure) {
    library->ruin = failure.what();
    return std::nullopt;
  }
}

}  // namespace

bool is_path(std::string_view name) {
  return name.find_first_of("/\\") != std::string_view::npos || matches("*.so*", name) || matches("*.dll*", name);
}

StrategyFactory factory_for(Sense sense, const Spec& spec) {
  check_may_load(sense, spec);
  const auto library = std::make_shared<Library>(Library{spec.name, spec.permit->time_limit_s});
  const std::uint32_t sense_bit = sense == Sense::kSight ? SB_SIGHT : SB_HEARING;
  bool exact = false;
  bool is_outdated = false;
  if (const std::optional<Description> description = describe_library(library)) {
    if ((description->senses & sense_bit) == 0) {
      throw Error(fmt::format("{}: the plug-in {} has no {}; name it for its own sense, or add to its SbPlugin.senses",
                              spec.options.origin, spec.name, name_of(sense)));
    }
    is_outdated = description->version == 1;
    exact = (description->exact & sense_bit) != 0;
    Fields options = spec.fields();
    options.read("exact", exact);
    for (const std::string& name : split(description->options, ',')) {
      if (!name.empty()) options[name];
    }
    options.finish();
  }
  const auto make = [=, options = options_as_typed(spec)](const World& world, const Workers& workers) {
    return std::make_unique<Proxy>(library, world,
                                   Task{sense_bit, static_cast<std::uint32_t>(workers.threads()), options});
  };
  return {make, exact ? Claim::kExact : Claim::kApproximate, is_outdated};
}

}  // namespace sensebench::plugin
