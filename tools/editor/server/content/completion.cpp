#include "tools/editor/server/content/completion.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "libs/content/conditions/built_ins.hpp"
#include "libs/content/conditions/condition.hpp"
#include "libs/content/conditions/spelling.hpp"
#include "libs/text/spell_checker.hpp"
#include "libs/text/wording.hpp"

namespace holm::editor {
namespace {

namespace conditions = content::conditions;
using conditions::ValueType;
using conditions::Word;
using Steps = std::vector<std::string>;

constexpr std::size_t kMostCompletions = 50;

// The parser gives up on a text that is half typed, and so this has looser tokens of its own.
struct Token {
  enum class Kind { kName, kString, kOpenString, kSign };
  Kind kind;
  std::string text;  ///< Without quotes.
  std::size_t begin;
};

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    if (const std::string_view name = conditions::leading_name(text.substr(at)); !name.empty()) {
      tokens.push_back({Token::Kind::kName, std::string(name), begin});
      at += name.size();
    } else if (const char first = text[at++]; first == '\'' || first == '"') {
      std::string inside;
      for (; at < text.size() && text[at] != first; ++at)
        inside += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
      tokens.push_back({at++ < text.size() ? Token::Kind::kString : Token::Kind::kOpenString,
                        std::move(inside), begin});
    } else if (!absl::ascii_isspace(first)) {
      tokens.push_back({Token::Kind::kSign, {first}, begin});
    }
  }
  return tokens;
}

bool starts_like(const Word& word, const Steps& steps) {
  return steps.size() <= word.path.size() &&
         std::equal(steps.begin(), steps.end(), word.path.begin(),
                    [](const auto& typed, const auto& own) { return own.empty() || own == typed; });
}

std::size_t ids_before(const Word& word, std::size_t step) {
  return std::count(word.path.begin(), word.path.begin() + step, "");
}

class Suggester {
 public:
  Suggester(const content::Content& content, const std::string& before, const std::string& after)
      : content_(content), before_(before), after_(after), tokens_(tokens_of(before)) {}

  std::vector<Completion> run() && {
    start_ = before_.size();
    const Token* last = tokens_.empty() ? nullptr : &tokens_.back();
    const bool is_in_string = last != nullptr && last->kind == Token::Kind::kOpenString;
    if (is_in_string || (last != nullptr && last->kind == Token::Kind::kName &&
                         last->begin + last->text.size() == before_.size())) {
      typed_ = last->text;
      start_ = last->begin;
      tokens_.pop_back();
    }
    const std::size_t end = tokens_.size();
    if (is_in_string) {
      mark_ = before_[start_];
      const std::size_t close = after_.find_first_of("'\"()&|");
      if (close != after_.npos && after_[close] == mark_) after_.erase(0, close + 1);
    } else {
      after_.erase(0, conditions::leading_name(after_).size());
    }
    if (is_sign(end, '.') || is_sign(end, '[')) {
      if (after_.starts_with(']')) after_.erase(0, 1);
      start_ = tokens_.back().begin;
      offer_steps(path_before(end - 1));
    } else if (const ValueType* type = expected(end); type != nullptr && has_values(*type)) {
      for (const std::string& value : values_of(*type))
        offer(value, type->collection, conditions::spell_string(value, mark_));
    } else if (!is_in_string && (end == 0 || takes_operand(end))) {
      offer_steps({});
      for (const conditions::BuiltIn& function : conditions::built_ins())
        offer(function.spelling, function.description,
              absl::StrCat(std::string(function.name), "("));
      for (const char* literal : {"true", "false"}) offer(literal, "", literal);
    }
    return std::move(found_);
  }

 private:
  // Here and below, `end` counts the tokens before the place that is meant.
  [[nodiscard]] bool is_sign(std::size_t end, char sign) const {
    return end > 0 && tokens_[end - 1].kind == Token::Kind::kSign &&
           tokens_[end - 1].text[0] == sign;
  }

  [[nodiscard]] bool takes_operand(std::size_t end) const {
    return tokens_[end - 1].kind == Token::Kind::kSign && !is_sign(end, ')') && !is_sign(end, ']');
  }

  [[nodiscard]] Steps path_before(std::size_t end) const {
    Steps steps;
    while (end > 0) {
      if (is_sign(end, ']') && end > 3 && is_sign(end - 2, '[')) {
        steps.insert(steps.begin(), tokens_[end - 2].text);
        end -= 3;
        continue;
      }
      if (tokens_[end - 1].kind != Token::Kind::kName) break;
      steps.insert(steps.begin(), tokens_[--end].text);
      if (!is_sign(end--, '.')) break;
    }
    return steps;
  }

  // The tokens before the parenthesis that is open at `end`, and the commas since.
  [[nodiscard]] std::pair<std::size_t, std::size_t> call_around(std::size_t end) const {
    std::size_t commas = 0;
    for (int depth = 0; end > 0; --end) {
      if (is_sign(end, '(') && depth-- == 0) return {end - 1, commas};
      if (is_sign(end, ')')) ++depth;
      if (is_sign(end, ',') && depth == 0) ++commas;
    }
    return {0, 0};
  }

  [[nodiscard]] const Word* word_before(std::size_t end) const {
    const Steps steps = path_before(is_sign(end, ')') ? call_around(end - 1).first : end);
    for (const auto& word : content_.schemas.vocabulary.words()) {
      if (word->path.size() == steps.size() && starts_like(*word, steps)) return word.get();
    }
    return nullptr;
  }

  [[nodiscard]] const ValueType* expected(std::size_t end) const {
    if (is_sign(end, '=') && (is_sign(end - 1, '=') || is_sign(end - 1, '!'))) {
      const Word* left = word_before(end - 2);
      return left != nullptr ? &left->type : nullptr;
    }
    if (!is_sign(end, '(') && !is_sign(end, ',')) return nullptr;
    const auto [name_end, commas] = call_around(end);
    const Word* called = word_before(name_end);
    if (called == nullptr) return nullptr;
    const std::size_t index = ids_before(*called, called->path.size()) + commas;
    return index < called->parameters.size() ? &called->parameters[index].type : nullptr;
  }

  static bool has_values(const ValueType& type) {
    return !type.names.empty() || !type.collection.empty();
  }

  [[nodiscard]] std::vector<std::string> values_of(const ValueType& type) const {
    std::vector<std::string> values = type.names;
    if (const auto records = content_.records.find(type.collection);
        records != content_.records.end())
      for (const content::Record& record : records->second.all) values.push_back(record.id);
    return values;
  }

  // Each goes on as far as the word leaves no choice.
  void offer_steps(const Steps& steps) {
    const std::size_t next = steps.size();
    for (const auto& word : content_.schemas.vocabulary.words()) {
      if (word->path.size() <= next || !starts_like(*word, steps)) continue;
      if (word->path[next].empty()) {
        const ValueType& type = word->parameters[ids_before(*word, next)].type;
        for (const std::string& id : values_of(type)) {
          offer(id, type.collection,
                conditions::spell_step(id, mark_) + (next + 1 < word->path.size() ? "." : ""));
        }
        continue;
      }
      std::string text;
      std::size_t step = next;
      for (; step < word->path.size() && !word->path[step].empty(); ++step)
        absl::StrAppend(&text, step > 0 ? "." : "", word->path[step]);
      if (step < word->path.size()) {
        text += '.';
      } else if (word->is_function) {
        text += word->parameters.size() > ids_before(*word, step) ? "(" : "()";
      }
      offer(next == 0 ? word->spelling : text.substr(1), word->description, text);
    }
  }

  void offer(std::string_view label, std::string_view detail, const std::string& text) {
    if (found_.size() == kMostCompletions) return;
    if (!absl::StartsWithIgnoreCase(std::string(label), typed_)) return;
    if (std::ranges::count(found_, label, &Completion::label) > 0) return;
    found_.push_back(
        {std::string(label), std::string(detail), before_.substr(0, start_) + text, after_});
  }

  const content::Content& content_;
  const std::string& before_;
  std::string after_;
  std::vector<Token> tokens_;  ///< Without the one that is being typed.
  std::string typed_;
  std::size_t start_ = 0;  ///< Of what a completion replaces.
  char mark_ = '\'';
  std::vector<Completion> found_;
};

}  // namespace

std::vector<Completion> complete(const content::Content& content, const std::string& before,
                                 const std::string& after) {
  return Suggester(content, before, after).run();
}

std::vector<text::Diagnostic> diagnostics_in(const content::Content& content,
                                             const std::string& condition) {
  conditions::Condition compiled =
      conditions::Condition::compile(condition, content.schemas.vocabulary);
  for (const auto& [collection, id, span, column] : compiled.references) {
    const auto records = content.records.find(collection);
    if (records == content.records.end() || records->second.find(id)) continue;
    std::vector<std::string> ids;
    for (const content::Record& record : records->second.all) ids.push_back(record.id);
    const std::string meant = text::SpellChecker(std::move(ids)).suggest(id);
    compiled.diagnostics.push_back({{.offset = span.begin, .end = span.end, .column = column},
                                    "reference",
                                    absl::StrCat("no ", text::quote(id), " in ", collection),
                                    meant});
  }
  return std::move(compiled.diagnostics);
}

}  // namespace holm::editor
