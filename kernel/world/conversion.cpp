#include "kernel/world/conversion.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "kernel/os/pages.hpp"

namespace holm::ecs {
namespace {

bool is_number(Kind kind) { return kind <= Kind::kEnum; }
bool is_float(Kind kind) { return kind == Kind::kF32 || kind == Kind::kF64; }
bool is_signed(Kind kind) { return (kind >= Kind::kI8 && kind <= Kind::kI64) || is_float(kind); }

Kind stored_kind(const Shape& shape) {
  return shape.kind == Kind::kEnum ? shape.element[0].kind : shape.kind;
}

// Whether every number of one kind is exactly one of the other.
bool widens(Kind from, Kind to) {
  constexpr std::array kDigits{0, 1, 7, 15, 31, 63, 8, 16, 32, 64, 24, 53};
  return kDigits.at(static_cast<int>(from)) <= kDigits.at(static_cast<int>(to)) &&
         (is_signed(to) || !is_signed(from)) && (is_float(to) || !is_float(from));
}

template <typename Named>
const Named* predecessor_of(const Named& item, const std::vector<Named>& stored) {
  auto found = std::ranges::find(stored, item.name, &Named::name);
  for (const std::string& name : item.former_names) {
    if (found == stored.end()) found = std::ranges::find(stored, name, &Named::name);
  }
  return found == stored.end() ? nullptr : &*found;
}

std::string change_of_kind(const std::string& path, Kind from, Kind to) {
  return absl::StrCat(path, " was ", std::string(kind_name(from)), " and is now ",
                      std::string(kind_name(to)));
}

}  // namespace

Conversion::Conversion(const Shape& from, const Shape& to, const std::string& path)
    : from_size_(from.size), to_size_(to.size) {
  if (is_number(from.kind) && is_number(to.kind)) {
    match_numbers(from, to, path);
  } else if (from.kind != to.kind) {
    losses_.push_back(change_of_kind(path, from.kind, to.kind));
  } else if (to.kind == Kind::kStruct) {
    match_fields(from, to, path);
  } else if (to.kind == Kind::kArray || to.kind == Kind::kList) {
    match_elements(from, to, path);
  } else {
    add({.size = to.size}, 0, 0);
  }
}

void Conversion::match_fields(const Shape& from, const Shape& to, const std::string& path) {
  std::vector<bool> is_kept(from.fields.size());
  for (const Field& field : to.fields) {
    const Field* stored = predecessor_of(field, from.fields);
    adds_fields_ |= stored == nullptr;
    if (stored == nullptr) continue;
    is_kept[stored - from.fields.data()] = true;
    const Conversion part(stored->shape, field.shape, path + "." + field.name);
    add_all(part, stored->offset, field.offset);
    lose_as(part);
  }
  for (std::size_t i = 0; i < is_kept.size(); ++i) {
    if (is_kept[i]) continue;
    losses_.push_back(absl::StrCat(path, ".", from.fields[i].name, " is gone"));
    ++dropped_fields_;
  }
}

void Conversion::match_elements(const Shape& from, const Shape& to, const std::string& path) {
  const auto element = std::make_shared<Conversion>(from.element[0], to.element[0], path + "[]");
  lose_as(*element);
  if (to.kind == Kind::kList) {
    if (!element->steps_.empty() || element->losses_.empty())
      add({.sort = Step::Sort::kList,
           .element = element,
           .element_shape = std::make_shared<Shape>(to.element[0])},
          0, 0);
    return;
  }
  for (std::uint32_t i = 0; i < std::min(from.count, to.count); ++i)
    add_all(*element, i * element->from_size_, i * element->to_size_);
  adds_fields_ |= to.count > from.count;
  if (to.count < from.count) {
    losses_.push_back(absl::StrCat(path, " had ", from.count, " elements and now has ", to.count));
  }
}

void Conversion::match_numbers(const Shape& from, const Shape& to, const std::string& path) {
  Step step{.sort = Step::Sort::kNumber,
            .size = to.size,
            .from_kind = stored_kind(from),
            .to_kind = stored_kind(to)};
  step.keeps_unnamed = widens(step.from_kind, step.to_kind);
  if (!step.keeps_unnamed) losses_.push_back(change_of_kind(path, step.from_kind, step.to_kind));

  for (const Enumerator& enumerator : to.enumerators) {
    if (const Enumerator* stored = predecessor_of(enumerator, from.enumerators))
      step.enumerators.emplace(stored->value, enumerator.value);
  }
  for (const Enumerator& stored : from.enumerators) {
    if (to.kind == Kind::kEnum && step.enumerators.emplace(stored.value, std::nullopt).second)
      losses_.push_back(absl::StrCat("the value ", stored.name, " of ", path, " is gone"));
  }
  const bool keeps_bits = step.from_kind == step.to_kind &&
                          std::ranges::all_of(step.enumerators, [](const auto& entry) {
                            return entry.second == entry.first;
                          });
  if (keeps_bits) {
    add({.size = to.size}, 0, 0);
  } else if (step.keeps_unnamed || !step.enumerators.empty()) {
    add(std::move(step), 0, 0);
  }
}

void Conversion::add(Step step, std::uint32_t from, std::uint32_t to) {
  step.from += from;
  step.to += to;
  Step* const last = steps_.empty() ? nullptr : &steps_.back();
  if (last != nullptr && last->sort == Step::Sort::kCopy && step.sort == Step::Sort::kCopy &&
      last->from + last->size == step.from && last->to + last->size == step.to) {
    last->size += step.size;
  } else {
    steps_.push_back(std::move(step));
  }
}

void Conversion::add_all(const Conversion& part, std::uint32_t from, std::uint32_t to) {
  for (const Step& step : part.steps_) add(step, from, to);
}

void Conversion::lose_as(const Conversion& part) {
  losses_.insert(losses_.end(), part.losses_.begin(), part.losses_.end());
  dropped_fields_ += part.dropped_fields_;
  adds_fields_ |= part.adds_fields_;
}

void Conversion::convert_number(const Step& step, const std::byte* from, std::byte* to) {
  if (step.from_kind == Kind::kF32) return store<double>(to, load<float>(from));
  std::int64_t value = load_integer(step.from_kind, from);
  if (const auto named = step.enumerators.find(value); named != step.enumerators.end()) {
    if (!named->second) return;
    value = *named->second;
  } else if (!step.keeps_unnamed) {
    return;
  }
  if (step.to_kind == Kind::kF32) return store(to, static_cast<float>(value));
  if (step.to_kind == Kind::kF64) return store(to, static_cast<double>(value));
  std::memcpy(to, &value, step.size);
}

Handle Conversion::convert_list(const Step& step, Handle list, Heap& heap, ListsByStep& lists) {
  const Bytes elements = heap.read(list);
  if (elements.empty()) return {};
  Lists& done = lists[&step];
  if (done.fallback.empty()) done.fallback = default_of(*step.element_shape, heap);
  const auto key = std::bit_cast<std::uint64_t>(list);
  if (const auto known = done.converted.find(key); known != done.converted.end())
    return known->second;

  const std::uint64_t rows = elements.size() / step.element->from_size_;
  const std::uint64_t size = rows * step.element->to_size_;
  if (size > layout::kMaxHandleSize || !heap.has_room(size))
    throw std::length_error("a list would pass the limit of 64 MiB, or all of them that of 4 GiB");
  const Handle converted = heap.intern(
      bytes_of(step.element->apply(elements, rows, bytes_of(done.fallback), heap, lists)));
  return done.converted[key] = converted;
}

std::string Conversion::apply(Bytes values, std::uint64_t rows, Bytes fallback, Heap& heap) const {
  ListsByStep lists;
  return apply(values, rows, fallback, heap, lists);
}

std::string Conversion::apply(Bytes values, std::uint64_t rows, Bytes fallback, Heap& heap,
                              ListsByStep& lists) const {
  std::string converted;
  os::reserve_huge_pages(converted, rows * to_size_);
  converted.resize(rows * to_size_);
  for (std::uint64_t row = 0; to_size_ > 0 && row < rows; ++row) {
    const std::byte* const from = values.data() + (row * from_size_);
    std::byte* const to = writable_bytes_of(converted).data() + (row * to_size_);
    std::ranges::copy(fallback, to);
    for (const Step& step : steps_) {
      if (step.sort == Step::Sort::kCopy) {
        std::memcpy(to + step.to, from + step.from, step.size);
      } else if (step.sort == Step::Sort::kNumber) {
        convert_number(step, from + step.from, to + step.to);
      } else {
        store(to + step.to, convert_list(step, load<Handle>(from + step.from), heap, lists));
      }
    }
  }
  return converted;
}

}  // namespace holm::ecs
