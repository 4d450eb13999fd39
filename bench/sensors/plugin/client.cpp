#include "bench/sensors/plugin/client.hpp"

#include <cstdio>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/sensors/plugin/server.hpp"
#include "bench/system/system.hpp"

namespace sensebench::plugin {

Client::Client(std::shared_ptr<Library> library) : library_(std::move(library)) {
  if (library_->ruin) throw StrategyFailure(*library_->ruin);
  process_.emplace(own_program(), std::vector{std::string(kServeCommand), library_->path});
  // The time limit runs only once the process is up. If it never is, the first request finds that out.
  process_->channel().receive(message_);
  ask(Request::kLoad, "while loading");
  description_ = take<Description>();
}

Client::~Client() {
  if (!process_) return;
  const Ending ending = process_->finish(library_->time_limit_s);
  if (ending.clean) return;
  write_if_heard(stderr, fmt::format("warning: {}\n", about("failed while shutting down: its process " + ending.how)));
}

void Client::exchange(std::string_view place, double limit_s) {
  if (!process_) fail("has failed before");
  Delivery delivery = process_->channel().send(message_, limit_s);
  if (delivery == Delivery::kDone) delivery = process_->channel().receive(message_, limit_s);
  if (delivery == Delivery::kClosed) {
    fail(fmt::format("crashed {}: its process {}", place, process_->finish(library_->time_limit_s).how));
  }
  if (delivery == Delivery::kTimedOut) {
    const std::string what =
        fmt::format("hung {}: no answer in {} s; if it is only slow, raise --plugin-timeout", place, limit_s);
    library_->ruin = about(what);
    fail(what);
  }
  unread_ = message_;
  const auto reply = take<Reply>();
  if (!reply.complaint.empty()) fail(reply.complaint);
  own_ms_ += reply.own_ms;
}

void Client::fail(std::string_view what) {
  process_.reset();
  throw StrategyFailure(about(what));
}

std::string Client::about(std::string_view what) const {
  return fmt::format("the plug-in {} {}", library_->path, what);
}

}  // namespace sensebench::plugin
