#include "bench/settings/setting.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::string toml_string(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<unsigned char>(c) < 0x20 || c == 0x7F ? fmt::format("\\u{:04X}", int{c}) : std::string(1, c);
  }
  return out + '"';
}

/// A key that was not set is an empty list, and a lone value is a list of one.
Setting as_list(const Setting& setting) {
  Setting list{.type = Setting::Type::kList, .origin = setting.origin, .key = setting.key};
  if (setting.type != Setting::Type::kTable || !setting.items.empty()) list.items.push_back(setting);
  return list;
}

}  // namespace

std::string toml_key(const std::string& key) {
  const bool bare =
      !key.empty() && lower_case(key).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
  return bare ? key : toml_string(key);
}

Setting Setting::of_text(std::string text, std::string origin) {
  return {.type = Type::kText, .origin = std::move(origin), .text = std::move(text)};
}

Setting Setting::of_number(double number, std::string origin) {
  return {.type = Type::kNumber, .origin = std::move(origin), .number = number};
}

const Setting* Setting::find(std::string_view name) const {
  if (type != Type::kTable) return nullptr;
  const auto found = std::ranges::find(items, lower_case(name), [](const Setting& s) { return lower_case(s.key); });
  return found == items.end() ? nullptr : &*found;
}

Setting* Setting::find(std::string_view name) { return const_cast<Setting*>(std::as_const(*this).find(name)); }

void Setting::erase(std::string_view name) {
  if (const Setting* item = find(name)) items.erase(items.begin() + (item - items.data()));
}

void Setting::overlay(const Setting& over) {
  // A sense that is switched off keeps its items, so that a later layer can switch it on as it was.
  const bool is_sense = lower_case(key) == "sight" || lower_case(key) == "hearing";
  const auto switch_or_table = [](const Setting& s) { return s.type == Type::kSwitch || s.type == Type::kTable; };
  if (is_sense && !items.empty() && switch_or_table(*this) && switch_or_table(over)) {
    type = over.type == Type::kSwitch && over.number == 0 ? Type::kSwitch : Type::kTable;
    origin = over.origin;
    if (over.type == Type::kSwitch) return;
  }
  if (type != Type::kTable || over.type != Type::kTable) {
    std::string kept_key = std::move(key);
    *this = over;
    key = std::move(kept_key);
    return;
  }
  origin = over.origin;
  for (const Setting& item : over.items) {
    if (Setting* under = find(item.key)) {
      under->overlay(item);
    } else {
      items.push_back(item);
    }
  }
}

void Setting::set(std::string_view path, const Setting& value) {
  std::string dotted(path);
  std::ranges::replace(dotted, '[', '.');
  std::erase(dotted, ']');
  const std::vector<std::string> steps = split(dotted, '.');
  constexpr std::size_t kDeepest = 8;
  if (steps.size() > kDeepest || std::ranges::count(steps, "") > 0) {
    throw Error(fmt::format("{}: '{}' is not a key; write one like sight.zones[0].range", value.origin, path));
  }

  Setting* at = this;
  for (const std::string& step : steps) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
    const bool numbered = error == std::errc{} && end == step.data() + step.size();
    if (numbered && at != this && at->type != Type::kList) *at = as_list(*at);
    if (at->type == Type::kList) {
      if (!numbered || index > at->items.size()) {
        throw Error(fmt::format("{}: in {}, '{}' is no item of the list; use a number from 0 to {}, which adds one",
                                value.origin, path, step, at->items.size()));
      }
      if (index == at->items.size()) at->items.push_back({.origin = value.origin});
      at = &at->items[index];
      continue;
    }
    if (at->type != Type::kTable) at->overlay({.origin = value.origin});
    Setting* item = at->find(step);
    at = item != nullptr ? item : &at->items.emplace_back(Setting{.origin = value.origin, .key = step});
  }
  at->overlay(value);
}

std::string Setting::to_toml() const {
  if (type == Type::kText) return toml_string(text);
  if (type == Type::kNumber) return fmt::format("{}", number);
  if (type == Type::kSwitch) return number != 0 ? "true" : "false";
  std::string inner;
  for (const Setting& item : items) {
    inner += fmt::format("{}{}{}", inner.empty() ? "" : ", ", type == Type::kTable ? toml_key(item.key) + " = " : "",
                         item.to_toml());
  }
  return type == Type::kTable ? "{ " + inner + " }" : "[" + inner + "]";
}

}  // namespace sensebench
