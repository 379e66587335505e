#include "kernel/game/save_writer.hpp"

#include "kernel/files/save_file.hpp"
#include "kernel/game/kernel_events.hpp"

namespace holm::kernel {

void SaveWriter::write(std::string path, std::string file, v1::Save save,
                       Reply<v1::TimeReply> reply) {
  wait();
  writer_ = std::jthread([this, path = std::move(path), file = std::move(file),
                          save = std::move(save), reply = std::move(reply)]() mutable {
    v1::TimeReply time;
    time.set_tick(save.tick());
    const absl::Status status = write_save(file, std::move(save));
    note(path, status);
    reply(status.ok() ? absl::StatusOr<v1::TimeReply>(time) : status);
  });
}

void SaveWriter::fail(const std::string& path, const absl::Status& status,
                      const Reply<v1::TimeReply>& reply) {
  wait();
  note(path, status);
  reply(status);
}

void SaveWriter::note(const std::string& path, const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  outcomes_.push_back(outcome_event("holm.SaveOutcome", path, status));
  on_end_();
}

std::vector<v1::Post> SaveWriter::take_outcomes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(outcomes_, {});
}

}  // namespace holm::kernel
