#include "kernel/world/browsing.hpp"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace holm::ecs {
namespace {

// A bit for each word of the search.
using WordSet = std::uint32_t;

bool holds_strings(const Shape& shape) {
  return shape.kind == Kind::kString || std::ranges::any_of(shape.element, holds_strings) ||
         std::ranges::any_of(shape.fields, holds_strings, &Field::shape);
}

class Browser {
 public:
  Browser(const World& world, const Search& search)
      : world_(world), search_(search), all_((WordSet{1} << search.words.size()) - 1) {}

  /// Rows `begin` to `end` of the table.
  void visit(const Table& table, std::uint32_t begin, std::uint32_t end) {
    WordSet named = 0;
    std::vector<std::pair<std::size_t, const Shape*>> texts;
    for (std::size_t column = 0; column < table.types().size(); ++column) {
      const Type& type = world_.registry().type(table.types()[column]);
      named |= words_in(type.name);
      if (holds_strings(type.shape)) texts.emplace_back(column, &type.shape);
    }
    if (named == all_) texts.clear();
    if (named != all_ && texts.empty()) return;
    for (std::uint32_t row = begin; row < end;) {
      const auto entities =
          table.entities(table.chunks()[row / Table::kChunkRows]).subspan(row % Table::kChunkRows);
      for (const EntityId entity :
           entities.first(std::min<std::size_t>(entities.size(), end - row))) {
        WordSet found = named;
        for (const auto& [column, shape] : texts)
          found |= words_in(*shape, table.value(column, row));
        if (found == all_) take(entity);
        ++row;
      }
    }
  }

  Page page() && {
    std::ranges::sort_heap(page_.entities, {}, layout::index_of);
    return std::move(page_);
  }

 private:
  // Until the end, the page is a heap with its last entity on top.
  void take(EntityId entity) {
    ++page_.matches;
    const std::uint32_t index = layout::index_of(entity);
    if (index < search_.first_index) {
      ++page_.matches_before;
      return;
    }
    std::vector<EntityId>& kept = page_.entities;
    if (kept.size() == search_.limit) {
      if (kept.empty() || index > layout::index_of(kept.front())) return;
      std::ranges::pop_heap(kept, {}, layout::index_of);
      kept.pop_back();
    }
    kept.push_back(entity);
    std::ranges::push_heap(kept, {}, layout::index_of);
  }

  [[nodiscard]] WordSet words_in(std::string_view text) const {
    const auto fold = [](char letter) { return absl::ascii_tolower(letter); };
    WordSet found = 0;
    for (std::size_t i = 0; i < search_.words.size(); ++i) {
      const std::string& word = search_.words[i];
      if (word.empty() || !std::ranges::search(text, word, {}, fold, fold).empty())
        found |= 1U << i;
    }
    return found;
  }

  WordSet words_in(const Shape& shape, const std::byte* value) {
    WordSet found = 0;
    if (shape.kind == Kind::kString) return words_in(load<Handle>(value));
    for (const Field& field : shape.fields) found |= words_in(field.shape, value + field.offset);
    if (shape.element.empty() || !holds_strings(shape.element.front())) return found;
    const Shape& element = shape.element.front();
    const Bytes items = shape.kind == Kind::kList ? world_.heap().read(load<Handle>(value))
                                                  : Bytes(value, shape.size);
    for (std::size_t at = 0; at + element.size <= items.size(); at += element.size)
      found |= words_in(element, &items[at]);
    return found;
  }

  // Equal strings share a handle, and most rows of a large world repeat a few.
  WordSet words_in(Handle handle) {
    if (handle.size == 0) return 0;
    auto& [known, found] = recent_[handle.at % recent_.size()];
    if (known.at != handle.at || known.size != handle.size) {
      const Bytes text = world_.heap().read(handle);
      known = handle;
      found = words_in({reinterpret_cast<const char*>(text.data()), text.size()});
    }
    return found;
  }

  const World& world_;
  const Search& search_;
  WordSet all_;
  std::array<std::pair<Handle, WordSet>, 1024> recent_{};
  Page page_;
};

}  // namespace

absl::StatusOr<Page> browse(const World& world, const Search& search) {
  if (search.words.size() > Search::kMostWords || search.limit > Search::kLargestPage) {
    return absl::InvalidArgumentError(absl::StrCat("a search has at most ", Search::kMostWords,
                                                   " words, and a page ", Search::kLargestPage,
                                                   " entities"));
  }
  Browser browser(world, search);
  const std::span<const Slot> slots = world.index().slots();
  if (!search.index) {
    for (const auto& table : world.tables()) browser.visit(*table, 0, table->rows());
  } else if (*search.index < slots.size()) {
    const EntityId entity = layout::make_entity(*search.index, slots[*search.index].generation);
    if (const auto at = world.locate(entity)) browser.visit(*at->table, at->row, at->row + 1);
  }
  return std::move(browser).page();
}

}  // namespace holm::ecs
