#include "tools/game/json_file.hpp"

#include <absl/strings/str_cat.h>
#include <json/reader.h>

#include <algorithm>
#include <charconv>
#include <memory>

namespace holm::tools {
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
bool prepare(TextFile& file, Mistakes& mistakes) {
  std::string& text = file.text;
  const auto fail = [&](std::size_t offset, const std::string& message) {
    mistakes.add(file.place(offset), message);
    return false;
  };
  std::vector<std::size_t> open;
  std::size_t previous = kNowhere;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == ' ' || letter == '\n' || letter == '\t') continue;
    if (letter == '/' && (text[at + 1] == '/' || text[at + 1] == '*')) {
      const bool block = text[at + 1] == '*';
      const std::size_t close = text.find(block ? "*/" : "\n", at + 2);
      if (block && close == kNowhere) return fail(at, "this comment never ends; close it with */");
      const std::size_t end = block ? close + 2 : std::min(close, text.size());
      std::replace_if(&text[at], &text[end], [](char old) { return old != '\n'; }, ' ');
      at = end - 1;
      continue;
    }
    if (letter == '"') {
      const std::size_t end = end_of_string(text, at);
      if (text[end] != '"')
        return fail(at, "a string does not end on this line; add the missing \"");
      at = end;
    } else if (letter == '{' || letter == '[') {
      open.push_back(at);
      if (open.size() > JsonFile::kDeepest) {
        return fail(
            at, absl::StrCat("nested too deeply; the limit is ", JsonFile::kDeepest, " levels"));
      }
    } else if (letter == '}' || letter == ']') {
      if (previous != kNowhere && text[previous] == ',') {
        return fail(previous, std::string("a trailing comma before ") + letter + "; remove it");
      }
      if (!open.empty()) open.pop_back();
    }
    previous = at;
  }
  return previous != kNowhere || fail(0, "the file is empty; write at least {}");
}

// The word that starts at a line and column, both counted from 1.
std::string_view word_at(std::string_view text, std::size_t line, std::size_t column) {
  constexpr std::size_t kLongest = 24;
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(std::min(column - 1, text.size()), kLongest);
  return text.substr(0, text.find_first_of(" \t\n,:]}", 1));
}

// JsonCpp says "* Line 3, Column 7\n  <cause>\n", and then may go on to follow-up errors.
void report(const TextFile& file, const std::string& errors, Mistakes& mistakes) {
  Place place{file.name};
  std::size_t column = 1;
  const auto read_after = [&](std::string_view label, std::size_t& number) {
    const std::string_view rest =
        std::string_view(errors).substr(errors.find(label) + label.size());
    std::from_chars(rest.data(), rest.data() + rest.size(), number);
  };
  read_after("Line ", place.line);
  read_after("Column ", column);
  const std::string_view word = word_at(file.text, place.line, column);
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
  mistakes.add(place, message);
}

}  // namespace

std::optional<JsonFile> JsonFile::parse(TextFile file, Mistakes& mistakes) {
  if (!prepare(file, mistakes)) return std::nullopt;
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  builder["strictRoot"] = false;
  builder["skipBom"] = false;  // It would shift every offset.
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());

  JsonFile json;
  json.file_ = std::move(file);
  const std::string& text = json.file_.text;
  std::string errors;
  if (!reader->parse(text.data(), text.data() + text.size(), &json.root_, &errors)) {
    report(json.file_, errors, mistakes);
    return std::nullopt;
  }
  return json;
}

std::string_view JsonFile::source(const Json::Value& value) const {
  return std::string_view(file_.text)
      .substr(value.getOffsetStart(), value.getOffsetLimit() - value.getOffsetStart());
}

std::string JsonFile::describe(const Json::Value& value) const {
  constexpr std::size_t kLongestNumber = 48;
  if (value.isObject()) return "an object";
  if (value.isArray()) return absl::StrCat("a list of ", value.size());
  if (value.isString()) return quote(value.asString());
  const std::string_view text = source(value);
  return std::string(text.substr(0, kLongestNumber)) + (text.size() > kLongestNumber ? "..." : "");
}

Place JsonFile::place(const Json::Value& value) const {
  return file_.place(value.getOffsetStart());
}

Place JsonFile::place_of_key(const Json::Value& value) const {
  return file_.place(file_.text.rfind('"', value.getOffsetStart() - 1));
}

}  // namespace holm::tools
