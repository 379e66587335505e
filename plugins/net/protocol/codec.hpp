// The encoding of values. Fields and elements follow each other with no padding. A number or an
// entity is its little-endian bytes, and a string or list begins with its length as a u32.
//
// A patch turns a value into another of the same length. It has a bit for each four bytes, lowest
// bit first, and then the new bytes of those whose bit is set.
#pragma once

#include <functional>
#include <holm/holm.hpp>
#include <string>
#include <string_view>

/// Gives an entity of one machine as the other knows it.
using EntityMap = std::function<holm::Entity(holm::Entity)>;

/// With no map, entities stay as they are.
std::string encode(holm::Value value, const EntityMap& map = {});

enum class Trust : std::uint8_t {
  kServer,
  kClient,  ///< Its text must be UTF-8, its numbers finite, and its enums' values named.
};
bool is_well_formed(const holm::Shape& shape, std::string_view bytes, Trust trust);

/// The bytes must be well formed.
void decode(std::string_view bytes, holm::Value value, const EntityMap& map = {});
bool mentions(const holm::Shape& shape, std::string_view bytes,
              const std::function<bool(holm::Entity)>& is_wanted);

bool has_entities(const holm::Shape& shape);

std::string make_patch(std::string_view before, std::string_view after);
/// False if the patch is not one for a value of that length, which may then be half changed.
bool apply_patch(std::string_view patch, std::string& value);
