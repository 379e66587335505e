// Finding entities a page at a time, for people. proto/holm/v1/control.proto describes the fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/world/world.hpp"

namespace holm::ecs {

struct Search {
  static constexpr std::size_t kMostWords = 16;
  static constexpr std::uint32_t kLargestPage = 1000;

  std::vector<std::string> words;
  std::optional<std::uint32_t> index;
  std::uint32_t first_index = 0;
  std::uint32_t limit = 0;
};

struct Page {
  std::vector<EntityId> entities;  ///< By index.
  std::uint64_t matches = 0;
  std::uint64_t matches_before = 0;
};

absl::StatusOr<Page> browse(const World& world, const Search& search);

}  // namespace holm::ecs
