#include "kernel/world/browsing.hpp"

#include <array>
#include <map>

#include "tests/kernel/property.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

TEST(Browse, ThePagesHoldEachMatchOnceInOrderOfIndex) {
  check_property(100, [] {
    World world(sample_registry());
    // By index: the entity, and in lower case all that a word can be part of.
    std::map<std::uint32_t, std::pair<EntityId, std::string>> model;
    for (int left = below(60); left > 0; --left) {
      const Position position;
      const bool is_ann = below(2) == 0;
      const Label label{intern(world, is_ann ? "ANN" : "Bo")};
      const Squad squad{.names = world.heap().intern(std::as_bytes(std::span(&label, 1)))};
      const std::string name = is_ann ? " ann" : " bo";
      const std::array<std::pair<std::vector<Values>, std::string>, 4> kinds{
          {{{}, ""},
           {{{kPosition, bytes(&position)}}, "position"},
           {{{kPosition, bytes(&position)}, {kLabel, bytes(&label)}}, "position label" + name},
           {{{kSquad, bytes(&squad)}}, "squad" + name}}};
      const auto& [components, text] = kinds.at(below(kinds.size()));
      const EntityId entity = spawn(world, components);
      model[layout::index_of(entity)] = {entity, text};
      if (below(4) > 0) continue;
      const auto doomed = std::next(model.begin(), below(model.size()));
      despawn(world, doomed->second.first);
      model.erase(doomed);
    }

    Search search{.limit = static_cast<std::uint32_t>(1 + below(8))};
    for (const char* word : {"posit", "ann", "squad"})
      if (below(3) == 0) search.words.emplace_back(word);
    if (below(5) == 0) search.index = below(60);
    std::vector<EntityId> expected;
    for (const auto& [index, known] : model) {
      const auto has = [&](const std::string& word) {
        return known.second.find(word) != word.npos;
      };
      if (search.index.value_or(index) == index && std::ranges::all_of(search.words, has))
        expected.push_back(known.first);
    }
    std::vector<EntityId> found;
    for (Page page; !(page = *browse(world, search)).entities.empty();) {
      RC_ASSERT(page.matches == expected.size());
      RC_ASSERT(page.matches_before == found.size());
      RC_ASSERT(page.entities.size() <= search.limit);
      found.insert(found.end(), page.entities.begin(), page.entities.end());
      search.first_index = layout::index_of(found.back()) + 1;
    }
    RC_ASSERT(found == expected);
  });
}

TEST(Browse, ASearchPastItsLimitsIsRefused) {
  const World world(sample_registry());
  EXPECT_TRUE(browse(world, {.words = {16, "a"}, .limit = 1000}).ok());
  EXPECT_FALSE(browse(world, {.words = {17, "a"}}).ok());
  EXPECT_FALSE(browse(world, {.limit = 1001}).ok());
}

}  // namespace
}  // namespace holm::ecs
