#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace sensebench::test {

/// A tab of headless Chromium, driven through the DevTools protocol on a pipe. No host name resolves in it.
class Browser {
 public:
  static bool is_installed();

  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Returns when the page has loaded.
  void open(const std::filesystem::path& file);
  /// `scheme` is "light" or "dark".
  void set_screen(int width_px, const std::string& scheme);
  /// The value of a JavaScript expression, awaited. `all(selector)` gives an array of elements.
  nlohmann::json evaluate(const std::string& expression);

  /// Since the last open(): all that the console got, and each URL asked for but the page's own and data: ones.
  const std::vector<std::string>& messages() const { return messages_; }
  const std::vector<std::string>& requests() const { return requests_; }

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();

  TempFolder folder_;
  std::FILE* commands_ = nullptr;
  std::ifstream answers_;
  int calls_ = 0;
  std::string session_;
  std::string page_url_;
  bool loaded_ = false;
  std::vector<std::string> messages_;
  std::vector<std::string> requests_;
};

}  // namespace sensebench::test
