// The command line.
#include <fcntl.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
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
                                 std::to_string(static_cast<std::uint64_t>(least)) + " to " +
                                 std::to_string(static_cast<std::uint64_t>(most)));
    }
    destination = value;
  };
  return command.add_option_function<std::string>(name, convert, help)->type_name("N");
}

void add_file(CLI::App& command, const std::string& name, std::optional<fs::path>& destination,
              const std::string& help) {
  const auto convert = [name, &destination](const std::string& text) {
    if (text.empty() || text.starts_with("--")) {
      throw CLI::ValidationError(name + " needs a file's name, or - for standard output");
    }
    destination = text;
  };
  command.add_option_function<std::string>(name, convert, help)->type_name("FILE");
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
    add_json(add_live("status", "Show the running game's tick, hash and plugins",
                      [this] { show_status(target_, json_); }));
    add_json(add_live("query", "Show the running game's entities that have all of some components",
                      [this] { show_query(target_, types_, json_); }))
        .add_option("TYPE", types_, "Components and resources (default: everything)")
        ->type_name("");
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
    constexpr std::uint64_t kMost = std::numeric_limits<std::uint64_t>::max();
    CLI::App& run = add("run", "Build what is stale, and play the game",
                        [this] { status_ = run_game(target_.game, run_); });
    run.add_flag("--headless")->description("Open no window; a game without a backend never does");
    CLI::Option* ticks = add_number<std::uint64_t>(run, "--ticks", run_.ticks, 0, kMost,
                                                   "Run N ticks as fast as possible, then exit");
    add_number(run, "--seconds", run_.seconds, 0.0, 1e9,
               "Run N seconds of game time at the real pace, then exit")
        ->excludes(ticks);
    add_number<std::uint64_t>(run, "--seed", run_.seed, 0, kMost, "The random seed (default: 0)");
    add_number<std::uint32_t>(run, "--jobs", run_.jobs, 1, 1U << 16U,
                              "The most runs at a time (default: no limit)");
    add_file(run, "--dump", run_.dump, "At exit, write the world as a scene");
    add_file(run, "--report", run_.report, "At exit, write what `status --json` prints");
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
  bool json_ = false;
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
  } catch (const Error& error) {
    say(error.what());
  } catch (const std::exception& error) {
    say(std::string("holm: ") + error.what());
  }
  return kWrongInput;
}
