#include <cstdlib>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

#include "tests/plugin-sdk/scenarios/scenario.hpp"

using holm::Entity;
using holm::Query;

template <class Numbers>
static void print_numbers(const char* label, const Numbers& numbers) {
  long sum = 0;
  numbers.each([&](const Number& number) { sum += number.value; });
  print_line(label, numbers.count(), sum);
}

SCENARIO(filters) {
  spawn_numbers(plugin, 10);
  plugin.system(
      "look",
      [](Query<const Number> all, Query<holm::With<Odd>, const Number> odd,
         Query<const Number, holm::Without<Odd>> even, Query<> everyone,
         Query<const Number, holm::Optional<const Weight>, holm::Optional<const Odd>> optional) {
        print_numbers("all", all);
        print_numbers("odd", odd);
        print_numbers("even", even);
        int living = 0;
        everyone.each([&](Entity entity) { living += all.contains(entity) ? 1 : 0; });
        print_line("everyone", living);
        double kilograms = 0;
        int tags = 0;
        optional.each([&](const Number&, const Weight* weight, const Odd* tag) {
          if (weight != nullptr) kilograms += weight->kilograms;
          if (tag != nullptr) ++tags;
        });
        print_line("optional", optional.count(), kilograms, tags);
      });
}

SCENARIO(chunks) {
  spawn_numbers(plugin, 100'000);
  plugin.system("add-weight", [](Query<Number, holm::Optional<const Weight>> numbers) {
    std::size_t rows = 0;
    std::size_t misplaced = 0;
    numbers.each_chunk([&](std::span<const Entity> entities, std::span<Number> values,
                           std::span<const Weight> weights) {
      rows += entities.size();
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (&std::get<0>(*numbers.get(entities[i])) != &values[i]) ++misplaced;
        if (!weights.empty()) values[i].value += static_cast<int>(weights[i].kilograms);
      }
    });
    print_line("rows", rows, "misplaced", misplaced);
  });
}

SCENARIO(look_up) {
  plugin.start([](holm::Commands& commands) {
    const Entity heavy = commands.spawn(Number{1}, Weight{70});
    const Entity light = commands.spawn(Number{2});
    const Entity dead = commands.spawn(Number{3}, Weight{});
    commands.despawn(dead);
    for (const Entity target : {heavy, light, dead, Entity(), Entity(~0ULL)}) {
      Everything link;
      link.entity = target;
      commands.spawn(link);
    }
  });
  plugin.system("follow", [](holm::Context& ctx, Query<const Everything> links,
                             Query<const Weight> weights, Query<Number, const Weight> pairs) {
    links.each([&](const Everything& link) {
      const Weight* weight = weights.get(link.entity);
      print_line("alive", ctx.alive(link.entity), "weight",
                 weight == nullptr ? -1 : weight->kilograms);
      if (const auto pair = pairs.get(link.entity)) {
        auto [number, its_weight] = *pair;
        number.value = static_cast<int>(its_weight.kilograms);
      }
    });
  });
}

SCENARIO(changes) {
  spawn_numbers(plugin, 1000);
  plugin.system("edit", [](holm::Context& ctx, Query<Number> numbers, holm::Commands& commands) {
    numbers.each([&](Number& number) {
      const bool chosen = number.value == 0 || (number.value >= 100 && number.value < 600);
      if (ctx.tick() == 1 && chosen) number.value += 1000;
    });
    if (ctx.tick() == 2) commands.spawn(Number{7});
  });
  plugin.system(
      "watch", [](holm::Context& ctx, Query<const Number, holm::Changed<Number>> changed,
                  Query<holm::Added<Number>, const Number> added, Query<const Number> all) {
        if (ctx.tick() == 0) return;
        print_numbers("changed", changed);
        print_numbers("added", added);
        std::size_t found = 0;
        std::size_t in_spans = 0;
        all.each(
            [&](Entity entity, const Number&) { found += changed.get(entity) == nullptr ? 0 : 1; });
        changed.each_chunk([&](std::span<const Number> span) { in_spans += span.size(); });
        print_line("found", found, in_spans);
      });
}

static void declare_shuffle(holm::Plugin& plugin, bool parallel) {
  plugin.start(
      [](holm::Commands& commands) { commands.spawn_batch(50'000, Number{1}, post::Label{}); });
  plugin.system("shuffle", [parallel](holm::Context& ctx, Query<Number, post::Label> all) {
    const auto step = [&ctx](Entity entity, Number& number, post::Label& label) {
      number.value += static_cast<int>(ctx.rng().fork(entity).below(1000));
      label.aliases = {label.text, "again"};
      label.text = std::to_string(number.value);
    };
    if (parallel) {
      all.par_each(step);
    } else {
      all.each(step);
    }
  });
}
SCENARIO(serial_shuffle) { declare_shuffle(plugin, false); }
SCENARIO(parallel_shuffle) { declare_shuffle(plugin, true); }

SCENARIO(parallel_refusals) {
  spawn_numbers(plugin, 10'000);
  plugin.system(
      "try", [](holm::Context& ctx, Query<Number> numbers, Query<const Weight> weights,
                holm::Commands& commands, holm::Writer<Bell> bell, holm::Resource<Total> total) {
        const auto attempt = [&](const auto& action) {
          try {
            numbers.par_each([&](Entity entity, Number& number) {
              if (number.value == 4000) action(entity);
            });
            print_line("allowed");
          } catch (const std::logic_error& error) {
            print_line(error.what());
          }
        };
        holm::Random& rng = ctx.rng();
        attempt([&](Entity entity) { commands.despawn(entity); });
        attempt([&](Entity) { commands.spawn_batch(1, Odd{}); });
        attempt([&](Entity) { bell.send({}); });
        attempt([&](Entity entity) { numbers.get(entity)->value = 0; });
        attempt([&](Entity) { rng.next(); });
        attempt([&](Entity) { ++total->sum; });
        attempt([&](Entity) { weights.par_each([&](const Weight&) { (void)total->sum; }); });

        const auto first_to_throw = [&](const auto& visit) {
          try {
            visit([](Number& number) {
              if (number.value % 1000 == 500)
                throw std::runtime_error(std::to_string(number.value));
            });
          } catch (const std::runtime_error& error) {
            return std::string(error.what());
          }
          return std::string("none");
        };
        const std::string serial = first_to_throw([&](const auto& fn) { numbers.each(fn); });
        const std::string parallel = first_to_throw([&](const auto& fn) { numbers.par_each(fn); });
        print_line("same exception", serial != "none" && serial == parallel);
      });
}

SCENARIO(by_attribute) {
  spawn_numbers(plugin, 4);
  holm::SystemOptions options;
  for (const holm::Type* type : plugin.components_with("replicated")) {
    options.queries.push_back(holm::Terms().read(type->name));
  }
  plugin.system("sum", options, [](std::span<const holm::UntypedQuery> queries) {
    for (const holm::UntypedQuery& query : queries) {
      const holm::Type& type = *query.types()[0];
      const holm::Field& field = type.shape->fields[0];
      double sum = 0;
      query.each([&](holm::Row row) { sum += row[0][field].as_number(); });
      print_line("sum", type.name, field.name, field.attribute("unit").value_or("-"), query.count(),
                 sum);
    }
  });
}

SCENARIO(untyped_fields) {
  plugin.start([](holm::Commands& commands) { commands.spawn(Everything{}); });
  const holm::Terms terms = holm::Terms()
                                .write("test.Everything")
                                .add({.type = "test.Number", .optional = true})
                                .without("test.Odd");
  plugin.system("edit", {.queries = {terms}}, [](holm::UntypedQuery query) {
    query.each([&](holm::Row row) {
      const holm::Value all = (*query.get(row.entity()))[0];
      print_line("read", all["flag"].as_bool(), all["i8"].as_integer(), all["u32"].as_integer(),
                 all["u64"].as_number(), all["f32"].as_number(), all["door"].as_text(),
                 all["grid"].at(1).at(0).as_integer(), all["route"].at(0)["name"].as_text(),
                 all["rows"].size(), static_cast<bool>(row[1]));
      all["flag"].set_bool(false);
      all["i16"].set_integer(-300);
      all["u8"].set_number(9);
      all["f64"].set_number(2.5);
      all["door"].set_text("open");
      all["entity"].set_entity(row.entity());
      all["text"].set_text("edited");
      all["route"].set_list(2, [](std::size_t i, holm::Value stop) {
        stop["name"].set_text(i == 0 ? "first" : "second");
      });

      print_error([&] { all["u8"].set_integer(256); });
      print_error([&] { all["i32"].set_number(0.5); });
      print_error([&] { all["text"].set_number(1); });
      print_error([&] { all["door"].set_text("ajar"); });
      print_error([&] { all["weight"]["grams"]; });
      print_error([&] { (void)all["grid"].at(2); });
      print_error([&] { all["route"].at(0)["platform"].set_integer(1); });
      print_error([&] { row[1]["value"]; });
      print_error([&] { row[3]; });
    });
  });
  plugin.system("check", [](Query<const Everything> query) {
    query.each([](Entity entity, const Everything& all) {
      print_line("typed", all.flag, all.i16, all.i32, all.u8, all.f64,
                 all.door == Door::State::open, all.entity == entity, all.text,
                 all.route.front().name, all.route.back().name);
    });
  });
}
