#include "scene/tile_copies.hpp"

#include <algorithm>

glm::dvec2 drawn_size_of(const TileSheet& sheet) {
  return sheet.drawn_size == std::array<float, 2>{} ? tiles::vec(sheet.tile_size)
                                                    : tiles::vec(sheet.drawn_size);
}

TileSetCopy::TileSetCopy(const TileSet& set, std::uint64_t milliseconds) {
  for (TileSheet sheet : set.sheets) {
    std::string image = std::exchange(sheet.image, {}).str();
    sheets_.emplace_back(sheet, std::move(image));
    reach =
        std::max(reach, glm::length(drawn_size_of(sheet)) + glm::length(tiles::vec(sheet.offset)));
  }
  const auto first = [](const Sheet& each) { return each.first.first; };
  if (!std::ranges::is_sorted(sheets_, {}, first)) std::ranges::stable_sort(sheets_, {}, first);
  for (const TileAnimation& each : set.animations) {
    if (!each.frames.empty()) frames_[each.tile] = tiles::frame_at(each.frames, milliseconds).tile;
  }
}

std::uint32_t TileSetCopy::shown(std::uint32_t number) const {
  const auto found = frames_.find(number);
  return found == frames_.end() ? number : found->second;
}

const TileSetCopy::Sheet* TileSetCopy::sheet_of(std::uint32_t number) const {
  const auto next = std::ranges::upper_bound(sheets_, number, {},
                                             [](const Sheet& each) { return each.first.first; });
  if (next == sheets_.begin() || number - next[-1].first.first >= next[-1].first.count)
    return nullptr;
  return &next[-1];
}

void TileGrids::note_changed(holm::Entity chunk) {
  chunks_.erase(chunk);
  is_stale_ = true;
}

void TileGrids::update(holm::Query<const TileChunk> chunks) {
  constexpr std::int64_t kFarthestChunk = 1 << 24;
  if (!std::exchange(is_stale_, false) && chunks.count() == chunks_.size()) return;
  const auto former = std::exchange(chunks_, {});
  grids_.clear();
  chunks.each([&](holm::Entity entity, const TileChunk& chunk) {
    std::shared_ptr<const ChunkCopy>& kept = chunks_[entity];
    if (const auto known = former.find(entity); known != former.end()) {
      kept = known->second;
    } else {
      auto copy = std::make_shared<ChunkCopy>();
      std::copy_n(chunk.tiles.begin(), std::min(chunk.tiles.size(), copy->tiles.size()),
                  copy->tiles.begin());
      copy->count = static_cast<int>(tiles::kChunkCells - std::ranges::count(copy->tiles, 0U));
      kept = std::move(copy);
    }
    if (std::max(std::abs(std::int64_t{chunk.row}), std::abs(std::int64_t{chunk.column})) >
        kFarthestChunk)
      return;
    std::shared_ptr<TileGrid>& grid = grids_[chunk.layer];
    if (!grid) grid = std::make_shared<TileGrid>();
    (*grid)[{chunk.row, chunk.column}] = kept;
  });
}

std::shared_ptr<const TileGrid> TileGrids::of(holm::Entity layer) const {
  const auto found = grids_.find(layer);
  return found == grids_.end() ? nullptr : found->second;
}
