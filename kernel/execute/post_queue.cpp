#include "kernel/execute/post_queue.hpp"

#include <algorithm>

#include "kernel/execute/calls/bound_system.hpp"

namespace holm::kernel {

bool has_values_of(const v1::Post& post, const ecs::TypeSet& types, const GameState& state) {
  return std::ranges::any_of(types, [&](ecs::TypeId id) {
    const std::string& name = state.world.registry().type(id).name;
    const auto takes_it = [&](const v1::Transaction::Call& call) {
      const auto callee = state.manual_systems.find(call.system());
      return callee != state.manual_systems.end() && callee->second->declaration().argument == id;
    };
    return post.send().type() == name || post.add().type() == name || post.set().type() == name ||
           std::ranges::count(post.spawn().types(), name, &v1::Type::name) > 0 ||
           std::ranges::any_of(post.transact().calls(), takes_it);
  });
}

void drop_stale_posts(PostQueue& queue, const ecs::TypeSet& changed, const GameState& state,
                      Console& console) {
  std::erase_if(queue, [&](const QueuedPosts& posted) {
    const bool is_stale = std::ranges::any_of(posted.request.posts(), [&](const v1::Post& post) {
      return has_values_of(post, changed, state);
    });
    if (is_stale) {
      const std::string cause = "a post is dropped, since a swap has changed its type";
      if (!posted.request.wait()) console.report_once(cause);
      posted.reply(absl::AbortedError(cause));
    }
    return is_stale;
  });
}

}  // namespace holm::kernel
