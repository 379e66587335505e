#include "kernel/world/storage/blob_store.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "holm/layout/command.hpp"

namespace holm::ecs {
namespace {

constexpr std::uint64_t kHeaderSize = sizeof(std::uint64_t);
static_assert(kHeaderSize == layout::kHandleUnit);
// Smaller pieces share one allocation.
constexpr std::uint64_t kRoomSize = 4096;

}  // namespace

bool BlobStore::Equal::operator()(Entry entry, const Content& content) const {
  return entry.hash == content.hash && size_at(content.segment, entry.at) == content.bytes.size() &&
         std::memcmp(content.segment + (entry.at * layout::kHandleUnit), content.bytes.data(),
                     content.bytes.size()) == 0;
}

BlobStore::Content BlobStore::content_of(Bytes bytes) const {
  return {bytes, static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size())),
          segment_.data()};
}

Handle BlobStore::intern(Bytes bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  const std::uint64_t taken = kHeaderSize + layout::padded(size);
  if (taken > kRoomSize) {
    if (const auto found = by_content_.find(content_of(bytes)); found != by_content_.end())
      return {found->at, size};
  }
  // Only the copy is sure to stay as it is hashed.
  if (taken > room_.size) find_room(taken);
  *segment_.as<std::uint64_t>(room_.offset) = size;
  std::byte* const copy = segment_.data() + room_.offset + kHeaderSize;
  std::memcpy(copy, bytes.data(), size);
  const Content content = content_of({copy, size});
  const auto at = static_cast<std::uint32_t>((room_.offset + kHeaderSize) / layout::kHandleUnit);
  const Entry entry =
      *by_content_.lazy_emplace(content, [&](const auto& add) { add(Entry{at, content.hash}); });
  if (entry.at == at) {
    starts_[at / 64] |= std::uint64_t{1} << (at % 64);
    room_ = {room_.offset + taken, room_.size - taken};
    used_ += layout::padded(size);
  }
  return {entry.at, size};
}

void BlobStore::find_room(std::uint64_t size) {
  give_back_room();
  room_ = ranges_.allocate_between(size, std::max(size, kRoomSize));
  segment_.grow(ranges_.end());
  const std::size_t words = (segment_.size() / layout::kHandleUnit / 64) + 1;
  starts_.resize(words);
  marks_.resize(words);
}

void BlobStore::give_back_room() {
  if (room_.size > 0) ranges_.free(std::exchange(room_, {}));
}

bool BlobStore::mark(Handle handle) {
  if (!has_bit(starts_, handle.at) || has_bit(marks_, handle.at)) return false;
  marks_[handle.at / 64] |= std::uint64_t{1} << (handle.at % 64);
  return true;
}

void BlobStore::sweep() {
  give_back_room();
  absl::erase_if(by_content_, [&](Entry entry) { return !has_bit(marks_, entry.at); });
  // Neighbours are freed as one.
  Range dead;
  for (std::size_t word = 0; word < starts_.size(); ++word) {
    for (std::uint64_t bits = starts_[word] & ~marks_[word]; bits != 0; bits &= bits - 1) {
      const auto at = static_cast<std::uint32_t>((word * 64) + std::countr_zero(bits));
      const std::uint64_t size = layout::padded(size_at(segment_.data(), at));
      const std::uint64_t offset = (at * layout::kHandleUnit) - kHeaderSize;
      if (offset != dead.offset + dead.size) {
        if (dead.size > 0) ranges_.free(dead);
        dead = {offset, 0};
      }
      dead.size += kHeaderSize + size;
      used_ -= size;
    }
    starts_[word] = std::exchange(marks_[word], 0);
  }
  if (dead.size > 0) ranges_.free(dead);
}

}  // namespace holm::ecs
