#include "codec.hpp"

#include <google/protobuf/stubs/common.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace {

using holm::Kind;

constexpr std::size_t kWord = 4;
// An empty struct takes no bytes, so only this bounds a list of them.
constexpr std::size_t kMaxEmptyElements = 1024;

template <class T>
void put(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

template <class T>
T number_in(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof(T));
  return value;
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  const std::string_view first = bytes.substr(0, count);
  bytes.remove_prefix(first.size());
  return first;
}

void write(holm::Value value, const EntityMap& map, std::string& out) {
  const holm::Shape& shape = value.shape();
  if (shape.kind == Kind::kStruct) {
    for (const holm::Field& field : shape.fields) write(value[field], map, out);
  } else if (shape.kind == Kind::kArray || shape.kind == Kind::kList) {
    const std::size_t count = value.size();
    if (shape.kind == Kind::kList) put(out, static_cast<std::uint32_t>(count));
    for (std::size_t i = 0; i < count; ++i) write(value.at(i), map, out);
  } else if (shape.kind == Kind::kString) {
    put(out, static_cast<std::uint32_t>(value.as_text().size()));
    out += value.as_text();
  } else if (shape.kind == Kind::kEntity && map) {
    put(out, map(value.as_entity()).id());
  } else {
    out.append(reinterpret_cast<const char*>(value.bytes().data()), shape.size);
  }
}

void read(std::string_view& bytes, holm::Value value, const EntityMap& map) {
  const holm::Shape& shape = value.shape();
  if (shape.kind == Kind::kStruct) {
    for (const holm::Field& field : shape.fields) read(bytes, value[field], map);
  } else if (shape.kind == Kind::kArray) {
    for (std::size_t i = 0; i < shape.count; ++i) read(bytes, value.at(i), map);
  } else if (shape.kind == Kind::kList) {
    value.set_list(number_in<std::uint32_t>(take_bytes(bytes, kWord)),
                   [&](std::size_t, holm::Value element) { read(bytes, element, map); });
  } else if (shape.kind == Kind::kString) {
    value.set_text(take_bytes(bytes, number_in<std::uint32_t>(take_bytes(bytes, kWord))));
  } else if (shape.kind == Kind::kEntity) {
    const holm::Entity entity(number_in<std::uint64_t>(take_bytes(bytes, shape.size)));
    value.set_entity(map ? map(entity) : entity);
  } else {
    value.set_bytes(std::as_bytes(std::span(take_bytes(bytes, shape.size))));
  }
}

/// Whether is_valid(shape, bytes) holds for each number, entity and string. False if the bytes end
/// early.
template <class Test>
bool all_scalars(const holm::Shape& shape, std::string_view& bytes, const Test& is_valid) {
  if (shape.kind == Kind::kStruct) {
    return std::ranges::all_of(shape.fields, [&](const holm::Field& field) {
      return all_scalars(*field.shape, bytes, is_valid);
    });
  }
  std::size_t count = shape.kind == Kind::kArray ? shape.count : shape.size;
  if (shape.kind == Kind::kString || shape.kind == Kind::kList) {
    if (bytes.size() < kWord) return false;
    count = number_in<std::uint32_t>(take_bytes(bytes, kWord));
  }
  if (shape.kind != Kind::kArray && shape.kind != Kind::kList)
    return count <= bytes.size() && is_valid(shape, take_bytes(bytes, count));
  if (shape.element->size == 0) return count <= kMaxEmptyElements;
  for (; count > 0; --count) {
    if (!all_scalars(*shape.element, bytes, is_valid)) return false;
  }
  return true;
}

bool is_valid_from_client(const holm::Shape& shape, std::string_view bytes) {
  switch (shape.kind) {
    case Kind::kF32:
      return std::isfinite(number_in<float>(bytes));
    case Kind::kF64:
      return std::isfinite(number_in<double>(bytes));
    case Kind::kString:
      return google::protobuf::internal::IsStructurallyValidUTF8(bytes.data(),
                                                                 static_cast<int>(bytes.size()));
    case Kind::kEnum:
      return std::ranges::any_of(shape.enumerators, [&](const holm::Enumerator& enumerator) {
        return std::memcmp(&enumerator.value, bytes.data(), bytes.size()) == 0;
      });
    default:
      return true;
  }
}

std::size_t mask_size(std::size_t value_size) { return (value_size + 8 * kWord - 1) / (8 * kWord); }

}  // namespace

std::string encode(holm::Value value, const EntityMap& map) {
  std::string out;
  out.reserve(value.shape().size);
  write(value, map, out);
  return out;
}

bool is_well_formed(const holm::Shape& shape, std::string_view bytes, Trust trust) {
  const auto is_valid = [trust](const holm::Shape& scalar, std::string_view scalar_bytes) {
    if (scalar.kind == Kind::kBool) return number_in<std::uint8_t>(scalar_bytes) <= 1;
    return trust == Trust::kServer || is_valid_from_client(scalar, scalar_bytes);
  };
  return all_scalars(shape, bytes, is_valid) && bytes.empty();
}

void decode(std::string_view bytes, holm::Value value, const EntityMap& map) {
  read(bytes, value, map);
}

bool mentions(const holm::Shape& shape, std::string_view bytes,
              const std::function<bool(holm::Entity)>& is_wanted) {
  return !all_scalars(shape, bytes, [&](const holm::Shape& scalar, std::string_view scalar_bytes) {
    return scalar.kind != Kind::kEntity ||
           !is_wanted(holm::Entity(number_in<std::uint64_t>(scalar_bytes)));
  });
}

bool has_entities(const holm::Shape& shape) {
  return shape.kind == Kind::kEntity ||
         (shape.element != nullptr && has_entities(*shape.element)) ||
         std::ranges::any_of(shape.fields,
                             [](const holm::Field& field) { return has_entities(*field.shape); });
}

std::string make_patch(std::string_view before, std::string_view after) {
  std::string patch(mask_size(after.size()), '\0');
  for (std::size_t word = 0; !after.empty(); ++word) {
    const std::string_view now = take_bytes(after, kWord);
    if (take_bytes(before, kWord) == now) continue;
    patch[word / 8] = static_cast<char>(patch[word / 8] | (1 << (word % 8)));
    patch += now;
  }
  return patch;
}

bool apply_patch(std::string_view patch, std::string& value) {
  if (patch.size() < mask_size(value.size())) return false;
  const std::string_view mask = take_bytes(patch, mask_size(value.size()));
  for (std::size_t word = 0; word * kWord < value.size(); ++word) {
    if ((mask[word / 8] & (1 << (word % 8))) == 0) continue;
    const std::size_t size = std::min(kWord, value.size() - word * kWord);
    if (patch.size() < size) return false;
    take_bytes(patch, size).copy(&value[word * kWord], size);
  }
  return patch.empty();
}
