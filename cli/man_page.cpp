#include <string>
#include <string_view>

#include <fmt/format.h>

#include "bench/results/provenance.hpp"
#include "bench/text/names.hpp"
#include "cli/command.hpp"

namespace sensebench {
namespace {

constexpr std::string_view kManHead = R"(.nh
.ad l
.SH NAME
sensebench \- time and judge the sight and hearing of game characters
.SH SYNOPSIS
.B sensebench
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
sensebench plays a crowd on a level, times ways to compute what each agent sees and hears, and judges their answers
against a slow, plain reference.
It does the same for your own sensor, as a plug-in or from a trace that your engine recorded.
.PP
.I SCENARIO
is a scenario or suite file, or a built-in name.
Flags win over the file.
Units are metres, seconds and degrees, and Y is up.
)";

constexpr std::string_view kManTail = R"(.SH EXIT STATUS
.TP
.B 0
All checks hold.
.TP
.B 1
A check failed: an exact strategy has a defect, a limit or budget is broken, or there is a regression.
.TP
.B 2
Bad usage or input, an I/O error, a plug-in that failed, or nothing was judged.
.TP
.B 3
A check is inconclusive; only with
.BR \-\-strict .
.SH ENVIRONMENT
.TP
.B SENSEBENCH_CACHE
The folder for baked navmeshes, and for all else that is kept between runs.
.TP
.B TMPDIR
The folder for scratch files.
.TP
.B NO_COLOR
Turns colour off.
.TP
.B GITHUB_STEP_SUMMARY
A file to which gate adds its summary.
.SH SEE ALSO
The manual, in
.I share/doc/sensebench/docs
under the prefix of the installation.
)";

/// Text that roff prints as it is, and that can be pasted into a shell.
std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";  // A line that starts with a dot would be a request.
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string man_section(const Command& command) {
  std::string text =
      fmt::format(".SS sensebench {} {}\n{}\n", command.name, roff_text(command.operands), roff_text(command.summary));
  for (const Flag& flag : command.flags) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff_text(flag.name), roff_text(flag.value),
                        roff_text(flag.help));
  }
  if (command.footer.empty()) return text;
  text += ".PP\n";
  for (const std::string& line : split(command.footer, '\n')) text += roff_text(line) + "\n.br\n";
  return text;
}

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(".TH SENSEBENCH 1 \"\" \"sensebench {}\"\n{}", provenance().version, kManHead);
  for (const Command& command : commands)
    page += fmt::format(".TP 12\n.B {}\n{}\n", command.name, roff_text(command.summary));
  page += ".SH COMMANDS\n";
  for (const Command& command : commands) page += man_section(command);
  return page.append(kManTail);
}

}  // namespace sensebench
