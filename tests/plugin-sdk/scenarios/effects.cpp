#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "tests/plugin-sdk/scenarios/scenario.hpp"

using holm::Commands;
using holm::Context;
using holm::Entity;
using holm::Query;
using post::Label;
using post::Letter;

SCENARIO(declarations) {
  plugin.system(
      "first",
      {.tick = holm::Fixed(),
       .stage = "ai",
       .before = {"second"},
       .attributes = {{"cost", "high"}}},
      [](Query<holm::Changed<Number>, Number, holm::Without<Odd>, holm::Optional<const Weight>>,
         holm::Resource<const Total>, holm::Writer<Bell>, holm::Writer<Bell>,
         holm::Removed<Odd>) {});
  plugin.on<Bell>("second", {.after = {"test.first"}},
                  [](Bell, Commands&, holm::Resource<Total>) {});
  plugin.start([] {});
  plugin.start([](const Query<const holm::Parent>&) {});
}

SCENARIO(context) {
  plugin.start([](Context& ctx) { print_line("start", ctx.tick()); });
  plugin.system("draw",
                [](Context& ctx) { print_line("tick", ctx.tick(), ctx.dt(), ctx.rng().next()); });
}

SCENARIO(command_order) {
  plugin.start([](Commands& commands) {
    const Entity kept = commands.spawn(Number{1});
    commands.add(kept, Weight{1}, Odd{});
    commands.remove<Weight, Odd>(kept);
    commands.add(kept, Weight{2});
    const Entity lost = commands.spawn(Number{2});
    commands.despawn(lost);
    commands.add(lost, Odd{});
    commands.spawn();
    commands.spawn_batch(0, Number{3});
    commands.spawn_batch(2, [&](int index, Number& number, Weight&) {
      number.value = 10 + index;
      commands.spawn(Number{20 + index}, Odd{});
    });
  });
}

// Two systems spawn side by side, into fresh slots and then into used ones.
static void declare_spawner(holm::Plugin& plugin, const char* name) {
  plugin.system(name, [](Commands& commands, holm::Writer<Letter> letters) {
    for (int i = 0; i < 1000; ++i) {
      const Entity entity =
          commands.spawn(Number{i}, Odd{}, Label{std::to_string(i), {}}, Weight{i * 2.0});
      letters.send({entity, std::to_string(i)});
    }
  });
}

SCENARIO(spawn_ids) {
  declare_spawner(plugin, "left");
  declare_spawner(plugin, "right");
  plugin.system("check", {.stage = "cleanup"},
                [](holm::Reader<Letter> letters, Commands& commands,
                   Query<const Number, const Label, const Weight> all) {
                  int right = 0;
                  for (const Letter& letter : letters) {
                    const auto [number, label, weight] = all.get(letter.to).value();
                    right += label.text == letter.text &&
                             letter.text == std::to_string(number.value) &&
                             weight.kilograms == number.value * 2.0;
                    if (number.value % 2 == 0) commands.despawn(letter.to);
                  }
                  print_line("right", right, "of", letters.size());
                });
}

SCENARIO(parents) {
  plugin.start([](Commands& commands) {
    const holm::Batch all =
        commands.spawn_batch(5, [](int i, Number& number) { number.value = i; });
    for (int child = 2; child < 5; ++child) commands.set_parent(all[child], all[0]);
    commands.set_parent(all[3], all[1]);
    commands.clear_parent(all[4]);
  });
  plugin.system("prune", [](Query<const Number> numbers, Query<const holm::Parent> links,
                            Commands& commands) {
    numbers.each([&](Entity entity, const Number& number) {
      if (const holm::Parent* parent = links.get(entity)) {
        print_line("child", number.value, "of", numbers.get(parent->entity)->value);
      }
      if (number.value == 0) commands.despawn(entity);
    });
  });
}

SCENARIO(events) {
  plugin.system("send", [](Context& ctx, holm::Writer<Letter> letters, holm::Writer<Bell> bell) {
    if (ctx.tick() != 1) return;
    letters.send({{}, "one"});
    bell.send({});
    letters.send({{}, "two"});
    bell.send({});
    bell.send({});
  });
  plugin.on<Letter>("open", [](const Letter& letter, Context& ctx, holm::Resource<Total> total) {
    total->sum += static_cast<std::int64_t>(letter.text.size());
    print_line("letter", letter.text, "at", ctx.tick());
  });
  plugin.system("listen", {.stage = "cleanup"},
                [](holm::Reader<Bell> bells, holm::Resource<const Total> total) {
                  print_line("bells", bells.size(), "total", (*total).sum);
                });
}

SCENARIO(removals) {
  spawn_numbers(plugin, 4);
  plugin.system("strip", [](Query<const Number, holm::With<Odd>> odd, Commands& commands) {
    odd.each([&](Entity entity, const Number& number) {
      if (number.value == 1) commands.remove<Odd>(entity);
      if (number.value == 3) commands.despawn(entity);
    });
  });
  plugin.system("hear", {.stage = "cleanup"}, [](Context& ctx, holm::Removed<Odd> removed) {
    for (const Entity entity : removed)
      print_line("removed at", ctx.tick(), "alive", ctx.alive(entity));
  });
}

static const holm::String kGlobal = "made before main";

SCENARIO(strings) {
  const holm::List<holm::String> captured = std::vector<std::string>{"made in", "the block"};
  plugin.start([](Commands& commands) { commands.spawn(Label{}); });
  plugin.system("rename", [captured](Context& ctx, Query<Label> labels) {
    labels.each([&](Label& label) {
      std::string aliases;
      for (const holm::String& alias : label.aliases) aliases.append("/").append(alias);
      print_line("label", label.text, aliases + ".", label.text == "Ann", label.text < kGlobal,
                 label.aliases == captured);
      if (ctx.tick() == 0) label.text = "Ann";
      if (ctx.tick() == 1) label = {kGlobal, captured};
      if (ctx.tick() == 2) {
        std::vector<holm::String> longer = label.aliases.to_vector();
        longer.push_back(label.text);
        label = {"", std::span(longer).subspan(1)};
      }
    });
  });
}

// Far more than a segment's first mapping has room for.
SCENARIO(growth) {
  plugin.system("grow", [](Commands& commands, Query<const Label> labels) {
    std::size_t size = 0;
    labels.each([&](const Label& label) { size += label.text.view().find('!') + 1; });
    print_line("mebibytes", size >> 20U);
    std::string text((std::size_t{40} << 20U) - 1, static_cast<char>('a' + labels.count()));
    commands.spawn(Label{text.append("!"), {}});
  });
}

SCENARIO(long_string) {
  plugin.system(
      "fail", [] { print_line("made", holm::String(std::string((64U << 20U) + 1, 'x')).size()); });
}

SCENARIO(exception) {
  plugin.system("fail", [] { throw std::runtime_error("the bridge is out"); });
}

SCENARIO(binary_exception) {
  plugin.system("fail", [] { throw std::runtime_error("bad byte \xff"); });
}

SCENARIO(odd_exception) {
  plugin.system("fail", [] { throw 42; });
}

SCENARIO(late_system) {
  plugin.system("fail", [&plugin] { plugin.system("late", [] {}); });
}

SCENARIO(unknown_type) {
  plugin.system("fail", {.queries = {holm::Terms().read("Number")}}, [](holm::UntypedQuery) {});
}

SCENARIO(missing_terms) {
  plugin.system("fail", [](holm::UntypedQuery) {});
}

SCENARIO(resource_twice) {
  plugin.system("fail", [](holm::Resource<Total>, holm::Resource<const Total>) {});
}

static int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }

static void misbehave(std::string_view how, Number& number) {
  volatile Number* cursor = &number;
  if (how == "null") cursor = nullptr;
  if (how == "abort") std::abort();
  if (how == "illegal") std::raise(SIGILL);
  if (how == "arithmetic") std::raise(SIGFPE);
  if (how == "recursion") descend(0);
  while (true) (cursor++)->value = 1;
}

SCENARIO(crash) {
  spawn_numbers(plugin, 1000);
  plugin.system("fail", [how = std::string(std::getenv("HOW"))](Context& ctx, Query<Number> all) {
    if (ctx.tick() != 2) return;
    print_line("last words");
    if (how == "parallel") all.par_each([](Number& number) { misbehave("recursion", number); });
    all.each([&](Number& number) { misbehave(how, number); });
  });
}

SCENARIO(named_elements) {
  const holm::List<Stop> route = {Stop{7, "Seven"}, Stop{8, "Eight"}};
  print_line("stops", route["Eight"].platform, route["Nine"].platform,
             route.find("Seven") == route.data(), route.find("Nine") == nullptr, route[0].platform);
}
