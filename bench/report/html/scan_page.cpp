#include <algorithm>
#include <map>
#include <set>

#include "bench/draw/finding_picture.hpp"
#include "bench/draw/scan_plans.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

/// Hands out the page's room, first come, first served.
class PageRoom {
 public:
  Html operator()(const Html& content) {
    if (content.markup.size() > bytes_) return html(R"(<p class="small">There is no room for this on the page.</p>)");
    bytes_ -= content.markup.size();
    return content;
  }

 private:
  std::size_t bytes_ = kBodyBytes;
};

/// The highest of each kind. Those with a close-up open it.
Html findings_table(const std::vector<const FindingRow*>& findings, const ScanPlans& plans,
                    std::size_t most_of_a_kind) {
  Html rows;
  std::map<std::string, std::size_t> listed;
  std::size_t others = 0;
  for (const FindingRow* row : findings) {
    if (++listed[row->label()] > most_of_a_kind) {
      ++others;
      continue;
    }
    const Html id = plans.close_ups.contains(row->id)
                        ? html(R"(<button class="pin" popovertarget="f{0}">{0}</button>)", row->id)
                        : html("{}", row->id);
    rows += html(R"(<tr><th>{}</th><td class="words">{}{}</td><td class="words">{}</td><td class="words">{}</td>)"
                 "<td>{}</td><td>{}</td></tr>\n",
                 id, row->label(), row->accepted.empty() ? "" : ", accepted: " + row->accepted, place_in_words(row->at),
                 groups_in_short(*row), size_in_words(*row), three_digits(row->ground_m2));
  }
  if (rows.empty()) return {};
  return html(R"(<div class="card sheet scroll"><table><tr><th>id</th><th class="words">finding</th>)"
              R"(<th class="words">at</th><th class="words">groups</th><th>size</th><th>ground, m²</th></tr>{}</table>)"
              "{}</div>\n",
              rows, others == 0 ? Html{} : html(R"(<p class="small">{} more are in findings.csv.</p>)", others));
}

Html finding_popover(const FindingRow& row, const std::string& svg) {
  Html steps;
  for (const auto& [topic, text] : finding_steps(row)) steps += html("<dt>{}</dt><dd>{}</dd>", topic, text);
  return html(R"(<div popover id="f{0}"><header><h4>Finding {0}</h4><button popovertarget="f{0}">close</button>)"
              "</header>{1}<div><dl>{2}</dl></div></div>\n",
              row.id, picture(svg, finding_in_words(row)), steps);
}

Html storeys_section(const ScanRecord& record, const ScanPlans& plans, PageRoom& room, Layout& layout) {
  std::vector<Tab> storeys;
  for (const ScanPlans::Storey& storey : plans.storeys) {
    const std::set<std::size_t> ids(storey.findings.begin(), storey.findings.end());
    std::vector<const FindingRow*> findings;
    for (const FindingRow& row : record.findings) {
      if (ids.contains(row.id)) findings.push_back(&row);
    }
    std::vector<Tab> views;
    for (const auto& [subject, svg] : storey.plans)
      views.push_back({subject, room(html(R"(<div class="card sheet">{}</div>)", picture(svg, subject)))});
    storeys.push_back({fmt::format("{} · {}", storey.name, counted(findings.size(), "finding")),
                       layout.tabs(views) + room(findings_table(findings, plans, kMostRowsShown))});
  }
  return section("On the plan", "The numbers are the findings' ids.", layout.tabs(storeys));
}

}  // namespace

PageContent scan_content(const FileSet& files, Layout& layout) {
  constexpr std::size_t kHighest = 5;
  const ScanRecord record = parse_scan_record(files);
  const ScanPlans plans = files.contains(kPlansFile) ? read_plans_file(files.at(kPlansFile)) : ScanPlans{};
  std::vector<const FindingRow*> faults;
  for (const FindingRow& row : record.findings) {
    if (row.is_fault() && row.accepted.empty()) faults.push_back(&row);
  }
  PageRoom room;
  Html main = section("The highest findings",
                      "Each kind is ranked by the ground that it affects. An id opens a close-up, and "
                      "the command explain draws any other.",
                      room(findings_table(faults, plans, kHighest)));
  main += storeys_section(record, plans, room, layout);
  for (const FindingRow& row : record.findings) {
    if (const auto drawn = plans.close_ups.find(row.id); drawn != plans.close_ups.end())
      main += room(finding_popover(row, drawn->second));
  }
  return {.badge = faults.empty() ? html(R"(<b class="badge faint">no fault found</b>)")
                                  : html(R"(<b class="badge unsure">{}</b>)", counted(faults.size(), "fault")),
          .conclusion = {scan_headline(record),
                         fmt::format("The scan covers {:.0f} m² of reachable ground.", record.ground_m2)},
          .checks = {.made = record.checked, .missing = record.not_checked},
          .main = main};
}

}  // namespace sensebench::page
