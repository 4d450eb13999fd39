#include "bench/sensors/plugin/server.hpp"

#include <cstdio>
#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/sensors/plugin/protocol.hpp"
#include "bench/sensors/plugin/services.hpp"
#include "bench/system/process.hpp"
#include "bench/system/shared_library.hpp"
#include "bench/system/stopwatch.hpp"

namespace sensebench::plugin {
namespace {

SbPlugin load_plugin(const std::filesystem::path& library) {
  void* entry = load_symbol(library, "sensebench_plugin");
  if (entry == nullptr) throw Error("exports no sensebench_plugin(); define it as sensebench_plugin.h declares it");
  const SbPlugin* plugin = reinterpret_cast<decltype(&sensebench_plugin)>(entry)();
  if (plugin == nullptr) throw Error("returned NULL from sensebench_plugin()");
  // The version comes first in every version, and says how much more there is to read.
  if (plugin->version < 1 || plugin->version > SB_PLUGIN_VERSION) {
    throw Error(
        fmt::format("has version {} of the interface, and this sensebench knows versions 1 to {}; set its version to "
                    "SB_PLUGIN_VERSION and build it with this sensebench's header",
                    plugin->version, SB_PLUGIN_VERSION));
  }
  if (plugin->sense == nullptr) throw Error("has no sense() in its SbPlugin");
  return *plugin;
}

class Server {
 public:
  explicit Server(std::filesystem::path library) : library_(std::move(library)) {}

  std::string answer(std::string_view request) {
    Reply reply;
    std::string values;
    try {
      reply.own_ms = carry_out(request, values);
      if (services_) services_->check();
    } catch (const Error& error) {
      reply.complaint = error.what();
    } catch (const std::exception& error) {
      reply.complaint = fmt::format("threw an exception: {}", error.what());
    }
    std::string message;
    pack(message, reply);
    return message + values;
  }

  void destroy() const {
    if (services_ && plugin_.destroy != nullptr) plugin_.destroy(state_);
  }

 private:
  /// Returns the time that the plug-in took.
  double carry_out(std::string_view request, std::string& values) {
    switch (unpack<Request>(request)) {
      case Request::kLoad:
        plugin_ = load_plugin(library_);
        pack(values, Description{plugin_.version, plugin_.senses, plugin_.exact,
                                 plugin_.options != nullptr ? plugin_.options : ""});
        break;
      case Request::kPrepare: prepare(request); break;
      case Request::kCreate: return create();
      case Request::kBeginTick:
        services_->set_frame(unpack<Frame>(request));
        if (plugin_.begin_tick == nullptr) break;
        return milliseconds_of([&] { plugin_.begin_tick(state_, services_->host(), services_->frame()); });
      case Request::kSense: return sense(unpack<std::vector<std::uint32_t>>(request), values);
      case Request::kMemory:
        pack<std::uint64_t>(values, plugin_.memory_bytes != nullptr ? plugin_.memory_bytes(state_) : 0);
        break;
    }
    return 0;
  }

  void prepare(std::string_view request) {
    auto level = unpack<Level>(request);
    auto rule = unpack<Rule>(request);
    auto navmesh = unpack<NavMesh>(request);
    services_.emplace(std::move(level), std::move(rule), std::move(navmesh), unpack<Task>(request));
  }

  double create() {
    if (plugin_.create == nullptr) return 0;
    const double ms = milliseconds_of([&] { state_ = plugin_.create(services_->host()); });
    services_->take_work();  // What a plug-in bakes is no work of its first tick.
    return ms;
  }

  double sense(const std::vector<std::uint32_t>& due, std::string& values) {
    SbHost* const host = services_->host();
    const SbFrame* const frame = services_->frame();
    services_->expect_reports(due.size());
    const double ms = milliseconds_of(
        [&] { plugin_.sense(state_, host, frame, due.data(), static_cast<std::uint32_t>(due.size())); });
    pack(values, services_->take_work());
    pack(values, services_->take_reports(due));
    return ms;
  }

  std::filesystem::path library_;
  SbPlugin plugin_{};
  std::optional<Services> services_;
  void* state_ = nullptr;
};

}  // namespace

void serve(const std::filesystem::path& library) {
  const Channel channel = Channel::to_parent();
  // What the plug-in printed just before a crash is what its author needs most.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  Server server(library);
  std::string request;
  channel.send("");
  while (channel.receive(request) == Delivery::kDone) channel.send(server.answer(request));
  server.destroy();
}

}  // namespace sensebench::plugin
