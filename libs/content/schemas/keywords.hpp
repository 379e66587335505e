// The keywords of a schema, and what each may hold.
#pragma once

#include <optional>
#include <string>

#include "libs/content/schemas/nodes.hpp"

namespace holm::content {

/// Those from kSchema on hold other schemas.
enum class KeywordValue {
  kNote,  ///< Validation does not look at it.
  kAnything,
  kFlag,
  kNumber,
  kPositive,
  kCount,
  kText,
  kPattern,
  kTypes,
  kNames,
  kValues,
  kSchema,
  kSchemaOrList,
  kSchemaList,
  kSchemaTable,
};

KeywordValue value_type_of(const std::string& keyword);

/// Refuses a schema whose own keywords are misspelt or hold the wrong thing. Other unknown ones
/// go to `warnings`, unless that is null.
void check_keywords(Node schema, Diagnostics* warnings);

/// The way out for a value that fails `keyword` of `schema`, if that is one for a Constraint.
std::optional<std::string> wanted_by(Node schema, const std::string& keyword);

}  // namespace holm::content
