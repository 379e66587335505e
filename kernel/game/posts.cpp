#include "kernel/game/posts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "kernel/transport/wire.hpp"
#include "kernel/world/value_text.hpp"

namespace holm::kernel {
namespace {

using ecs::EntityId;
using ecs::Role;
using ecs::TypeId;

constexpr double kLongestSceneDelay = 60;

PostResult refused_if(bool refused, const std::string& reason = "") {
  PostResult result;
  result.set_kind(refused ? PostResult::KIND_REFUSED : PostResult::KIND_APPLIED);
  if (refused) result.set_reason(reason);
  return result;
}

PostResult result_of(const absl::Status& status) {
  return refused_if(!status.ok(), std::string(status.message()));
}

template <typename Change>
PostResult change_structure(ecs::World& world, const Change& change) {
  const ecs::Dropped before = world.dropped();
  change();
  world.clean_up();
  if (world.dropped().cycles > before.cycles)
    return refused_if(true, "the entity would be its own ancestor");
  return refused_if(world.dropped().dead > before.dead, "there is no such entity");
}

PostResult add(ecs::World& world, EntityId entity, TypeId type, const std::string& value) {
  const ecs::Values values{type, ecs::bytes_of(value).data()};
  return change_structure(world, [&] { world.add({&entity, 1}, {&values, 1}); });
}

absl::StatusOr<std::string> adopt(ecs::World& world, const ecs::ValueLayout& layout,
                                  const v1::Values& values, std::uint64_t count) {
  if (count > layout::kMaxRowsPerRun || values.data().size() != count * layout.size) {
    return absl::InvalidArgumentError("values of the wrong size");
  }
  // Handles into the heap would mean nothing in a recording.
  absl::Status status = ecs::check_local(layout, values.data(), values.heap());
  std::string data = values.data();
  if (status.ok())
    status = ecs::Adoption(world.heap(), ecs::bytes_of(values.heap()))
                 .adopt(layout, ecs::writable_bytes_of(data));
  if (!status.ok()) return status;
  return data;
}

absl::StatusOr<PostAction> action_for(const v1::Post::Send& send, ecs::World& world) {
  const auto type = world.registry().find(send.type(), Role::kEvent);
  if (!type.ok()) return type.status();
  auto values = adopt(world, world.registry().layout(*type), send.values(), send.count());
  if (!values.ok()) return values.status();
  return [&world, type = *type, values = *std::move(values), count = send.count()] {
    world.feeds().queue(type, {ecs::bytes_of(values), count});
    world.clean_up();
    return refused_if(false);
  };
}

absl::StatusOr<PostAction> action_for(const v1::Snapshot& wire, ecs::World& world) {
  ecs::Snapshot snapshot = from_wire(wire);
  auto scene = ecs::Scene::compile(world.registry(), snapshot);
  if (!scene.ok()) return scene.status();
  return [&world, scene = *std::move(scene)] { return result_of(scene.add_to(world)); };
}

absl::StatusOr<PostAction> action_for(const v1::Post::Add& post, ecs::World& world) {
  const auto type = world.registry().find(post.type(), Role::kComponent);
  if (!type.ok()) return type.status();
  auto value = adopt(world, world.registry().layout(*type), post.value(), 1);
  if (!value.ok()) return value.status();
  return [&world, entity = post.entity(), type = *type, value = *std::move(value)] {
    return add(world, entity, type, value);
  };
}

absl::StatusOr<PostAction> action_for(const v1::Post::Remove& post, ecs::World& world) {
  const auto type = world.registry().find(post.type(), Role::kComponent);
  if (!type.ok()) return type.status();
  return [&world, entity = post.entity(), type = *type] {
    return change_structure(world, [&] { world.remove({&entity, 1}, {&type, 1}); });
  };
}

std::set<EntityId> entities_named_by(std::string value, const ecs::ValueLayout& layout,
                                     const ecs::Heap& heap) {
  std::set<EntityId> named;
  std::string unused;
  if (layout.has_entities) {
    ecs::Localization(heap, unused, [&](EntityId entity) {
      return *named.insert(entity).first;
    }).localize(layout, ecs::writable_bytes_of(value));
  }
  return named;
}

// One that a field is to name, and did not before.
std::optional<EntityId> find_dead(const std::string& before, const std::string& after,
                                  const ecs::Shape& shape, const ecs::World& world) {
  const ecs::ValueLayout layout(shape);
  const std::set<EntityId> known = entities_named_by(before, layout, world.heap());
  for (const EntityId entity : entities_named_by(after, layout, world.heap())) {
    if (entity != layout::kNullEntity && !known.contains(entity) && !world.locate(entity))
      return entity;
  }
  return std::nullopt;
}

absl::StatusOr<PostAction> action_for(const v1::Post::Set& post, ecs::World& world) {
  auto id = world.registry().find(post.type(), Role::kResource);
  if (!id.ok()) id = world.registry().find(post.type(), Role::kComponent);
  if (!id.ok()) return id.status();
  const ecs::Type& type = world.registry().type(*id);
  const auto place = ecs::find_field(type, post.field());
  if (!place.ok()) return place.status();
  auto field = adopt(world, ecs::ValueLayout(*place->shape), post.value(), 1);
  if (!field.ok()) return field.status();

  return [&world, &type, id = *id, entity = post.entity(), offset = place->offset,
          shape = post.field().empty() ? nullptr : place->shape, field = *std::move(field)] {
    const bool is_resource = type.role == Role::kResource;
    const auto at = world.locate(entity);
    if (!is_resource && !at)
      return change_structure(world, [&] { world.remove({&entity, 1}, {}); });
    if (!is_resource && !at->table->column_of(id))
      return refused_if(true, "the entity has no " + type.name);

    std::string value(type.shape.size, '\0');
    const std::byte* old = is_resource ? world.resource(id).value(0, 0) : world.find(entity, id);
    std::copy_n(old, value.size(), ecs::writable_bytes_of(value).begin());
    if (const auto dead = shape == nullptr
                              ? std::nullopt
                              : find_dead(value.substr(offset, field.size()), field, *shape, world))
      return refused_if(true, "there is no entity " + ecs::entity_text(*dead));
    value.replace(offset, field.size(), field);
    if (!is_resource) return add(world, entity, id, value);
    return change_structure(world, [&] { world.set_resource(id, ecs::bytes_of(value).data()); });
  };
}

}  // namespace

absl::StatusOr<PostAction> PostReader::read(const v1::Post& post) {
  GameState& state = game_.state();
  ecs::World& world = state.world;
  switch (post.post_case()) {
    case v1::Post::kSend:
      return action_for(post.send(), world);
    case v1::Post::kSpawn:
      return action_for(post.spawn(), world);
    case v1::Post::kAdd:
      return action_for(post.add(), world);
    case v1::Post::kRemove:
      return action_for(post.remove(), world);
    case v1::Post::kSet:
      return action_for(post.set(), world);
    case v1::Post::kDespawn:
      return [&world, entity = EntityId{post.despawn()}] {
        return change_structure(world, [&] { world.despawn({&entity, 1}); });
      };
    case v1::Post::kTransact: {
      auto transaction =
          read_transaction(post.transact(), ecs::bytes_of(post.transact().heap()), state);
      if (!transaction.ok()) return transaction.status();
      return [this, transaction = *std::move(transaction)] {
        return TransactionRunner(game_.runner()).run(transaction, "");
      };
    }
    case v1::Post::kReset:
      return [this, seed = post.reset().has_seed() ? post.reset().seed() : state.seed] {
        replacements_.reset(seed);
        PostResult result =
            refused_if(game_.has_failed_to_start(), "a start hook has failed, so the game ends");
        if (result.kind() == PostResult::KIND_REFUSED) result.set_kind(PostResult::KIND_FAILED);
        return result;
      };
    case v1::Post::kLoad:
      return [this, &post] { return result_of(replacements_.load(post.load())); };
    case v1::Post::kChangeScene:
      if (const double delay = post.change_scene().delay();
          std::isnan(delay) || delay < 0 || delay > kLongestSceneDelay)
        return absl::InvalidArgumentError("a change of scene with a delay outside 0 to 60 s");
      return [this, &post] { return result_of(replacements_.change_scene(post.change_scene())); };
    case v1::Post::POST_NOT_SET:
      break;
  }
  return absl::InvalidArgumentError("a post of no known kind");
}

void PostReader::apply(const v1::Post& post) {
  if (const absl::StatusOr<PostAction> action = read(post); action.ok()) (*action)();
}

void PostReader::queue_from_run(v1::Post post) {
  if (const absl::Status status = check(post); !status.ok())
    return game_.host.console.report_once(absl::StrCat("a post is invalid: ", status.message()));
  QueuedPosts& queued = game_.posts.emplace_back(QueuedPosts{{}, [](const auto&) {}, true});
  *queued.request.add_posts() = std::move(post);
}

}  // namespace holm::kernel
