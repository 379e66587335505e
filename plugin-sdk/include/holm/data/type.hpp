// Types as they are described at run time; holm/v1/types.proto gives the rules. Descriptions last
// as long as the process.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace holm {

enum class Kind : std::uint8_t {
  kBool = 1,
  kI8,
  kI16,
  kI32,
  kI64,
  kU8,
  kU16,
  kU32,
  kU64,
  kF32,
  kF64,
  kEnum,
  kEntity,
  kArray,
  kStruct,
  kString,
  kList,
};

enum class Role : std::uint8_t {
  kNone,  ///< A struct or enum that is only ever a field of another type.
  kComponent,
  kResource,
  kEvent,
  kMessage,  ///< The argument or the answer of a manual system.
  kOptions,
};

/// A label that only packages interpret, such as `replicated`.
struct Attribute {
  std::string_view name;
  std::string_view value = {};
};

struct Enumerator {
  std::string_view name;
  std::int64_t value = 0;
};

struct Shape;

struct Field {
  std::string_view name;
  std::uint32_t offset = 0;
  const Shape* shape = nullptr;
  std::span<const Attribute> attributes = {};

  /// The value of the attribute, if the field has it.
  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view attribute_name) const;
};

/// The layout of one value.
struct Shape {
  Kind kind = Kind::kStruct;
  std::uint32_t size = 0;                        ///< In bytes; 0 for a tag.
  std::span<const Field> fields = {};            ///< Of a struct.
  const Shape* element = nullptr;                ///< Of an array or list; an enum's integer.
  std::uint32_t count = 0;                       ///< Of an array.
  std::span<const Enumerator> enumerators = {};  ///< Of an enum.
  std::string_view name = {};                    ///< Of an enum or nested struct.

  /// The field of that name, or null.
  [[nodiscard]] const Field* field(std::string_view field_name) const;
};

/// A type of the game.
struct Type {
  std::string_view name;  ///< "package.Name".
  Role role = Role::kNone;
  const Shape* shape = nullptr;
  bool transient = false;
  std::span<const Attribute> attributes = {};

  /// The value of the attribute, if the type has it.
  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view attribute_name) const;
};

}  // namespace holm
