#include "reloader.hpp"

#include <chrono>
#include <cstdio>
#include <holm/process/posts.hpp>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "state.hpp"

namespace {

// Files are read once they have rested this long, so that half of a save is no error.
constexpr std::chrono::milliseconds kPause{150};
// A poll takes a millisecond or two, which is most of what a paused game costs.
constexpr std::chrono::milliseconds kIdlePause{600};

void print_errors(const std::string& report) {
  std::printf("%s\nthe last good content stays\n", report.c_str());
}

}  // namespace

Reloader::Reloader(const ContentFiles& content_files) : content_files_(content_files) {
  // Before the reading, so that an edit during it is not missed.
  poller_.poll(content_files.files_under({"data", "schemas"}));
  files_ = content_files.read();
  first_report_ = files_.report;
  current_ = files_.texts;
}

std::shared_ptr<const Texts> Reloader::current() const {
  const std::lock_guard lock(mutex_);
  if (!current_) throw std::runtime_error("there is no good content:\n" + first_report_);
  return current_;
}

void Reloader::set_current(std::shared_ptr<const Texts> texts) {
  const std::lock_guard lock(mutex_);
  current_ = std::move(texts);
}

void Reloader::watch() {
  std::thread([this] { follow_files(); }).detach();
}

// What corrects an error may be outside the data: an asset, or a scene that names a record.
bool Reloader::poll_files() {
  return poller_.poll(files_.texts ? content_files_.files_under({"data", "schemas"})
                                   : content_files_.files_under(
                                         {"data", "schemas", "assets", "scenes", "prefabs"}));
}

void Reloader::read_again() {
  const std::string former_report = files_.report;
  try {
    files_ = content_files_.read();
  } catch (const std::exception& error) {
    files_ = {.report = error.what()};
  }
  if (!files_.texts && files_.report != former_report) print_errors(files_.report);
}

// It compares with the world, not with its last post, which may be lost or still on its way.
void Reloader::follow_files() {
  if (!files_.texts) print_errors(files_.report);
  bool is_changing = false;
  std::pair<std::shared_ptr<const Texts>, std::shared_ptr<const Texts>> compared;
  while (true) {
    std::this_thread::sleep_for(is_changing ? kPause : kIdlePause);
    const bool was_changing = std::exchange(is_changing, poll_files());
    if (was_changing && !is_changing) read_again();
    std::unique_lock lock(mutex_);
    const std::pair now(files_.texts, current_);
    lock.unlock();
    if (now.first && now.second && std::exchange(compared, now) != now) post_changes(*now.second);
  }
}

void Reloader::post_changes(const Texts& before) const try {
  std::vector<Edited> changed;
  for (const auto& [name, records] : *files_.texts) {
    if (const auto old = before.find(name); old != before.end() && old->second == records) continue;
    changed.push_back({name, records});
  }
  if (changed.empty()) return;
  holm::Posts posts;
  posts.transact(holm::Call<"reload", Edit>({changed, content_files_.edition()}));
  // It is turned away only while a recording plays, or the game ends.
  holm::post(posts);
} catch (const std::length_error& error) {
  print_errors(std::string("the edited content is too large (") + error.what() +
               "); `holm check` names the collection");
}
