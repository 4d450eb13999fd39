#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sensebench {

/// The text of a JSON file. Names may be any bytes, so what is not UTF-8 becomes U+FFFD rather than an error.
inline std::string json_text(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace sensebench
