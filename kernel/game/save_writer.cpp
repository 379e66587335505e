#include "kernel/game/save_writer.hpp"

#include <cstring>

#include "holm/layout/command.hpp"
#include "kernel/files/save_file.hpp"
#include "kernel/world/registry.hpp"

namespace holm::kernel {

v1::Post save_outcome(const std::string& path, const absl::Status& status) {
  v1::Post post;
  v1::Post::Send& send = *post.mutable_send();
  send.set_type("holm.SaveOutcome");
  send.set_count(1);
  std::string& heap = *send.mutable_values()->mutable_heap();
  const auto store = [&](const std::string& text) {
    const layout::Handle handle =
        layout::local_handle(heap.size(), static_cast<std::uint32_t>(text.size()));
    heap += text;
    heap.resize(layout::padded(heap.size()));
    return handle;
  };
  std::string data(sizeof(ecs::SaveOutcome), '\0');
  const auto put = [&](std::size_t offset, const auto& field) {
    std::memcpy(&data[offset], &field, sizeof field);
  };
  put(offsetof(ecs::SaveOutcome, path), store(path));
  put(offsetof(ecs::SaveOutcome, reason), store(std::string(status.message())));
  put(offsetof(ecs::SaveOutcome, saved), status.ok());
  send.mutable_values()->set_data(std::move(data));
  return post;
}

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
  outcomes_.push_back(save_outcome(path, status));
  on_end_();
}

std::vector<v1::Post> SaveWriter::take_outcomes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(outcomes_, {});
}

}  // namespace holm::kernel
