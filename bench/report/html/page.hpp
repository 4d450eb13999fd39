#pragma once

#include <string>

#include "bench/storage/result_folder.hpp"

namespace sensebench {

inline constexpr const char* kReportFile = "report.html";

/// The report, from nothing but the other files of a result folder, by name. It needs run.json and shows what it finds
/// of the rest. The page reads without its script, fetches nothing, and stays under 5 MB by leaving out what does not
/// fit.
std::string report_html(const FileSet& files);

}  // namespace sensebench
