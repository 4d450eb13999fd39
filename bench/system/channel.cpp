#include <cstdint>

#include "bench/system/process.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

struct MessageHeader {
  std::uint64_t bytes = 0;
  /// The complement of `bytes`, so that a stray write is not taken for a length.
  std::uint64_t check = ~std::uint64_t{0};
};

}  // namespace

void Channel::refuse_without_parent() {
  throw Error("this command is for sensebench's own use; `sensebench --help` lists the others");
}

Delivery Channel::send(std::string_view message, double limit_s) const {
  const MessageHeader header{message.size(), ~std::uint64_t{message.size()}};
  const Delivery delivery = send_bytes(&header, sizeof header, limit_s);
  return delivery == Delivery::kDone ? send_bytes(message.data(), message.size(), limit_s) : delivery;
}

Delivery Channel::receive(std::string& message, double limit_s) const {
  MessageHeader header;
  const Delivery delivery = receive_bytes(&header, sizeof header, limit_s);
  if (delivery != Delivery::kDone) return delivery;
  if (header.check != ~header.bytes) return Delivery::kClosed;
  message.resize(header.bytes);
  return receive_bytes(message.data(), message.size(), limit_s);
}

}  // namespace sensebench
