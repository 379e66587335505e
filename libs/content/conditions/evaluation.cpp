#include "libs/content/conditions/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "libs/content/conditions/built_ins.hpp"

namespace holm::content::conditions {
namespace {

// Empty while it waits for a computed word.
using Outcome = std::optional<Value>;

bool has_no_value(const Value& value) { return std::holds_alternative<NoValue>(value); }

Value finite(double number) {
  if (!std::isfinite(number)) return NoValue{"a number grew too large"};
  return number == 0 ? 0.0 : number;  // No word is ever asked about -0.
}

Value divide(Form form, double left, double right) {
  if (right == 0) return NoValue{"division by zero"};
  if (form == Form::kDivide) return finite(left / right);
  const double rest = std::fmod(left, right);
  return finite(rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest);
}

Value operate(const Expression& node, const std::vector<Value>& operands) {
  const auto number = [&](std::size_t i) { return std::get<double>(operands[i]); };
  switch (node.form) {
    case Form::kNot:
      return !std::get<bool>(operands[0]);
    case Form::kNegate:
      return finite(-number(0));
    case Form::kMultiply:
      return finite(number(0) * number(1));
    case Form::kDivide:
    case Form::kRemainder:
      return divide(node.form, number(0), number(1));
    case Form::kAdd:
      return finite(number(0) + number(1));
    case Form::kSubtract:
      return finite(number(0) - number(1));
    case Form::kEqual:
      return operands[0] == operands[1];
    case Form::kUnequal:
      return operands[0] != operands[1];
    case Form::kLess:
      return number(0) < number(1);
    case Form::kAtMost:
      return number(0) <= number(1);
    case Form::kGreater:
      return number(0) > number(1);
    case Form::kAtLeast:
      return number(0) >= number(1);
    default:
      break;
  }
  if (node.built_in->of_one != nullptr) return finite(node.built_in->of_one(number(0)));
  double result = number(0);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    result = node.built_in->of_each_pair(result, number(i));
  }
  return result;
}

// What the world gave, held to the word's type.
Value check_type(const Word& word, Value value) {
  if (is_of(word.type.kind, value)) return value;
  if (word.fallback) return *word.fallback;
  const auto* none = std::get_if<NoValue>(&value);
  return NoValue{word.spelling + " has no value: " +
                 (none != nullptr ? none->reason : "it is not of its type, or not finite")};
}

class Evaluation {
 public:
  explicit Evaluation(WordValues& word_values) : word_values_(word_values) {}

  Outcome value_of(const Expression& node, Player player) {
    if (node.form == Form::kLiteral) return node.value;
    if (node.form == Form::kAnd || node.form == Form::kOr) return decide(node, player);

    std::vector<Value> operands;
    bool waiting = false;
    for (const Expression& operand : node.operands) {
      Outcome outcome = value_of(operand, player);
      waiting = waiting || !outcome;
      if (outcome) operands.push_back(*std::move(outcome));
    }
    if (waiting) return std::nullopt;
    if (node.built_in != nullptr && !node.built_in->numeric()) return !has_no_value(operands[0]);
    if (const auto none = std::ranges::find_if(operands, has_no_value); none != operands.end())
      return *none;
    if (!node.word) return operate(node, operands);
    if (!node.word->computed())
      return check_type(*node.word, word_values_.read(*node.word, player));
    return look_up(node, player, std::move(operands));
  }

  /// Computes what value_of() has waited for, in the order in which it was first needed.
  void compute_wanted() {
    for (Batch& batch : std::exchange(wanted_, {})) {
      std::vector<Value> values = word_values_.compute(*batch.word, batch.calls);
      values.resize(batch.calls.size(), NoValue{"its system gave no answer"});
      for (std::size_t i = 0; i < values.size(); ++i) {
        *batch.outcomes[i] = check_type(*batch.word, std::move(values[i]));
      }
    }
  }

 private:
  struct Batch {
    const Word* word;
    std::vector<WordCall> calls;
    std::vector<Outcome*> outcomes;
  };

  // Either side can decide, also if the other has no value.
  Outcome decide(const Expression& node, Player player) {
    const Value decisive = node.form == Form::kOr;
    Outcome left = value_of(node.operands[0], player);
    if (!left || *left == decisive) return left;
    Outcome right = value_of(node.operands[1], player);
    if (right && *right != decisive && has_no_value(*left)) return left;
    return right;
  }

  Outcome look_up(const Expression& node, Player player, std::vector<Value> operands) {
    const Word& word = *node.word;
    std::vector<Value> arguments;
    for (std::size_t i = 0; i < word.path.size(); ++i) {
      if (word.path[i].empty()) arguments.emplace_back(node.path[i].name);
    }
    for (Value& operand : operands) {
      const Parameter& parameter = word.parameters[arguments.size()];
      if (parameter.type.whole && !is_whole(std::get<double>(operand))) {
        return NoValue{word.spelling + " needs a whole number for " + parameter.name};
      }
      arguments.push_back(std::move(operand));
    }
    const auto [entry, is_new] = computed_[&word].try_emplace({player, arguments});
    if (is_new) {
      auto batch = std::ranges::find(wanted_, &word, &Batch::word);
      if (batch == wanted_.end()) batch = wanted_.insert(batch, {&word});
      batch->calls.push_back({player, std::move(arguments)});
      batch->outcomes.push_back(&entry->second);
    }
    return entry->second;
  }

  WordValues& word_values_;
  std::map<const Word*, std::map<std::pair<Player, std::vector<Value>>, Outcome>> computed_;
  std::vector<Batch> wanted_;
};

}  // namespace

std::vector<Verdict> evaluate(std::span<const Question> questions, WordValues& word_values) {
  std::vector<Verdict> verdicts(questions.size());
  Evaluation evaluation(word_values);
  const auto try_evaluate = [&](std::size_t i) {
    const Condition& condition = *questions[i].condition;
    const Outcome outcome =
        condition.diagnostics.empty()
            ? evaluation.value_of(condition.tree, questions[i].player)
            : NoValue{"column " + std::to_string(condition.diagnostics[0].place.column) + ": " +
                      condition.diagnostics[0].message()};
    if (!outcome) return false;
    verdicts[i].holds = *outcome == Value(true);
    if (has_no_value(*outcome)) verdicts[i].reason = std::get<NoValue>(*outcome).reason;
    return true;
  };
  std::vector<std::size_t> open(questions.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    for (const std::size_t i : std::exchange(open, {})) {
      if (!try_evaluate(i)) open.push_back(i);
    }
    evaluation.compute_wanted();
  }
  return verdicts;
}

}  // namespace holm::content::conditions
