#include "libs/content/conditions/spelling.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "libs/text/encoding.hpp"

namespace holm::content::conditions {
namespace {

// Outside ASCII all is a letter but the blocks of signs, where a word processor finds its quotes,
// dashes and spaces. UTF-8 sorts as its code points do.
bool is_letter(std::string_view character) {
  if (character.size() == 1) return absl::ascii_isalnum(character[0]) || character == "_";
  const auto within = [&](std::string_view first, std::string_view last) {
    return first <= character && character <= last;
  };
  return character >= "\u00C0" && character != "\u00D7" && character != "\u00F7" &&
         !within("\u2000", "\u303F") && !within("\uFE00", "\uFFFD");
}

}  // namespace

Operator operator_of(Form form) {
  const auto* found = std::ranges::find(kOperators, form, &Operator::form);
  return found == kOperators.end() ? Operator{form, "", kAtom} : *found;
}

std::string_view leading_name(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const std::string_view character = text::first_character(text.substr(size));
    if (!is_letter(character)) break;
    size += character.size();
  }
  return text.substr(0, size);
}

std::string spell_string(std::string_view text, char mark) {
  std::string spelled(1, mark);
  for (const char byte : text) {
    if (byte == mark || byte == '\\' || byte == '\n' || byte == '\t') spelled += '\\';
    spelled += byte == '\n' ? 'n' : byte == '\t' ? 't' : byte;
  }
  return spelled + mark;
}

std::string spell_step(std::string_view name, char mark) {
  return is_name(name) ? "." + std::string(name) : "[" + spell_string(name, mark) + "]";
}

std::string spell_path(const std::vector<Step>& path) {
  std::string spelled = path.front().name;
  for (std::size_t i = 1; i < path.size(); ++i) spelled += spell_step(path[i].name);
  return spelled;
}

}  // namespace holm::content::conditions
