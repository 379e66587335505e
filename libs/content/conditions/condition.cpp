#include "libs/content/conditions/condition.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <optional>

#include "libs/content/conditions/built_ins.hpp"
#include "libs/content/conditions/lookup.hpp"
#include "libs/content/conditions/spelling.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content::conditions {
namespace {

// Empty for a part that has an error already, so that one error gives one message.
using Inferred = std::optional<ValueType>;

std::string describe(const ValueType& type) {
  if (type.kind == Kind::kBoolean) return "true or false";
  if (type.kind == Kind::kNumber) return type.whole ? "a whole number" : "a number";
  if (!type.collection.empty()) return "an id in " + quote(type.collection);
  return type.names.empty() ? "a string" : "one of " + quote_all(type.names);
}

bool can_be_equal(const ValueType& one, const ValueType& other) {
  if (one.kind != other.kind) return false;
  if (!one.collection.empty() && !other.collection.empty()) {
    return one.collection == other.collection;
  }
  return one.names.empty() || other.names.empty() ||
         std::ranges::find_first_of(one.names, other.names) != one.names.end();
}

class Checker {
 public:
  Checker(std::string_view text, const Vocabulary& vocabulary, Condition& result)
      : text_(text), vocabulary_(vocabulary), result_(result) {}

  /// `user` is what needs the type, for the message.
  void require(Expression& node, const ValueType& wanted, const std::string& user) {
    if (wanted.kind == Kind::kString && is_bare_name(node)) {
      report(node.span, "a string goes in quotes; write " + spell_string(node.path[0].name));
      return;
    }
    const Inferred type = infer(node);
    if (!type) return;
    const auto* number = std::get_if<double>(&node.value);
    if (can_be_equal(*type, wanted) && !(wanted.whole && number != nullptr && !is_whole(*number))) {
      check_string(node, wanted);
      return;
    }
    report(node.span,
           absl::StrCat(user, " needs ", describe(wanted), ", but ", quote(source(node)), " is ",
                        describe(*type),
                        wanted.kind == Kind::kBoolean ? "; compare it with something" : ""));
  }

 private:
  [[nodiscard]] std::string_view source(const Expression& node) const {
    return text_.substr(node.span.begin, node.span.end - node.span.begin);
  }

  [[nodiscard]] bool is_bare_name(const Expression& node) const {
    return node.form == Form::kPath && node.path.size() == 1 && !find_word(vocabulary_, node);
  }

  void report(Span span, const std::string& message) {
    result_.diagnostics.push_back(error_at(text_, span, message));
  }

  void check_name(const std::string& name, Span span, const ValueType& type) {
    if (!type.collection.empty()) {
      result_.references.push_back(
          {type.collection, name, span, error_at(text_, span, "").place.column});
    } else if (!type.names.empty() && std::ranges::count(type.names, name) == 0) {
      report(span, absl::StrCat("no value ", quote(name), "; ",
                                suggest_or_list(name, type.names, "values")));
    }
  }

  void check_string(const Expression& node, const ValueType& type) {
    if (const auto* name = std::get_if<std::string>(&node.value))
      check_name(*name, node.sign, type);
  }

  Inferred infer(Expression& node) {
    const Operator op = operator_of(node.form);
    if (node.form == Form::kLiteral) {
      if (is_of(Kind::kString, node.value)) return ValueType{Kind::kString};
      return ValueType{is_of(Kind::kNumber, node.value) ? Kind::kNumber : Kind::kBoolean};
    }
    if (op.precedence == kAtom) return infer_use(node);
    if (node.form == Form::kEqual || node.form == Form::kUnequal) {
      check_equality(node);
      return ValueType{Kind::kBoolean};
    }
    const bool logic = op.precedence <= kConjunction || node.form == Form::kNot;
    const std::size_t diagnostics = result_.diagnostics.size();
    for (Expression& operand : node.operands) {
      require(operand, {logic ? Kind::kBoolean : Kind::kNumber}, quote(op.sign));
    }
    if ((node.form == Form::kDivide || node.form == Form::kRemainder) &&
        node.operands[1].value == Value(0.0)) {
      report(node.operands[1].span, "this always divides by zero");
    }
    if (result_.diagnostics.size() > diagnostics) return std::nullopt;
    return ValueType{logic || op.precedence == kComparison ? Kind::kBoolean : Kind::kNumber};
  }

  void check_equality(Expression& node) {
    Expression& left = node.operands[0];
    Expression& right = node.operands[1];
    const Inferred left_type = infer(left);
    const Inferred right_type = infer(right);
    if (!left_type || !right_type) return;
    if (!can_be_equal(*left_type, *right_type)) {
      report(node.sign, absl::StrCat(quote(source(left)), " is ", describe(*left_type), " and ",
                                     quote(source(right)), " is ", describe(*right_type),
                                     ", so they are never equal"));
      return;
    }
    const auto check_side = [&](const Expression& side, const ValueType& other) {
      // A word for an id is empty while it names no record.
      if (other.collection.empty() || side.value != Value(std::string())) check_string(side, other);
    };
    check_side(left, *right_type);
    check_side(right, *left_type);
  }

  Inferred infer_use(Expression& node) {
    node.word = find_word(vocabulary_, node);
    if (node.word) return infer_word(node);
    if (node.path.size() == 1) node.built_in = find_built_in(node.path[0].name);
    if (node.built_in != nullptr) return infer_built_in(node);
    const std::string_view following = text_.substr(node.sign.end);
    // What follows the dash in `quest.lost-ring.done` is part of the same error.
    const bool continues = unknown_word_end_ != 0 && node.sign.begin == unknown_word_end_ + 1 &&
                           text_[unknown_word_end_] == '-';
    unknown_word_end_ = node.sign.end;
    if (!continues) {
      report(node.sign, absl::StrCat("no word ", quote(spell_path(node.path)), "; ",
                                     suggest_word(vocabulary_, node, following)));
    }
    for (Expression& operand : node.operands) infer(operand);
    return std::nullopt;
  }

  Inferred misused(Expression& node, const std::string& cause, std::string_view spelling) {
    report(node.span, quote(spell_path(node.path)) + cause + "; write " + std::string(spelling));
    for (Expression& operand : node.operands) infer(operand);
    return std::nullopt;
  }

  Inferred infer_word(Expression& node) {
    const Word& word = *node.word;
    auto parameter = word.parameters.begin();
    for (std::size_t i = 0; i < word.path.size(); ++i) {
      if (word.path[i].empty())
        check_name(node.path[i].name, node.path[i].span, (parameter++)->type);
    }
    if (word.is_function != (node.form == Form::kCall)) {
      return misused(node, word.is_function ? " is a function" : " is no function", word.spelling);
    }
    const std::size_t wanted = word.parameters.end() - parameter;
    if (node.operands.size() != wanted) {
      return misused(node,
                     absl::StrCat(" takes ", wanted, wanted == 1 ? " argument" : " arguments",
                                  ", not ", node.operands.size()),
                     word.spelling);
    }
    for (Expression& operand : node.operands) {
      require(operand, (parameter++)->type, quote(word.spelling));
    }
    return word.type;
  }

  Inferred infer_built_in(Expression& node) {
    const BuiltIn& function = *node.built_in;
    const bool many = function.of_each_pair != nullptr;
    if (many ? node.operands.size() < 2 : node.operands.size() != 1) {
      return misused(node, many ? " takes 2 arguments or more" : " takes 1 argument",
                     function.spelling);
    }
    if (!function.numeric()) {
      infer(node.operands[0]);
      return ValueType{Kind::kBoolean};
    }
    for (Expression& operand : node.operands)
      require(operand, {Kind::kNumber}, quote(function.name));
    return ValueType{Kind::kNumber};
  }

  std::string_view text_;
  const Vocabulary& vocabulary_;
  Condition& result_;
  std::size_t unknown_word_end_ = 0;  ///< Of the last unknown word.
};

}  // namespace

Condition Condition::compile(std::string_view text, const Vocabulary& vocabulary) {
  auto parsed = parse(text);
  if (auto* diagnostic = std::get_if<Diagnostic>(&parsed)) {
    return {.tree = {.value = false}, .diagnostics = {std::move(*diagnostic)}};
  }
  Condition result{.tree = std::get<Expression>(std::move(parsed)), .parsed = true};
  Checker(text, vocabulary, result).require(result.tree, {Kind::kBoolean}, "a condition");
  std::ranges::stable_sort(result.diagnostics, {},
                           [](const Diagnostic& each) { return each.place.column; });
  std::ranges::stable_sort(result.references, {}, &Reference::column);
  return result;
}

std::string respell(std::string_view text, const Reference& reference, std::string_view id) {
  const std::string_view old =
      text.substr(reference.span.begin, reference.span.end - reference.span.begin);
  const std::size_t opening = old.find_first_of("'\"");
  if (opening == 0) return spell_string(id, old[0]);
  if (opening == std::string_view::npos) return spell_step(id);
  // Brackets that the id did not need are the author's choice.
  if (is_name(id) && !is_name(reference.id)) return spell_step(id);
  return std::string(old.substr(0, opening))
      .append(spell_string(id, old[opening]))
      .append(old.substr(old.rfind(old[opening]) + 1));
}

}  // namespace holm::content::conditions
