// What game.toml and manifests set for packages. Only a built package knows its options' type, so
// the tables wait here until then.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "tools/game/text/settings.hpp"

namespace holm::v1 {
class Type;
class Values;
}  // namespace holm::v1

namespace holm::tools {

/// One [options.PACKAGE] table.
struct OptionTable {
  LocatedText package;
  std::string heading;  ///< What is between its brackets.
  TextFile json;
  /// Whatever is not a table, by dotted key, each as JSON.
  std::map<std::string, LocatedText> leaves;

  OptionTable(const Setting& table, std::string heading);
  /// For `PACKAGE = value` at the top of game.toml, which sets that one option.
  static OptionTable shorthand(const Setting& value, const std::string& option);
};

/// Reads the [options] table of `file`, if it has one.
std::vector<OptionTable> read_options(const Setting& file);

/// The type's default, with each of `tables` in turn laid over it, field by field.
v1::Values compile_options(const v1::Type& type, std::span<const OptionTable* const> tables,
                           ErrorList& errors);

}  // namespace holm::tools
