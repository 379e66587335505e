// The arguments of the commands that look at and steer a running game.
#include <array>

#include "tools/cli/commands.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using Words = std::array<std::optional<std::string>, 3>;

template <typename Action>
Command& add_live(CommandLine& line, const std::string& name, const std::string& help,
                  Action action) {
  return line.add(name, help, action).is_live();
}

void declare_inspection(CommandLine& line) {
  add_live(line, "status", "Show the running game's tick, hash and plugins", [&] {
    show_status(line.target(), line.json());
  }).reports();
  auto& types = line.keep<std::vector<std::string>>();
  add_live(line, "query", "Show the running game's entities that have all of some components",
           [&] { show_query(line.target(), types, line.json()); })
      .reports()
      .words("TYPE", types, "Components and resources (default: everything)");
}

void declare_editing(CommandLine& line) {
  auto& words = line.keep<Words>();
  // The words fill from the left, so for a resource each is one place early.
  Command& set =
      add_live(line, "set", "Change a field of a component or resource in the running game", [&] {
        const auto& [first, second, third] = words;
        if (!second) {
          throw UsageError("set needs ENTITY TYPE.FIELD VALUE, or TYPE.FIELD VALUE for a resource");
        }
        third ? set_field(line.target(), first, *second, *third)
              : set_field(line.target(), {}, *first, *second);
      });
  set.word("ENTITY", words[0], "As `holm query` shows it, such as 12v1; left out for a resource");
  set.word("TYPE.FIELD", words[1], "Such as Position.x or motion.Path.points[2]");
  set.word("VALUE", words[2], "A number, a word, any text, or JSON");

  Command& call =
      add_live(line, "call", "Run a manual system in the running game, and print its answer",
               [&] { return call_system(line.target(), *words[0], words[1], line.json()); });
  call.reports().word("SYSTEM", words[0], "Such as shop.buy").required();
  call.word("JSON", words[1], "Fields of its argument; the rest take their defaults");
}

void declare_time(CommandLine& line) {
  add_live(line, "pause", "Stop the running game's ticks", [&] {
    set_paused(line.target(), true, line.json());
  }).reports();
  auto& ticks = line.keep<std::optional<std::uint64_t>>();
  add_live(line, "step", "Run some ticks, and pause",
           [&] { step_game(line.target(), ticks.value_or(1), line.json()); })
      .reports()
      .whole_number("N", ticks, "How many (default: 1)");
  add_live(line, "resume", "Let a paused game go on", [&] {
    set_paused(line.target(), false, line.json());
  }).reports();
  auto& factor = line.keep<double>();
  add_live(line, "speed", "Make game time pass faster or slower",
           [&] { set_speed(line.target(), factor, line.json()); })
      .reports()
      .number("FACTOR", factor, "Seconds of game time in a real second", 0.001, 100)
      .required();
}

void declare_lifecycle(CommandLine& line) {
  auto& file = line.keep<std::optional<std::filesystem::path>>();
  add_live(line, "save", "Save the running game",
           [&] { save_game(line.target(), *file, line.json()); })
      .reports()
      .file("FILE", file, "Replaced whole or not at all")
      .required();
  add_live(line, "load", "Replace the running game's world by a saved one",
           [&] { load_game(line.target(), *file); })
      .file("FILE", file, "A save")
      .required();
  auto& seed = line.keep<std::optional<std::uint64_t>>();
  add_live(line, "reset", "Begin a new world in the running game", [&] {
    reset_game(line.target(), seed);
  }).whole_number("--seed", seed, "The random seed (default: as it is)");
  auto& plugin = line.keep<std::string>();
  add_live(line, "restart", "Give a plugin a new process, and lift its quarantine",
           [&] { restart_plugin(line.target(), plugin, line.json()); })
      .reports()
      .word("PLUGIN", plugin, "The name of its package")
      .required();
  add_live(line, "stop", "End the running game, and wait until it has ended",
           [&] { stop_game(line.target()); });
}

}  // namespace

void declare_control_commands(CommandLine& line) {
  declare_inspection(line);
  declare_editing(line);
  declare_time(line);
  declare_lifecycle(line);
}

}  // namespace holm::tools
