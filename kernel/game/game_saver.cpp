#include "kernel/game/game_saver.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/game/kernel_events.hpp"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {

void GameSaver::save(const std::string& path, const Reply<v1::TimeReply>& reply,
                     const std::string& label, bool is_last) {
  // A tool names the file by where things are now, and the spec by where they were.
  const absl::StatusOr<std::string> found =
      game_.host.folder.resolve_any(is_last ? game_.host.folder.follow(path) : path);
  writer_.wait();
  announce(false);
  if (!found.ok()) {
    return writer_.fail(
        path,
        absl::AbortedError(absl::StrCat("cannot write ", path, ": ", found.status().message())),
        reply);
  }
  const std::string& file = *found;
  absl::Status status;
  if (game_.has_failed_to_start()) status = absl::AbortedError("its start has failed");
  for (PluginSlot& slot : game_.slots) {
    if (status.ok()) status = game_.plan().run_save_hook(slot);
  }
  if (!status.ok()) {
    return writer_.fail(path,
                        absl::AbortedError(absl::StrCat("the game is not saved, and ", file,
                                                        " is as it was: ", status.message())),
                        reply);
  }

  v1::Save save = game_.history();
  save.set_label(label);
  if (scenes_.waiting) *save.add_posts()->mutable_change_scene() = *scenes_.waiting;
  for (const QueuedPosts& posted : game_.posts) {
    // A save that loaded a save might never stop.
    if (posted.is_from_run && std::ranges::none_of(posted.request.posts(), &v1::Post::has_load))
      save.mutable_posts()->MergeFrom(posted.request.posts());
  }
  if (!is_last && game_.world().feeds().has_readers(ecs::kSaveOutcome))
    *save.add_posts() = outcome_event("holm.SaveOutcome", path, status);
  try {
    ecs::Snapshot snapshot = ecs::take_snapshot(game_.world());
    std::erase_if(snapshot.cursors,
                  [](const auto& cursor) { return cursor.reader == kToolReader; });
    *save.mutable_world() = to_wire(std::move(snapshot));
  } catch (const std::bad_alloc&) {
    return writer_.fail(
        path,
        absl::ResourceExhaustedError("cannot write " + file +
                                     ": there is not enough memory for a copy of the world"),
        reply);
  }
  writer_.write(path, file, std::move(save), reply);
}

void GameSaver::list(const std::string& folder) {
  writer_.wait();
  announce(false);
  const absl::StatusOr<std::string> found = game_.host.folder.resolve_any(folder);
  if (!found.ok()) {
    game_.host.console.report_once(
        absl::StrCat("cannot list the saves in ", folder, ": ", found.status().message()));
  }
  posts_.queue_from_run(
      save_list_event(folder, found.ok() ? list_saves(*found) : std::vector<SaveSummary>()));
}

void GameSaver::announce(bool waits) {
  // A post would bring a paused game a frame.
  const bool is_heard = game_.world().feeds().has_readers(ecs::kSaveOutcome) && !is_replaying;
  if (waits && is_heard) writer_.wait();
  for (v1::Post& outcome : writer_.take_outcomes()) {
    if (is_heard) posts_.queue_from_run(std::move(outcome));
  }
}

}  // namespace holm::kernel
