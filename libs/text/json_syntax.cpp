#include "libs/text/json_syntax.hpp"

#include <absl/strings/str_cat.h>
#include <json/reader.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "libs/text/json_text.hpp"
#include "libs/text/wording.hpp"

namespace holm::content {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

// The offset of the quote that closes the string at `start`, or of whatever cuts it short.
std::size_t end_of_string(const std::string& text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

// Blanks out comments, which JsonCpp takes only in some places, and finds the mistakes that it
// would report on the wrong line, with the wrong cause or with no line at all.
std::optional<TextFault> prepare(std::string& text) {
  std::vector<std::size_t> open;
  std::size_t previous = kNowhere;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ' ' || letter == '\n' || letter == '\t') continue;
    if (letter == '/' && (text[at + 1] == '/' || text[at + 1] == '*')) {
      const bool block = text[at + 1] == '*';
      const std::size_t close = text.find(block ? "*/" : "\n", at + 2);
      if (block && close == kNowhere)
        return TextFault{at, "this comment never ends; close it with */"};
      const std::size_t end = block ? close + 2 : std::min(close, text.size());
      std::replace_if(&text[at], &text[end], [](char old) { return old != '\n'; }, ' ');
      at = end - 1;
      continue;
    }
    if (letter == '"') {
      const std::size_t end = end_of_string(text, at);
      if (text[end] != '"')
        return TextFault{at, "a string does not end on this line; add the missing \""};
      at = end;
    } else if (letter == '{' || letter == '[') {
      open.push_back(at);
      if (open.size() > kDeepestJson) {
        return TextFault{at,
                         absl::StrCat("nested too deeply; the limit is ", kDeepestJson, " levels")};
      }
    } else if (letter == '}' || letter == ']') {
      if (previous != kNowhere && text[previous] == ',') {
        return TextFault{previous,
                         std::string("a trailing comma before ") + letter + "; remove it"};
      }
      if (!open.empty()) open.pop_back();
    }
    previous = at;
  }
  if (previous == kNowhere) return TextFault{0, "the file is empty; write at least {}"};
  return std::nullopt;
}

// Lines and columns are counted from 1.
std::size_t offset_of(std::string_view text, std::size_t line, std::size_t column) {
  std::size_t start = 0;
  for (; line > 1; --line) start = text.find('\n', start) + 1;
  return std::min(start + column - 1, text.size());
}

std::string_view word_at(std::string_view text, std::size_t offset) {
  constexpr std::size_t kLongest = 24;
  text = text.substr(offset, kLongest);
  return text.substr(0, text.find_first_of(" \t\n,:]}", 1));
}

// JsonCpp says "* Line 3, Column 7\n  <cause>\n", and then may go on to follow-up errors.
TextFault explain(const std::string& text, const std::string& errors) {
  std::size_t line = 1;
  std::size_t column = 1;
  const auto read_after = [&](std::string_view label, std::size_t& number) {
    const std::string_view rest =
        std::string_view(errors).substr(errors.find(label) + label.size());
    std::from_chars(rest.data(), rest.data() + rest.size(), number);
  };
  read_after("Line ", line);
  read_after("Column ", column);
  const std::size_t offset = offset_of(text, line, column);
  const std::string_view word = word_at(text, offset);
  const std::string found = word.empty() ? "the end of the file" : quote(word);
  const std::size_t start = errors.find_first_not_of(' ', errors.find('\n') + 1);
  const std::string cause = errors.substr(start, errors.find('\n', start) - start);

  const auto says = [&](std::string_view words) { return cause.find(words) != kNowhere; };
  std::string message = "not valid JSON: " + cause.substr(0, 200);
  if (says("Duplicate key: '")) {
    const std::size_t key = cause.find('\'') + 1;
    message = absl::StrCat("duplicate key ", quote(cause.substr(key, cause.size() - key - 1)),
                           "; keep one of the two");
  } else if (word.starts_with("\u00A0")) {
    message = "there is a no-break space here; type an ordinary one";
  } else if (word == "NaN" || word == "Infinity" || word == "-Infinity") {
    message = absl::StrCat("JSON has no such number; write ", found, ", with the quotes");
  } else if (says("Missing ',' or")) {
    message = absl::StrCat("expected a comma or ", says("'}'") ? "}" : "]", " before ", found,
                           "; add the one that is missing");
  } else if (says("object member name") && says("':'")) {
    message = "expected a colon; put one between a key and its value";
  } else if (says("object member name")) {
    message = absl::StrCat("expected a key, not ", found, "; write keys in straight double quotes");
  } else if (says("value, object or array expected")) {
    message = absl::StrCat("expected a value, not ", found,
                           "; write a number, true, false, null, {...}, [...] or text in straight "
                           "double quotes");
  } else if (says("Extra non-whitespace")) {
    message = "there is more after the end of the JSON; remove it, or check the brackets above";
  } else if (says("escape sequence")) {
    message = "a string has a bad escape sequence; write a backslash as \\\\";
  } else if (says("is not a number")) {
    message += " Write one such as -1.5e3, below 1.8e308";
  }
  return {offset, message};
}

}  // namespace

std::optional<TextFault> check_encoding(std::string_view bytes) {
  const std::size_t valid = std::min(utf8_length(bytes), bytes.find('\0'));
  if (valid == bytes.size()) return std::nullopt;
  return TextFault{valid, "this is not UTF-8 text; save the file as UTF-8"};
}

std::optional<TextFault> parse_json(std::string& text, Json::Value& root) {
  if (std::optional<TextFault> fault = prepare(text)) return fault;
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  builder["strictRoot"] = false;
  builder["skipBom"] = false;  // It would shift every offset.
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  std::string errors;
  if (reader->parse(text.data(), text.data() + text.size(), &root, &errors)) return std::nullopt;
  return explain(text, errors);
}

std::string describe_json(const Json::Value& value, std::string_view source) {
  constexpr std::size_t kLongestNumber = 48;
  if (value.isObject()) return "an object";
  if (value.isArray()) return absl::StrCat("a list of ", value.size());
  if (value.isString()) return quote(value.asString());
  return absl::StrCat(std::string(source.substr(0, kLongestNumber)),
                      source.size() > kLongestNumber ? "..." : "");
}

}  // namespace holm::content
