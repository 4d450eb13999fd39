#include "bench/report/html/page.hpp"

#include <algorithm>

#include "bench/report/html/replay_script.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/scan_record.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

/// About what the charts and the plan of one crowd size take.
constexpr std::size_t kChartBytesAComparison = 200'000;
constexpr std::size_t kFewPictureBytes = 60'000;

Html findings_list(const Findings& findings, const ChecksMade& checks) {
  Html items;
  const auto add = [&](std::vector<std::string> messages, const char* style, const char* label) {
    constexpr std::size_t kMostMessages = 12;
    const std::size_t count = messages.size();
    if (count > kMostMessages) {
      messages.resize(kMostMessages - 1);
      messages.push_back(fmt::format("{} more are in run.json", count - messages.size()));
    }
    for (const std::string& message : messages)
      items += html(R"(<li><b class="{}">{}</b> {}</li>)", style, label, message);
  };
  add(findings.errors, "bad", "error");
  add(findings.diagnoses, "unsure", "diagnosis");
  add(findings.failures, "bad", "failed");
  add(findings.inconclusive, "unsure", "inconclusive");
  add(findings.warnings, "unsure", "warning");
  add(checks.made, "", "checked");
  add(checks.missing, "unsure", "not checked");
  add(checks.out_of_scope, "faint", "not checked");
  add(findings.notes, "faint", "note");
  return items.empty() ? Html{} : html("<ul class=\"findings\">{}</ul>\n", items);
}

Html status_badge(const Findings& findings, const ChecksMade& checks) {
  if (!findings.errors.empty()) return html(R"(<b class="badge bad">✕ error</b>)");
  if (!findings.failures.empty()) return html(R"(<b class="badge bad">✕ failed</b>)");
  if (!findings.inconclusive.empty()) return html(R"(<b class="badge unsure">? inconclusive</b>)");
  if (checks.all_hold()) return html(R"(<b class="badge good">✓ passed</b>)");
  if (checks.gate_objects) return html(R"(<b class="badge unsure">changed</b>)");
  return html(R"(<b class="badge faint">{}</b>)", checks.made.empty() ? "measured, not checked" : "partly checked");
}

std::string size_of_case(const Tables& tables, const CaseResult* result) {
  std::string text = tables.key.level;
  if (result == nullptr) return text;
  for (const Comparison& comparison : result->comparisons) {
    text += fmt::format(" · {}, {}, {}", counted(comparison.agents, "agent"), counted(comparison.targets, "target"),
                        counted(comparison.ticks, "tick"));
  }
  return text;
}

Html case_article(const Tables& tables, const FileSet& files, const Results& run,
                  std::span<const StoreyFigures> all_figures, std::size_t picture_bytes, Layout& layout) {
  const auto found = std::ranges::find(run.cases, tables.key.case_name, &CaseResult::name);
  const CaseResult* result = found == run.cases.end() ? nullptr : &*found;
  const Setting* tick_hz = result != nullptr ? result->settings.find("tick_hz") : nullptr;
  Html article = html("<h2>{}</h2><p class=\"lead\">{}</p>\n", tables.key.case_name, size_of_case(tables, result));
  article += outcomes_section(tables, layout);
  article += heat_maps_section(tables, files, picture_bytes, layout);
  article += capacity_section(tables, layout);
  const bool reactions_lead = run.command == "budget";
  if (reactions_lead) article += reactions_section(tables, layout);
  article += breakdown_section(tables, layout);
  article += trade_offs_section(tables, layout);
  article += scaling_section(tables, tick_hz != nullptr && tick_hz->number > 0 ? tick_hz->number : 60, layout);
  article += tick_times_section(tables, layout);
  if (!reactions_lead) article += reactions_section(tables, layout);
  article += detection_section(tables, layout);
  article += plans_section(tables, all_figures, picture_bytes, layout);
  return article;
}

/// The links to the cases, then the cases.
Html all_cases(const Tables& tables, const FileSet& files, const Results& run,
               std::span<const StoreyFigures> all_figures, Layout& layout) {
  const std::vector<Tables> cases = tables.by_case();
  Html links;
  Html body;
  std::size_t comparisons_to_come = 0;
  for (const Tables& each : cases) comparisons_to_come += each.by_crowd().size();
  std::size_t shown = 0;
  for (const Tables& each : cases) {
    // Each comparison gets an even share of the room that is left, and always enough for a few pictures.
    const std::size_t comparisons = each.by_crowd().size();
    const std::size_t room = kBodyBytes - body.markup.size() - links.markup.size();
    const std::size_t share =
        std::max(room / comparisons_to_come, kChartBytesAComparison + kFewPictureBytes) - kChartBytesAComparison;
    const Html link = html(R"(<a href="#c{}">{}</a>)", shown, each.key.case_name);
    // Where the charts take more than was foreseen, pictures and replays give way before the case does.
    Html article;
    for (std::size_t picture_bytes = share * comparisons;; picture_bytes /= 2) {
      article = html("<article id=\"c{}\">{}</article>\n", shown,
                     case_article(each, files, run, all_figures, picture_bytes, layout));
      if (article.markup.size() + link.markup.size() <= room || picture_bytes <= kFewPictureBytes) break;
    }
    if (article.markup.size() + link.markup.size() > room) break;
    body += article;
    links += link;
    comparisons_to_come -= comparisons;
    ++shown;
  }
  if (shown < cases.size()) {
    links +=
        html(R"(<p class="small">There is no room for the last {}. See the CSV files, or run fewer with --filter.</p>)",
             counted(cases.size() - shown, "case"));
  }
  return (cases.size() > 1 || shown == 0 ? html("<nav>{}</nav>\n", links) : Html{}) + body;
}

PageContent run_content(const FileSet& files, const Results& run, Layout& layout) {
  const Tables tables = read_tables(files);
  const auto pictures = files.find(kFiguresFile);
  const std::vector<StoreyFigures> all_figures = read_figures_file(pictures == files.end() ? "" : pictures->second);
  const ChecksMade checks = checks_made(files, tables, run);
  return {status_badge(run.findings, checks), conclusion_of(tables, run, checks), checks,
          all_cases(tables, files, run, all_figures, layout)};
}

Html whole_page(const FileSet& files) {
  const Results run = parse_run_record(files.at("run.json"), "run.json");
  std::vector<std::string> parts = provenance_in_words(files.at("run.json"));
  Html machines = keep_the_first(parts);
  for (const std::string& part : parts) machines += html("<div>{}</div>", part);
  Layout layout;
  const auto [badge, conclusion, checks, main] =
      run.command == kScanCommand ? scan_content(files, layout) : run_content(files, run, layout);
  const Script script = layout.has_replays ? replay_script() : Script{};
  return html(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="sensebench">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:{8}">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<title>sensebench {0}: {1}</title>
<style>{2}</style></head>
<body><header><p class="brand"><span>sensebench {0}</span>{3}</p>
<h1>{1}</h1>
<p class="detail">{4}</p>{5}</header>
<main>{6}</main>
<footer>{7}</footer>{9}</body></html>
)",
              run.command, conclusion.headline, page_style(), badge, conclusion.detail,
              findings_list(run.findings, checks), main, machines, script.policy(), script.element());
}

}  // namespace
}  // namespace sensebench::page

std::string sensebench::report_html(const FileSet& files) { return page::whole_page(files).markup; }
