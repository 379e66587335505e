// How a command declares its name, its arguments and its action. CLI11 does the parsing, and stays
// behind this header because it is slow to compile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace holm::tools {

enum ExitStatus : int {
  kFine = 0,
  kWrongInput = 1,
  kWrongUsage = 2,
  kRunSkipped = 3,
};

/// Which running game a command is for.
struct Target {
  std::filesystem::path game;
  int pid = 0;  ///< Of its `holm run`; 0 if there should be just one.
};

class Argument {
 public:
  explicit Argument(CLI::Option* option) : option_(option) {}

  Argument required();
  /// `other` is the name of an option that is already declared.
  Argument excludes(const std::string& other);
  Argument needs(const std::string& other);
  /// The word that stands for its value in the help.
  Argument shown_as(const std::string& word);

 private:
  CLI::Option* option_;
};

/// A name is "--option", or an upper-case word for an argument that goes by its position. Each
/// destination must outlive the parsing: see CommandLine::keep().
class Command {
 public:
  Argument flag(const std::string& name, bool& destination, const std::string& help);
  Argument word(const std::string& name, std::string& destination, const std::string& help);
  Argument word(const std::string& name, std::optional<std::string>& destination,
                const std::string& help);
  /// The rest of the positional words, or an option that may be repeated.
  Argument words(const std::string& name, std::vector<std::string>& destination,
                 const std::string& help);
  /// `stream` is what "-" stands for, if it is allowed.
  Argument file(const std::string& name, std::optional<std::filesystem::path>& destination,
                const std::string& help, const std::string& stream = "");

  template <typename Destination>
  Argument whole_number(const std::string& name, Destination& destination, const std::string& help,
                        std::uint64_t least = 0,
                        std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
    return on_whole_number(name, [&destination](auto n) { destination = n; }, help, least, most);
  }
  template <typename Destination>
  Argument number(const std::string& name, Destination& destination, const std::string& help,
                  double least, double most) {
    return on_number(name, [&destination](auto n) { destination = n; }, help, least, most);
  }

  /// All that follows "--", untouched. `help` ends the command's help.
  void rest(std::vector<std::string>& destination, const std::string& help);

  /// Adds --json; see CommandLine::json().
  Command& reports();
  /// Adds --pid; see CommandLine::target().
  Command& is_live();

 private:
  friend class CommandLine;

  Command(CLI::App& app, bool& json, int& pid) : app_(app), json_(json), pid_(pid) {}

  Argument on_text(const std::string& name, const std::function<void(const std::string&)>& take,
                   const std::string& help, const std::string& shown);
  Argument on_whole_number(const std::string& name, const std::function<void(std::uint64_t)>& take,
                           const std::string& help, std::uint64_t least, std::uint64_t most);
  Argument on_number(const std::string& name, const std::function<void(double)>& take,
                     const std::string& help, double least, double most);

  CLI::App& app_;
  bool& json_;
  int& pid_;
  std::function<ExitStatus()> action_;
  std::vector<std::string>* rest_ = nullptr;
};

class CommandLine {
 public:
  CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  /// `action` returns an ExitStatus, or nothing for kFine. If it fails, it throws an Error.
  template <typename Action>
  Command& add(const std::string& name, const std::string& help, Action action) {
    return add_command(name, help, [action] {
      if constexpr (std::is_void_v<decltype(action())>) {
        action();
        return kFine;
      } else {
        return action();
      }
    });
  }

  /// A new value that lives as long as this object, for arguments to fill and an action to read.
  template <typename Value>
  Value& keep() {
    return *static_cast<Value*>(kept_.emplace_back(std::make_shared<Value>()).get());
  }

  /// Parses, and does the chosen command's action.
  int run(int argc, char** argv);

  // For actions.

  /// What -C names, or ".".
  [[nodiscard]] std::filesystem::path folder() const { return folder_; }
  /// That folder, absolute. Throws unless it holds a game.
  [[nodiscard]] std::filesystem::path game() const;
  [[nodiscard]] Target target() const { return {game(), pid_}; }
  [[nodiscard]] bool json() const { return json_; }

 private:
  Command& add_command(const std::string& name, const std::string& help,
                       std::function<ExitStatus()> action);
  int take_rest(int argc, char** argv);
  [[nodiscard]] std::string explain(const std::exception& error) const;

  std::unique_ptr<CLI::App> app_;
  std::map<std::string, Command> commands_;
  std::vector<std::shared_ptr<void>> kept_;
  std::string folder_ = ".";
  int pid_ = 0;
  bool json_ = false;
};

}  // namespace holm::tools
