#include "holm/plugin.hpp"

#include <algorithm>
#include <stdexcept>

#include "catalogue.hpp"
#include "runner.hpp"

namespace holm {

std::string_view Plugin::name() const { return catalogue_->package(); }

std::span<const Type> Plugin::types() const { return catalogue_->types(); }

const Type* Plugin::find_type(std::string_view type_name) const {
  return catalogue_->find(type_name);
}

std::vector<const Type*> Plugin::components_with(std::string_view attribute) const {
  std::vector<const Type*> found;
  for (const Type& type : types()) {
    if (type.role == Role::kComponent && type.attribute(attribute)) found.push_back(&type);
  }
  std::sort(found.begin(), found.end(),
            [](const Type* left, const Type* right) { return left->name < right->name; });
  return found;
}

const SystemOptions& Plugin::defaults() {
  static const SystemOptions options;
  return options;
}

std::string Plugin::next_start_name() {
  return ++starts_ == 1 ? "start" : "start-" + std::to_string(starts_);
}

void Plugin::add(std::string_view name, detail::Trigger trigger, const SystemOptions& options,
                 const detail::Body& body) {
  if (runner_->declared()) {
    body.destroy(body.function);
    throw std::logic_error("the system \"" + std::string(name) +
                           "\" is declared too late; declare it in HOLM_PLUGIN's block");
  }
  runner_->add(name, trigger, options, body);
}

}  // namespace holm
