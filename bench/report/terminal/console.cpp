#include "bench/report/terminal/console.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fmt/format.h>

#include "bench/system/system.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

bool is_capable_terminal(std::FILE* stream) { return is_terminal(stream) && environment_variable("TERM") != "dumb"; }

bool takes_colour(std::FILE* stream) { return is_capable_terminal(stream) && !environment_variable("NO_COLOR"); }

std::size_t width_of(std::string_view text) {
  const auto starts_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(escape_terminal(text), starts_character));
}

std::string painted(const Span& span, bool colour) {
  constexpr std::array kCodes{0, 1, 2, 32, 33, 31};
  if (!colour || span.tone == Tone::kPlain) return escape_terminal(span.text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(span.tone)], escape_terminal(span.text));
}

bool put(std::FILE* stream, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

}  // namespace

Console::Console()
    : colour_out_(takes_colour(stdout)),
      colour_errors_(takes_colour(stderr)),
      shows_progress_(is_capable_terminal(stderr)) {}

Console::~Console() { clear_progress(); }

void Console::line(const std::vector<Span>& spans) {
  if (quiet_) return;
  std::string text;
  for (const Span& span : spans) text += painted(span, colour_out_);
  text.erase(text.find_last_not_of(' ') + 1);
  clear_progress();
  write_if_heard(stdout, text + "\n");
}

void Console::table(const std::vector<std::vector<Span>>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const std::vector<Span>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i].text));
  }
  for (const std::vector<Span>& row : rows) {
    std::vector<Span> spans;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::size_t padding = widths[i] - width_of(row[i].text);
      spans.push_back({std::string(2 + (i < text_columns ? 0 : padding), ' ')});
      spans.push_back({row[i].text, &row == &rows.front() && !row[i].text.empty() ? Tone::kStrong : row[i].tone});
      spans.push_back({std::string(i < text_columns ? padding : 0, ' ')});
    }
    line(spans);
  }
}

void Console::data(std::string_view bytes) {
  clear_progress();
  if (!put(stdout, bytes)) throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

void Console::progress(std::string_view step, double share_done) {
  if (quiet_ || !shows_progress_) return;
  const auto now = std::chrono::steady_clock::now();
  if (step == step_ && now - drawn_ < std::chrono::milliseconds(100)) return;
  step_ = step;
  drawn_ = now;
  constexpr std::size_t kBar = 20;
  const auto filled = static_cast<std::size_t>(std::clamp(share_done, 0.0, 1.0) * kBar);
  const std::string text =
      fmt::format("[{:<{}}] {:3.0f}% {}", std::string(filled, '#'), kBar, share_done * 100, escape_terminal(step));
  write_if_heard(stderr, "\r" + text.substr(0, static_cast<std::size_t>(terminal_columns(stderr) - 1)) + "\x1b[K");
}

void Console::inform(std::string_view message) {
  if (std::ranges::count(information_, message) > 0) return;
  information_.emplace_back(message);
  if (!output_reserved_) return line({{"note: ", Tone::kFaint}, {std::string(message)}});
  if (!quiet_) announce("note", Tone::kFaint, message);
}

void Console::warn(std::string_view message) {
  if (std::ranges::count(warnings_, message) > 0) return;
  warnings_.emplace_back(message);
  announce("warning", Tone::kWarning, message);
}

void Console::announce(std::string_view label, Tone tone, std::string_view message) {
  clear_progress();
  for (const std::string& part : split(message, '\n')) {
    write_if_heard(stderr, fmt::format("{} {}\n", painted({fmt::format("{}:", label), tone}, colour_errors_),
                                       escape_terminal(part)));
  }
}

void Console::clear_progress() {
  if (!step_.empty()) write_if_heard(stderr, "\r\x1b[K");
  step_.clear();
}

}  // namespace sensebench
