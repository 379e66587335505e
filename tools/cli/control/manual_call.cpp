#include "tools/cli/control/manual_call.hpp"

#include <absl/strings/str_cat.h>

#include "tools/game/scenes/scene.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/game/values/typed_values.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

const v1::Plan::Entry& find_manual(const v1::Plan& plan, const std::string& name,
                                   const Precedence& precedence) {
  std::vector<std::string> manuals;
  std::vector<std::string> meanings;
  bool is_other = false;
  for (const v1::Plan::Entry& entry : plan.systems()) {
    const bool matches = entry.name() == name || entry.declaration().name() == name;
    if (entry.declaration().trigger() != v1::TRIGGER_MANUAL) {
      is_other |= matches;
      continue;
    }
    manuals.push_back(entry.name());
    if (matches) meanings.push_back(entry.name());
  }
  precedence.keep_highest_ranked(meanings);
  if (meanings.size() > 1)
    throw Error(absl::StrCat(quote(name), " is ambiguous; write one of ", quote_all(meanings)));
  if (!meanings.empty())
    return *std::ranges::find(plan.systems(), meanings.front(), &v1::Plan::Entry::name);
  throw Error(absl::StrCat(
      is_other ? quote(name) + " is not a manual system; " : "no system " + quote(name) + "; ",
      suggest_or_list(name, manuals, "manual systems")));
}

const char* verb(const ManualCall::Result& result) {
  if (result.kind() == ManualCall::Result::KIND_APPLIED) return "committed";
  return result.kind() == ManualCall::Result::KIND_REFUSED ? "refused" : "failed";
}

}  // namespace

ManualCall::ManualCall(const v1::Description& game, const std::string& system,
                       const Precedence& precedence) {
  const v1::Plan::Entry& entry = find_manual(game.plan(), system, precedence);
  system_ = entry.name();
  for (const v1::Type& type : game.types()) {
    if (type.name() == entry.declaration().argument()) argument_ = &type;
    if (type.name() == entry.declaration().answer()) answer_ = &type;
  }
}

v1::PostRequest ManualCall::request(const std::optional<std::string>& argument) const {
  v1::PostRequest request;
  request.set_wait(true);
  v1::Transaction& transaction = *request.add_posts()->mutable_transact();
  v1::Transaction::Call& call = *transaction.add_calls();
  call.set_system(system_);
  if (!argument || *argument == "{}") return request;
  if (argument_ == nullptr) throw Error(system_ + " takes no argument; leave it out");
  const v1::Values value = read_argument(*argument_, *argument);
  call.set_argument(value.data());
  transaction.set_heap(value.heap());
  return request;
}

std::string ManualCall::answer(const Result& result) const {
  return answer_ != nullptr && !result.answers().empty() ? write_value(*answer_, result.answers(0))
                                                         : "";
}

std::string ManualCall::answer_text(const Result& result) const {
  const std::string text = answer(result);
  return text.empty() ? text : text + '\n';
}

std::string ManualCall::result_json(const Result& result) const {
  const std::string text = answer(result);
  return absl::StrCat(R"({"result": ")", verb(result), R"(", "answer": )",
                      text.empty() ? "null" : text, R"(, "reason": )",
                      result.kind() == Result::KIND_APPLIED ? "null" : json_string(result.reason()),
                      "}\n");
}

std::string ManualCall::failure_message(const Result& result) const {
  return absl::StrCat(result.system().empty() ? system_ : result.system(), " ", verb(result), ": ",
                      result.reason());
}

}  // namespace holm::tools
