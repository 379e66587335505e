#include "tools/live/run_record.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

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

RunRecord::RunRecord(const fs::path& game_folder, const std::string& socket)
    : path_(records_of(game_folder) / std::to_string(::getpid())) {
  fs::create_directories(path_.parent_path());
  RunningGame::all(game_folder);  // Sweeps away the stale ones.
  // It is locked and filled before it gets the name under which others look for it.
  const fs::path draft = path_.string() + ".new";
  file_ = Descriptor::open(draft, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file_ || !write_all(file_.get(), socket)) throw os_error("cannot write " + draft.string());
  file_.lock(LOCK_EX);
  fs::rename(draft, path_);
}

RunRecord::~RunRecord() { ::unlink(path_.c_str()); }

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
