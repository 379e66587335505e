// Names and text of the protocol, as Rust may spell them.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace holm::tools {

/// Hands out the identifiers of one scope, each once.
class RustScope {
 public:
  /// `name` with '_' for any other sign. A keyword is raw, or gains a final '_' if it cannot be.
  std::string take(std::string_view name);

  /// Keeps `name` for its owner, so that `self` cannot take the name of a sibling `self_`.
  void reserve(std::string_view name) { reserved_.emplace(name); }

 private:
  std::set<std::string, std::less<>> reserved_;
  std::set<std::string, std::less<>> taken_;
};

/// A string literal. `text` is UTF-8.
std::string rust_text(std::string_view text);

/// A byte string literal.
std::string rust_bytes(std::string_view bytes);

}  // namespace holm::tools
