#include "tools/cli/command_line.hpp"

#include <absl/strings/str_cat.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>

#include "tools/cli/console.hpp"
#include "tools/game/game_file.hpp"

namespace holm::tools {
namespace {

constexpr const char* kFooter =
    "`holm COMMAND --help` shows a command's options.\n"
    "Exit status: 0 fine, 1 the game or input is wrong, 2 the command line is wrong,\n"
    "3 the game ran but a run was skipped.";

// CLI11's own conversions would wrap "-1" around, and read "010" as octal.
template <typename Number>
Number read_number(const std::string& name, const std::string& text, Number least, Number most) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool in_range = value >= least && value <= most;
  if (error != std::errc() || end != text.data() + text.size() || !in_range) {
    throw CLI::ValidationError(name + " cannot be " + quote(text) + "; write a " +
                               (std::is_integral_v<Number> ? "whole " : "") + "number from " +
                               absl::StrCat(least, " to ", static_cast<std::uint64_t>(most)));
  }
  return value;
}

}  // namespace

Argument Argument::required() { return Argument(option_->required()); }
Argument Argument::excludes(const std::string& other) { return Argument(option_->excludes(other)); }
Argument Argument::needs(const std::string& other) { return Argument(option_->needs(other)); }
Argument Argument::shown_as(const std::string& word) { return Argument(option_->type_name(word)); }

Argument Command::on_text(const std::string& name,
                          const std::function<void(const std::string&)>& take,
                          const std::string& help, const std::string& shown) {
  return Argument(app_.add_option_function<std::string>(name, take, help))
      .shown_as(name.starts_with('-') ? shown : "");
}

Argument Command::on_whole_number(const std::string& name,
                                  const std::function<void(std::uint64_t)>& take,
                                  const std::string& help, std::uint64_t least,
                                  std::uint64_t most) {
  return on_text(
      name, [=](const std::string& text) { take(read_number(name, text, least, most)); }, help,
      "N");
}

Argument Command::on_number(const std::string& name, const std::function<void(double)>& take,
                            const std::string& help, double least, double most) {
  return on_text(
      name, [=](const std::string& text) { take(read_number(name, text, least, most)); }, help,
      "N");
}

Argument Command::flag(const std::string& name, bool& destination, const std::string& help) {
  return Argument(app_.add_flag(name, destination, help));
}

Argument Command::word(const std::string& name, std::string& destination, const std::string& help) {
  return on_text(
      name, [&destination](const std::string& text) { destination = text; }, help, "NAME");
}

Argument Command::word(const std::string& name, std::optional<std::string>& destination,
                       const std::string& help) {
  return on_text(
      name, [&destination](const std::string& text) { destination = text; }, help, "NAME");
}

Argument Command::words(const std::string& name, std::vector<std::string>& destination,
                        const std::string& help) {
  const bool is_option = name.starts_with('-');
  return Argument(app_.add_option(name, destination, help)->allow_extra_args(!is_option))
      .shown_as(is_option ? "NAME" : "");
}

Argument Command::file(const std::string& name, std::optional<fs::path>& destination,
                       const std::string& help, const std::string& stream) {
  const auto take = [=, &destination](const std::string& text) {
    if (text.empty() || text.starts_with("--") || (text == "-" && stream.empty())) {
      throw CLI::ValidationError(name + " needs a file's name" +
                                 (stream.empty() ? "" : ", or - for " + stream));
    }
    destination = text;
  };
  return on_text(name, take, help, "FILE");
}

void Command::rest(std::vector<std::string>& destination, const std::string& help) {
  rest_ = &destination;
  app_.footer(help);
}

Command& Command::reports() {
  flag("--json", json_, "Print JSON");
  return *this;
}

Command& Command::is_live() {
  whole_number("--pid", pid_, "Which `holm run`, if the game is running more than once", 1,
               std::numeric_limits<int>::max());
  return *this;
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>("Holm builds and plays games that no plugin can take down.",
                                      "holm")) {
  app_->set_version_flag("--version", "holm " HOLM_VERSION, "Print the version and exit");
  app_->add_option("-C", folder_, "The game's folder (default: the current one)")->type_name("DIR");
  app_->require_subcommand(0, 1);
  app_->fallthrough();
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
}

CommandLine::~CommandLine() = default;

Command& CommandLine::add_command(const std::string& name, const std::string& help,
                                  std::function<ExitStatus()> action) {
  Command command(*app_->add_subcommand(name, help)->group("Commands"), json_, pid_);
  command.action_ = std::move(action);
  return commands_.emplace(name, std::move(command)).first->second;
}

// Returns how many words are left to parse. CLI11 would take the rest for positional arguments.
int CommandLine::take_rest(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  std::size_t name = 1;
  while (name < words.size() && words[name].starts_with("-C")) name += words[name] == "-C" ? 2 : 1;
  const auto command = name < words.size() ? commands_.find(words[name]) : commands_.end();
  const auto divider = std::ranges::find(words, "--");
  if (command == commands_.end() || command->second.rest_ == nullptr || divider == words.end()) {
    return argc;
  }
  command->second.rest_->assign(divider + 1, words.end());
  return static_cast<int>(divider - words.begin());
}

int CommandLine::run(int argc, char** argv) {
  app_->footer(kFooter);  // Only now, since a command that is added later would inherit it.
  try {
    app_->parse(take_rest(argc, argv), argv);
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    say("holm: " + explain(error));
    return kWrongUsage;
  }
  if (app_->get_subcommands().empty()) {
    say(app_->help());
    return kWrongUsage;
  }
  return commands_.at(app_->get_subcommands()[0]->get_name()).action_();
}

fs::path CommandLine::game() const { return find_game(folder_); }

std::string CommandLine::explain(const std::exception& error) const {
  const std::vector<CLI::App*> chosen = app_->get_subcommands();
  const CLI::App& command = chosen.empty() ? *app_ : *chosen[0];
  const std::string see_help =
      chosen.empty() ? "see `holm --help`" : "see `holm " + command.get_name() + " --help`";
  const std::vector<std::string> extras = app_->remaining(true);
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
  for (const auto& [name, each] : commands_) known.push_back(name);
  return "unknown command " + quote(word) + "; " + suggest_or_list(word, known, "commands");
}

}  // namespace holm::tools
