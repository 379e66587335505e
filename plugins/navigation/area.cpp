#include "area.hpp"

#include <map>

#include "digest.hpp"
#include "grid.hpp"
#include "mesh.hpp"

FoundArea find_area(holm::Entity entity, const holm::Query<const Baked>& areas) {
  static std::map<std::uint64_t, std::shared_ptr<const Area>> opened;
  const Baked* baked = entity ? areas.get(entity) : nullptr;
  if (!entity) areas.each([&](const Baked& each) { baked = baked != nullptr ? baked : &each; });
  if (baked == nullptr || baked->data.empty()) return {};

  if (!opened.contains(baked->checksum)) {
    const std::span<const std::uint8_t> data = baked->data.view();
    // Detour trusts its data, which someone may have edited.
    if (Digest().add(baked->is_grid).add_all(data).value() != baked->checksum) return {};
    if (opened.size() > areas.count()) opened.clear();
    opened[baked->checksum] = baked->is_grid ? open_grid(data) : open_mesh(data);
  }
  return {opened[baked->checksum], baked->checksum};
}
