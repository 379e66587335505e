#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <charconv>

#include "libs/content/conditions/spelling.hpp"
#include "libs/content/conditions/syntax.hpp"
#include "libs/content/text_library.hpp"
#include "libs/text/encoding.hpp"

namespace holm::content::conditions {
namespace {

// What other languages and word processors put where a condition has something else.
constexpr std::pair<std::string_view, std::string_view> kForeignOperators[] = {
    {"and", "&&"}, {"AND", "&&"}, {"&", "&&"},  {"or", "||"}, {"OR", "||"},  {"|", "||"},
    {"not", "!"},  {"NOT", "!"},  {"=", "=="},  {"is", "=="}, {"===", "=="}, {"!==", "!="},
    {"<>", "!="},  {"~=", "!="},  {"=>", ">="}, {"=<", "<="}, {"≥", ">="},   {"≤", "<="},
    {"≠", "!="},   {"“", "'"},    {"”", "'"},   {"‘", "'"},   {"’", "'"},    {"„", "'"},
    {"`", "'"},    {"–", "-"},    {"−", "-"},   {"×", "*"},   {"÷", "/"}};

// Throws the first Diagnostic. Between its steps, `at_` is at the start of a token or at the end.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) { advance(0); }

  Expression whole() {
    if (rest().empty()) return {.value = true};
    Expression tree = chain(kDisjunction);
    if (!rest().empty()) unexpected("an operator");
    return tree;
  }

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  void advance(std::size_t bytes) {
    end_ = at_ += bytes;
    while (!rest().empty() && (absl::ascii_isspace(text_[at_]) || rest().starts_with("\u00A0"))) {
      at_ += rest().starts_with("\u00A0") ? 2 : 1;
    }
  }

  bool take(std::string_view sign) {
    if (!rest().starts_with(sign)) return false;
    advance(sign.size());
    return true;
  }

  [[noreturn]] void fail(Span span, const std::string& message) const {
    throw error_at(text_, span, message);
  }

  [[nodiscard]] std::string_view token() const {
    if (const std::string_view name = leading_name(rest()); !name.empty()) return name;
    const std::string_view signs = rest().substr(0, rest().find_first_not_of("=<>~&|"));
    return signs.empty() ? text::first_character(rest()) : signs;
  }

  void refuse_foreign_operator(std::string_view found) const {
    for (const auto& [foreign, right] : kForeignOperators) {
      if (found != foreign) continue;
      fail({at_, at_ + found.size()},
           absl::StrCat("a condition has no ", quote(foreign), "; write ", std::string(right)));
    }
  }

  [[noreturn]] void unexpected(const char* wanted) const {
    if (rest().empty()) fail({end_, end_}, absl::StrCat("expected ", wanted, " at the end"));
    refuse_foreign_operator(token());
    fail({at_, at_ + token().size()}, absl::StrCat("expected ", wanted, ", not ", quote(token())));
  }

  [[nodiscard]] const Operator* next_operator(Precedence precedence) const {
    for (const Operator& op : kOperators) {
      if (op.precedence == precedence && rest().starts_with(op.sign)) return &op;
    }
    return nullptr;
  }

  Expression chain(Precedence precedence) {
    if (precedence == kPrefix) return prefixed();
    const auto tighter = static_cast<Precedence>(precedence + 1);
    Expression left = chain(tighter);
    for (bool first = true; const Operator* op = next_operator(precedence); first = false) {
      Expression joined{.form = op->form, .sign = {at_, at_ + op->sign.size()}};
      if (precedence == kComparison) {
        refuse_foreign_operator(rest().starts_with("!==") ? "!==" : token());
        if (!first) fail(joined.sign, "comparisons do not chain; join two with &&");
      }
      advance(op->sign.size());
      joined.operands.reserve(2);
      joined.operands.push_back(std::move(left));
      joined.operands.push_back(chain(tighter));
      joined.span = {joined.operands[0].span.begin, end_};
      left = std::move(joined);
    }
    return left;
  }

  Expression nested(Precedence precedence) {
    if (++depth_ > kDeepestCondition) {
      fail({end_ - 1, end_},
           absl::StrCat("the condition nests more than ", kDeepestCondition, " deep; flatten it"));
    }
    Expression inner = chain(precedence);
    --depth_;
    return inner;
  }

  Expression prefixed() {
    const std::size_t begin = at_;
    Expression node;
    if (const Operator* op = next_operator(kPrefix)) {
      advance(1);
      node = {.form = op->form, .sign = {begin, end_}};
      node.operands.push_back(nested(kPrefix));
    } else if (take("(")) {
      node = nested(kDisjunction);
      close(begin, "an operator or \")\"");
    } else {
      node = atom();
      node.sign = {begin, end_};
      if (node.form == Form::kPath && rest().starts_with('(')) read_arguments(node);
    }
    node.span = {begin, end_};
    return node;
  }

  void close(std::size_t opening, const char* wanted) {
    if (rest().empty()) fail({opening, opening + 1}, "this \"(\" is never closed; add a \")\"");
    if (!take(")")) unexpected(wanted);
  }

  void read_arguments(Expression& call) {
    call.form = Form::kCall;
    const std::size_t opening = at_;
    advance(1);
    if (take(")")) return;
    do {
      call.operands.push_back(nested(kDisjunction));
    } while (take(","));
    close(opening, "an operator, \",\" or \")\"");
  }

  Expression atom() {
    if (at_string()) return {.value = string()};
    const std::string_view name = leading_name(rest());
    if (name.empty() || name == "not" || name == "NOT") unexpected("a value");
    if (absl::ascii_isdigit(name[0])) return {.value = number()};
    advance(name.size());
    if (name == "true" || name == "false") return {.value = name == "true"};
    Expression node{.form = Form::kPath, .path = {{std::string(name), {end_ - name.size(), end_}}}};
    while (rest().starts_with('.') || rest().starts_with('[')) node.path.push_back(step());
    return node;
  }

  Step step() {
    const std::size_t begin = at_;
    std::string name;
    if (take("[")) {
      if (!at_string()) unexpected("an id in quotes");
      name = string();
      if (!take("]")) unexpected("\"]\"");
    } else {
      advance(1);
      name = leading_name(rest());
      if (name.empty()) unexpected("a name");
      advance(name.size());
    }
    return {std::move(name), {begin, end_}};
  }

  double number() {
    double value = 0;
    const auto [stop, error] =
        std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    const std::size_t end = stop - text_.data();
    const Span span = {at_, end + leading_name(text_.substr(end)).size()};
    const std::string_view typed = text_.substr(at_, span.end - at_);
    if (span.end != end) fail(span, quote(typed) + " is no number; write one such as 12 or 0.5");
    if (error != std::errc()) fail(span, quote(typed) + " is too large or too small for a number");
    advance(typed.size());
    return value;
  }

  [[nodiscard]] bool at_string() const {
    return rest().starts_with('"') || rest().starts_with('\'');
  }

  std::string string() {
    constexpr std::string_view kEscapes = "\\'\"nt";
    constexpr std::string_view kMeanings = "\\'\"\n\t";
    std::string value;
    for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
      if (text_[i] == text_[at_]) {
        advance(i + 1 - at_);
        return value;
      }
      if (text_[i] != '\\' || i + 1 == text_.size()) {
        value += text_[i];
      } else if (const std::size_t escape = kEscapes.find(text_[++i]); escape < kEscapes.size()) {
        value += kMeanings[escape];
      } else {
        fail({i - 1, i}, R"(no such escape; there are \\, \', \", \n and \t)");
      }
    }
    fail({at_, text_.size()},
         absl::StrCat("this string never ends; add a ", std::string(1, text_[at_])));
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t end_ = 0;  ///< Of the last token taken.
  std::size_t depth_ = 0;
};

bool too_long(std::string_view text) {
  return text.size() > 4 * kLongestCondition || text::count_characters(text) > kLongestCondition;
}

}  // namespace

Diagnostic error_at(std::string_view text, Span span, const std::string& message) {
  const std::size_t column = text::count_characters(text.substr(0, span.begin)) + 1;
  return Diagnostic::of({.offset = span.begin, .end = span.end, .column = column}, "condition",
                        message);
}

std::variant<Expression, Diagnostic> parse(std::string_view text) {
  if (!too_long(text)) {
    try {
      Expression tree = Parser(text).whole();
      if (!too_long(print(tree))) return tree;
    } catch (const Diagnostic& diagnostic) {
      return diagnostic;
    }
  }
  return error_at(text, {0, text.size()},
                  absl::StrCat("the condition is longer than ", kLongestCondition,
                               " characters, with spaces around its operators; move a part "
                               "into a word that a package computes"));
}

}  // namespace holm::content::conditions
