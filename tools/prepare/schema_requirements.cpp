#include "tools/prepare/schema_requirements.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/os/file.hpp"

namespace holm::tools {
namespace {

using absl::StrCat;
using content::conditions::Kind;
using content::conditions::Word;

// By Kind.
constexpr const char* kAnswers[] = {"content.BoolAnswer", "content.NumberAnswer",
                                    "content.StringAnswer"};
constexpr const char* kTypeNames[] = {"a boolean", "a number", "a string"};

std::string or_nothing(const std::string& type) { return type.empty() ? "nothing" : type; }

template <class Named>
const Named* find_named(const google::protobuf::RepeatedPtrField<Named>& all,
                        const std::string& name, std::vector<std::string>& known) {
  known.clear();
  for (const Named& each : all) {
    if (each.name() == name) return &each;
    known.push_back(each.name());
  }
  return nullptr;
}

bool only_reads(const v1::System& system) {
  const auto writes = [](const auto& term) { return term.access() == v1::ACCESS_WRITE; };
  return !system.commands() && system.sends().empty() &&
         std::ranges::none_of(system.resources(), writes) &&
         std::ranges::none_of(system.queries(), [&](const v1::Query& query) {
           return std::ranges::any_of(query.terms(), writes);
         });
}

// These return what is wrong, if anything. With an `answer`, the system is asked.
std::string system_error(const Build& build, const std::string& name, const std::string& argument,
                         const std::string& answer) {
  const std::string wanted = StrCat("a manual system that takes ", argument,
                                    answer.empty() ? "" : " and returns ", answer);
  const std::string full_name = StrCat(build.package, ".", name);
  std::vector<std::string> known;
  const v1::System* system = find_named(build.declarations.systems(), name, known);
  if (system == nullptr) {
    const std::string hint = suggest(name, known, "");
    return StrCat("needs the system ", full_name, ", and there is none; declare it as ", wanted,
                  hint.empty() ? "" : StrCat(" (", hint, ")"));
  }
  if (system->trigger() != v1::TRIGGER_MANUAL) {
    return StrCat("needs ", full_name, ", which is not manual; make it ", wanted);
  }
  if (system->argument() != argument || (!answer.empty() && system->answer() != answer)) {
    return StrCat("needs ", full_name, ", which takes ", or_nothing(system->argument()),
                  " and returns ", or_nothing(system->answer()), "; make it ", wanted);
  }
  if (!answer.empty() && !only_reads(*system)) {
    return StrCat("needs ", full_name, ", which changes the world; let it only read");
  }
  return "";
}

bool fits(const v1::Shape& shape, const content::conditions::ValueType& type) {
  const v1::Kind kind = shape.kind();
  if (type.kind == Kind::kBoolean) return kind == v1::KIND_BOOL;
  if (type.kind == Kind::kString) return kind == v1::KIND_STRING || kind == v1::KIND_ENUM;
  return kind >= v1::KIND_I8 && kind <= (type.whole ? v1::KIND_U64 : v1::KIND_F64);
}

std::string field_error(const Build& build, const Word& word) {
  std::vector<std::string> known;
  const v1::Type* holder = find_named(build.declarations.types(), word.holder, known);
  if (holder == nullptr) {
    return StrCat("reads ", word.holder, ", and there is no such type; ",
                  suggest(word.holder, known, "declare it as a component or a resource"));
  }
  if (holder->role() != v1::ROLE_COMPONENT && holder->role() != v1::ROLE_RESOURCE) {
    return StrCat("reads ", word.holder, ", which is no component or resource; name one that is");
  }
  const std::string reads = StrCat("reads ", word.holder, ".", absl::StrJoin(word.field, "."));
  const v1::Shape* shape = &holder->shape();
  for (const std::string& name : word.field) {
    const v1::Field* field = find_named(shape->fields(), name, known);
    if (field == nullptr) {
      return StrCat(reads, ", and there is no field ", quote(name), "; ",
                    suggest(name, known, "name one that it has"));
    }
    shape = &field->shape();
  }
  if (!fits(*shape, word.type)) {
    return StrCat(reads, ", which is not ",
                  word.type.whole ? "an integer" : kTypeNames[static_cast<int>(word.type.kind)],
                  R"(; change the word's "type")");
  }
  for (const std::string& name : word.type.names) {
    if (shape->kind() != v1::KIND_ENUM || find_named(shape->enumerators(), name, known)) continue;
    return StrCat(reads, ", which is never ", quote(name), "; ",
                  suggest_or_list(name, known, "values"));
  }
  return "";
}

Place place_of(const Word& word, const content::Layout& layout) {
  const auto source = std::ranges::find(layout.sources, word.package, &content::Source::package);
  const fs::path file = source->folder / "schemas/words.json";
  const std::string text = read_file(file).value_or("");
  const std::size_t at = text.find('"' + word.spelling + '"');
  const auto lines = std::ranges::count(text.substr(0, at == std::string::npos ? 0 : at), '\n');
  return {layout.shown(file), static_cast<std::size_t>(lines) + 1};
}

std::string word_error(const Word& word, const std::vector<ContentType>& types,
                       const std::vector<Build>& builds) {
  const std::string package =
      word.computed() ? word.package : word.holder.substr(0, word.holder.find('.'));
  const auto build = std::ranges::find(builds, package, &Build::package);
  if (build == builds.end()) {
    if (word.computed()) return "needs a system, and a game has none; move it to a package";
    return StrCat("reads ", word.holder, ", and the game has no package ", quote(package),
                  "; add it, or name another field");
  }
  if (!build->is_ready) return "";
  if (!word.computed()) return field_error(*build, word);
  return system_error(*build, word.system, type_with(types, "word", word.spelling).name(),
                      kAnswers[static_cast<int>(word.type.kind)]);
}

}  // namespace

void check_schema_requirements(const content::Layout& layout, const content::Schemas& schemas,
                               const std::vector<ContentType>& types,
                               const std::vector<Build>& builds, ErrorList& errors) {
  for (const content::EffectKind& effect : schemas.effects) {
    const auto build = std::ranges::find(builds, effect.package, &Build::package);
    if (build == builds.end() || !build->is_ready) continue;
    const std::string error =
        system_error(*build, effect.name, type_with(types, "effect", effect.name).name(), "");
    if (error.empty()) continue;
    errors.add({effect.shape.place.file, effect.shape.place.line},
               StrCat("the effect ", quote(effect.name), " ", error));
  }
  for (const auto& word : schemas.vocabulary.words()) {
    const std::string error = word_error(*word, types, builds);
    if (error.empty()) continue;
    errors.add(place_of(*word, layout), StrCat("the word ", quote(word->spelling), " ", error));
  }
}

}  // namespace holm::tools
