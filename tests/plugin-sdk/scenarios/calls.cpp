// Asking and transactions, within one process, so that every question is a nested run.
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/plugin-sdk/scenarios/scenario.hpp"

using holm::Ask;
using holm::Commands;
using holm::Context;
using holm::Query;

struct Text {
  holm::String text;
  std::int32_t number = 0;
};
HOLM_MESSAGE(Text, text, number);

using Shout = holm::Call<"shout", Text, Text>;
using Relay = holm::Call<"relay", Text, Text>;
using Sum = holm::Call<"sum", void, Text>;
using Check = holm::Call<"check", Text>;
using Add = holm::Call<"add", Text>;

static void declare_callees(holm::Plugin& plugin) {
  spawn_numbers(plugin, 4);
  plugin.manual<Shout>([](const Text& text, Context& ctx) {
    if (text.number == -1) ctx.refuse("negative \xff");
    if (text.number == -2) throw std::runtime_error("broken");
    return Text{text.text.str() + "!", text.number * 2};
  });
  plugin.manual<Sum>([](Query<const Number> numbers) {
    Text sum;
    numbers.each([&](const Number& number) { sum.number += number.value; });
    return sum;
  });
  plugin.manual<Relay>([](const Text& text, Ask<Shout> shout) {
    const holm::String open = "<";
    const Text loud = *shout(text);
    return Text{open.str() + loud.text.str() + text.text.str() + ">", loud.number};
  });
  plugin.manual<Check>([](const Text& text, Context& ctx, holm::Resource<const Total> total) {
    if (total->sum > text.number) ctx.refuse(text.text);
  });
  plugin.manual<Add>([](const Text& text, holm::Resource<Total> total, Commands& commands) {
    total->sum += text.number;
    commands.spawn(post::Label{text.text, {}});
  });
}

SCENARIO(asking) {
  declare_callees(plugin);
  plugin.system("ask", [](Ask<Shout> shout, Ask<Sum> sum, Ask<Check> check) {
    const auto first = shout({"a", 1});
    std::vector<Text> many;
    many.reserve(100'000);
    for (int i = 0; i < 100'000; ++i) many.push_back({std::to_string(i), i});
    int right = 0;
    for (const Text& answer : *shout(many)) {
      right += answer.text == std::to_string(right) + "!" && answer.number == 2 * right ? 1 : 0;
    }
    print_line("answers", first->text, first->number, right, sum()->number,
               shout.batch({})->size());

    const auto refused = shout({"", -1});
    print_line("refused", static_cast<bool>(refused), refused.reason(),
               refused.value_or({"else"}).text);
    print_error([&] { (void)*refused; });
    print_line("checks", static_cast<bool>(check({"", 100})), check({"too much", 99}).reason());
  });
}

SCENARIO(nesting) {
  declare_callees(plugin);
  plugin.system("write", {.stage = "input"}, [](holm::Writer<post::Letter> letters) {
    letters.send({{}, "first"});
    letters.send({{}, "second"});
  });
  plugin.system("ask", [](Context& ctx, holm::Reader<post::Letter> letters, Ask<Relay> relay,
                          Query<const Number> numbers, Commands& commands) {
    holm::Random expected = ctx.rng();
    for (const post::Letter& letter : letters) {
      const holm::String before = "before";
      const holm::Entity entity = commands.spawn(post::Label{before, {}});
      int sum = 0;
      numbers.each([&](const Number& number) { sum += relay({"", number.value})->number; });
      commands.add(entity, Number{sum});
      print_line("nested", relay({letter.text})->text, before, letter.text, sum);
    }
    print_line("same numbers", ctx.rng().next() == expected.next());
  });
}

// The answers outgrow the first mapping of the kernel's heap.
SCENARIO(growing_answers) {
  plugin.start([](Commands& commands) { commands.spawn(post::Label{}); });
  plugin.manual<Shout>([](const Text& text) {
    return Text{std::string(std::size_t{24} << 20U, static_cast<char>(text.number))};
  });
  plugin.system("ask", [](Query<const post::Label> labels, Ask<Shout> shout) {
    labels.each([&](const post::Label& label) {
      const std::string_view before = label.text;
      const auto answers = shout(std::vector<Text>{{"", 'a'}, {"", 'b'}, {"", 'c'}, {"", 'd'}});
      print_line("grown", before, label.text, answers->back().text.view().substr(0, 3));
    });
  });
}

SCENARIO(failing_callee) {
  declare_callees(plugin);
  plugin.system("ask", [](Ask<Shout> shout) {
    try {
      print_line("answered", static_cast<bool>(shout({"", -2})));
    } catch (...) {
      print_line("the callee's exception reached its caller");
    }
  });
}

SCENARIO(crash_after_asking) {
  declare_callees(plugin);
  plugin.system("ask", [](Ask<Sum> sum) {
    if (sum()) std::abort();
  });
}

SCENARIO(transactions) {
  declare_callees(plugin);
  plugin.system("queue", [](Context& ctx, Commands& commands) {
    if (ctx.tick() > 0) return;
    holm::Random expected = ctx.rng();
    holm::Transaction list;
    for (const char* name : {"add", "test.add"}) list.call(name, Text{"listed", 10});
    const std::uint64_t ids[] = {commands.transact(Add({"kept", 1}), Check({"", 101}), Sum()),
                                 commands.transact(Add({"undone", 1}), Check({"over 101", 101})),
                                 commands.transact(list),
                                 commands.transact(holm::Transaction().call("nobody.home"))};
    print_line("queued", ids[0], ids[1], ids[2], ids[3]);
    print_line("same numbers", ctx.rng().next() == expected.next());
    print_error([&] { commands.transact(holm::Transaction().call("add")); });
    print_error([&] { ctx.refuse("no"); });
  });
  plugin.on<holm::TransactionOutcome>("hear", [](const holm::TransactionOutcome& outcome) {
    print_line("outcome", outcome.id, static_cast<int>(outcome.result), outcome.caller,
               outcome.system, outcome.reason);
  });
}

SCENARIO(argument_without_manual) {
  plugin.system("s", [](const Text&) {});
}

SCENARIO(wrong_answer) {
  declare_callees(plugin);
  plugin.system("s", [](Ask<holm::Call<"shout", Text>>) {});
}

SCENARIO(untyped_calls) {
  declare_callees(plugin);
  const holm::Type* text = plugin.find_type("test.Text");
  const holm::Type* weight = plugin.find_type("test.Weight");
  plugin.start({.resources = {{"test.Total", holm::Access::kWrite}}},
               [](holm::UntypedResources resources) { resources[0]["sum"].set_integer(7); });
  plugin.system(
      "ask",
      {.resources = {{"test.Total"}},
       .asks = {{"shout", "test.Text", "test.Text"}, {"sum", "", "test.Text"}}},
      [=](holm::UntypedAsks asks, Ask<Check> check, holm::UntypedResources resources,
          Commands& commands) {
        print_line("total", resources[0]["sum"].as_integer(), static_cast<bool>(check({"", 7})));
        print_error([&] { resources[0]["sum"].set_integer(0); });
        print_line("default", holm::Values(*weight, 3)[2]["kilograms"].as_number());

        holm::Values texts(*text, 2);
        texts[0]["text"].set_text("a");
        texts[1]["number"].set_integer(4);
        const holm::Values loud = *asks[0](texts);
        print_line("sum", (*asks[1]())[0]["number"].as_integer());
        print_line("loud", loud.size(), loud[0]["text"].as_text(), loud[1]["number"].as_integer());
        holm::Transaction both;
        commands.transact(both.call("add", loud).call("add", texts));

        texts[1]["number"].set_integer(-1);
        print_line("refused", asks[0](texts).reason().substr(0, 8));
        print_error([&] { (void)asks[0](holm::Values(*weight)); });
        print_error([&] { (void)asks[2]; });
        print_error([&] { texts[2]; });
      });
  plugin.on<holm::TransactionOutcome>("done", [](holm::Reader<holm::TransactionOutcome> outcomes,
                                                 holm::Resource<const Total> total) {
    print_line("outcomes", outcomes.size(), total->sum);
  });
}
