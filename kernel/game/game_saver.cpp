#include "kernel/game/game_saver.hpp"

#include "absl/strings/str_cat.h"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {

void GameSaver::save(const std::string& path, const Reply<v1::TimeReply>& reply, bool is_last) {
  // A tool names the file by where things are now, and the spec by where they were.
  const std::string file =
      is_last ? game_.host.folder.locate(path) : game_.host.folder.resolve(path);
  writer_.wait();
  announce(false);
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
  for (const QueuedPosts& posted : game_.posts) {
    if (posted.is_from_run) save.mutable_posts()->MergeFrom(posted.request.posts());
  }
  if (!is_last && game_.world().feeds().has_readers(ecs::kSaveOutcome))
    *save.add_posts() = save_outcome(path, status);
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

void GameSaver::announce(bool waits) {
  // A post would bring a paused game a frame.
  const bool is_heard = game_.world().feeds().has_readers(ecs::kSaveOutcome) && !is_replaying;
  if (waits && is_heard) writer_.wait();
  for (v1::Post& outcome : writer_.take_outcomes()) {
    if (is_heard) posts_.queue_from_run(std::move(outcome));
  }
}

}  // namespace holm::kernel
