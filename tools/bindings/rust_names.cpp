#include "tools/bindings/rust_names.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

namespace holm::tools {
namespace {

constexpr std::string_view kRustKeywords =
    " abstract as async await become box break const continue do dyn else enum extern false final "
    "fn for gen if impl in let loop macro match mod move mut override priv pub ref return static "
    "struct trait true try type typeof unsafe unsized use virtual where while yield ";
constexpr std::string_view kNeverRaw = " _ crate self Self super ";

bool is_among(const std::string& word, std::string_view words) {
  return words.find(absl::StrCat(" ", word, " ")) != std::string_view::npos;
}

std::string escaped(std::string_view bytes, bool is_text) {
  std::string literal = "\"";
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((absl::ascii_isprint(byte) && letter != '"' && letter != '\\') || (is_text && byte > 127)) {
      literal += letter;
    } else {
      absl::StrAppend(&literal, "\\x", absl::Hex(byte, absl::kZeroPad2));
    }
  }
  return literal + '"';
}

}  // namespace

std::string RustScope::take(std::string_view name) {
  std::string word(name);
  for (char& letter : word) {
    if (!absl::ascii_isalnum(letter)) letter = '_';
  }
  if (word.empty() || absl::ascii_isdigit(word.front())) word = absl::StrCat("_", word);
  while (is_among(word, kNeverRaw) || taken_.contains(word) ||
         (word != name && reserved_.contains(word))) {
    word += '_';
  }
  taken_.insert(word);
  return is_among(word, kRustKeywords) ? "r#" + word : word;
}

std::string rust_text(std::string_view text) { return escaped(text, true); }
std::string rust_bytes(std::string_view bytes) { return "b" + escaped(bytes, false); }

}  // namespace holm::tools
