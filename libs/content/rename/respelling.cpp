#include "libs/content/rename/respelling.hpp"

#include <algorithm>
#include <array>

#include "libs/content/records/checker.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {

std::string spelling_of(const Use& use, const std::string& id) {
  std::string text = id;
  if (use.form == Use::Form::kCondition) {
    std::string old =
        use.where.document->bytes().substr(use.where.begin, use.where.end - use.where.begin);
    for (int level = 0; level < use.escapes; ++level) {
      old = Document("", '"' + old + '"', Document::Format::kJson).root().asString();
    }
    text = conditions::respell(old, {use.collection, use.id, {0, old.size()}}, id);
  }
  for (int level = 0; level < use.escapes; ++level) {
    text = json_string(text);
    text = text.substr(1, text.size() - 2);
  }
  return text;
}

std::string with_new_ids(const std::string& text, std::span<const ReferenceRule* const> rules,
                         const Schemas& schemas, const NewId& new_id) {
  const Document document("", text, Document::Format::kText);
  Findings findings;
  Checker checker(schemas, findings);
  for (const ReferenceRule* rule : rules) checker.apply(*rule, DecodedText(document));
  std::ranges::stable_sort(findings.uses, {}, [](const Use& use) { return use.where.begin; });

  std::string result;
  std::size_t done = 0;
  for (const Use& use : findings.uses) {
    const std::string id = new_id(use.collection, use.id);
    if (use.where.begin < done || id == use.id) continue;
    result.append(text, done, use.where.begin - done).append(spelling_of(use, id));
    done = use.where.end;
  }
  return result.append(text, done);
}

std::string effects_with_new_ids(const std::string& json, const Schemas& schemas,
                                 const NewId& new_id) {
  const ReferenceRule rule{.mark = Shape::Kind::kEffects};
  return with_new_ids(json, std::array{&rule}, schemas, new_id);
}

}  // namespace holm::content
