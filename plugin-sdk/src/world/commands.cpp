#include "holm/world/commands.hpp"

#include <algorithm>
#include <stdexcept>

#include "process/catalogue.hpp"
#include "process/run.hpp"

namespace holm {

void Commands::add(Entity entity, const Values& component) {
  if (component.size() != 1) throw std::logic_error("a command adds one value of a component");
  const std::size_t row = recorder_.add_row(run_->catalogue().entry(*component.type()).add);
  put(recorder_.column(0), row, entity);
  std::ranges::copy(component.bytes(), recorder_.column(1) + (row * component.bytes().size()));
}

void Commands::remove(Entity entity, const Type& component) {
  const std::size_t row = recorder_.add_row(run_->catalogue().entry(component).remove);
  put(recorder_.column(0), row, entity);
}

std::uint64_t Commands::transact(const Transaction& transaction) {
  return run_->transact(transaction);
}

SpawnedScene Commands::add_scene(std::string_view name, const detail::Signature& signature) {
  detail::require_serial("holm::Commands");
  const detail::Scene& scene = run_->catalogue().scene(name);
  recorder_.add_record(signature, 1, scene.id);
  spawned_ += scene.size;
  return {Batch(&spawn_ids_, spawned_ - scene.size, scene.size), &scene};
}

Entity SpawnedScene::named(std::string_view name) const { return (*this)[scene_->index_of(name)]; }

}  // namespace holm
