// RapidJSON parses, and its events become a tree of JsonCpp's values, which can keep offsets.
#include "libs/text/json_reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "libs/text/wording.hpp"

namespace holm::text {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

Diagnostic syntax_error(std::size_t offset, const std::string& message) {
  return Diagnostic::of({.offset = offset}, "syntax", message);
}

// The offset of the quote that closes the string at `start`, or of whatever cuts it short.
std::size_t end_of_string(const std::string& text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

// `start` itself if no number is there. Unlike in standard JSON, each part may lack its digits.
std::size_t end_of_number(const std::string& text, std::size_t start) {
  const auto is_sign = [&](std::size_t at) { return text[at] == '-' || text[at] == '+'; };
  const auto past_digits = [&](std::size_t at) {
    while (absl::ascii_isdigit(text[at])) ++at;
    return at;
  };
  std::size_t at = past_digits(is_sign(start) ? start + 1 : start);
  if (at == start || text.compare(start, 2, "-I") == 0) return start;
  if (text[at] == '.') at = past_digits(at + 1);
  if (text[at] == 'e' || text[at] == 'E') at = past_digits(is_sign(at + 1) ? at + 2 : at + 1);
  return at;
}

// Empty if it is malformed or too large. A lone "-" is 0, so that whoever reads the number's source
// can say what kind of number is wanted there.
std::optional<Json::Value> number_value(absl::string_view source) {
  if (source == "-") return Json::Value(0);
  if (Json::Int64 whole = 0; absl::SimpleAtoi(source, &whole)) return Json::Value(whole);
  if (Json::UInt64 whole = 0; absl::SimpleAtoi(source, &whole)) return Json::Value(whole);
  double real = 0;
  if (!absl::SimpleAtod(source, &real) || !std::isfinite(real)) return std::nullopt;
  return Json::Value(real);
}

/// RapidJSON's input stream. Holm accepts more than standard JSON: comments, numbers such as 007 or
/// +1, and a tab in a string. So the parser peeks at a copy without these, and takes the original.
class JsonInput {
 public:
  using Ch = char;

  explicit JsonInput(std::string& text) : text_(text), standard_(text) {}

  /// Makes that copy, and blanks out the comments of the original.
  std::optional<Diagnostic> prepare() {
    for (std::size_t at = 0; at < text_.size();) {
      if (text_[at] == '/' && (text_[at + 1] == '/' || text_[at + 1] == '*')) {
        const bool is_block = text_[at + 1] == '*';
        const std::size_t close = text_.find(is_block ? "*/" : "\n", at + 2);
        if (is_block && close == kNowhere)
          return syntax_error(at, "this comment never ends; close it with */");
        for (const std::size_t end = is_block ? close + 2 : std::min(close, text_.size()); at < end;
             ++at) {
          if (text_[at] != '\n') text_[at] = standard_[at] = ' ';
        }
      } else if (text_[at] == '"') {
        const std::size_t end = end_of_string(text_, at);
        if (text_[end] != '"')
          return syntax_error(at, "a string does not end on this line; add the missing \"");
        std::replace_if(&standard_[at], &standard_[end], absl::ascii_iscntrl, ' ');
        at = end + 1;
      } else if (const std::size_t end = end_of_number(text_, at); end > at) {
        standard_[at] = '0';
        std::fill(&standard_[at + 1], &standard_[end], ' ');
        at = end;
      } else {
        ++at;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

  [[nodiscard]] char Peek() const { return standard_[at_]; }
  char Take() { return text_[at_++]; }
  [[nodiscard]] std::size_t Tell() const { return at_; }

  // Only parsing in place would call these.
  static char* PutBegin() { std::abort(); }
  static void Put(char /*letter*/) { std::abort(); }
  static std::size_t PutEnd(char* /*begin*/) { std::abort(); }

 private:
  std::string& text_;
  std::string standard_;
  std::size_t at_ = 0;
};

/// RapidJSON's handler. It returns false, which ends the parsing, once it has an error.
class JsonTreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonTreeBuilder> {
 public:
  JsonTreeBuilder(const JsonInput& input, Json::Value& root) : input_(input), next_(&root) {}

  bool Null() { return add(Json::Value(), input_.Tell()); }
  bool Bool(bool value) { return add(value, input_.Tell()); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(Json::Value(text, text + size), input_.Tell());
  }

  /// The parser sees every number as 0.
  bool Uint(unsigned /*zero*/) {
    const std::size_t start = token_start();
    const std::size_t end = end_of_number(input_.text(), start);
    const absl::string_view source(&input_.text()[start], end - start);
    if (std::optional<Json::Value> number = number_value(source))
      return add(*std::move(number), end);
    return fail(quote(std::string(source)) +
                " is not a number; write one such as -1.5e3, below 1.8e308");
  }

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    Json::Value& object = *open_.back();
    const Json::ArrayIndex members = object.size();
    next_ = object.demand(text, text + size);
    if (object.size() == members)
      return fail(absl::StrCat("duplicate key ", quote({text, size}), "; keep one of the two"));
    last_end_ = input_.Tell();
    return true;
  }

  bool StartObject() { return open(Json::objectValue); }
  bool EndObject(rapidjson::SizeType /*size*/) { return close(); }
  bool StartArray() { return open(Json::arrayValue); }
  bool EndArray(rapidjson::SizeType /*size*/) { return close(); }

  /// Where the key or value that follows the last event starts.
  [[nodiscard]] std::size_t token_start() const {
    const std::string& text = input_.text();
    const auto past_space = [&](std::size_t at) {
      return std::min(text.find_first_not_of(" \t\r\n", at), text.size());
    };
    const std::size_t at = past_space(last_end_);
    return at < input_.Tell() && (text[at] == ',' || text[at] == ':') ? past_space(at + 1) : at;
  }

  std::optional<Diagnostic> error;

 private:
  bool add(Json::Value value, std::size_t end) {
    if (!open_.empty() && open_.back()->isArray()) next_ = &open_.back()->append(Json::Value());
    *next_ = std::move(value);
    next_->setOffsetStart(static_cast<std::ptrdiff_t>(token_start()));
    next_->setOffsetLimit(static_cast<std::ptrdiff_t>(end));
    last_end_ = end;
    return true;
  }

  bool open(Json::ValueType type) {
    if (open_.size() == kDeepestJson)
      return fail(absl::StrCat("nested too deeply; the limit is ", kDeepestJson, " levels"));
    add(type, input_.Tell());
    open_.push_back(next_);
    return true;
  }

  bool close() {
    last_end_ = input_.Tell();
    open_.back()->setOffsetLimit(static_cast<std::ptrdiff_t>(last_end_));
    open_.pop_back();
    return true;
  }

  bool fail(const std::string& message) {
    error = syntax_error(token_start(), message);
    return false;
  }

  const JsonInput& input_;
  Json::Value* next_;               ///< Where a value goes, unless it is in a list.
  std::vector<Json::Value*> open_;  ///< The objects and lists that the parser is in.
  std::size_t last_end_ = 0;
};

std::string_view word_at(std::string_view text, std::size_t offset) {
  constexpr std::size_t kLongest = 24;
  text = text.substr(offset, kLongest);
  return text.substr(0, text.find_first_of(" \t\n,:]}", 1));
}

std::string message_for(rapidjson::ParseErrorCode cause, std::string_view word) {
  const std::string found = word.empty() ? "the end of the file" : quote(word);
  if (word.starts_with("\u00A0")) return "there is a no-break space here; type an ordinary one";
  if (word == "NaN" || word == "Infinity" || word == "-Infinity")
    return absl::StrCat("JSON has no such number; write ", found, ", with the quotes");
  switch (cause) {
    case rapidjson::kParseErrorDocumentEmpty:
      return "the file is empty; write at least {}";
    case rapidjson::kParseErrorDocumentRootNotSingular:
      return "there is more after the end of the JSON; remove it, or check the brackets above";
    case rapidjson::kParseErrorObjectMissName:
      return absl::StrCat("expected a key, not ", found, "; write keys in straight double quotes");
    case rapidjson::kParseErrorObjectMissColon:
      return "expected a colon; put one between a key and its value";
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket:
      return absl::StrCat("expected a comma or } before ", found, "; add the one that is missing");
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket:
      return absl::StrCat("expected a comma or ] before ", found, "; add the one that is missing");
    case rapidjson::kParseErrorStringEscapeInvalid:
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
      return "a string has a bad escape sequence; write a backslash as \\\\";
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid:
      return "a string has half of a surrogate pair; write whole Unicode characters";
    default:
      return absl::StrCat("expected a value, not ", found,
                          "; write a number, true, false, null, {...}, [...] or text in straight "
                          "double quotes");
  }
}

Diagnostic explain(const std::string& text, rapidjson::ParseErrorCode cause, std::size_t offset) {
  if (offset > 0 && (text[offset] == '}' || text[offset] == ']')) {
    const std::size_t previous = text.find_last_not_of(" \t\r\n", offset - 1);
    if (previous != kNowhere && text[previous] == ',')
      return syntax_error(previous,
                          "a trailing comma before " + text.substr(offset, 1) + "; remove it");
  }
  return syntax_error(cause == rapidjson::kParseErrorDocumentEmpty ? 0 : offset,
                      message_for(cause, word_at(text, offset)));
}

}  // namespace

std::optional<Diagnostic> parse_json(std::string& text, Json::Value& root) {
  JsonInput input(text);
  if (std::optional<Diagnostic> error = input.prepare()) return error;
  JsonTreeBuilder builder(input, root);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse(input, builder);
  if (!result.IsError() || builder.error) return builder.error;
  // In a word such as "none", the parser gets as far as it is like "null".
  const bool is_in_word = result.Code() == rapidjson::kParseErrorValueInvalid;
  return explain(text, result.Code(), is_in_word ? builder.token_start() : result.Offset());
}

std::string describe_json(const Json::Value& value, std::string_view source) {
  constexpr std::size_t kLongestNumber = 48;
  if (value.isObject()) return "an object";
  if (value.isArray()) return absl::StrCat("a list of ", value.size());
  if (value.isString()) return quote(value.asString());
  return absl::StrCat(std::string(source.substr(0, kLongestNumber)),
                      source.size() > kLongestNumber ? "..." : "");
}

}  // namespace holm::text
