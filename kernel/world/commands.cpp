#include "kernel/world/commands.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "absl/strings/str_cat.h"

namespace holm::ecs {

using layout::Op;

namespace {
thread_local std::vector<std::byte> spare_records;
}

CommandList::~CommandList() {
  if (records_.capacity() > spare_records.capacity()) records_.swap(spare_records);
}

void CommandList::trim() { spare_records = std::vector<std::byte>(); }

class CommandList::Reader {
 public:
  Reader(CommandList& list, const Permissions& permissions, const World& world, Adoption& adoption)
      : list_(list),
        rest_(list.records_),
        permissions_(permissions),
        world_(world),
        adoption_(adoption) {}

  absl::Status read_all() {
    while (!rest_.empty()) {
      if (absl::Status status = read_one(); !status.ok()) return status;
      if (std::max(list_.spawns_, sends_) > layout::kMaxRowsPerRun) {
        return absl::ResourceExhaustedError(
            absl::StrCat("more than ", layout::kMaxRowsPerRun, " spawns or events in one run"));
      }
    }
    if (new_bytes_ > 0 && world_.column_bytes() + new_bytes_ > World::kMaxColumnBytes) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "commands that take the world past ", World::kMaxColumnBytes >> 30U, " GiB of columns"));
    }
    return absl::OkStatus();
  }

 private:
  // Null if the records end too soon.
  template <typename T>
  T* take(std::uint64_t count) {
    const std::uint64_t size = layout::padded(count * sizeof(T));
    if (size > rest_.size()) return nullptr;
    return reinterpret_cast<T*>(std::exchange(rest_, rest_.subspan(size)).data());
  }

  static absl::Status cut_short() {
    return absl::InvalidArgumentError("a command that is cut short");
  }

  absl::Status read_one() {
    const auto* header = take<layout::CommandHeader>(1);
    if (header == nullptr) return cut_short();
    const Op op = header->op;
    if (op < Op::kSpawn || op > Op::kSpawnScene) {
      return absl::InvalidArgumentError(
          absl::StrCat("the unknown command ", static_cast<std::uint32_t>(op)));
    }
    const bool spawns_scene = op == Op::kSpawnScene;
    if (header->scene >= (spawns_scene ? permissions_.scenes.size() : 1)) {
      return absl::InvalidArgumentError(absl::StrCat("the unknown scene id ", header->scene));
    }
    const Scene* scene = spawns_scene ? &permissions_.scenes[header->scene] : nullptr;
    const auto* types = take<TypeId>(header->types);
    const std::uint32_t entity_count = layout::has_entities(op) ? header->rows : 0;
    const auto* entities = take<EntityId>(entity_count);
    if (types == nullptr || entities == nullptr) return cut_short();

    const Command command{
        op,   header->rows, {types, header->types}, {entities, entity_count}, list_.values_.size(),
        scene};
    if (absl::Status status = check_types(command); !status.ok()) return status;
    for (const TypeId type : command.types) {
      if (absl::Status status = read_values(command, type); !status.ok()) return status;
    }
    if (op == Op::kSpawn) list_.spawns_ += command.rows;
    if (spawns_scene) {
      if (!scene->fits(world_.heap()))
        return absl::ResourceExhaustedError("a scene whose strings and lists have no room");
      list_.spawns_ += command.rows * scene->size();
      new_bytes_ += command.rows * scene->bytes();
    }
    if (op == Op::kSend) sends_ += command.rows;
    list_.commands_.push_back(command);
    return absl::OkStatus();
  }

  absl::Status check_types(const Command& command) const {
    const Registry& registry = world_.registry();
    const bool sends = command.op == Op::kSend;
    if (!sends && !permissions_.commands) {
      return absl::PermissionDeniedError("commands, which it did not declare");
    }
    if (sends ? command.types.size() != 1 : command.op == Op::kDespawn && !command.types.empty()) {
      return absl::InvalidArgumentError("a command with the wrong number of types");
    }
    for (auto id = command.types.begin(); id != command.types.end(); ++id) {
      if (*id >= registry.size()) {
        return absl::InvalidArgumentError(absl::StrCat("the unknown type id ", *id));
      }
      const Type& type = registry.type(*id);
      if (sends && std::ranges::count(permissions_.sends, *id) == 0) {
        return absl::PermissionDeniedError(type.name + " as an event, which it did not declare");
      }
      if (!sends && type.role != Role::kComponent) {
        return absl::InvalidArgumentError(type.name + " as a component, which it is not");
      }
      if (*id == kChildren) {
        return absl::PermissionDeniedError(
            "holm.Children in a command; the kernel keeps it, so set a child's parent");
      }
      if (std::find(command.types.begin(), id, *id) != id) {
        return absl::InvalidArgumentError(type.name + " twice in one command");
      }
    }
    return absl::OkStatus();
  }

  absl::Status read_values(const Command& command, TypeId type) {
    const ValueLayout& layout = world_.registry().layout(type);
    const std::uint64_t size =
        layout::has_values(command.op) ? std::uint64_t{command.rows} * layout.size : 0;
    auto* values = take<std::byte>(size);
    if (values == nullptr) return cut_short();
    if (command.op != Op::kSend) new_bytes_ += size;
    const bool may_replace =
        command.scene != nullptr || std::ranges::count(permissions_.writes, type) > 0;
    list_.values_.push_back({type, values, may_replace});
    if (!may_replace && layout.size > 0 && type != kParent) note_change(command.op, type);
    return adoption_.adopt(layout, {values, size});
  }

  void note_change(Op op, TypeId type) {
    if (op == Op::kRemove) removed_.insert(type);
    if (op == Op::kAdd && removed_.contains(type) && std::ranges::count(list_.readded_, type) == 0)
      list_.readded_.push_back(type);
  }

  CommandList& list_;
  std::span<std::byte> rest_;
  const Permissions& permissions_;
  const World& world_;
  Adoption& adoption_;
  std::set<TypeId> removed_;
  std::uint64_t sends_ = 0;
  std::uint64_t new_bytes_ = 0;
};

absl::StatusOr<CommandList> CommandList::read(Bytes records, const Permissions& permissions,
                                              const World& world, Adoption& adoption) {
  CommandList list;
  constexpr std::size_t kWorthTheSpare = 64U << 10U;
  if (records.size() >= kWorthTheSpare) list.records_.swap(spare_records);
  list.records_.assign(records.begin(), records.end());
  if (auto status = Reader(list, permissions, world, adoption).read_all(); !status.ok()) {
    return status;
  }
  return list;
}

void CommandList::add_to(Hasher& hasher, const Registry& registry) const {
  for (const Command& command : commands_) {
    hasher.add(command.op);
    hasher.add(command.rows);
    hasher.add(reinterpret_cast<std::uintptr_t>(command.scene));
    for (const EntityId entity : command.entities) hasher.add(entity);
    for (const Values& values :
         std::span(values_).subspan(command.first_values, command.types.size())) {
      const ValueLayout& layout = registry.layout(values.type);
      hasher.add(values.type);
      if (layout::has_values(command.op))
        hasher.add_values(layout, {values.data, std::size_t{command.rows} * layout.size});
    }
  }
}

std::set<const Scene*> CommandList::scenes() const {
  std::set<const Scene*> scenes;
  for (const Command& command : commands_) {
    if (command.scene != nullptr) scenes.insert(command.scene);
  }
  return scenes;
}

/// To remove a component and add it again would be to write it. So where the system may not, the
/// add brings back the value that the entity had before these commands.
class CommandList::KeptValues {
 public:
  KeptValues(const CommandList& list, World& world) : world_(world) {
    for (const TypeId type : list.readded_) {
      for (const Command& command : list.commands_) {
        if (command.op == Op::kRemove && std::ranges::count(command.types, type) > 0)
          keep(type, command.entities);
      }
    }
  }

  void add(std::span<const EntityId> entities, std::span<const Values> given) {
    if (kept_.empty()) return world_.add(entities, given);
    std::vector<Values> components(given.begin(), given.end());
    std::deque<std::vector<std::byte>> copies;
    for (Values& values : components) {
      const ValueLayout& layout = world_.registry().layout(values.type);
      auto& copy = copies.emplace_back(values.data, values.data + (entities.size() * layout.size));
      values.data = copy.data();
      for (std::size_t row = 0; row < entities.size(); ++row) {
        const auto kept = kept_.find({values.type, entities[row]});
        if (kept == kept_.end() || world_.find(entities[row], values.type) != nullptr) continue;
        std::byte* const value = &copy[row * layout.size];
        if (!layout.equal(value, kept->second.data())) world_.count_not_replaced();
        std::ranges::copy(kept->second, value);
      }
    }
    world_.add(entities, components);
  }

 private:
  void keep(TypeId type, std::span<const EntityId> entities) {
    for (const EntityId entity : entities) {
      if (const std::byte* value = world_.find(entity, type))
        kept_.try_emplace({type, entity}, value, value + world_.registry().layout(type).size);
    }
  }

  World& world_;
  std::map<std::pair<TypeId, EntityId>, std::vector<std::byte>> kept_;
};

void CommandList::apply(World& world, std::span<const EntityId> claimed) const {
  KeptValues kept(*this, world);
  for (const Command& command : commands_) {
    const auto values = std::span(values_).subspan(command.first_values, command.types.size());
    switch (command.op) {
      case Op::kSpawn: {
        const std::span<const EntityId> entities = claimed.first(command.rows);
        claimed = claimed.subspan(command.rows);
        world.spawn(entities, values);
        if (std::ranges::count(command.types, kParent) > 0) world.link(entities);
        break;
      }
      case Op::kSpawnScene: {
        const std::size_t size = command.scene->size();
        std::vector<EntityId> firsts;
        for (std::uint32_t copy = 0; size > 0 && copy < command.rows; ++copy) {
          command.scene->spawn(world, claimed.first(size));
          firsts.push_back(claimed.front());
          claimed = claimed.subspan(size);
        }
        world.add(firsts, values);
        break;
      }
      case Op::kDespawn:
        world.despawn(command.entities);
        break;
      case Op::kAdd:
        kept.add(command.entities, values);
        break;
      case Op::kRemove:
        world.remove(command.entities, command.types);
        break;
      case Op::kSend: {
        const auto [type, data, unused] = values.front();
        const std::size_t size = std::size_t{command.rows} * world.registry().layout(type).size;
        world.feeds().queue(type, {{data, size}, command.rows});
        break;
      }
    }
  }
}

}  // namespace holm::ecs
