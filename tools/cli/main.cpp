// The command line.
#include <absl/strings/str_cat.h>
#include <fcntl.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <array>
#include <charconv>
#include <csignal>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/game/game_file.hpp"

namespace holm::tools {
namespace {

constexpr const char* kFooter =
    "`holm COMMAND --help` shows a command's options.\n"
    "Exit status: 0 fine, 1 the game or input is wrong, 2 the command line is wrong,\n"
    "3 the game ran but a run was skipped.";

constexpr std::uint64_t kMost = std::numeric_limits<std::uint64_t>::max();

// CLI11's own conversions would wrap "-1" around, and read "010" as octal.
template <typename Number, typename Destination>
CLI::Option* add_number(CLI::App& command, const std::string& name, Destination& destination,
                        Number least, Number most, const std::string& help) {
  const auto convert = [=, &destination](const std::string& text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool in_range = value >= least && value <= most;
    if (error != std::errc() || end != text.data() + text.size() || !in_range) {
      throw CLI::ValidationError(name + " cannot be " + quote(text) + "; write a " +
                                 (std::is_integral_v<Number> ? "whole " : "") + "number from " +
                                 absl::StrCat(least, " to ", static_cast<std::uint64_t>(most)));
    }
    destination = value;
  };
  return command.add_option_function<std::string>(name, convert, help)->type_name("N");
}

// `stream` is what "-" stands for, if it is allowed.
CLI::Option* add_file(CLI::App& command, const std::string& name,
                      std::optional<fs::path>& destination, const std::string& help,
                      const std::string& stream = "") {
  const auto convert = [=, &destination](const std::string& text) {
    if (text.empty() || text.starts_with("--") || (text == "-" && stream.empty())) {
      throw CLI::ValidationError(name + " needs a file's name" +
                                 (stream.empty() ? "" : ", or - for " + stream));
    }
    destination = text;
  };
  return command.add_option_function<std::string>(name, convert, help)->type_name("FILE");
}

CLI::Option* add_word(CLI::App& command, const std::string& name,
                      std::optional<std::string>& destination, const std::string& help) {
  const auto keep = [&destination](const std::string& text) { destination = text; };
  return command.add_option_function<std::string>(name, keep, help)->type_name("");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "holm " HOLM_VERSION, "Print the version and exit");
    app_.add_option("-C", folder_, "The game's folder (default: the current one)")
        ->type_name("DIR");
    app_.require_subcommand(0, 1);
    app_.fallthrough();
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");

    add_run();
    add_json(add("build", "Build what is stale, and check the game's files",
                 [this] { build_game(target_.game, json_); }));
    add_plan();
    add_json(add_live("status", "Show the running game's tick, hash and plugins",
                      [this] { show_status(target_, json_); }));
    add_json(add_live("query", "Show the running game's entities that have all of some components",
                      [this] { show_query(target_, types_, json_); }))
        .add_option("TYPE", types_, "Components and resources (default: everything)")
        ->type_name("");
    add_set_and_call();
    add_steering();
    add_json(add_live("restart", "Give a plugin a new process, and lift its quarantine",
                      [this] { restart_plugin(target_, plugin_, json_); }))
        .add_option("PLUGIN", plugin_, "The name of its package")
        ->type_name("")
        ->required();
    add_live("stop", "End the running game, and wait until it has ended",
             [this] { stop_game(target_); });
    app_.footer(kFooter);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      say("holm: " + explain(error));
      return kWrongUsage;
    }
    if (app_.get_subcommands().empty()) {
      say(app_.help());
      return kWrongUsage;
    }
    target_.game = find_game(folder_);
    actions_.at(app_.get_subcommands()[0]->get_name())();
    return status_;
  }

 private:
  CLI::App& add(const std::string& name, const std::string& help, std::function<void()> action) {
    actions_[name] = std::move(action);
    return *app_.add_subcommand(name, help)->group("Commands");
  }

  CLI::App& add_live(const std::string& name, const std::string& help,
                     std::function<void()> action) {
    CLI::App& command = add(name, help, std::move(action));
    add_number(command, "--pid", target_.pid, 1, std::numeric_limits<int>::max(),
               "Which `holm run`, if the game is running more than once");
    return command;
  }

  CLI::App& add_json(CLI::App& command) {
    command.add_flag("--json", json_, "Print JSON");
    return command;
  }

  void add_run() {
    CLI::App& run = add("run", "Build what is stale, and play the game",
                        [this] { status_ = run_game(target_.game, run_); });
    run.add_flag("--headless", run_.headless,
                 "Take frames from the clock, even if the game has a backend");
    run.add_flag("--paused", run_.paused, "Start paused; go on with `holm step` or `holm resume`");
    CLI::Option* ticks = add_number<std::uint64_t>(run, "--ticks", run_.ticks, 0, kMost,
                                                   "Run N ticks as fast as possible, then exit");
    add_number(run, "--seconds", run_.seconds, 0.0, 1e9,
               "Run N seconds of game time at the real pace, then exit")
        ->excludes(ticks);
    add_number<std::uint64_t>(run, "--seed", run_.seed, 0, kMost, "The random seed (default: 0)");
    add_number<std::uint32_t>(run, "--jobs", run_.jobs, 1, 1U << 16U,
                              "The most runs at a time (default: no limit)");
    add_file(run, "--load", run_.load, "Start from a save");
    add_file(run, "--save", run_.save, "At exit, write a save");
    add_file(run, "--record", run_.record, "Record the frames");
    add_file(run, "--input", run_.input, "Play a recording or an input script", "standard input");
    add_file(run, "--dump", run_.dump, "At exit, write the world as a scene", "standard output");
    add_file(run, "--report", run_.report, "At exit, write what `status --json` prints",
             "standard output");
    add_file(run, "--trace", run_.trace, "Write a trace of every run, for Perfetto");
    run.add_flag("--verify", run_.verify,
                 "Repeat each run in a fresh process, and name systems that differ");
  }

  void add_plan() {
    CLI::App& plan = add_json(
        add("plan", "Show the packages, and every system's timing, order and access", [this] {
          const PlanForm form = json_ ? PlanForm::kJson : PlanForm::kText;
          show_plan(target_.game, dot_ ? PlanForm::kDot : form);
        }));
    plan.add_flag("--dot", dot_, "Print a graph for Graphviz")->excludes("--json");
  }

  void add_set_and_call() {
    // The words fill from the left, so for a resource each is one place early.
    CLI::App& set =
        add_live("set", "Change a field of a component or resource in the running game", [this] {
          const auto& [first, second, third] = words_;
          if (!second)
            throw UsageError(
                "set needs ENTITY TYPE.FIELD VALUE, or TYPE.FIELD VALUE for a resource");
          third ? set_field(target_, first, *second, *third)
                : set_field(target_, {}, *first, *second);
        });
    add_word(set, "ENTITY", words_[0],
             "As `holm query` shows it, such as 12v1; left out for a resource");
    add_word(set, "TYPE.FIELD", words_[1], "Such as Position.x or motion.Path.points[2]");
    add_word(set, "VALUE", words_[2], "A number, a word, any text, or JSON");

    CLI::App& call = add_json(
        add_live("call", "Run a manual system in the running game, and print its answer",
                 [this] { status_ = call_system(target_, *words_[0], words_[1], json_); }));
    add_word(call, "SYSTEM", words_[0], "Such as shop.buy")->required();
    add_word(call, "JSON", words_[1], "Fields of its argument; the rest take their defaults");
  }

  void add_steering() {
    add_json(add_live("pause", "Stop the running game's ticks",
                      [this] { set_paused(target_, true, json_); }));
    CLI::App& step = add_json(add_live("step", "Run some ticks, and pause",
                                       [this] { step_game(target_, steps_, json_); }));
    add_number<std::uint64_t>(step, "N", steps_, 0, kMost, "How many (default: 1)")->type_name("");
    add_json(add_live("resume", "Let a paused game go on",
                      [this] { set_paused(target_, false, json_); }));
    CLI::App& speed = add_json(add_live("speed", "Make game time pass faster or slower",
                                        [this] { set_speed(target_, speed_, json_); }));
    add_number(speed, "FACTOR", speed_, 0.001, 100.0, "Seconds of game time in a real second")
        ->type_name("")
        ->required();
    CLI::App& save = add_json(
        add_live("save", "Save the running game", [this] { save_game(target_, *file_, json_); }));
    add_file(save, "FILE", file_, "Replaced whole or not at all")->type_name("")->required();
    CLI::App& reset = add_live("reset", "Begin a new world in the running game",
                               [this] { reset_game(target_, seed_); });
    add_number<std::uint64_t>(reset, "--seed", seed_, 0, kMost,
                              "The random seed (default: as it is)");
  }

  [[nodiscard]] std::string explain(const CLI::ParseError& error) const {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    const CLI::App& command = chosen.empty() ? app_ : *chosen[0];
    const std::string see_help =
        chosen.empty() ? "see `holm --help`" : "see `holm " + command.get_name() + " --help`";
    const std::vector<std::string> extras = app_.remaining(true);
    if (dynamic_cast<const CLI::ExtrasError*>(&error) == nullptr || extras.empty()) {
      const std::string cause = error.what();
      return cause.find(';') != std::string::npos ? cause : cause + "; " + see_help;
    }
    const std::string word = extras[0].substr(0, extras[0].find('='));
    std::vector<std::string> known;
    if (word.starts_with('-')) {
      if (command.get_name() == "set" && !word.starts_with("--")) {
        return "a value that looks like an option needs -- before it; " + see_help;
      }
      if (command.get_option_no_throw(word) != nullptr) {
        return word + " belongs to the command; put it after " + quote(command.get_name());
      }
      for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
      return "unknown option " + quote(word) + "; " + suggest(word, known, see_help);
    }
    if (!chosen.empty()) {
      return "unexpected " + quote(extras[0]) + "; " +
             (fs::is_directory(extras[0]) ? "name a game's folder with -C" : see_help);
    }
    for (const auto& [name, action] : actions_) known.push_back(name);
    return "unknown command " + quote(word) + "; " + suggest_or_list(word, known, "commands");
  }

  CLI::App app_{"Holm builds and plays games that no plugin can take down.", "holm"};
  std::map<std::string, std::function<void()>> actions_;
  std::string folder_ = ".";
  Target target_;
  RunOptions run_;
  std::vector<std::string> types_;
  std::string plugin_;
  std::array<std::optional<std::string>, 3> words_;
  std::optional<fs::path> file_;
  std::optional<std::uint64_t> seed_;
  std::uint64_t steps_ = 1;
  double speed_ = 1;
  bool json_ = false;
  bool dot_ = false;
  ExitStatus status_ = kFine;
};

// A parent may leave either of these in a state that would break every child of this process.
void reset_inherited_state() {
  std::signal(SIGCHLD, SIG_DFL);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

}  // namespace
}  // namespace holm::tools

int main(int argc, char** argv) {
  using namespace holm::tools;
  reset_inherited_state();
  try {
    return CommandLine().run(argc, argv);
  } catch (const UsageError& error) {
    say(std::string("holm: ") + error.what());
    return kWrongUsage;
  } catch (const Error& error) {
    say(error.what());
  } catch (const std::exception& error) {
    say(std::string("holm: ") + error.what());
  }
  return kWrongInput;
}
