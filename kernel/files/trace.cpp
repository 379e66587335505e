#include "kernel/files/trace.hpp"

#include "absl/strings/str_format.h"
#include "kernel/os/io.hpp"

namespace holm::kernel {

absl::Status Trace::open(const std::string& path) {
  path_ = path;
  file_.open(path);
  file_ << R"({"traceEvents":[)" << '\n'
        << R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"game"}})";
  return file_ ? absl::OkStatus() : os::file_error("write", path);
}

absl::Status Trace::close() {
  if (!file_.is_open()) return absl::OkStatus();
  file_ << "\n]}\n";
  file_.close();
  return file_ ? absl::OkStatus() : os::file_error("write", path_);
}

void Trace::write(const std::string& track, const std::string& name, Instant start, Instant end,
                  std::uint64_t tick, const char* result) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  const auto [entry, is_new] = tracks_.emplace(track, tracks_.size() + 1);
  if (is_new) {
    file_ << ",\n"
          << absl::StreamFormat(
                 R"({"ph":"M","pid":1,"tid":%d,"name":"thread_name","args":{"name":"%s"}})",
                 entry->second, track);
  }
  file_
      << ",\n"
      << absl::StreamFormat(
             R"({"ph":"X","pid":1,"tid":%d,"name":"%s","ts":%.3f,"dur":%.3f,"args":{"tick":%d,"result":"%s"}})",
             entry->second, name, Microseconds(start - origin_).count(),
             Microseconds(end - start).count(), tick, result);
}

}  // namespace holm::kernel
