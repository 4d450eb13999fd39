#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sensebench {

/// A value from a scenario file or a flag, which remembers where it was written. Scenarios are layers of these: the
/// defaults, the file, the suite's case, the flags.
struct Setting {
  enum class Type : std::uint8_t { kTable, kList, kText, kNumber, kSwitch };

  Type type = Type::kTable;
  std::string origin;  ///< "guards.toml:14" or "--agents".
  std::string key;     ///< Its name, as an item of a table.
  std::vector<Setting> items;
  std::string text;
  double number = 0;  ///< For a switch, 1 or 0.

  static Setting of_text(std::string text, std::string origin);
  static Setting of_number(double number, std::string origin);

  /// The item of a table with this key in any letter case, or null.
  const Setting* find(std::string_view name) const;
  Setting* find(std::string_view name);
  void erase(std::string_view name);

  /// Lays `over` on top: tables merge key by key, and anything else replaces what was there.
  void overlay(const Setting& over);
  /// Overlays `value` at a path such as "sight.zones[2].angle", making tables on the way.
  void set(std::string_view path, const Setting& value);

  /// The value as TOML on one line.
  std::string to_toml() const;
};

/// A TOML string, with its quotes.
inline std::string toml_quoted(const std::string& text) { return Setting::of_text(text, "").to_toml(); }

/// A TOML key, in quotes if it needs them.
std::string toml_key(const std::string& key);

/// The origin of the settings that a worker process receives from its parent, with all layers merged.
inline constexpr const char* kHandedOnSettings = "the scenario";

/// `name` stands for the text in messages.
Setting parse_toml(std::string_view text, const std::string& name);

/// A value as typed after a flag: TOML, a list without its brackets, or else bare text.
Setting parse_flag_value(std::string_view text, const std::string& flag);

}  // namespace sensebench
