#include "condition_evaluator.hpp"

#include <holm/holm.hpp>

#include "libs/content/conditions/evaluation.hpp"
#include "libs/text/wording.hpp"

namespace content = holm::content;
namespace conditions = holm::content::conditions;

namespace {

// Code may make conditions without end.
constexpr std::size_t kMostCompiled = 10'000;

// By conditions::Kind.
constexpr const char* kAnswers[] = {"content.BoolAnswer", "content.NumberAnswer",
                                    "content.StringAnswer"};

conditions::Value plain_value(const holm::Value& value) {
  switch (value.shape().kind) {
    case holm::Kind::kBool:
      return value.as_bool();
    case holm::Kind::kString:
    case holm::Kind::kEnum:
      return std::string(value.as_text());
    case holm::Kind::kF32:
      return conditions::widen(static_cast<float>(value.as_number()));
    default:
      return value.as_number();
  }
}

class WorldWordValues : public conditions::WordValues {
 public:
  WorldWordValues(const ConditionEvaluator::Sources& sources, const WorldView& world,
                  const ValueWriter& writer)
      : sources_(sources), world_(world), writer_(writer) {}

  conditions::Value read(const conditions::Word& word, conditions::Player player) override {
    const auto [type, place] = sources_.at(&word);
    if (type == nullptr) return conditions::NoValue{"the game has no " + word.holder};
    holm::Value value;
    if (type->role == holm::Role::kResource) {
      value = world_.resources[place];
    } else if (const auto row = world_.queries[place].get(holm::Entity(player))) {
      value = (*row)[0];
    } else {
      return conditions::NoValue{"the player has no " + word.holder};
    }
    for (const std::string& name : word.field) value = value[name];
    return plain_value(value);
  }

  std::vector<conditions::Value> compute(const conditions::Word& word,
                                         std::span<const conditions::WordCall> calls) override {
    const auto [type, place] = sources_.at(&word);
    holm::Values arguments(*type, calls.size());
    for (std::size_t i = 0; i < calls.size(); ++i) put(word, calls[i], arguments[i]);
    const holm::Answer<holm::Values> answers = world_.asks[place](arguments);

    std::vector<conditions::Value> values;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (answers) {
        values.push_back(plain_value((*answers)[i]["value"]));
      } else if (calls.size() == 1) {
        values.emplace_back(conditions::NoValue{answers.reason()});
      } else {
        // One refusal refuses a whole batch, and must not spoil the others.
        values.push_back(compute(word, calls.subspan(i, 1))[0]);
      }
    }
    return values;
  }

 private:
  void put(const conditions::Word& word, const conditions::WordCall& call,
           const holm::Value& argument) const {
    argument["player"].set_entity(holm::Entity(call.player));
    for (std::size_t i = 0; i < word.parameters.size(); ++i) {
      const holm::Value field = argument[argument.shape().fields[i + 1]];
      const conditions::Value& value = call.arguments[i];
      if (const bool* truth = std::get_if<bool>(&value)) {
        field.set_bool(*truth);
      } else if (const double* number = std::get_if<double>(&value)) {
        field.set_number(*number);
      } else if (const std::string& collection = word.parameters[i].type.collection;
                 !collection.empty()) {
        writer_.fill_ref(field, collection, std::get<std::string>(value));
      } else {
        field.set_text(std::get<std::string>(value));
      }
    }
  }

  const ConditionEvaluator::Sources& sources_;
  const WorldView& world_;
  const ValueWriter& writer_;
};

std::string first_error(const conditions::Condition& condition, const ContentStore& store,
                        RecordIndex& index) {
  const auto at = [](std::size_t column) { return "column " + std::to_string(column) + ": "; };
  if (!condition.diagnostics.empty()) {
    return at(condition.diagnostics[0].place.column) + condition.diagnostics[0].message();
  }
  for (const conditions::Reference& reference : condition.references) {
    const std::string error = index.missing_id_error(store, reference.collection, reference.id);
    if (!error.empty()) return at(reference.column) + error;
  }
  return "";
}

}  // namespace

ConditionEvaluator::ConditionEvaluator(const holm::Plugin& plugin, const content::Schemas& schemas,
                                       RecordIndex& index)
    : schemas_(schemas), index_(index) {
  std::map<std::string, std::size_t> places;
  for (const auto& word : schemas.vocabulary.words()) {
    Source& source = sources_[word.get()];
    if (word->computed()) {
      source = {&type_for(plugin, "word", word->spelling), options_.asks.size()};
      options_.asks.push_back({word->package + "." + word->system, std::string(source.type->name),
                               kAnswers[static_cast<int>(word->type.kind)]});
      continue;
    }
    source.type = plugin.find_type(word->holder);
    if (source.type == nullptr) continue;
    const bool is_resource = source.type->role == holm::Role::kResource;
    const auto [place, is_new] = places.emplace(
        word->holder, is_resource ? options_.resources.size() : options_.queries.size());
    source.place = place->second;
    if (is_new && is_resource) options_.resources.push_back({word->holder});
    if (is_new && !is_resource) options_.queries.push_back(holm::Terms().read(word->holder));
  }
}

const conditions::Condition& ConditionEvaluator::compiled(const std::string& text) {
  auto found = compiled_.find(text);
  if (found == compiled_.end()) {
    found =
        compiled_.emplace(text, conditions::Condition::compile(text, schemas_.vocabulary)).first;
  }
  return found->second;
}

std::vector<Verdict> ConditionEvaluator::evaluate(std::span<const Question> questions,
                                                  const WorldView& world) {
  if (compiled_.size() > kMostCompiled) compiled_.clear();
  std::vector<Verdict> verdicts(questions.size());
  std::vector<conditions::Question> valid;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const conditions::Condition& condition = compiled(questions[i].condition.str());
    verdicts[i].error = first_error(condition, world.store, index_);
    if (verdicts[i].error.empty()) valid.push_back({&condition, questions[i].player.id()});
  }
  const ValueWriter writer{schemas_, world.store, index_};
  WorldWordValues word_values(sources_, world, writer);
  const std::vector<conditions::Verdict> found = conditions::evaluate(valid, word_values);
  auto next = found.begin();
  for (Verdict& verdict : verdicts) {
    if (!verdict.error.empty()) continue;
    verdict = {next->holds, next->reason};
    ++next;
  }
  return verdicts;
}

void declare_conditions(holm::Plugin& plugin, ConditionEvaluator& evaluator) {
  plugin.manual<holm::Call<"test", Question, Verdict>>(
      evaluator.options(), [&](const Question& question, holm::Resource<const ContentStore> store,
                               std::span<const holm::UntypedQuery> queries,
                               holm::UntypedResources resources, holm::UntypedAsks asks) {
        return evaluator.evaluate({&question, 1}, {*store, queries, resources, asks})[0];
      });
  plugin.manual<Require>(
      evaluator.options(),
      [&](const Question& question, holm::Context& ctx, holm::Resource<const ContentStore> store,
          std::span<const holm::UntypedQuery> queries, holm::UntypedResources resources,
          holm::UntypedAsks asks) {
        const Verdict verdict =
            evaluator.evaluate({&question, 1}, {*store, queries, resources, asks})[0];
        if (verdict.holds) return;
        ctx.refuse(holm::text::quote(question.condition) + " does not hold" +
                   (verdict.error.empty() ? "" : ": " + verdict.error.str()));
      });
}
