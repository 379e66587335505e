// The systems that run by the clock.
#include "parts.hpp"

namespace {

using holm::Context;
using holm::Entity;
using holm::Query;

void move(
    Context& ctx,
    Query<Position, const Velocity, holm::Optional<const Boost>, holm::Without<Frozen>> bodies) {
  bodies.each([dt = ctx.dt()](Position& position, const Velocity& velocity, const Boost* boost) {
    const float factor = boost == nullptr ? 1 : boost->factor;
    position.x += velocity.x * dt * factor;
    position.y += velocity.y * dt * factor;
  });
  trip("move");
}

template <class T>
holm::List<T> with(holm::List<T> list, const T& last) {
  std::vector<T> elements = list.to_vector();
  elements.push_back(last);
  return elements;
}

void mutate(Query<Everything, holm::Added<Everything>> fresh) {
  fresh.each([](Entity entity, Everything& all) {
    all.flag = !all.flag;
    [](auto&... numbers) { (++numbers, ...); }(all.tiny, all.small, all.medium, all.large, all.byte,
                                               all.word, all.dword, all.qword, all.wide,
                                               all.grid[2], all.at.y, all.corners[1].x);
    all.single *= 2;
    all.mood = Mood::asleep;
    if (!all.other) all.other = entity;
    all.numbers = with(all.numbers, static_cast<std::int32_t>(all.numbers.size()));
    all.words = with(all.words, all.text);
    all.labels = with(all.labels, {7, all.text});
    all.text = all.text.str() + "ß";
  });
}

void watch(Context& ctx, Notes notes, Query<holm::Added<Velocity>> added,
           Query<const Position, holm::Changed<Position>> changed, Query<holm::With<Frozen>> frozen,
           holm::Removed<Boost> removed) {
  std::vector<double> values;
  const auto collect = [&](Entity entity) { values.push_back(number(entity)); };
  const auto report = [&](const char* what) {
    if (!values.empty()) note(ctx, notes, what, values);
    values.clear();
  };
  added.each(collect);
  report("added");
  changed.each([&](Entity entity, const Position& position) {
    values.insert(values.end(), {number(entity), position.x});
  });
  report("changed");
  frozen.each(collect);
  report("frozen");
  for (const Entity entity : removed) collect(entity);
  report("removed");
}

void dice(Context& ctx, Notes notes) {
  holm::Random& rng = ctx.rng();
  note(ctx, notes, "dice",
       {top_half(rng.next()), rng.unit(), rng.unit_float(), static_cast<double>(rng.below(100)),
        rng.fork(7).unit(), rng.between(2, 4), number(rng.chance(0.5))});
}

void census(std::span<const holm::UntypedQuery> queries) {
  for (const holm::UntypedQuery& query : queries) {
    query.each([type = query.types()[0]->name](holm::Row row) {
      const holm::Value level = row[0]["level"];
      const holm::Value label = row[0]["label"];
      level.set_number(level.as_number() + 1);
      label.set_text(std::string(label.as_text()).append(type));
    });
  }
}

void declare_timings(holm::Plugin& plugin) {
  plugin.system("slow", {.tick = holm::Fixed(2)},
                [](Context& ctx, Notes notes, holm::Reader<Ping> pings) {
                  note(ctx, notes, "slow", {ctx.dt(), static_cast<double>(pings.size())});
                });
  plugin.system("rare", {.tick = holm::Every(0.75), .before = {"slow"}},
                [](Context& ctx, Notes notes) { note(ctx, notes, "rare", {ctx.dt()}); });
  plugin.system("gated", {.after = {"slow"}, .when = {holm::Is(&Bank::open, true)}},
                [](Context& ctx, Notes notes) { note(ctx, notes, "gated"); });
  plugin.system("paint", {.tick = holm::Frame()}, [](Context& ctx, Notes notes) {
    note(ctx, notes, "paint", {ctx.dt(), ctx.fraction(), number(ctx.paused())});
  });
  plugin.system("greet", {.per_player = true}, [](Context& ctx, Notes notes) {
    note(ctx, notes, "greet", {number(ctx.player())});
  });
  plugin.system("usurp", {.replaces = "partner.idle"},
                [](Context& ctx, Notes notes) { note(ctx, notes, "usurp"); });
}

}  // namespace

void declare_systems(holm::Plugin& plugin) {
  plugin.system("move", {.stage = "movement"}, move);
  plugin.system("mutate", {.stage = "combat"}, mutate);
  plugin.system("watch", {.stage = "cleanup"}, watch);
  plugin.system("dice", dice);
  declare_timings(plugin);

  holm::SystemOptions options{.stage = "ai"};
  for (const holm::Type* type : plugin.components_with("tallied")) {
    options.queries.push_back(holm::Terms().write(type->name));
  }
  plugin.system("census", options, census);
}
