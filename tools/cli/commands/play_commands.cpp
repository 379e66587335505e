// The arguments of `holm run`, `holm build`, `holm watch`, `holm plan` and `holm export`.
#include "tools/cli/commands.hpp"

namespace holm::tools {
namespace {

void declare_network(Command& run, NetworkOptions& given) {
  run.word("--serve", given.serve,
           "Host at PORT or HOST:PORT; with --headless, with no player here")
      .shown_as("ADDRESS");
  run.word("--join", given.join, "Play on the server at PORT or HOST:PORT").shown_as("ADDRESS");
  run.word("--name", given.name, "Your name there, by which you get your character back")
      .shown_as("NAME");
  run.file("--token-file", given.token_file, "Holds the secret that lets a player join");
  run.file("--tls-cert", given.tls_cert, "The server's certificate");
  run.file("--tls-key", given.tls_key, "Its private key, for --serve");
}

void declare_run(CommandLine& line) {
  auto& given = line.keep<RunOptions>();
  Command& run = line.add("run", "Build what is stale, and play the game",
                          [&] { return run_game(line.game(), given); });
  run.flag("--headless", given.headless,
           "Take frames from the clock, even if the game has a backend");
  run.flag("--paused", given.paused, "Start paused; go on with `holm step` or `holm resume`");
  run.whole_number("--ticks", given.ticks, "Run N ticks as fast as possible, then exit");
  run.number("--seconds", given.seconds, "Run N seconds of game time at the real pace, then exit",
             0, 1e9)
      .excludes("--ticks");
  run.whole_number("--seed", given.seed, "The random seed (default: 0)");
  run.whole_number("--jobs", given.jobs, "The most runs at a time (default: no limit)", 1,
                   1U << 16U);
  run.file("--load", given.load, "Start from a save");
  run.file("--save", given.save, "At exit, write a save");
  run.file("--record", given.record, "Record the frames");
  run.file("--input", given.input, "Play a recording or an input script", "standard input");
  run.file("--dump", given.dump, "At exit, write the world as a scene", "standard output");
  run.file("--report", given.report, "At exit, write what `status --json` prints",
           "standard output");
  run.file("--screenshot", given.screenshot, "At exit, write the last frame as a PNG");
  run.file("--trace", given.trace, "Write a trace of every run, for Perfetto");
  run.words("--external", given.external, "Wait for you to start this plugin; may be repeated")
      .shown_as("PLUGIN");
  run.flag("--verify", given.verify,
           "Repeat each run in a fresh process, and name systems that differ");
  run.flag("--watch", given.watch, "Rebuild what changes, and swap it in");
  declare_network(run, given.network);
  declare_locked(run, given.locked);
}

void declare_plan(CommandLine& line) {
  auto& dot = line.keep<bool>();
  auto& locked = line.keep<bool>();
  Command& plan =
      line.add("plan", "Show the packages, and every system's timing, order and access", [&] {
        const PlanForm form = line.json() ? PlanForm::kJson : PlanForm::kText;
        show_plan(line.game(), dot ? PlanForm::kDot : form, locked);
      });
  plan.reports().flag("--dot", dot, "Print a graph for Graphviz").excludes("--json");
  declare_locked(plan, locked);
}

void declare_watch(CommandLine& line) {
  auto& locked = line.keep<bool>();
  Command& watch = line.add("watch", "Rebuild what changes, and swap it into the running game",
                            [&] { watch_game(line.target(), {line.json(), locked}); });
  declare_locked(watch.reports().is_live(), locked);
}

void declare_export(CommandLine& line) {
  auto& folder = line.keep<std::string>();
  auto& extras = line.keep<std::vector<std::string>>();
  auto& locked = line.keep<bool>();
  Command& command = line.add("export", "Make a folder that plays the game with no compiler",
                              [&] { write_export(line.game(), folder, extras, locked); });
  command.word("DIR", folder, "A new or empty folder").required();
  command.words("--with", extras, "Also take this file or folder of the game's; may be repeated")
      .shown_as("PATH");
  declare_locked(command, locked);
}

}  // namespace

void declare_play_commands(CommandLine& line) {
  declare_run(line);
  auto& locked = line.keep<bool>();
  Command& build = line.add("build", "Build what is stale, and check the game's files",
                            [&] { build_game(line.game(), line.json(), locked); });
  declare_locked(build.reports(), locked);
  declare_watch(line);
  declare_plan(line);
  declare_export(line);
}

}  // namespace holm::tools
