#include "bench/system/process.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "bench/system/system.hpp"
#include "bench/system/windows/api.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

using windows::handle_of;
using windows::owned;
using windows::OwnedHandle;

/// Holds the number of a child's end of the channel.
constexpr const char* kChannelVariable = "SENSEBENCH_CHANNEL";
constexpr DWORD kPipeBytes = 1U << 20U;

/// Waits in short slices and counts them, since a clock would run on while the machine sleeps.
bool is_signalled_within(HANDLE object, double limit_s) {
  constexpr DWORD kSliceMs = 20;
  for (std::int64_t waited_ms = 0; static_cast<double>(waited_ms) <= limit_s * 1000; waited_ms += kSliceMs) {
    if (WaitForSingleObject(object, limit_s == kNoTimeLimit ? INFINITE : kSliceMs) == WAIT_OBJECT_0) return true;
  }
  return false;
}

/// Calls `start(done, bytes, overlapped)`, which begins a read or a write, until all the bytes have gone through.
template <typename Start>
Delivery move_through_pipe(HANDLE pipe, std::size_t bytes, double limit_s, const Start& start) {
  const OwnedHandle finished = owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  for (std::size_t done = 0; done < bytes;) {
    OVERLAPPED overlapped{};
    overlapped.hEvent = finished.get();
    if (start(done, static_cast<DWORD>(std::min<std::size_t>(bytes - done, kPipeBytes)), &overlapped) == 0 &&
        GetLastError() != ERROR_IO_PENDING) {
      return Delivery::kClosed;
    }
    const bool is_in_time = is_signalled_within(finished.get(), limit_s);
    if (!is_in_time) CancelIoEx(pipe, &overlapped);
    DWORD moved = 0;
    if (GetOverlappedResult(pipe, &overlapped, &moved, TRUE) == 0)
      return is_in_time ? Delivery::kClosed : Delivery::kTimedOut;
    done += moved;
  }
  return Delivery::kDone;
}

/// Quoted so that the C runtime reads it back: backslashes are special only before a quote.
std::string command_line_word(std::string_view argument) {
  std::string word = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') word.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    word += letter;
  }
  return word.append(backslashes, '\\') + '"';
}

/// This process's variables and one more, as CreateProcessW() takes them.
std::wstring environment_with(const std::string& ascii_assignment) {
  std::wstring block(ascii_assignment.begin(), ascii_assignment.end());
  block += L'\0';
  wchar_t* const own = GetEnvironmentStringsW();
  for (const wchar_t* entry = own; *entry != 0; entry += std::wcslen(entry) + 1) block.append(entry) += L'\0';
  FreeEnvironmentStringsW(own);
  return block;
}

OwnedHandle inheritable_copy(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return owned(copy);
}

/// Starts it suspended, with no handle of ours but its three.
PROCESS_INFORMATION start_suspended(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                                    HANDLE channel) {
  std::string line = command_line_word(program.string());
  for (const std::string& argument : arguments) line += ' ' + command_line_word(argument);
  std::wstring wide_line = std::filesystem::path(line).native();
  std::wstring environment = environment_with(fmt::format("{}={}", kChannelVariable, windows::native(channel)));

  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  const OwnedHandle nothing = owned(CreateFileW(
      L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, nullptr));
  const OwnedHandle errors = inheritable_copy(GetStdHandle(STD_ERROR_HANDLE));
  std::vector<HANDLE> handles{channel, nothing.get()};
  if (errors) handles.push_back(errors.get());

  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = nothing.get();
  startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = handles.back();
  SIZE_T list_bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> list(list_bytes);
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &list_bytes);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            static_cast<void*>(handles.data()), handles.size() * sizeof(HANDLE), nullptr, nullptr);

  // In a group of its own it ignores Ctrl-C, which the parent might otherwise report as a crash. The job ends it.
  constexpr DWORD kFlags =
      CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  PROCESS_INFORMATION started{};
  CreateProcessW(program.c_str(), wide_line.data(), nullptr, nullptr, TRUE, kFlags, environment.data(), nullptr,
                 &startup.StartupInfo, &started);
  const DWORD failure = GetLastError();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (started.hProcess == nullptr)
    throw Error(fmt::format("cannot start {}: {}", program.string(), windows::error_text(failure)));
  return started;
}

/// Windows kills all that is in it when its one handle closes, however this process ends.
OwnedHandle make_job() {
  OwnedHandle job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

Ending ending_of(HANDLE process) {
  constexpr DWORD kFirstException = 0x80000000;
  constexpr std::array<std::pair<DWORD, std::string_view>, 5> kExceptions{
      {{0xC0000005, " (access violation)"},
       {0xC000001D, " (illegal instruction)"},
       {0xC0000094, " (division by zero)"},
       {0xC00000FD, " (stack overflow)"},
       {0xC0000409, " (abort, or a failed check)"}}};
  DWORD code = 0;
  GetExitCodeProcess(process, &code);
  if (code == 3) return {false, "exited with code 3, as abort() does"};
  if (code < kFirstException) return {code == 0, fmt::format("exited with code {}", code)};
  std::string how = fmt::format("was killed by exception 0x{:08X}", code);
  for (const auto& [known, name] : kExceptions) how += known == code ? name : "";
  return {false, how};
}

LONG WINAPI end_without_a_dialog(EXCEPTION_POINTERS* /*exception*/) { return EXCEPTION_EXECUTE_HANDLER; }

}  // namespace

Channel Channel::to_parent() {
  const NativeHandle end = std::strtoll(environment_variable(kChannelVariable).value_or("").c_str(), nullptr, 10);
  if (GetFileType(handle_of(end)) != FILE_TYPE_PIPE) refuse_without_parent();
  SetEnvironmentVariableA(kChannelVariable, nullptr);
  SetHandleInformation(handle_of(end), HANDLE_FLAG_INHERIT, 0);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  SetUnhandledExceptionFilter(end_without_a_dialog);
  return Channel(end);
}

Delivery Channel::send_bytes(const void* data, std::size_t bytes, double limit_s) const {
  return move_through_pipe(handle_of(end_), bytes, limit_s, [&](std::size_t done, DWORD more, OVERLAPPED* overlapped) {
    return WriteFile(handle_of(end_), static_cast<const char*>(data) + done, more, nullptr, overlapped);
  });
}

Delivery Channel::receive_bytes(void* data, std::size_t bytes, double limit_s) const {
  return move_through_pipe(handle_of(end_), bytes, limit_s, [&](std::size_t done, DWORD more, OVERLAPPED* overlapped) {
    return ReadFile(handle_of(end_), static_cast<char*>(data) + done, more, nullptr, overlapped);
  });
}

void Channel::close() {
  if (end_ != kNoHandle) CloseHandle(handle_of(std::exchange(end_, kNoHandle)));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the POSIX form changes them.
ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments) {
  const auto refusal = [&] {
    return Error(fmt::format("cannot start {}: {}", program.string(), windows::error_text()));
  };
  // An anonymous pipe can have no time limit. This one takes a single client, which is ours.
  const std::string name =
      fmt::format(R"(\\.\pipe\sensebench-{}-{:08x})", GetCurrentProcessId(), std::random_device()());
  channel_.end_ = windows::native(
      CreateNamedPipeA(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                       PIPE_REJECT_REMOTE_CLIENTS, 1, kPipeBytes, kPipeBytes, 0, nullptr));
  if (channel_.end_ == kNoHandle) throw refusal();
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  const OwnedHandle far_end = owned(CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited,
                                                OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr));
  if (!far_end) throw refusal();

  OwnedHandle job = make_job();
  const PROCESS_INFORMATION started = start_suspended(program, arguments, far_end.get());
  OwnedHandle process(started.hProcess);
  const OwnedHandle thread(started.hThread);
  if (AssignProcessToJobObject(job.get(), process.get()) == 0) {
    const std::string reason = refusal().what();
    TerminateProcess(process.get(), EXIT_FAILURE);
    throw Error(reason);
  }
  ResumeThread(thread.get());
  process_ = windows::native(process.release());
  job_ = windows::native(job.release());
}

Ending ChildProcess::finish(double grace_s) {
  if (ending_) return *ending_;
  channel_.close();
  const OwnedHandle process(handle_of(process_));
  const OwnedHandle job(handle_of(job_));
  ending_ = is_signalled_within(process.get(), grace_s) ? ending_of(process.get())
                                                        : Ending{false, "did not end, and was killed"};
  // Until it is gone, it keeps its plug-in's file from being replaced.
  constexpr double kCleanUpS = 5;
  TerminateJobObject(job.get(), EXIT_FAILURE);
  is_signalled_within(process.get(), kCleanUpS);
  return *ending_;
}

void expect_to_crash() {
  for (std::FILE* stream : {stdout, stderr}) static_cast<void>(std::freopen("NUL", "w", stream));
}

std::filesystem::path own_program() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

}  // namespace sensebench
