#include "tests/promises/panel.hpp"

#include <google/protobuf/text_format.h>

#include <numeric>

#include "tests/harness/snapshot.hpp"

namespace holm::promises {

using harness::resource;
using layout::Handle;

v1::Snapshot pair_scene() {
  v1::Snapshot scene;
  google::protobuf::TextFormat::ParseFromString(R"(
    types { name: "panel.Link" role: ROLE_COMPONENT shape { kind: KIND_STRUCT size: 16
      fields { name: "other" shape { kind: KIND_ENTITY size: 8 } }
      fields { name: "name" offset: 8 shape { kind: KIND_STRING size: 8 } } } }
    types { name: "holm.Parent" role: ROLE_COMPONENT shape { kind: KIND_STRUCT size: 8
      fields { name: "entity" shape { kind: KIND_ENTITY size: 8 } } } }
    heap: "left    right   stray   "
    tables { types: [0] }
    tables { types: [0, 1] })",
                                                &scene);
  // Ids that living entities of any game have too.
  const auto id = [](std::uint32_t index) { return layout::make_entity(index, 1); };
  v1::Snapshot::Table& roots = *scene.mutable_tables(0);
  roots.set_entities(bytes_of(id(0)) + bytes_of(id(2)));
  roots.add_columns(bytes_of(Link{id(1), layout::local_handle(0, 4)}) +
                    bytes_of(Link{id(3), layout::local_handle(16, 5)}));
  v1::Snapshot::Table& children = *scene.mutable_tables(1);
  children.set_entities(bytes_of(id(1)));
  children.add_columns(bytes_of(Link{id(0), layout::local_handle(8, 5)}));
  children.add_columns(bytes_of(id(0)));
  return scene;
}

v1::Post post_key(std::int64_t code) {
  v1::Post post;
  post.mutable_send()->set_type("panel.Key");
  post.mutable_send()->set_count(1);
  post.mutable_send()->mutable_values()->set_data(bytes_of(code));
  return post;
}

v1::Post post_pair() {
  v1::Post post;
  *post.mutable_spawn() = pair_scene();
  return post;
}

v1::Post post_set(const std::string& type, const std::string& field, std::uint64_t value,
                  layout::EntityId entity) {
  v1::Post post;
  post.mutable_set()->set_entity(entity);
  post.mutable_set()->set_type(type);
  post.mutable_set()->set_field(field);
  post.mutable_set()->mutable_value()->set_data(bytes_of(value));
  return post;
}

v1::Post post_reset() {
  v1::Post post;
  post.mutable_reset();
  return post;
}

Log log_of(const v1::Snapshot& world, Listener listener) {
  return harness::list<std::int64_t>(
      world, resource<std::array<Handle, 5>>(world, "panel.Heard").at(listener));
}

Log log_of(const v1::Snapshot& world, Watcher watcher) {
  return harness::list<std::int64_t>(
      world, resource<std::array<Handle, 3>>(world, "panel.Seen").at(watcher));
}

clockwork::Frames frames_of(const v1::Snapshot& world) {
  return resource<clockwork::Frames>(world, "panel.Frames");
}

Log turns(std::int64_t ticks) {
  Log values(ticks);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

}  // namespace holm::promises
