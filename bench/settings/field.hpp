#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "bench/settings/setting.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/vec3.hpp"

namespace sensebench {

/// A setting read as the type that its key wants. Whatever does not fit throws an Error with its place and its path.
class Field {
 public:
  Field(const Setting& setting, std::string path) : setting_(&setting), path_(std::move(path)) {}

  const Setting& setting() const { return *setting_; }
  const std::string& path() const { return path_; }
  bool is(Setting::Type type) const { return setting_->type == type; }

  double number(Range range) const;
  std::uint64_t whole(Range range) const;
  bool flag() const;
  std::string text() const;
  Vec3 vec3() const;
  /// The index of the name that the text is, in any letter case.
  std::size_t choice(const std::vector<std::string>& names) const;
  /// The same for each item of a list, or for each part of one text between its commas.
  std::vector<std::size_t> choices(const std::vector<std::string>& names) const;
  /// The items of a list; any other value is a list of one.
  std::vector<Field> list() const;
  std::vector<std::string> texts() const;
  /// Two numbers of which the first is not the greater.
  std::pair<double, double> interval(Range range) const;
  /// One number stands for both ends.
  std::pair<double, double> number_or_interval(Range range) const;

  /// Throws "guards.toml:14: PATH is VALUE; ADVICE".
  [[noreturn]] void reject(std::string_view advice) const;
  /// The same for a key that would have no effect, unless it comes from run.json or from a parent process.
  void reject_as_unused(std::string_view advice) const;

  bool is_from_flag() const;
  /// Whether this key is in the same file as `other`, or on the command line. Otherwise a conflict between the two is
  /// no mistake, as this key's file may also be used without `other`.
  bool is_tied_to(const Field& other) const;

 private:
  const Setting* setting_;
  std::string path_;
};

/// Reads a table key by key. The keys asked for are the known ones, so finish() can tell a typo.
class Fields {
 public:
  explicit Fields(Field table);

  std::optional<Field> operator[](std::string_view key);
  Field require(std::string_view key);
  /// The items of a list, or none if the key is absent.
  std::vector<Field> list(std::string_view key);
  /// Every item, for a table whose keys are the user's own names.
  std::vector<Field> all();

  /// Each of these leaves `out` as it is when the key is absent.
  template <typename T>
    requires std::is_arithmetic_v<T>
  void read(std::string_view key, T& out, Range range) {
    if (const auto field = (*this)[key]) {
      out = std::is_integral_v<T> ? static_cast<T>(field->whole(range)) : static_cast<T>(field->number(range));
    }
  }
  template <typename T>
  void read(std::string_view key, std::optional<T>& out, Range range) {
    if (table_.setting().find(key) != nullptr) out.emplace();
    T ignored{};
    read(key, out ? *out : ignored, range);
  }
  void read(std::string_view key, bool& out);
  void read(std::string_view key, std::string& out);
  void read(std::string_view key, std::vector<std::string>& out);
  void read(std::string_view key, Vec3& out);

  /// Throws for a key that nobody asked for.
  void finish() const;

 private:
  std::string path_of(std::string_view key) const;

  Field table_;
  std::vector<std::string> known_;
};

}  // namespace sensebench
