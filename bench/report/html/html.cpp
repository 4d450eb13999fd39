#include "bench/report/html/html.hpp"

#include <cstdint>

#include "bench/text/escape.hpp"

namespace sensebench::page {

std::string as_markup(std::string_view text) {
  constexpr std::size_t kMostBytes = 800;
  return escape_xml(text.substr(0, kMostBytes)) + (text.size() > kMostBytes ? "…" : "");
}

Html picture(std::string_view svg, std::string_view description) {
  if (svg.empty()) return {};
  Html data;
  for (const char c : svg) {
    const bool plain = c >= ' ' && c <= '~' && std::string_view("%#<>&'?").find(c) == std::string_view::npos;
    data.markup += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  }
  return html(R"(<img class="picture" alt="{}" src='data:image/svg+xml,{}'>)", description, data);
}

Html card(std::string_view title, const Html& content) {
  if (content.empty()) return {};
  return html("<figure class=\"card\"><figcaption>{}</figcaption>{}</figure>\n", title, content);
}

Html section(std::string_view title, std::string_view lead, const Html& content) {
  if (content.empty()) return {};
  return html("<section><h3>{}</h3><p class=\"lead\">{}</p>\n<div class=\"cards\">{}</div></section>\n", title, lead,
              content);
}

Html TabMaker::operator()(std::vector<Tab> tabs) {
  std::erase_if(tabs, [](const Tab& tab) { return tab.content.empty(); });
  if (tabs.size() < 2) return tabs.empty() ? Html{} : tabs.front().content;
  ++sets_;
  Html all;
  for (const Tab& tab : tabs) {
    all += html(R"(<input type="radio" name="t{0}" id="t{0}-{1}"{2}><label for="t{0}-{1}">{3}</label>)"
                R"(<div class="cards">{4}</div>)",
                sets_, &tab - tabs.data(), all.empty() ? " checked" : "", tab.label, tab.content);
  }
  return html("<div class=\"tabs\">{}</div>\n", all);
}

}  // namespace sensebench::page
