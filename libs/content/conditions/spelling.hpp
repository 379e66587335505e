// How names, strings and operators are written. The parser and the printer agree through this.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "libs/content/conditions/syntax.hpp"

namespace holm::content::conditions {

/// How tightly an operator holds its operands, loosest first.
enum Precedence { kDisjunction, kConjunction, kComparison, kSum, kProduct, kPrefix, kAtom };

struct Operator {
  Form form;
  std::string_view sign;
  Precedence precedence;
};

/// A sign comes before any that it starts with.
inline constexpr std::array<Operator, 15> kOperators = {{
    {Form::kOr, "||", kDisjunction},
    {Form::kAnd, "&&", kConjunction},
    {Form::kEqual, "==", kComparison},
    {Form::kUnequal, "!=", kComparison},
    {Form::kAtMost, "<=", kComparison},
    {Form::kAtLeast, ">=", kComparison},
    {Form::kLess, "<", kComparison},
    {Form::kGreater, ">", kComparison},
    {Form::kAdd, "+", kSum},
    {Form::kSubtract, "-", kSum},
    {Form::kMultiply, "*", kProduct},
    {Form::kDivide, "/", kProduct},
    {Form::kRemainder, "%", kProduct},
    {Form::kNot, "!", kPrefix},
    {Form::kNegate, "-", kPrefix},
}};

/// With no sign for a literal, a path or a call.
Operator operator_of(Form form);

/// The letters of any alphabet, digits and `_` at the start of `text`.
std::string_view leading_name(std::string_view text);
inline bool is_name(std::string_view text) { return !text.empty() && leading_name(text) == text; }

std::string spell_string(std::string_view text, char mark = '\'');
/// `.intro` or `['lost-ring']`.
std::string spell_step(std::string_view name, char mark = '\'');
std::string spell_path(const std::vector<Step>& path);

}  // namespace holm::content::conditions
