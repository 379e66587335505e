#include <algorithm>
#include <array>
#include <charconv>

#include "libs/content/conditions/spelling.hpp"
#include "libs/content/conditions/syntax.hpp"

namespace holm::content::conditions {
namespace {

std::string spell_literal(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return spell_string(*text);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  const double number = std::get<double>(value);
  std::array<char, 32> digits{};
  const auto written = is_whole(number) ? std::to_chars(digits.begin(), digits.end(), number,
                                                        std::chars_format::fixed)
                                        : std::to_chars(digits.begin(), digits.end(), number);
  return {digits.begin(), written.ptr};
}

// In parentheses if it binds less tightly than `least`.
void append(std::string& out, const Expression& node, int least) {
  const Operator op = operator_of(node.form);
  if (op.precedence < least) out += '(';
  if (node.form == Form::kLiteral) {
    out += spell_literal(node.value);
  } else if (node.form == Form::kPath) {
    out += spell_path(node.path);
  } else if (node.form == Form::kCall) {
    out += spell_path(node.path) + '(';
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      if (i > 0) out += ", ";
      append(out, node.operands[i], kDisjunction);
    }
    out += ')';
  } else if (op.precedence == kPrefix) {
    out += op.sign;
    append(out, node.operands[0], kPrefix);
  } else {
    append(out, node.operands[0], op.precedence + (op.precedence == kComparison ? 1 : 0));
    out.append(" ").append(op.sign).append(" ");
    append(out, node.operands[1], op.precedence + 1);
  }
  if (op.precedence < least) out += ')';
}

}  // namespace

std::string print(const Expression& expression) {
  std::string text;
  append(text, expression, kDisjunction);
  return text;
}

bool Expression::operator==(const Expression& other) const {
  return form == other.form && value == other.value && operands == other.operands &&
         std::ranges::equal(path, other.path, {}, &Step::name, &Step::name);
}

}  // namespace holm::content::conditions
