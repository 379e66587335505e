// What plugins and tools post, and what a recording holds: frames, played by a game of no plugins.
#include "kernel/game/game.hpp"
#include "kernel/transport/wire.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/fuzz/worlds.hpp"

namespace holm::fuzz {
namespace {

v1::Snapshot sample_scene() {
  ecs::World world(ecs::sample_registry());
  populate(world);
  world.clean_up();
  return kernel::to_wire(ecs::select(world, {}));
}

kernel::Game& sample_game() {
  static kernel::Game* const game = [] {
    v1::GameSpec spec;
    const ecs::Registry sample = ecs::sample_registry();
    for (ecs::TypeId id = ecs::kPosition; id < sample.size(); ++id)
      *spec.add_types() = kernel::to_wire(sample.type(id));
    spec.add_stages()->set_name("update");
    spec.add_frame_stages()->set_name("draw");
    *spec.mutable_scene() = sample_scene();
    auto* made = new kernel::Game(spec);
    const absl::Status status = made->start();
    insist(status.ok(), status.ToString());
    return made;
  }();
  return *game;
}

void read_posts(std::string_view input) {
  v1::Frame given;
  if (!given.ParseFromArray(input.data(), static_cast<int>(input.size()))) return;
  kernel::Game& game = sample_game();
  v1::PlayedFrame frame;
  frame.set_ticks(1);
  frame.add_posts()->mutable_reset()->set_seed(0);
  for (const v1::Post& post : given.posts()) {
    if (game.posts().check(post).ok()) *frame.add_posts() = post;
  }
  game.play(frame);
  insist(!game.has_errors(), "a post that was taken cannot be played");
  insist_on_soundness(game.world());
}

Seeds post_seeds() {
  const std::string entities = sample_scene().tables(0).entities();
  const auto entity = [&](std::size_t n) {
    return ecs::load<ecs::EntityId>(ecs::bytes(&entities.at(n * sizeof(ecs::EntityId))));
  };
  const auto values = [](std::uint64_t word) {
    v1::Values made;
    made.set_data(&word, sizeof word);
    made.set_heap("a few words");
    return made;
  };
  const auto text = std::bit_cast<std::uint64_t>(layout::local_handle(0, 5));

  v1::Frame frame;
  v1::Post::Send& send = *frame.add_posts()->mutable_send();
  send.set_type("test.Shout");
  send.set_count(1);
  *send.mutable_values() = values(text);
  v1::Post::Add& add = *frame.add_posts()->mutable_add();
  add.set_entity(entity(0));
  add.set_type("holm.Parent");
  *add.mutable_value() = values(entity(1));
  v1::Post::Set& set = *frame.add_posts()->mutable_set();
  set.set_entity(entity(1));
  set.set_type("test.Label");
  set.set_field("text");
  *set.mutable_value() = values(text);
  v1::Post::Remove& remove = *frame.add_posts()->mutable_remove();
  remove.set_entity(entity(2));
  remove.set_type("test.Position");
  frame.add_posts()->set_despawn(entity(3));
  frame.add_posts()->mutable_transact()->add_calls()->set_system("test.absent");
  for (const v1::Post& post : frame.posts())
    insist(sample_game().posts().check(post).ok(), "a seed is refused: " + post.ShortDebugString());

  v1::Frame spawning;
  *spawning.add_posts()->mutable_spawn() = sample_scene();
  return {frame.SerializeAsString(), spawning.SerializeAsString()};
}

}  // namespace

const Reader kPosts{read_posts, post_seeds};

}  // namespace holm::fuzz
