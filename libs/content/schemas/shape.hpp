// A JSON Schema as a tree, with its `$ref` and `allOf` worked in.
#pragma once

#include <json/value.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libs/content/text_library.hpp"

namespace holm::content {

class Constraint;
class Document;
struct Shape;

struct Field {
  std::string name;  ///< Any text.
  std::shared_ptr<const Shape> shape;
  bool is_required = false;
};

struct Shape {
  enum class Kind {
    kAny,  ///< No one type fits: several are allowed, or it is a tuple.
    kBoolean,
    kInteger,  ///< Within 64 bits, signed.
    kNumber,
    kString,
    kEnum,       ///< One of the strings `choices`.
    kRef,        ///< An id in `collection`.
    kAsset,      ///< A path under assets/.
    kCondition,  ///< A string.
    kEffects,    ///< A list of objects, each with a `kind`.
    kList,       ///< Of `element`.
    kMap,        ///< An object with no `fields`, from `key` to `element`.
    kObject,     ///< Of `fields`.
  };
  /// What becomes of a member of an object that is not among `fields`.
  enum class Others { kUnstated, kRefused, kAllowed };

  Kind kind = Kind::kAny;
  /// The schema has "properties" or "items" but no "type". Code and forms go by `kind`, and a value
  /// of any other type is valid too.
  bool is_kind_implied = false;
  Place place;
  std::string title;
  std::string description;
  bool is_nullable = false;
  std::optional<Json::Value> fallback;  ///< Its "default".

  /// Its "minimum", "maximum", "minItems" and "maxItems", for forms. `constraints` enforce them.
  std::map<std::string, double> bounds;

  std::vector<std::string> choices;
  std::string collection;
  std::vector<Field> fields;  ///< In the order of the schema's text.
  Others others = Others::kUnstated;
  /// Never null in a list or a map. In an object, it is for the other members, if there is a rule.
  std::shared_ptr<const Shape> element;
  std::shared_ptr<const Shape> key;  ///< Never null in a map: a string, an enum or a reference.

  /// A part that applies only to the values that meet `when`: a branch of `oneOf`, say.
  struct Branch {
    std::shared_ptr<const Constraint> when;
    std::shared_ptr<const Shape> shape;
  };
  std::vector<Branch> branches;
  std::vector<Branch> patterns;  ///< For the members whose keys meet `when`.
  std::vector<std::shared_ptr<const Shape>> tuple;
  /// Where the kind is not kList: for the elements of a list that come after `tuple`.
  std::shared_ptr<const Shape> items;
  /// All that the above does not say, such as `minimum`.
  std::vector<std::shared_ptr<const Constraint>> constraints;

  /// The values that the schema itself gives: its default, and the ids in an `enum` or `const`.
  std::vector<std::pair<const Document*, const Json::Value*>> samples;

  /// Null if there is none.
  [[nodiscard]] const Field* find(std::string_view name) const;
  /// For that element, if the value is a list. Null if anything goes.
  [[nodiscard]] const Shape* at(std::size_t index) const;
  /// For the members that no field names, if the value is an object. Null if there is no rule.
  [[nodiscard]] const Shape* other_members() const;
  /// Whether `value` is valid only because the kind is implied. Code gets it as empty.
  [[nodiscard]] bool is_beside_kind(const Json::Value& value) const;
};

/// Calls `visit` for `shape` and for every shape in it.
void each_shape(const Shape& shape, const std::function<void(const Shape&)>& visit);

}  // namespace holm::content
