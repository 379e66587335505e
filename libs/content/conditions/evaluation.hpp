// Whether conditions hold for players.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "libs/content/conditions/condition.hpp"

namespace holm::content::conditions {

/// The bits of an entity. They mean nothing here.
using Player = std::uint64_t;

struct WordCall {
  Player player = 0;
  /// One for each of the word's parameters, and of its type. A whole number fits in 53 bits.
  std::vector<Value> arguments;
};

/// Where words get their values. NoValue is for a player who lacks the component, and for a system
/// that refuses or fails.
class WordValues {
 public:
  virtual ~WordValues() = default;

  virtual Value read(const Word& word, Player player) = 0;
  /// One value for each call. No call comes twice in one evaluation.
  virtual std::vector<Value> compute(const Word& word, std::span<const WordCall> calls) = 0;
};

struct Question {
  const Condition* condition = nullptr;
  Player player = 0;
};

struct Verdict {
  bool holds = false;
  /// Empty if the condition is plainly true or false. Otherwise why it has no value, which counts
  /// as not holding. A condition with errors has none.
  std::string reason;
};

/// One verdict for each question. It goes in rounds, each with at most one compute() for a word,
/// and never computes what `&&` or `||` skips.
std::vector<Verdict> evaluate(std::span<const Question> questions, WordValues& word_values);

}  // namespace holm::content::conditions
