// The one file that knows toml++.

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "bench/settings/setting.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr int kDeepestToml = 32;

Setting from_toml(const toml::node& node, const std::string& name, bool with_line, int depth) {
  Setting setting{.origin = with_line ? fmt::format("{}:{}", name, node.source().begin.line) : name};
  if (depth > kDeepestToml) {
    throw Error(
        fmt::format("{}: values are nested more than {} deep; no key needs that", setting.origin, kDeepestToml));
  }
  if (const toml::table* table = node.as_table()) {
    if (table->size() > kMaxTableKeys)
      throw Error(
          fmt::format("{}: a table has more than {} keys; no scenario needs that", setting.origin, kMaxTableKeys));
    // In the order of the file, which toml++ does not keep.
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, value] : *table) entries.emplace_back(&key, &value);
    std::ranges::stable_sort(entries, std::less{}, [](const auto& entry) {
      return std::pair(entry.first->source().begin.line, entry.first->source().begin.column);
    });
    for (const auto& [key, value] : entries) {
      Setting item = from_toml(*value, name, with_line, depth + 1);
      item.key = key->str();
      if (const Setting* twin = setting.find(item.key)) {
        throw Error(
            fmt::format("{}: {} is set already, at {}; keep one of the two", item.origin, item.key, twin->origin));
      }
      setting.items.push_back(std::move(item));
    }
  } else if (const toml::array* array = node.as_array()) {
    setting.type = Setting::Type::kList;
    for (const toml::node& value : *array) setting.items.push_back(from_toml(value, name, with_line, depth + 1));
  } else if (node.is_string()) {
    setting = Setting::of_text(node.as_string()->get(), setting.origin);
  } else if (node.is_integer()) {
    setting = Setting::of_number(static_cast<double>(node.as_integer()->get()), setting.origin);
  } else if (node.is_floating_point()) {
    setting = Setting::of_number(node.as_floating_point()->get(), setting.origin);
  } else if (node.is_boolean()) {
    setting.type = Setting::Type::kSwitch;
    setting.number = node.as_boolean()->get() ? 1 : 0;
  } else {
    throw Error(fmt::format("{}: no key takes a date or a time; put text in quotes", setting.origin));
  }
  return setting;
}

/// toml++ recurses once for each part of a dotted key, with no bound of its own.
void refuse_endless_keys(std::string_view text, const std::string& name) {
  constexpr int kMostDots = 256;
  int line = 1;
  int dots = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    dots = c == '\n' || c == ',' || c == '=' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > kMostDots)
      throw Error(fmt::format("{}:{}: a key has more than {} parts; shorten it", name, line, kMostDots));
  }
}

}  // namespace

Setting parse_toml(std::string_view text, const std::string& name) {
  refuse_endless_keys(text, name);
  try {
    return from_toml(toml::parse(text), name, true, 0);
  } catch (const toml::parse_error& error) {
    const std::string_view fault = error.description();
    const bool is_escape = fault.find("escape sequence") != fault.npos || fault.find("unicode scalar") != fault.npos;
    throw Error(fmt::format("{}:{}: not valid TOML: {}{}", name, error.source().begin.line, fault,
                            is_escape ? "; put a path with backslashes in 'single quotes'" : ""));
  }
}

Setting parse_flag_value(std::string_view text, const std::string& flag) {
  refuse_endless_keys(text, flag);
  const auto attempt = [&](const std::string& value) -> std::optional<Setting> {
    try {
      const toml::table table = toml::parse("value = " + value);
      if (table.size() == 1) return from_toml(*table.get("value"), flag, false, 0);
    } catch (const toml::parse_error&) {
      return std::nullopt;
    }
    return std::nullopt;
  };
  const std::string bare(trimmed(text));
  if (auto value = attempt(bare.starts_with('.') ? "0" + bare : bare)) return *value;
  if (auto list = attempt("[" + bare + "]"); list && !bare.empty()) return *list;
  if (bare.starts_with('[') || bare.starts_with('{')) {
    throw Error(fmt::format("{}: {} is not a TOML value; put text in quotes and close every bracket", flag, bare));
  }
  return Setting::of_text(bare, flag);
}

}  // namespace sensebench
