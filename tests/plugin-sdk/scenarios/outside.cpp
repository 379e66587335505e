// Data from outside the world: posts and frames.
#include <string>
#include <thread>
#include <vector>

#include "tests/plugin-sdk/scenarios/scenario.hpp"

using holm::Context;
using holm::Entity;
using post::Label;
using post::Letter;

struct Note {
  holm::List<holm::String> lines;
};
HOLM_MESSAGE(Note, lines);
using Pin = holm::Call<"pin", Note>;

static void read_letters(holm::Plugin& plugin) {
  plugin.on<Letter>("read", [](const Letter& letter) { print_line("letter", letter.text); });
}

static void post_every_kind(const holm::Batch& numbers) {
  std::thread([first = numbers[0], second = numbers[1]] {
    print_error([&] { holm::Posts().spawn(holm::Parent{first}); });
    const Letter stale{{}, "stale"};
    holm::post(holm::Posts());
    holm::Posts posts;
    posts.spawn(Label{"spawned", {"a", "b"}}, Odd{}).despawn(first).set(Total{5});
    print_error([&] { posts.send(stale); });
    posts.add(second, Number{8}, Weight{3}).remove<Odd>(second);
    print_line("posted", posts.transact(Pin({{"x", "y"}})));
    holm::post(posts);
  }).detach();
}

SCENARIO(posts) {
  plugin.start([](holm::Commands& commands) {
    post_every_kind(commands.spawn_batch(2, Number{}, Odd{}));
    holm::post(Letter{{}, "from a run"});
  });
  read_letters(plugin);
  plugin.manual<Pin>([](const Note& note) { print_line("pinned", note.lines[0], note.lines[1]); });
  plugin.on<holm::TransactionOutcome>("hear",
                                      [](const holm::TransactionOutcome& outcome, Context& ctx) {
                                        print_line("posted", outcome.id);
                                        ctx.quit();
                                      });
}

// Threads make strings while runs make theirs, and begin anew.
SCENARIO(many_posts) {
  static constexpr int kThreads = 4;
  static constexpr int kEach = 200;
  const holm::String constant = "constant";
  plugin.create([constant] {
    for (int thread = 0; thread < kThreads; ++thread) {
      std::thread([thread, constant] {
        for (int i = 0; i < kEach; ++i)
          holm::post(Letter{Entity(thread), constant.str() + std::to_string(i)});
      }).detach();
    }
  });
  plugin.system("read", [next = std::vector<int>(kThreads), seen = 0](
                            Context& ctx, holm::Reader<Letter> letters) mutable {
    [[maybe_unused]] const holm::String noise = std::string(1000, '#');
    for (const Letter& letter : letters) {
      if (letter.text != "constant" + std::to_string(next.at(letter.to.id())++))
        print_line("wrong", letter.text);
      if (++seen < kThreads * kEach) continue;
      print_line("seen", seen);
      ctx.quit();
    }
  });
}

static void watch_frames(holm::Plugin& plugin) {
  plugin.system("draw", {.tick = holm::Frame()},
                [](Context& ctx) { print_line("frame", ctx.tick(), ctx.dt(), ctx.fraction()); });
}

SCENARIO(backend) {
  watch_frames(plugin);
  plugin.on<Letter>("read", {.tick = holm::Frame(), .before = {"draw"}},
                    [](const Letter& letter) { print_line("letter", letter.text); });
  plugin.backend([frames = 0](holm::NextFrame& frame) mutable {
    frame.send(Letter{.text = "key " + std::to_string(++frames)});
    frame.set_dt(0.025);
    if (frame.tick() >= 3) frame.quit();
  });
}

SCENARIO(exact_steps) {
  plugin.backend([frames = std::uint64_t{0}](holm::NextFrame& frame) mutable {
    if (frame.tick() != frames++) print_line("out of step at", frames);
    frame.set_dt(1.0 / 60);
    if (frames == 200) frame.quit();
  });
}

// The first frame is held for longer than any test lasts.
SCENARIO(held_frame) {
  plugin.save([] { return std::string("state"); });
  plugin.backend([](holm::NextFrame& frame) {
    print_line("asked");
    frame.pace(3600);
  });
}

SCENARIO(measured_frames) {
  plugin.backend([](holm::NextFrame& frame) {
    frame.pace(0.005);
    if (frame.tick() >= 3) frame.quit();
  });
}
