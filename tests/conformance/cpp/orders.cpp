// The systems that run when they are told to: handlers and manual systems.
#include <stdexcept>
#include <thread>

#include "parts.hpp"

namespace {

namespace partner = deps::partner;
using holm::Context;
using holm::Entity;
using Bodies = holm::Query<const Position>;
using Weigh = holm::Call<"weigh", Question, Weight>;
using Deposit = holm::Call<"deposit", Amount, Amount>;

void ask(const Order& order, Context& ctx, Notes notes, holm::Ask<Weigh> weigh,
         holm::Ask<partner::echo> echo) {
  const auto weights = weigh(std::array{Question{order.entity}, Question{order.other}});
  const auto words = echo({"écho"});
  if (weights) {
    note(ctx, notes, "answered", {weights->at(0).x, weights->at(1).x},
         weights->at(1).text.str() + words->text.str());
  } else {
    note(ctx, notes, "unanswered", {}, weights.reason());
  }
}

void post(const Order& order) {
  holm::Posts posts;
  posts.send(Ping{"posted"}).spawn(Position{5, 5}, Frozen{});
  posts.add(order.entity, Boost{8}).remove<Velocity>(order.entity).despawn(order.other);
  posts.set(Bank{99, true}).transact(Deposit({1}));
  holm::post(posts);
}

void obey(const Order& order, Context& ctx, holm::Commands& commands, Bodies bodies,
          holm::Resource<Bank> bank, holm::Writer<Ping> pings, Notes notes, holm::Ask<Weigh> weigh,
          holm::Ask<partner::echo> echo) {
  switch (order.verb) {
    case Verb::spawn: {
      const Entity parent = commands.spawn(Position{7, 7}, Frozen{}, Scratch{1});
      const Entity child = commands.spawn(Everything{.other = parent});
      commands.set_parent(child, parent);
      note(ctx, notes, "spawned", {number(parent), number(child)});
      break;
    }
    case Verb::despawn:
      commands.despawn(order.entity);
      break;
    case Verb::add:
      commands.add(order.entity, Boost{4});
      break;
    case Verb::remove:
      commands.remove<Boost>(order.entity);
      break;
    case Verb::adopt:
      commands.set_parent(order.entity, order.other);
      break;
    case Verb::orphan:
      commands.clear_parent(order.entity);
      break;
    case Verb::scene: {
      const holm::SpawnedScene cart = commands.spawn_scene("cart", Position{9, 9});
      note(ctx, notes, "scene", {number(cart.root()), number(cart.named("wheel"))});
      break;
    }
    case Verb::look: {
      std::vector<double> values{number(ctx.alive(order.entity))};
      if (const Position* at = bodies.get(order.entity))
        values.insert(values.end(), {at->x, at->y});
      note(ctx, notes, "look", values);
      break;
    }
    case Verb::ping:
      pings.send({"ping"});
      break;
    case Verb::ask:
      ask(order, ctx, notes, weigh, echo);
      break;
    case Verb::pay:
      note(ctx, notes, "queued",
           {top_half(commands.transact(Deposit({order.coins}), partner::charge({order.coins})))});
      break;
    case Verb::shut:
      bank->open = false;
      break;
    case Verb::post:
      std::thread(post, order).join();
      break;
    case Verb::mail:
      if (!holm::post(Ping{"mailed"})) std::abort();
      break;
    case Verb::fail:
      bank->coins += 1000;
      commands.spawn(Frozen{});
      throw std::runtime_error("told to fail");
  }
  trip("obey");
}

void outcome(const holm::TransactionOutcome& end, Context& ctx, Notes notes) {
  note(ctx, notes, "outcome",
       {static_cast<double>(end.result), end.caller.empty() ? 0 : top_half(end.id)},
       end.caller.str() + "/" + end.system.str() + "/" + end.reason.str());
}

void unsaved(const holm::SaveOutcome& end, Context& ctx, Notes notes) {
  if (!end.saved) note(ctx, notes, "unsaved", {}, end.path.str() + ": " + end.reason.str());
}

Weight weigh(const Question& question, Context& ctx, Bodies bodies) {
  trip("weigh");
  const Position* at = bodies.get(question.entity);
  if (at == nullptr) ctx.refuse("no such body");
  return {at->x, "body"};
}

Amount deposit(const Amount& amount, Context& ctx, holm::Resource<Bank> bank, Notes notes) {
  bank->coins += amount.coins;
  note(ctx, notes, "deposit", {static_cast<double>(amount.coins)});
  trip("deposit");
  if (!bank->open) ctx.refuse("the bank is shut");
  return {bank->coins};
}

void steer(const partner::Words& words, Context& ctx) {
  if (words.text == "pause") ctx.pause();
  if (words.text == "resume") ctx.resume();
  if (words.text == "quit") ctx.quit();
  if (words.text == "reset") ctx.reset();
  if (words.text == "fast") ctx.set_time_scale(4);
  if (words.text == "save") ctx.save("steered.save");
}

}  // namespace

void declare_orders(holm::Plugin& plugin) {
  plugin.on<Order>("obey", {.stage = "input"}, obey);
  plugin.on<Ping>("hear", [](const Ping& ping, Context& ctx, Notes notes) {
    note(ctx, notes, "heard", {}, ping.text);
  });
  plugin.on<holm::TransactionOutcome>("outcome", {.stage = "cleanup"}, outcome);
  plugin.on<holm::SaveOutcome>("unsaved", unsaved);
  plugin.manual<Weigh>(weigh);
  plugin.manual<Deposit>(deposit);
  plugin.system("steer", {.tick = holm::Manual()}, steer);
}
