#include "tools/live/run_record.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr std::chrono::milliseconds kPollInterval{250};

fs::path records_of(const fs::path& game_folder) { return game_folder / "build/running"; }

}  // namespace

std::map<int, RunningGame> RunningGame::all(const fs::path& game_folder) {
  std::map<int, RunningGame> runs;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(records_of(game_folder), ignored)) {
    int pid = 0;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &pid)) continue;
    Descriptor file = Descriptor::open(entry.path(), O_RDONLY);
    if (!file) continue;
    if (file.try_lock(LOCK_SH | LOCK_NB)) {
      fs::remove(entry.path(), ignored);
    } else if (std::optional<std::string> socket = file.read()) {
      runs[pid] = {pid, std::move(*socket), std::move(file)};
    }
  }
  return runs;
}

RunRecord::RunRecord(const fs::path& game_folder, std::string socket)
    : game_(game_folder), socket_(std::move(socket)) {
  RunningGame::all(game_folder);  // Sweeps away the stale ones.
  write();
  thread_ = std::jthread([this](const std::stop_token& stop) { keep_written(stop); });
}

RunRecord::~RunRecord() {
  thread_ = {};
  ::unlink(path().c_str());
}

fs::path RunRecord::path() const { return records_of(game_.path()) / std::to_string(::getpid()); }

void RunRecord::write() {
  const fs::path record = path();
  fs::create_directories(record.parent_path());
  // It is locked and filled before it gets the name under which others look for it.
  const fs::path draft = record.string() + ".new";
  Descriptor file = Descriptor::open(draft, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file || !write_all(file.get(), socket_)) throw os_error("cannot write " + draft.string());
  file.lock(LOCK_EX);
  fs::rename(draft, record);
  files_.push_back(std::move(file));
}

void RunRecord::keep_written(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  bool was_missing = false;
  while (!sleeper.wait_for(lock, stop, kPollInterval, [&] { return stop.stop_requested(); })) {
    std::error_code ignored;
    const bool is_missing = !fs::exists(path(), ignored) && fs::exists(game_.path(), ignored);
    // Only at the second look, so that it does not get in the way of what is deleting the folder.
    if (!std::exchange(was_missing, is_missing) || !is_missing) continue;
    try {
      write();
    } catch (const std::exception&) {
      was_missing = false;
    }
  }
}

RunningGame RunningGame::find(const fs::path& game_folder, int pid) {
  std::map<int, RunningGame> runs = all(game_folder);
  if (runs.empty()) {
    throw Error(absl::StrCat("the game in ", game_folder.string(),
                             " is not running; start it with `holm run`"));
  }
  if (pid == 0 && runs.size() == 1) return std::move(runs.begin()->second);
  if (runs.contains(pid)) return std::move(runs[pid]);
  std::vector<std::string> choices;
  choices.reserve(runs.size());
  for (const auto& [other, run] : runs) {
    const std::string flags = run.flags();
    choices.push_back(absl::StrCat("--pid ", other, flags.empty() ? "" : " (" + flags + ")"));
  }
  throw Error(absl::StrCat(pid == 0 ? absl::StrCat("the game is running ", runs.size(), " times")
                                    : absl::StrCat("no run of the game has the pid ", pid),
                           "; choose with ", absl::StrJoin(choices, " or ")));
}

std::string RunningGame::flags() const {
  const std::vector<std::string> words = absl::StrSplit(
      read_file(absl::StrCat("/proc/", pid, "/cmdline")).value_or(""), '\0', absl::SkipEmpty());
  const auto command = std::ranges::find(words, "run");
  return command == words.end() ? "" : absl::StrJoin(command + 1, words.end(), " ");
}

void RunningGame::wait_until_ended() const { file.lock(LOCK_SH); }

bool RunningGame::ends_within(std::chrono::seconds time) const {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (!file.try_lock(LOCK_SH | LOCK_NB)) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace holm::tools
