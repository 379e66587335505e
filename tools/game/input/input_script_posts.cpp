#include "tools/game/input/input_script_posts.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstring>

#include "holm/layout/handle.hpp"
#include "holm/v1/game.pb.h"
#include "tools/game/text/error_list.hpp"
#include "tools/game/values/typed_values.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

const v1::Field* find_field(const v1::Shape& shape, std::string_view name) {
  for (const v1::Field& field : shape.fields()) {
    if (field.name() == name) return &field;
  }
  return nullptr;
}

// What the string or list at `offset` in `value` holds.
std::string_view follow(std::string_view value, std::size_t offset, std::string_view heap) {
  layout::Handle handle;
  if (offset + sizeof handle > value.size()) return {};
  std::memcpy(&handle, value.data() + offset, sizeof handle);
  return handle.size == 0 ? std::string_view() : heap.substr(offset_of(handle), handle.size);
}

std::vector<std::string> bound_actions(const v1::Shape& shape, const v1::Values& options) {
  std::vector<std::string> actions;
  for (const v1::Field& list : shape.fields()) {
    const v1::Shape& binding = list.shape().element();
    const v1::Field* action = find_field(binding, "action");
    if (action == nullptr) continue;
    const std::string_view bindings = follow(options.data(), list.offset(), options.heap());
    for (std::size_t at = 0; at < bindings.size(); at += binding.size()) {
      actions.emplace_back(follow(bindings, at + action->offset(), options.heap()));
    }
  }
  return actions;
}

// The one of `full_names` that `name` means, as a position.
std::size_t choose(const std::string& name, const std::vector<std::string>& full_names,
                   const std::string& kind, const Precedence& precedence) {
  std::vector<std::string> meanings;
  for (const std::string& full : full_names) {
    if (full == name || full.substr(full.find('.') + 1) == name) meanings.push_back(full);
  }
  precedence.keep_highest_ranked(meanings);
  if (meanings.empty()) {
    throw Error(absl::StrCat("no ", kind, " ", quote(name), "; ",
                             suggest_or_list(name, full_names, kind + "s")));
  }
  if (meanings.size() > 1) {
    throw Error(absl::StrCat(quote(name), " is ambiguous; write one of ", quote_all(meanings)));
  }
  return std::ranges::find(full_names, meanings[0]) - full_names.begin();
}

v1::Values encode(const v1::Type& type, const std::string& json) {
  return read_argument(type, json.empty() ? "{}" : json);
}

}  // namespace

ScriptPosts::ScriptPosts(std::span<const v1::Declarations> packages, const v1::GameSpec& game)
    : packages_(packages), precedence_(Precedence::in_game(game.directory())) {
  const v1::Type* signal = find_type("input.Signal");
  if (const v1::Field* control = signal ? find_field(signal->shape(), "control") : nullptr) {
    for (const v1::Enumerator& one : control->shape().enumerators()) {
      if (one.value() != 0) controls_.push_back(one.name());
    }
  }
  if (const v1::Type* options = find_type("input.Options")) {
    const v1::Values* values = &options->default_value();
    for (const v1::PluginSpec& plugin : game.plugins()) {
      if (plugin.name() == "input" && plugin.has_options()) values = &plugin.options();
    }
    actions_ = bound_actions(options->shape(), *values);
  }
}

void ScriptPosts::require(const std::string& package) const {
  if (std::ranges::count(packages_, package, &v1::Declarations::package) > 0) return;
  throw Error(absl::StrCat("this needs the package ", quote(package),
                           R"(; add it to "plugins" in game.toml)"));
}

v1::Post ScriptPosts::send(const std::string& event, const std::string& json) const {
  std::vector<std::string> names;
  for (const v1::Declarations& package : packages_) {
    for (const v1::Type& type : package.types()) {
      if (type.role() == v1::ROLE_EVENT) names.push_back(type.name());
    }
  }
  const v1::Type& type = *find_type(names[choose(event, names, "event", precedence_)]);
  v1::Post post;
  post.mutable_send()->set_type(type.name());
  post.mutable_send()->set_count(1);
  *post.mutable_send()->mutable_values() = encode(type, json);
  return post;
}

v1::Post ScriptPosts::call(const std::string& system, const std::string& json) const {
  std::vector<std::string> names;
  std::vector<std::string> arguments;
  for (const v1::Declarations& package : packages_) {
    for (const v1::System& declared : package.systems()) {
      if (declared.trigger() != v1::TRIGGER_MANUAL) continue;
      names.push_back(absl::StrCat(package.package(), ".", declared.name()));
      arguments.push_back(declared.argument());
    }
  }
  const std::size_t chosen = choose(system, names, "manual system", precedence_);
  v1::Post post;
  v1::Transaction::Call& call = *post.mutable_transact()->add_calls();
  call.set_system(names[chosen]);
  if (const v1::Type* type = find_type(arguments[chosen])) {
    const v1::Values values = encode(*type, json);
    call.set_argument(values.data());
    post.mutable_transact()->set_heap(values.heap());
  } else if (!json.empty()) {
    throw Error(absl::StrCat(names[chosen], " takes no argument; remove ", quote(json)));
  }
  return post;
}

const v1::Type* ScriptPosts::find_type(const std::string& name) const {
  for (const v1::Declarations& package : packages_) {
    for (const v1::Type& type : package.types()) {
      if (type.name() == name) return &type;
    }
  }
  return nullptr;
}

}  // namespace holm::tools
