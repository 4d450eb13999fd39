#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <fmt/format.h>

namespace sensebench::page {

/// Markup. All other text is escaped on its way into it, so that no name can be forgotten.
struct Html {
  std::string markup;

  bool empty() const { return markup.empty(); }
  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }
};

/// Escaped, and cut short if it is longer than anyone would read.
std::string as_markup(std::string_view text);
inline std::string_view as_markup(const Html& html) { return html.markup; }
template <typename Number>
  requires std::is_arithmetic_v<Number>
Number as_markup(Number number) {
  return number;
}

/// As fmt::format, with each argument escaped unless it is Html.
template <typename... Arguments>
Html html(const char* pattern, const Arguments&... arguments) {
  return {fmt::format(fmt::runtime(pattern), as_markup(arguments)...)};
}

/// A drawing in an <img>, where nothing in it can run or be fetched.
Html picture(std::string_view svg, std::string_view description);

/// Each of these is empty if its content is.
Html card(std::string_view title, const Html& content);
Html section(std::string_view title, std::string_view lead, const Html& content);

struct Tab {
  std::string label;
  Html content;
};

/// Makes sets of tabs, which need names of their own within a page.
class TabMaker {
 public:
  /// The first that has content is open. A lone one gets no label.
  Html operator()(std::vector<Tab> tabs);

 private:
  int sets_ = 0;
};

}  // namespace sensebench::page
