// A plugin's types and systems, as far as a plan and a world of their defaults.
#include <google/protobuf/text_format.h>

#include "holm/v1/game.pb.h"
#include "kernel/swap/declarations.hpp"
#include "kernel/transport/wire.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/fuzz/worlds.hpp"

namespace holm::fuzz {
namespace {

void insist_on_usable_types(const ecs::Registry& registry) {
  ecs::World world(registry);
  for (ecs::TypeId id = ecs::kBuiltInTypes; id < registry.size(); ++id) {
    if (registry.type(id).role != ecs::Role::kComponent) continue;
    const std::string value = world.default_of(id);
    ecs::spawn(world, {{id, ecs::bytes(value.data())}});
  }
  world.clean_up();
  insist_on_soundness(world);
}

void insist_on_safe_waves(const ecs::Plan& plan, const std::vector<ecs::Wave>& waves) {
  const auto& members = plan.composition.members;
  for (const ecs::Wave& wave : waves) {
    for (const std::size_t one : wave.systems) {
      insist(members[one].runs(), members[one].system.name + " is planned, but does not run");
      for (const std::size_t other : wave.systems) {
        insist(one == other || !members[one].footprint.conflicts_with(members[other].footprint),
               members[one].system.name + " shares a wave with " + members[other].system.name);
      }
    }
  }
}

void read_handshake(std::string_view input) {
  v1::Declarations declared;
  if (!declared.ParseFromArray(input.data(), static_cast<int>(input.size()))) return;
  ecs::Registry registry;
  for (const v1::Type& type : declared.types()) {
    if (ecs::package_of(type.name()) == "test") registry.put(kernel::from_wire(type)).IgnoreError();
  }
  insist_on_usable_types(registry);

  std::vector<ecs::System> systems;
  for (const v1::System& wire : declared.systems()) {
    auto system = kernel::from_wire(wire, "test", registry);
    if (system.ok() && ecs::validate(*system, registry).ok()) systems.push_back(*std::move(system));
  }
  const auto plan = ecs::make_plan(systems, {.tick = {{"early", "late"}}, .frame = {{"draw"}}});
  if (!plan.ok()) return;
  insist_on_safe_waves(*plan, plan->tick);
  insist_on_safe_waves(*plan, plan->frame);
}

Seeds handshake_seeds() {
  v1::Declarations declared;
  insist(google::protobuf::TextFormat::ParseFromString(R"text(
    types {
      name: "test.Ask" role: ROLE_MESSAGE former_names: "test.Old"
      shape { kind: KIND_STRUCT size: 16
        fields { name: "mood" shape { kind: KIND_ENUM size: 1 element { kind: KIND_U8 size: 1 }
                                      enumerators { name: "calm" } } }
        fields { name: "pair" offset: 4 shape { kind: KIND_ARRAY size: 4 count: 2
                                                element { kind: KIND_I16 size: 2 } } }
        fields { name: "text" offset: 8 shape { kind: KIND_STRING size: 8 } } } }
    systems {
      name: "move" trigger: TRIGGER_FIXED stage: "late" after: "hear" asks: "tell" commands: true
      period { numerator: 1 denominator: 7 } sends: "test.Shout"
      queries { terms { type: "test.Position" access: ACCESS_WRITE }
                terms { type: "test.Tag" access: ACCESS_WITHOUT } }
      conditions { resource: "test.Score" field: "points" values: 7 } }
    systems {
      name: "hear" trigger: TRIGGER_FIXED receives: "test.Shout" removals: "test.Tag"
      queries { terms { type: "test.Position" access: ACCESS_READ filter: FILTER_CHANGED } } }
    systems {
      name: "tell" trigger: TRIGGER_MANUAL argument: "test.Ask" answer: "test.Ask"
      resources { type: "test.Score" access: ACCESS_READ } }
    systems {
      name: "count" trigger: TRIGGER_FIXED resources { type: "test.Score" access: ACCESS_WRITE } }
    systems { name: "show" trigger: TRIGGER_FRAME }
    systems { name: "shine" trigger: TRIGGER_FRAME replaces: "show" }
    systems { name: "convert" trigger: TRIGGER_MIGRATE answer: "test.Label" }
  )text",
                                                       &declared),
         "the seed does not parse");
  declared.mutable_types(0)->mutable_default_value()->mutable_data()->resize(16);
  const ecs::Registry sample = ecs::sample_registry();
  for (ecs::TypeId id = ecs::kPosition; id < sample.size(); ++id)
    *declared.add_types() = kernel::to_wire(sample.type(id));
  return {declared.SerializeAsString()};
}

}  // namespace

const Reader kHandshakes{read_handshake, handshake_seeds};

}  // namespace holm::fuzz
