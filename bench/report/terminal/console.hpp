#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/system/monitor.hpp"

namespace sensebench {

enum class Tone : std::uint8_t { kPlain, kStrong, kFaint, kGood, kWarning, kBad };

struct Span {
  std::string text;
  Tone tone = Tone::kPlain;
};

/// The terminal. Results go to standard output; progress, warnings and errors to standard error. Colour is for
/// terminals alone and obeys NO_COLOR, and control characters in text are shown rather than obeyed.
class Console final : public Monitor {
 public:
  Console();
  ~Console() override;

  /// From now on, only warnings, failures and errors show.
  void be_quiet() { quiet_ = true; }

  /// Standard output is for data() alone, so inform() goes to standard error.
  void reserve_output() { output_reserved_ = true; }

  void line(const std::vector<Span>& spans);
  void line(std::string text = {}, Tone tone = Tone::kPlain) { line({{std::move(text), tone}}); }
  /// Rows in columns, under the first as their heading. The first `text_columns` are set left, and the others right.
  void table(const std::vector<std::vector<Span>>& rows, std::size_t text_columns = 1);
  /// A command's own product, as it is, even when quiet. Throws an Error if it cannot be written.
  void data(std::string_view bytes);

  void progress(std::string_view step, double share_done) override;
  /// Each message shows once, as does each warning.
  void inform(std::string_view message) override;
  const std::vector<std::string>& information() const { return information_; }
  void warn(std::string_view message) override;
  /// Those that have shown, in order.
  const std::vector<std::string>& warnings() const { return warnings_; }
  void inconclusive(std::string_view message) { announce("inconclusive", Tone::kWarning, message); }
  void failure(std::string_view message) { announce("failed", Tone::kBad, message); }
  void error(std::string_view message) { announce("error", Tone::kBad, message); }

 private:
  void announce(std::string_view label, Tone tone, std::string_view message);
  void clear_progress();

  bool quiet_ = false;
  bool output_reserved_ = false;
  bool colour_out_;
  bool colour_errors_;
  bool shows_progress_;
  std::string step_;  ///< Empty when no progress is on the screen.
  std::chrono::steady_clock::time_point drawn_;
  std::vector<std::string> information_;
  std::vector<std::string> warnings_;
};

}  // namespace sensebench
