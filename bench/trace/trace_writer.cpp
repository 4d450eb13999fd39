#include "bench/trace/trace_writer.hpp"

#include <cerrno>
#include <cstring>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "bench/storage/own_files.hpp"
#include "bench/text/csv.hpp"
#include "bench/trace/trace_rows.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr const char* kTraceDraft = "unfinished.csv";
constexpr std::string_view kNoBlockerCells = ",,,,,,,,,";

void add_listed(std::string& list, const std::string& word) { list += list.empty() ? word : " " + word; }

/// By the observer's id.
std::vector<std::string> lists_of_percepts(std::span<const Percept> percepts, AgentId id_limit,
                                           const FrameSource& names) {
  std::vector<std::string> lists(id_limit);
  for (const auto& [observer, target, grade] : percepts) {
    add_listed(lists.at(observer), names.name_of(target));
    if (grade != Grade::kNone) lists[observer].append(":").append(name_of(grade));
  }
  return lists;
}

std::string list_of_open_doors(const Level& level, OpenDoors doors) {
  std::string list;
  for (DoorId door = 0; door < level.doors.size(); ++door) {
    if (is_open(doors, door)) add_listed(list, level.doors[door]);
  }
  return list;
}

}  // namespace

TraceWriter::TraceWriter(std::filesystem::path path, const World& world, const std::vector<std::string>& reports,
                         bool with_blockers)
    : path_(std::move(path)), world_(world), report_columns_(reports.size()), with_blockers_(with_blockers) {
  require_room_for_trace(path_);
  const std::filesystem::path folder = std::filesystem::absolute(path_).parent_path();
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  try {
    staging_.emplace(folder, path_.filename().string() + ".unfinished-");
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path_.string(), error.what()));
  }
  stream_.open(*staging_ / kTraceDraft, std::ios::binary);
  check_stream();
  stream_ << "time,id,role,kind,x,y,z,fx,fy,fz,ex,ey,ez,height,light,noise,open";
  if (with_blockers) stream_ << ",shape,sx,sy,sz,qx,qy,qz,qw,see_through";
  for (const std::string& column : reports) stream_ << ',' << column;
  stream_ << "\r\n";
}

void TraceWriter::write(const Frame& frame, const FrameSource& names,
                        const std::vector<std::span<const Percept>>& reports) {
  std::vector<std::vector<std::string>> columns;
  columns.reserve(reports.size());
  for (const auto percepts : reports) columns.push_back(lists_of_percepts(percepts, frame.id_limit, names));
  std::vector<float> noises_m(frame.id_limit);
  for (const Sound& sound : frame.sounds) noises_m[frame.source_of(sound).id] = sound.range_m;
  std::string open = list_of_open_doors(world_.level(), frame.open_doors);

  const auto write_row = [&](const Agent& agent, std::string_view role) {
    stream_ << fmt::format("{},{},{},{}", frame.time_s, csv_quoted(names.name_of(agent.id)), role,
                           csv_quoted(world_.kind_of(agent).name));
    for (const Vec3 v : {agent.feet, agent.gaze, agent.eye}) stream_ << fmt::format(",{},{},{}", v.x, v.y, v.z);
    // The frame's first agent speaks for its doors.
    stream_ << fmt::format(",{},{},{},{}", agent.height_m, agent.light, noises_m[agent.id],
                           csv_quoted(std::exchange(open, {})));
    if (with_blockers_) stream_ << kNoBlockerCells;
    for (const std::vector<std::string>& lists : columns) stream_ << ',' << csv_quoted(lists[agent.id]);
    stream_ << "\r\n";
  };
  AgentIndex observers;
  AgentIndex targets;
  observers.update(frame.observers, frame.id_limit);
  targets.update(frame.targets, frame.id_limit);
  write_props(frame, names, observers);
  for (const Agent& agent : frame.observers) write_row(agent, targets.find(agent.id) != nullptr ? "both" : "observer");
  for (const Agent& agent : frame.targets) {
    if (observers.find(agent.id) == nullptr) write_row(agent, "target");
  }
  check_stream();
}

void TraceWriter::write_props(const Frame& frame, const FrameSource& names, const AgentIndex& observers) {
  const std::string no_reports = std::string(report_columns_, ',') + "\r\n";
  // From the time to the position; the gaze, the eye, the height and the light are empty.
  const auto start_row = [&](AgentId id, std::string_view role, std::string_view kind, Vec3 at) {
    stream_ << fmt::format("{},{},{},{},{},{},{},,,,,,,,", frame.time_s, csv_quoted(names.name_of(id)), role,
                           csv_quoted(kind), at.x, at.y, at.z);
  };
  for (const auto& [id, shape, centre, size, rotation, see_through_m] : frame.blockers) {
    start_row(id, "blocker", "", centre);
    stream_ << fmt::format(",,,{},{},{},{},{},{},{},{},{}", blocker_shape_names()[static_cast<std::size_t>(shape)],
                           size.x, size.y, size.z, rotation.axis.x, rotation.axis.y, rotation.axis.z, rotation.w,
                           see_through_m)
            << no_reports;
  }
  for (const Sound& sound : frame.sounds) {
    const Agent& source = frame.source_of(sound);
    if (sound.source < Sound::kEmitterBit || observers.find(source.id) != nullptr) continue;
    start_row(source.id, "sound", world_.kind_of(source).name, source.feet);
    stream_ << fmt::format(",{},", sound.range_m) << (with_blockers_ ? kNoBlockerCells : "") << no_reports;
  }
}

void TraceWriter::finish() {
  stream_.close();
  check_stream();
  require_room_for_trace(path_);
  std::error_code error;
  std::filesystem::rename(*staging_ / kTraceDraft, path_, error);
  if (error) throw Error(fmt::format("cannot write {}: {}", path_.string(), error.message()));
  note_trace_written(path_);
}

void TraceWriter::check_stream() const {
  if (!stream_) throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

}  // namespace sensebench
