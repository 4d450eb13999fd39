#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "bench/jobs/scanning.hpp"

namespace sensebench {

/// The pictures of a scan's report, as SVG. They take about 4 MB at most.
struct ScanPlans {
  struct Plan {
    std::string subject;
    std::string svg;
  };
  struct Storey {
    std::string name;                   ///< Empty if it is the only one.
    std::vector<std::size_t> findings;  ///< Their ids.
    std::vector<Plan> plans;
  };

  std::vector<Storey> storeys;
  std::map<std::size_t, std::string> close_ups;  ///< Of the highest findings, by id.
};

ScanPlans draw_scan(const Scan& scan, const ScanSpec& spec, Monitor& monitor);

/// plans.json, from which the report can be made again without the level.
std::string plans_file(const ScanPlans& plans);
ScanPlans read_plans_file(const std::string& text);

}  // namespace sensebench
