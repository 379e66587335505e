#include <fcntl.h>

#include <csignal>

#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"

namespace holm::tools {

// The families of commands. Each is in the file of its name, such as play_commands.cpp.
void declare_new_commands(CommandLine& line);
void declare_play_commands(CommandLine& line);
void declare_package_commands(CommandLine& line);
void declare_content_commands(CommandLine& line);
void declare_editor_commands(CommandLine& line);
void declare_control_commands(CommandLine& line);
void declare_debug_commands(CommandLine& line);
void declare_test_commands(CommandLine& line);

namespace {

// In the order of the help.
constexpr void (*kFamilies[])(CommandLine&) = {
    declare_new_commands,     declare_play_commands,   declare_package_commands,
    declare_content_commands, declare_editor_commands, declare_control_commands,
    declare_debug_commands,   declare_test_commands,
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
    CommandLine line;
    for (const auto declare : kFamilies) declare(line);
    return line.run(argc, argv);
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
