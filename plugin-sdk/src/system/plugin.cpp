#include "holm/system/plugin.hpp"

#include <algorithm>
#include <string>

#include "process/backend.hpp"
#include "process/catalogue.hpp"
#include "process/runner.hpp"

namespace holm {

std::string_view Plugin::name() const { return catalogue_->package(); }

std::uint32_t Plugin::tick_rate() const { return catalogue_->tick_rate(); }

bool Plugin::headless() const { return catalogue_->is_headless(); }

bool Plugin::has_scene(std::string_view scene_name) const {
  return catalogue_->has_scene(scene_name);
}

std::span<const Type> Plugin::types() const {
  runner_->follow_catalogue();
  return catalogue_->types();
}

const Type* Plugin::find_type(std::string_view type_name) const {
  runner_->follow_type(type_name);
  return catalogue_->find(type_name);
}

std::vector<const Type*> Plugin::types_with(std::string_view attribute) const {
  runner_->follow_attribute(attribute);
  std::vector<const Type*> found;
  for (const Type& type : catalogue_->types()) {
    if (type.attribute(attribute)) found.push_back(&type);
  }
  std::sort(found.begin(), found.end(),
            [](const Type* left, const Type* right) { return left->name < right->name; });
  return found;
}

std::vector<const Type*> Plugin::components_with(std::string_view attribute) const {
  std::vector<const Type*> found = types_with(attribute);
  std::erase_if(found, [](const Type* type) { return type->role != Role::kComponent; });
  return found;
}

const SystemOptions& Plugin::defaults() {
  static const SystemOptions options;
  return options;
}

void Plugin::add_system(std::string_view name, const SystemOptions& options,
                        const detail::Body& body) {
  runner_->add(name, options, body);
}

void Plugin::add_manual(std::string_view name, const SystemOptions& options,
                        const detail::Body& body) {
  SystemOptions manual = options;
  manual.tick = Manual();
  if (name.starts_with(catalogue_->package() + ".")) name.remove_prefix(name.find('.') + 1);
  runner_->add(name, manual, body);
}

void Plugin::add_hook(detail::Trigger trigger, const detail::Body& body,
                      const SystemOptions& options) {
  static constexpr const char* kNames[] = {"start", "create",  "save",    "load",
                                           "reset", "dispose", "migrate", "unload"};
  std::string name = kNames[static_cast<int>(trigger) - static_cast<int>(detail::Trigger::kStart)];
  if (const std::size_t earlier = runner_->count(trigger); earlier > 0) {
    name += "-" + std::to_string(earlier + 1);
  }
  runner_->add(name,
               {.tick = {trigger},
                .queries = options.queries,
                .resources = options.resources,
                .asks = options.asks,
                .attributes = options.attributes},
               body);
}

void Plugin::identify_last_hook(std::string_view name) { runner_->last_added().identity = name; }

void Plugin::declare_state(const Shape* shape) { runner_->last_added().state = shape; }

void Plugin::set_backend(const detail::Body& body) { backend_->set(body); }

const void* Plugin::options_of(const Shape& shape) const { return catalogue_->options(shape); }

}  // namespace holm
