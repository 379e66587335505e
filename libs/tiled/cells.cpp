#include "libs/tiled/cells.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "libs/text/wording.hpp"

namespace holm::tiled {
namespace {

constexpr std::int64_t kMaxCells = 1 << 24;

using Cells = std::vector<std::uint32_t>;

/// Each of these fills `cells`, and says whether the data had just so many.
bool from_numbers(const Element& block, Cells& cells) {
  const std::string_view data = block.text("data");
  const char* end = data.data() + data.size();
  std::size_t count = 0;
  for (const char* next = data.data(); next != end;) {
    if (*next == ',' || absl::ascii_isspace(*next)) {
      ++next;
      continue;
    }
    if (count == cells.size()) return false;
    const auto [rest, error] = std::from_chars(next, end, cells[count++]);
    if (error != std::errc()) {
      block.refuse("its data has " + text::quote({next, std::find(next, end, ',')}) +
                   ", which is not the number of a tile");
    }
    next = rest;
  }
  return count == cells.size();
}

bool from_zlib(std::string& packed, Cells& cells) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(cells.data()),
                  .avail_out = static_cast<uInt>(cells.size() * 4)};
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  const bool is_whole =
      inflateInit2(&stream, kZlibOrGzip) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return is_whole && stream.avail_out == 0;
}

bool from_base64(const Element& layer, const Element& block, Cells& cells) {
  const std::size_t compression = layer.choice("compression", {"", "zstd", "zlib", "gzip"});
  const std::size_t size = cells.size() * 4;
  std::string packed;
  if (!absl::Base64Unescape(std::string(block.text("data")), &packed)) return false;
  if (compression > 1) return from_zlib(packed, cells);
  if (compression == 1)
    return ZSTD_decompress(cells.data(), size, packed.data(), packed.size()) == size;
  std::memcpy(cells.data(), packed.data(), std::min(size, packed.size()));
  return packed.size() == size;
}

}  // namespace

Chunks CellReader::read(const Element& layer) {
  Chunks chunks;
  if (!absl::StripAsciiWhitespace(std::string(layer.text("data"))).empty()) {
    read_block(layer, layer, chunks);
  }
  for (const Element& block : layer.children) {
    if (block.name == "chunks") read_block(layer, block, chunks);
  }
  return chunks;
}

void CellReader::read_block(const Element& layer, const Element& block, Chunks& chunks) {
  const std::int64_t left = block.integer("x", -kFarthestCell, kFarthestCell);
  const std::int64_t top = block.integer("y", -kFarthestCell, kFarthestCell);
  const std::int64_t width = block.integer("width", 1, kFarthestCell);
  const std::int64_t height = block.integer("height", 1, kFarthestCell);
  cells_ += width * height;
  if (cells_ > kMaxCells) {
    block.refuse("its layers have more than 16,777,216 cells together; split the map");
  }
  Cells cells(width * height);
  const bool is_base64 = layer.choice("encoding", {"csv", "base64"}) == 1;
  if (!(is_base64 ? from_base64(layer, block, cells) : from_numbers(block, cells))) {
    block.refuse(absl::StrCat("the data of the layer ", text::quote(layer.text("name")),
                              " is damaged, or is not ", width, " by ", height,
                              " tiles; save it again from Tiled"));
  }

  static_assert(kChunkSide == 1 << 5);
  const std::uint32_t* next = cells.data();
  for (auto row = static_cast<std::int32_t>(top); row < top + height; ++row) {
    for (auto column = static_cast<std::int32_t>(left); column < left + width;) {
      const std::int64_t count = std::min<std::int64_t>(32 - (column & 31), left + width - column);
      if (std::any_of(next, next + count, std::identity())) {
        const auto [chunk, is_new] = chunks.try_emplace({row >> 5, column >> 5}, 32 * 32);
        if (is_new && ++chunks_ > kMaxChunks) {
          block.refuse("its tiles lie in more than 32,768 chunks of 32 by 32; split the map");
        }
        std::copy_n(next, count, &chunk->second[(row & 31) * 32 + (column & 31)]);
      }
      next += count;
      column += static_cast<std::int32_t>(count);
    }
  }
}

}  // namespace holm::tiled
