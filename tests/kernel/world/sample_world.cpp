#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

void append_padded(std::vector<std::byte>& to, Bytes part) {
  to.insert(to.end(), part.begin(), part.end());
  to.resize(layout::padded(to.size()));
}

}  // namespace

Shape struct_of(std::uint32_t size, std::vector<Field> fields) {
  return {.kind = Kind::kStruct, .size = size, .fields = std::move(fields)};
}

Registry sample_registry() {
  const Shape f32{.kind = Kind::kF32, .size = 4};
  const Shape entity{.kind = Kind::kEntity, .size = 8};
  const Shape text{.kind = Kind::kString, .size = 8};
  const Shape position = struct_of(8, {{"x", 0, f32}, {"y", 4, f32}});
  const Shape label = struct_of(8, {{"text", 0, text}});
  const auto list_of = [](const Shape& element) {
    return Shape{.kind = Kind::kList, .size = 8, .element = {element}};
  };
  const std::vector<Type> types{
      {.name = "test.Position", .shape = position},
      {.name = "test.Padded",
       .shape = struct_of(16, {{"flag", 0, {Kind::kBool, 1}}, {"weight", 8, {Kind::kF64, 8}}})},
      {.name = "test.Label", .shape = label},
      {.name = "test.Squad",
       .shape = struct_of(
           24,
           {{"leader", 0, entity}, {"members", 8, list_of(entity)}, {"names", 16, list_of(text)}})},
      {.name = "test.Tag"},
      {.name = "test.Cache", .shape = position, .transient = true},
      {.name = "test.Score",
       .role = Role::kResource,
       .shape = struct_of(8, {{"points", 0, {Kind::kU64, 8}}}),
       .default_value = std::string("\7\0\0\0\0\0\0\0", 8)},
      {.name = "test.Shout", .role = Role::kEvent, .shape = label},
  };
  Registry registry;
  for (const Type& type : types) std::ignore = registry.add(type).value();
  return registry;
}

std::vector<EntityId> claim(World& world, std::uint64_t count) {
  return world.index().claim({&count, 1}).front();
}

EntityId spawn(World& world, std::vector<Values> components) {
  const std::vector<EntityId> entities = claim(world, 1);
  world.spawn(entities, components);
  world.link(entities);
  return entities.front();
}

void add(World& world, EntityId entity, Values component) {
  world.add({&entity, 1}, {&component, 1});
  world.clean_up();
}

void despawn(World& world, EntityId entity) {
  world.despawn({&entity, 1});
  world.clean_up();
}

void set_parent(World& world, EntityId child, EntityId parent) {
  add(world, child, {kParent, bytes(&parent)});
}

Handle intern(World& world, std::string_view text) {
  return world.heap().intern(std::as_bytes(std::span(text)));
}

std::string text_of(const World& world, Handle handle) {
  std::string text;
  for (const std::byte letter : world.heap().read(handle)) text += static_cast<char>(letter);
  return text;
}

Handle Outbox::text(std::string_view text) {
  const Handle handle = layout::local_handle(heap.size(), static_cast<std::uint32_t>(text.size()));
  append_padded(heap, std::as_bytes(std::span(text)));
  return handle;
}

void Outbox::command(layout::Op op, std::uint32_t rows, const std::vector<TypeId>& types,
                     const std::vector<EntityId>& entities, const std::vector<Bytes>& values) {
  const layout::CommandHeader header{op, rows, static_cast<std::uint32_t>(types.size()), 0};
  append_padded(records, std::as_bytes(std::span(&header, 1)));
  append_padded(records, std::as_bytes(std::span(types)));
  append_padded(records, std::as_bytes(std::span(entities)));
  for (const Bytes column : values) append_padded(records, column);
}

absl::StatusOr<CommandList> Outbox::read(World& world, std::vector<TypeId> writes) const {
  const TypeId shout = kShout;
  Adoption adoption(world.heap(), heap);
  return CommandList::read(records, {true, writes, {&shout, 1}}, world, adoption);
}

std::vector<std::vector<EntityId>> apply_wave(World& world, const std::vector<CommandList>& lists) {
  std::vector<std::uint64_t> spawns;
  spawns.reserve(lists.size());
  for (const CommandList& list : lists) spawns.push_back(list.spawns());
  auto claimed = world.index().claim(spawns);
  for (std::size_t lane = 0; lane < lists.size(); ++lane) lists[lane].apply(world, claimed[lane]);
  world.clean_up();
  return claimed;
}

}  // namespace holm::ecs
