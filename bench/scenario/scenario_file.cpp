#include "bench/scenario/scenario_file.hpp"

#include <fmt/format.h>

#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

const Setting* first_undecoded_name(const Setting& setting) {
  const std::string key = lower_case(setting.key);
  if (key == "description" || key == "reason") return nullptr;
  if (has_undecoded_bytes(key) || has_undecoded_bytes(setting.text)) return &setting;
  for (const Setting& item : setting.items) {
    if (const Setting* found = first_undecoded_name(item)) return found;
  }
  return nullptr;
}

}  // namespace

Setting read_scenario_file(const std::filesystem::path& path, const std::string& encoding) {
  const std::string text = decode_ascii_based(read_file(path), encoding);
  if (has_zero_bytes(text)) throw Error(fmt::format("{} is not TOML; {}", path.string(), kZeroBytesAdvice));
  Setting settings = parse_toml(text, path.string());
  if (const Setting* name = first_undecoded_name(settings)) {
    throw Error(fmt::format("{}: a name is '{:.60}'; {}", name->origin,
                            has_undecoded_bytes(name->key) ? name->key : name->text, kUndecodedAdvice));
  }
  return settings;
}

}  // namespace sensebench
