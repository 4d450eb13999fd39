#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "core/base/error.hpp"
#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

// What passes between the harness and a plug-in's process. Both are the same program, so plain values go as they lie in
// memory. The process starts by sending an empty message. Then it answers each request with a Reply and, unless that
// holds a complaint, the values listed here.

namespace sensebench::plugin {

enum class Request : std::uint8_t {
  kLoad,       ///< -> Description
  kPrepare,    ///< Level, Rule, NavMesh, Task ->
  kCreate,     ///< ->
  kBeginTick,  ///< Frame ->
  kSense,      ///< the due observers -> Work, Reports
  kMemory,     ///< -> bytes
};

struct Reply {
  std::string complaint;  ///< What went wrong, worded to follow the plug-in's name.
  double own_ms = 0;      ///< Spent in the plug-in's code.
};

struct Description {
  std::uint32_t version = 0;
  std::uint32_t senses = 0;
  std::uint32_t exact = 0;
  std::string options;
};

struct Option {
  std::string name;  ///< In lower case.
  std::string value;
};

struct Task {
  std::uint32_t sense = 0;
  std::uint32_t threads = 1;
  std::vector<Option> options;
};

/// A percept that nobody has checked yet.
struct Report {
  std::uint32_t observer = 0;
  std::uint32_t target = 0;
  std::uint32_t grade = 0;
};

template <typename T, typename... Listed>
concept OneOf = (std::is_same_v<std::remove_const_t<T>, Listed> || ...);

/// The fields of a struct that owns memory. One that gains a field stops compiling until it is listed under its count.
template <typename T>
auto fields_of(T& value) {
  if constexpr (OneOf<T, Rule>) {
    auto& [a] = value;
    return std::tie(a);
  } else if constexpr (OneOf<T, Reply, Option>) {
    auto& [a, b] = value;
    return std::tie(a, b);
  } else if constexpr (OneOf<T, Task>) {
    auto& [a, b, c] = value;
    return std::tie(a, b, c);
  } else if constexpr (OneOf<T, Description, Level, NavMesh, Kind>) {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  } else if constexpr (OneOf<T, Walls>) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else if constexpr (OneOf<T, HearingRule>) {
    auto& [a, b, c, d, e, f, g] = value;
    return std::tie(a, b, c, d, e, f, g);
  } else if constexpr (OneOf<T, Group, SightRule>) {
    auto& [a, b, c, d, e, f, g, h] = value;
    return std::tie(a, b, c, d, e, f, g, h);
  } else {
    static_assert(OneOf<T, Frame>);
    auto& [a, b, c, d, e, f, g, h, i] = value;
    return std::tie(a, b, c, d, e, f, g, h, i);
  }
}

template <typename T>
concept List = requires(T list) { list.size(); };
template <typename T>
concept FlatList = requires(T list) { list.data(); } && std::is_trivially_copyable_v<typename T::value_type>;

/// Appends a value to a message.
template <typename T>
void pack(std::string& message, const T& value) {
  if constexpr (FlatList<T>) {
    pack(message, value.size());
    message.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
  } else if constexpr (List<T>) {
    pack(message, value.size());
    for (const auto& item : value) pack<typename T::value_type>(message, item);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    std::apply([&](const auto&... fields) { (pack(message, fields), ...); }, fields_of(value));
  }
}

/// Takes a value off the front of a message. A plug-in can write all over its process, so no length is trusted.
template <typename T>
T unpack(std::string_view& message) {
  const auto require = [&](std::size_t count, std::size_t bytes_each) {
    if (count > message.size() / bytes_each) throw Error("damaged the memory of its process");
  };
  const auto take = [&](void* to, std::size_t bytes) {
    require(bytes, 1);
    if (bytes > 0) std::memcpy(to, message.data(), bytes);
    message.remove_prefix(bytes);
  };
  T value{};
  if constexpr (FlatList<T>) {
    const auto count = unpack<std::size_t>(message);
    require(count, sizeof(typename T::value_type));
    value.resize(count);
    take(value.data(), std::span(value).size_bytes());
  } else if constexpr (List<T>) {
    for (auto left = unpack<std::size_t>(message); left > 0; --left) {
      value.push_back(unpack<typename T::value_type>(message));
    }
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    take(&value, sizeof value);
  } else {
    std::apply([&]<typename... Field>(Field&... fields) { ((fields = unpack<Field>(message)), ...); },
               fields_of(value));
  }
  return value;
}

}  // namespace sensebench::plugin
