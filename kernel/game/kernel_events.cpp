#include "kernel/game/kernel_events.hpp"

#include <vector>

#include "holm/layout/command.hpp"
#include "holm/user_path.hpp"
#include "kernel/world/registry.hpp"

namespace holm::kernel {
namespace {

/// Lays the fields of one event out in order. None of these events has padding between them.
class EventBuilder {
 public:
  explicit EventBuilder(const char* type) {
    post_.mutable_send()->set_type(type);
    post_.mutable_send()->set_count(1);
  }

  layout::Handle store(std::string_view bytes) {
    std::string& heap = *post_.mutable_send()->mutable_values()->mutable_heap();
    const layout::Handle handle =
        layout::local_handle(heap.size(), static_cast<std::uint32_t>(bytes.size()));
    heap += bytes;
    heap.resize(layout::padded(heap.size()));
    return handle;
  }

  template <typename... Fields>
  v1::Post finish(const Fields&... fields) {
    std::string& data = *post_.mutable_send()->mutable_values()->mutable_data();
    (data.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
    constexpr std::size_t kAlignment = alignof(layout::Handle);
    data.resize((data.size() + kAlignment - 1) / kAlignment * kAlignment);
    return std::move(post_);
  }

 private:
  v1::Post post_;
};

}  // namespace

v1::Post outcome_event(const char* type, const std::string& subject, const absl::Status& status) {
  EventBuilder event(type);
  const layout::Handle first = event.store(subject);
  return event.finish(first, event.store(std::string(status.message())), status.ok());
}

v1::Post scene_changing_event(const std::string& scene, float seconds) {
  EventBuilder event("holm.SceneChanging");
  return event.finish(event.store(scene), seconds);
}

v1::Post save_list_event(const std::string& folder, std::span<const SaveSummary> saves) {
  EventBuilder event("holm.SaveList");
  const std::string prefix = folder.ends_with('/') || folder == kUserPrefix ? folder : folder + "/";
  std::vector<ecs::SaveInfo> infos;
  for (const SaveSummary& save : saves) {
    infos.push_back({event.store(prefix + save.name), event.store(save.label),
                     event.store(prefix + save.name + ".png"),
                     event.store(std::string(save.status.message())), save.time, save.tick});
  }
  const layout::Handle list = event.store(
      {reinterpret_cast<const char*>(infos.data()), infos.size() * sizeof(ecs::SaveInfo)});
  return event.finish(event.store(folder), list);
}

}  // namespace holm::kernel
