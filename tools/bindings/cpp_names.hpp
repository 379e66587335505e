// Names of the protocol, as C++ may spell them.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace holm::tools {

/// `name` with '_' for any other sign, and with a final '_' if it is a keyword or a usual macro.
std::string cpp_identifier(std::string_view name);

/// Hands out the identifiers of one scope, each once.
class CppScope {
 public:
  /// Keeps `name` for its owner, so that `class` cannot take the name of a sibling `class_`.
  void reserve(std::string_view name) { reserved_.emplace(name); }

  std::string take(std::string_view name);

 private:
  std::set<std::string, std::less<>> reserved_;
  std::set<std::string, std::less<>> taken_;
};

}  // namespace holm::tools
