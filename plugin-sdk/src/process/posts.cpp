#include "process/posts.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>

#include "data/heap.hpp"
#include "data/packing.hpp"
#include "data/post_heap.hpp"
#include "holm/layout/random.hpp"
#include "holm/process/posts.hpp"
#include "holm/v1/control.pb.h"
#include "holm/v1/plugin.pb.h"
#include "holm/world/value.hpp"
#include "process/catalogue.hpp"
#include "process/connection.hpp"
#include "process/failure.hpp"
#include "process/globals.hpp"

namespace holm {
namespace {

v1::Done* current_done = nullptr;

std::string name_of(const detail::TypeEntry* type) {
  return std::string(detail::process_catalogue().types()[type->id].name);
}

/// Fills in what the Send, Add and Set of a Post have in common.
template <class Message>
void put(detail::TypedValue value, Message& message, v1::Values& values) {
  message.set_type(name_of(value.type));
  values.set_data(detail::pack_value(*value.type->shape, value.data, *values.mutable_heap()));
}

bool refers_to_entity(const Value& value) {
  switch (value.shape().kind) {
    case Kind::kEntity:
      return static_cast<bool>(value.as_entity());
    case Kind::kStruct:
      return std::any_of(value.shape().fields.begin(), value.shape().fields.end(),
                         [&](const Field& field) { return refers_to_entity(value[field]); });
    case Kind::kArray:
    case Kind::kList:
      for (std::size_t i = 0; i < value.size() && value.shape().element->kind >= Kind::kEntity;
           ++i) {
        if (refers_to_entity(value.at(i))) return true;
      }
      return false;
    default:
      return false;
  }
}

/// A new process must not repeat the ids of the last, whose outcomes may be on their way.
std::uint64_t next_transaction_id() {
  static std::atomic<std::uint64_t> next =
      (std::uint64_t{std::random_device()()} << 32U) | std::random_device()();
  return layout::scramble(next++);
}

}  // namespace

detail::RunPosts::RunPosts(v1::Done& done) : outer_(std::exchange(current_done, &done)) {}

detail::RunPosts::~RunPosts() { current_done = outer_; }

Posts::Posts() = default;
Posts::Posts(Posts&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}
Posts::~Posts() { delete frame_; }

Posts& Posts::operator=(Posts&& other) noexcept {
  if (this != &other) delete std::exchange(frame_, std::exchange(other.frame_, nullptr));
  return *this;
}

v1::Frame& Posts::frame() {
  if (frame_ == nullptr) frame_ = new v1::Frame();
  return *frame_;
}

bool Posts::empty() const { return frame_ == nullptr || frame_->posts().empty(); }

// Each post is whole before it joins the list, so one that throws leaves nothing behind.
Posts& Posts::append(v1::Post&& post) {
  *frame().add_posts() = std::move(post);
  return *this;
}

Posts& Posts::send_event(detail::TypedValue event) {
  v1::Post post;
  v1::Post::Send& send = *post.mutable_send();
  send.set_count(1);
  put(event, send, *send.mutable_values());
  return append(std::move(post));
}

Posts& Posts::spawn_entity(std::span<const detail::TypedValue> components) {
  v1::Post post;
  v1::Snapshot& scene = *post.mutable_spawn();
  v1::Snapshot::Table& table = *scene.add_tables();
  const layout::EntityId entity = layout::make_entity(0, 1);
  table.set_entities(&entity, sizeof(entity));
  for (const auto [type, data] : components) {
    // The kernel takes them for names within the scene, and would make them null.
    if (refers_to_entity(
            Value(*type->shape, static_cast<std::byte*>(const_cast<void*>(data)), false))) {
      throw std::logic_error("a posted spawn cannot name other entities, as its " + name_of(type) +
                             " does; post an event, and spawn in its handler");
    }
    table.add_types(scene.types_size());
    *scene.add_types() = detail::process_catalogue().description(type->id);
    table.add_columns(detail::pack_value(*type->shape, data, *scene.mutable_heap()));
  }
  return append(std::move(post));
}

Posts& Posts::despawn(Entity entity) {
  v1::Post post;
  post.set_despawn(entity.id());
  return append(std::move(post));
}

void Posts::add_component(Entity entity, detail::TypedValue component) {
  v1::Post post;
  v1::Post::Add& add = *post.mutable_add();
  add.set_entity(entity.id());
  put(component, add, *add.mutable_value());
  append(std::move(post));
}

void Posts::remove_component(Entity entity, const detail::TypeEntry* type) {
  v1::Post post;
  post.mutable_remove()->set_entity(entity.id());
  post.mutable_remove()->set_type(name_of(type));
  append(std::move(post));
}

Posts& Posts::set_resource(detail::TypedValue resource) {
  v1::Post post;
  v1::Post::Set& set = *post.mutable_set();
  put(resource, set, *set.mutable_value());
  return append(std::move(post));
}

std::uint64_t Posts::transact(const Transaction& transaction) {
  v1::Post post;
  v1::Transaction& message = *post.mutable_transact();
  const std::uint64_t id = next_transaction_id();
  message.set_id(id);
  for (const Transaction::Step& step : transaction.steps()) {
    v1::Transaction::Call& call = *message.add_calls();
    call.set_system(detail::as_utf8(detail::process_catalogue().full_name(step.system)));
    if (step.argument.empty()) continue;
    const Shape& shape = step.untyped != nullptr ? *step.untyped->shape : *step.type->shape;
    call.set_argument(detail::pack_value(shape, step.argument.data(), *message.mutable_heap()));
  }
  append(std::move(post));
  return id;
}

Answer<> post(const Posts& posts) {
  detail::mark_posted();
  if (posts.empty()) return {};
  detail::Connection& connection = detail::process_connection();
  if (detail::uses_local_heap() && current_done != nullptr) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    current_done->mutable_steering()->mutable_posts()->MergeFrom(posts.frame_->posts());
    return {};
  }
  v1::PostRequest request;
  *request.mutable_posts() = posts.frame_->posts();
  return connection.post(request);
}

}  // namespace holm
