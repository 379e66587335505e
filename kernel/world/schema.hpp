// Types as described at run time. proto/holm/v1/types.proto states the rules that they follow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace holm::ecs {

/// Numbered as in the protocol.
enum class Kind {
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

/// Numbered as in the protocol.
enum class Role { kComponent = 1, kResource, kEvent, kMessage, kOptions };

struct Attribute {
  std::string name;
  std::string value;
};

struct Enumerator {
  std::string name;
  std::int64_t value = 0;
  std::vector<std::string> former_names;
};

struct Field;

struct Shape {
  Kind kind = Kind::kStruct;
  std::uint32_t size = 0;
  std::vector<Field> fields;
  std::vector<Shape> element;  ///< One for an enum, array or list; otherwise none.
  std::uint32_t count = 0;
  std::vector<Enumerator> enumerators;
  std::string name;
  // Of a nested struct; as in Type.
  std::string default_value;
  std::string default_heap;
};

struct Field {
  std::string name;
  std::uint32_t offset = 0;
  Shape shape;
  std::vector<Attribute> attributes;
  std::vector<std::string> former_names;
};

struct Type {
  std::string name;
  Role role = Role::kComponent;
  Shape shape;
  std::string default_value;  ///< Empty for all zeros.
  std::string default_heap;   ///< What the local handles in `default_value` point into.
  bool transient = false;
  std::vector<Attribute> attributes;
  std::vector<std::string> former_names;
  /// If not empty, the type that has taken over this one's values, by naming it as a former name.
  /// This one is then transient, and nothing shows it.
  std::string successor;
};

inline constexpr std::uint32_t kMaxShapeSize = 64U << 10U;
inline constexpr int kMaxShapeDepth = 16;

/// Checks the names and the layout. The rest of the world trusts a type that has passed.
absl::Status validate(const Type& type);

/// The first way in which `used` is laid out differently from `actual`, as a phrase.
std::optional<std::string> layout_difference(const Type& actual, const Type& used);

/// Whether it is a resource with the attribute `setting`, which belongs to the user.
bool is_setting(const Type& type);

/// "motion" for "motion.Position".
std::string_view package_of(std::string_view full_name);

bool is_package_name(std::string_view name);

struct FieldPlace {
  std::uint32_t offset;
  const Shape* shape;
};

/// `path` is like "size.x" or "corners.2", or empty for the whole value.
absl::StatusOr<FieldPlace> find_field(const Type& type, std::string_view path);

/// "component", "resource", and so on.
std::string_view role_name(Role role);
/// "f32", "a string", and so on.
std::string_view kind_name(Kind kind);

}  // namespace holm::ecs
