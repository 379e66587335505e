// "This comes before that", over numbered things, kept free of cycles.
#pragma once

#include <cstddef>
#include <vector>

namespace holm::ecs {

class Precedence {
 public:
  explicit Precedence(std::size_t size) : successors_(size) {}

  /// Adds the edge unless it would close a cycle, and says whether it did.
  bool add(std::size_t first, std::size_t second);

  /// A shortest chain of edges, both ends included; empty if there is none.
  [[nodiscard]] std::vector<std::size_t> path(std::size_t from, std::size_t to) const;

  /// Everything, in an order that keeps every edge. Of those that could come next, the lowest does.
  [[nodiscard]] std::vector<std::size_t> order() const;

  [[nodiscard]] const std::vector<std::size_t>& successors(std::size_t node) const {
    return successors_[node];
  }

 private:
  std::vector<std::vector<std::size_t>> successors_;
};

}  // namespace holm::ecs
