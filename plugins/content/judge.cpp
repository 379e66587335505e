#include "judge.hpp"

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

class WorldFacts : public conditions::Facts {
 public:
  WorldFacts(const Judge::Sources& sources, const Sight& sight, const Filler& filler)
      : sources_(sources), sight_(sight), filler_(filler) {}

  conditions::Value read(const conditions::Word& word, conditions::Player player) override {
    const auto [type, place] = sources_.at(&word);
    if (type == nullptr) return conditions::NoValue{"the game has no " + word.holder};
    holm::Value value;
    if (type->role == holm::Role::kResource) {
      value = sight_.resources[place];
    } else if (const auto row = sight_.queries[place].get(holm::Entity(player))) {
      value = (*row)[0];
    } else {
      return conditions::NoValue{"the player has no " + word.holder};
    }
    for (const std::string& name : word.field) value = value[name];
    return plain_value(value);
  }

  std::vector<conditions::Value> compute(const conditions::Word& word,
                                         std::span<const conditions::Inquiry> inquiries) override {
    const auto [type, place] = sources_.at(&word);
    holm::Values arguments(*type, inquiries.size());
    for (std::size_t i = 0; i < inquiries.size(); ++i) put(word, inquiries[i], arguments[i]);
    const holm::Answer<holm::Values> answers = sight_.asks[place](arguments);

    std::vector<conditions::Value> values;
    for (std::size_t i = 0; i < inquiries.size(); ++i) {
      if (answers) {
        values.push_back(plain_value((*answers)[i]["value"]));
      } else if (inquiries.size() == 1) {
        values.emplace_back(conditions::NoValue{answers.reason()});
      } else {
        // One refusal refuses a whole batch, and must not spoil the others.
        values.push_back(compute(word, inquiries.subspan(i, 1))[0]);
      }
    }
    return values;
  }

 private:
  void put(const conditions::Word& word, const conditions::Inquiry& inquiry,
           const holm::Value& argument) const {
    argument["player"].set_entity(holm::Entity(inquiry.player));
    for (std::size_t i = 0; i < word.parameters.size(); ++i) {
      const holm::Value field = argument[argument.shape().fields[i + 1]];
      const conditions::Value& value = inquiry.arguments[i];
      if (const bool* truth = std::get_if<bool>(&value)) {
        field.set_bool(*truth);
      } else if (const double* number = std::get_if<double>(&value)) {
        field.set_number(*number);
      } else if (const std::string& collection = word.parameters[i].type.collection;
                 !collection.empty()) {
        filler_.fill_ref(field, collection, std::get<std::string>(value));
      } else {
        field.set_text(std::get<std::string>(value));
      }
    }
  }

  const Judge::Sources& sources_;
  const Sight& sight_;
  const Filler& filler_;
};

std::string first_fault(const conditions::Condition& condition, const ContentStock& stock,
                        Index& index) {
  const auto at = [](std::size_t column) { return "column " + std::to_string(column) + ": "; };
  if (!condition.problems.empty()) {
    return at(condition.problems[0].column) + condition.problems[0].message;
  }
  for (const conditions::Reference& reference : condition.references) {
    const std::string objection = index.objection(stock, reference.collection, reference.id);
    if (!objection.empty()) return at(reference.column) + objection;
  }
  return "";
}

}  // namespace

Judge::Judge(const holm::Plugin& plugin, const content::Schemas& schemas, Index& index)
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

const conditions::Condition& Judge::compiled(const std::string& text) {
  auto found = compiled_.find(text);
  if (found == compiled_.end()) {
    found =
        compiled_.emplace(text, conditions::Condition::compile(text, schemas_.vocabulary)).first;
  }
  return found->second;
}

std::vector<Verdict> Judge::judge(std::span<const Question> questions, const Sight& sight) {
  if (compiled_.size() > kMostCompiled) compiled_.clear();
  std::vector<Verdict> verdicts(questions.size());
  std::vector<conditions::Question> sound;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const conditions::Condition& condition = compiled(questions[i].condition.str());
    verdicts[i].error = first_fault(condition, sight.stock, index_);
    if (verdicts[i].error.empty()) sound.push_back({&condition, questions[i].player.id()});
  }
  const Filler filler{schemas_, sight.stock, index_};
  WorldFacts facts(sources_, sight, filler);
  const std::vector<conditions::Verdict> found = conditions::evaluate(sound, facts);
  auto next = found.begin();
  for (Verdict& verdict : verdicts) {
    if (!verdict.error.empty()) continue;
    verdict = {next->holds, next->reason};
    ++next;
  }
  return verdicts;
}

void declare_conditions(holm::Plugin& plugin, Judge& judge) {
  plugin.manual<holm::Call<"test", Question, Verdict>>(
      judge.options(), [&](const Question& question, holm::Resource<const ContentStock> stock,
                           std::span<const holm::UntypedQuery> queries,
                           holm::UntypedResources resources, holm::UntypedAsks asks) {
        return judge.judge({&question, 1}, {*stock, queries, resources, asks})[0];
      });
  plugin.manual<Require>(
      judge.options(),
      [&](const Question& question, holm::Context& ctx, holm::Resource<const ContentStock> stock,
          std::span<const holm::UntypedQuery> queries, holm::UntypedResources resources,
          holm::UntypedAsks asks) {
        const Verdict verdict = judge.judge({&question, 1}, {*stock, queries, resources, asks})[0];
        if (verdict.holds) return;
        ctx.refuse(content::quote(question.condition) + " does not hold" +
                   (verdict.error.empty() ? "" : ": " + verdict.error.str()));
      });
}
