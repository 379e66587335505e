// A condition's text and its tree. Neither depends on the vocabulary.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "libs/content/conditions/value.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content::conditions {

/// In characters, both as typed and as printed.
inline constexpr std::size_t kLongestCondition = 2000;
/// Parentheses, calls, `!` and `-` within each other.
inline constexpr std::size_t kDeepestCondition = 32;

/// Bytes of a condition's text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// `message` is "cause; way out". The place has the span and its column, and no file.
Diagnostic error_at(std::string_view text, Span span, const std::string& message);

enum class Form {
  kLiteral,
  kPath,
  kCall,
  kNot,
  kNegate,
  kMultiply,
  kDivide,
  kRemainder,
  kAdd,
  kSubtract,
  kEqual,
  kUnequal,
  kLess,
  kAtMost,
  kGreater,
  kAtLeast,
  kAnd,
  kOr,
};

struct Step {
  std::string name;
  Span span;  ///< With its dot, or its brackets.
};

struct Word;
struct BuiltIn;

struct Expression {
  Form form = Form::kLiteral;
  Value value;             ///< Of a literal. A number is never negative.
  std::vector<Step> path;  ///< Of a path or a call.
  std::vector<Expression> operands;

  Span span;
  Span sign;  ///< Of the operator, the literal or the path alone, with no parentheses.
  /// What the path means, once the tree is checked.
  std::shared_ptr<const Word> word;
  const BuiltIn* built_in = nullptr;

  /// Compares what was said, not where it stands or what it means.
  bool operator==(const Expression& other) const;
};

/// Blank text is `true`.
std::variant<Expression, Diagnostic> parse(std::string_view text);

/// The canonical text, which parses to an equal tree.
std::string print(const Expression& expression);

}  // namespace holm::content::conditions
