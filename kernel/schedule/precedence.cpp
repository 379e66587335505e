#include "kernel/schedule/precedence.hpp"

#include <algorithm>
#include <set>

namespace holm::ecs {

bool Precedence::add(std::size_t first, std::size_t second) {
  if (!path(second, first).empty()) return false;
  successors_[first].push_back(second);
  return true;
}

std::vector<std::size_t> Precedence::path(std::size_t from, std::size_t to) const {
  const std::size_t unseen = successors_.size();
  std::vector<std::size_t> came_from(successors_.size(), unseen);
  came_from[from] = from;
  std::vector<std::size_t> frontier{from};
  for (std::size_t i = 0; i < frontier.size() && came_from[to] == unseen; ++i) {
    for (const std::size_t next : successors_[frontier[i]]) {
      if (came_from[next] != unseen) continue;
      came_from[next] = frontier[i];
      frontier.push_back(next);
    }
  }
  if (came_from[to] == unseen) return {};
  std::vector<std::size_t> chain{to};
  while (chain.back() != from) chain.push_back(came_from[chain.back()]);
  std::ranges::reverse(chain);
  return chain;
}

std::vector<std::size_t> Precedence::order() const {
  std::vector<std::size_t> waits(successors_.size());
  for (const auto& successors : successors_) {
    for (const std::size_t node : successors) ++waits[node];
  }
  std::set<std::size_t> ready;
  for (std::size_t node = 0; node < waits.size(); ++node) {
    if (waits[node] == 0) ready.insert(node);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t node : successors_[order.back()]) {
      if (--waits[node] == 0) ready.insert(node);
    }
  }
  return order;
}

}  // namespace holm::ecs
