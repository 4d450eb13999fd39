#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bench/sensors/plugin/protocol.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/system/process.hpp"

namespace sensebench::plugin {

/// A plug-in's file, and what all its processes share.
struct Library {
  std::string path;  ///< As the user gave it.
  double time_limit_s = 0;
  /// Why it is not started again: it does not load, or it hung, which would cost the whole limit each time.
  std::optional<std::string> ruin;
};

/// The harness's end of one process with the plug-in loaded. Whatever goes wrong is a StrategyFailure that names it.
class Client {
 public:
  explicit Client(std::shared_ptr<Library> library);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  const Description& description() const { return description_; }
  /// All the time spent in the plug-in's own code.
  double own_ms() const { return own_ms_; }

  /// `place`, such as "in sense() on tick 3", is for messages. The answer's values are then there to take().
  template <typename... Values>
  void ask(Request request, std::string_view place, const Values&... values) {
    message_.clear();
    pack(message_, request);
    (pack(message_, values), ...);
    // Building the ray scenes of a large level is the harness's work.
    exchange(place, request == Request::kPrepare ? kNoTimeLimit : library_->time_limit_s);
  }

  template <typename T>
  T take() {
    try {
      return unpack<T>(unread_);
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  /// Ends the process, and throws "the plug-in PATH `what`".
  [[noreturn]] void fail(std::string_view what);

 private:
  void exchange(std::string_view place, double limit_s);
  std::string about(std::string_view what) const;

  std::shared_ptr<Library> library_;
  std::optional<ChildProcess> process_;  ///< Until it fails.
  std::string message_;
  std::string_view unread_;  ///< Of `message_`.
  Description description_;
  double own_ms_ = 0;
};

}  // namespace sensebench::plugin
