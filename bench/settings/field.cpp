#include "bench/settings/field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::string_view file_of_setting(const Setting& setting) {
  return std::string_view(setting.origin).substr(0, setting.origin.rfind(':'));
}

}  // namespace

void Field::reject(std::string_view advice) const {
  constexpr std::size_t kLongestShown = 60;
  std::string value = setting_->to_toml();
  if (value.size() > kLongestShown) value = is(Setting::Type::kTable) ? "a table" : "a long value";
  throw Error(fmt::format("{}: {} is {}; {}", setting_->origin, path_, value, advice));
}

void Field::reject_as_unused(std::string_view advice) const {
  if (!setting_->origin.ends_with("run.json") && file_of_setting(*setting_) != kHandedOnSettings) reject(advice);
}

// A file's name may start with dashes too, but it comes with a line or a folder.
bool Field::is_from_flag() const {
  return setting_->origin.starts_with("--") && setting_->origin.find_first_of(":/\\") == std::string::npos;
}

bool Field::is_tied_to(const Field& other) const {
  return is_from_flag() || file_of_setting(*setting_) == file_of_setting(*other.setting_);
}

double Field::number(Range range) const {
  if (!is(Setting::Type::kNumber) || std::isnan(setting_->number)) reject("it must be a number " + range.in_words());
  if (!range.holds(setting_->number)) reject("it must be " + range.in_words());
  return setting_->number;
}

std::uint64_t Field::whole(Range range) const {
  if (!is(Setting::Type::kNumber) || setting_->number != std::floor(setting_->number)) {
    reject("it must be a whole number " + range.in_words());
  }
  return static_cast<std::uint64_t>(number(range));
}

bool Field::flag() const {
  if (!is(Setting::Type::kSwitch)) reject("it must be true or false");
  return setting_->number != 0;
}

std::string Field::text() const {
  if (!is(Setting::Type::kText)) reject("it must be text in quotes");
  return setting_->text;
}

Vec3 Field::vec3() const {
  const std::vector<Field> parts = list();
  if (parts.size() != 3) reject("it must be three numbers, like [1, 0, 2]");
  return narrow(Vec3d{parts[0].number(kCoordinate), parts[1].number(kCoordinate), parts[2].number(kCoordinate)});
}

std::size_t Field::choice(const std::vector<std::string>& names) const {
  const std::optional<std::size_t> index = index_of_name(setting_->text, names);
  if (!is(Setting::Type::kText) || !index) reject(suggest(setting_->text, names));
  return *index;
}

std::vector<std::size_t> Field::choices(const std::vector<std::string>& names) const {
  std::vector<std::size_t> chosen;
  if (is(Setting::Type::kText) && !index_of_name(setting_->text, names)) {
    for (const std::string& part : texts()) {
      const Setting item = Setting::of_text(part, setting_->origin);
      chosen.push_back(Field(item, path_).choice(names));
    }
  } else {
    for (const Field& item : list()) chosen.push_back(item.choice(names));
  }
  return chosen;
}

std::vector<Field> Field::list() const {
  if (!is(Setting::Type::kList)) return {*this};
  std::vector<Field> items;
  items.reserve(setting_->items.size());
  for (const Setting& item : setting_->items) items.emplace_back(item, fmt::format("{}[{}]", path_, items.size()));
  return items;
}

std::vector<std::string> Field::texts() const {
  if (is(Setting::Type::kText)) return split(setting_->text, ',');
  std::vector<std::string> values;
  for (const Field& item : list()) values.push_back(item.text());
  return values;
}

std::pair<double, double> Field::interval(Range range) const {
  const std::vector<Field> ends = list();
  if (ends.size() != 2) reject("it must be two numbers, like [0.2, 0.4]");
  const std::pair<double, double> values{ends[0].number(range), ends[1].number(range)};
  if (values.first > values.second) reject("put the smaller number first");
  return values;
}

std::pair<double, double> Field::number_or_interval(Range range) const {
  return is(Setting::Type::kList) ? interval(range) : std::pair(number(range), number(range));
}

Fields::Fields(Field table) : table_(std::move(table)) {
  if (!table_.is(Setting::Type::kTable)) table_.reject("it must be a table of keys");
}

std::string Fields::path_of(std::string_view key) const {
  return table_.path().empty() ? std::string(key) : fmt::format("{}.{}", table_.path(), key);
}

std::optional<Field> Fields::operator[](std::string_view key) {
  if (!index_of_name(key, known_)) known_.push_back(lower_case(key));
  const Setting* item = table_.setting().find(key);
  if (item == nullptr) return std::nullopt;
  return Field(*item, path_of(key));
}

Field Fields::require(std::string_view key) {
  if (auto field = (*this)[key]) return *field;
  const std::vector<std::string> wanted{std::string(key)};
  for (const Setting& item : table_.setting().items) {
    if (!index_of_name(item.key, known_) && nearest_name(item.key, wanted)) {
      throw Error(fmt::format("{}: unknown key {}; did you mean '{}'?", item.origin, path_of(item.key), key));
    }
  }
  throw Error(fmt::format("{}: {} is missing; add it", table_.setting().origin, path_of(key)));
}

std::vector<Field> Fields::list(std::string_view key) {
  const auto field = (*this)[key];
  return field ? field->list() : std::vector<Field>{};
}

std::vector<Field> Fields::all() {
  std::vector<Field> items;
  for (const Setting& item : table_.setting().items) items.push_back(*(*this)[item.key]);
  return items;
}

void Fields::read(std::string_view key, bool& out) {
  if (const auto field = (*this)[key]) out = field->flag();
}

void Fields::read(std::string_view key, std::string& out) {
  if (const auto field = (*this)[key]) out = field->text();
}

void Fields::read(std::string_view key, std::vector<std::string>& out) {
  if (const auto field = (*this)[key]) out = field->texts();
}

void Fields::read(std::string_view key, Vec3& out) {
  if (const auto field = (*this)[key]) out = field->vec3();
}

void Fields::finish() const {
  for (const Setting& item : table_.setting().items) {
    if (!index_of_name(item.key, known_)) {
      throw Error(fmt::format("{}: unknown key {}; {}", item.origin, path_of(item.key), suggest(item.key, known_)));
    }
  }
}

}  // namespace sensebench
