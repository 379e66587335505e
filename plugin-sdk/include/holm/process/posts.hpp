// Posts: the only input from outside the world. The kernel attaches posts to the next frame, and
// records them with it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "holm/data/detail/describe.hpp"
#include "holm/data/entity.hpp"
#include "holm/system/detail/callable.hpp"
#include "holm/world/answer.hpp"
#include "holm/world/transaction.hpp"

namespace holm {
namespace v1 {
class Frame;
class Post;
}  // namespace v1

namespace detail {

class Backend;

struct TypedValue {
  const TypeEntry* type;
  const void* data;
};

template <Role Wanted, class T>
TypedValue typed(const T& value) {
  return {entry_as<T, Wanted>(), &value};
}

}  // namespace detail

/// Posts that apply in order, in one frame. It holds copies of the values, with their strings and
/// lists, so it may outlive a run or move to another thread.
class Posts {
 public:
  Posts();
  Posts(Posts&& other) noexcept;
  Posts& operator=(Posts&& other) noexcept;
  ~Posts();

  template <class E>
  Posts& send(const E& event) {
    return send_event(detail::typed<Role::kEvent>(event));
  }

  /// The entity gets its id when the post applies. Its entity fields must be null.
  template <class... Components>
  Posts& spawn(const Components&... components) {
    static_assert(detail::all_different<Components...>, "holm: a post names one component twice");
    return spawn_entity(std::array<detail::TypedValue, sizeof...(Components)>{
        detail::typed<Role::kComponent>(components)...});
  }

  Posts& despawn(Entity entity);

  /// Replaces a component that the entity has.
  template <class... Components>
    requires(sizeof...(Components) > 0)
  Posts& add(Entity entity, const Components&... components) {
    (add_component(entity, detail::typed<Role::kComponent>(components)), ...);
    return *this;
  }

  template <class... Components>
    requires(sizeof...(Components) > 0)
  Posts& remove(Entity entity) {
    (remove_component(entity, detail::entry_as<Components, Role::kComponent>()), ...);
    return *this;
  }

  /// Replaces the value of a resource.
  template <class R>
  Posts& set(const R& resource) {
    return set_resource(detail::typed<Role::kResource>(resource));
  }

  /// Returns the id that its TransactionOutcome will have.
  std::uint64_t transact(const Transaction& transaction);
  template <class... Calls>
  std::uint64_t transact(const Calls&... calls) {
    Transaction transaction;
    return transact(std::as_const(transaction.add(calls...)));
  }

  [[nodiscard]] bool empty() const;

 private:
  friend detail::Backend;
  friend Answer<> post(const Posts& posts);

  Posts& send_event(detail::TypedValue event);
  Posts& spawn_entity(std::span<const detail::TypedValue> components);
  void add_component(Entity entity, detail::TypedValue component);
  void remove_component(Entity entity, const detail::TypeEntry* type);
  Posts& set_resource(detail::TypedValue resource);
  Posts& append(v1::Post&& post);
  v1::Frame& frame();

  v1::Frame* frame_ = nullptr;  ///< Owned, and null until there is a post.
};

/// Hands posts to the kernel, from any thread, in a run or outside one. It does not wait for them
/// to apply. It gives a reason if the kernel does not take them, as when the game is ending.
///
/// What a run posts is part of that run: it applies once, if the run commits.
Answer<> post(const Posts& posts);

/// Posts one event.
template <class E>
  requires(!std::is_base_of_v<Posts, E>)
Answer<> post(const E& event) {
  return post(Posts().send(event));
}

}  // namespace holm
