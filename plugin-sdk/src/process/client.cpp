// A plugin's main(): the handshake of holm/v1/plugin.proto, and then the Runner.
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>

#include "data/registry.hpp"
#include "data/shape.hpp"
#include "data/type_names.hpp"
#include "holm/system/plugin.hpp"
#include "holm/v1/plugin.pb.h"
#include "process/backend.hpp"
#include "process/catalogue.hpp"
#include "process/connection.hpp"
#include "process/crash.hpp"
#include "process/failure.hpp"
#include "process/globals.hpp"
#include "process/runner.hpp"

namespace holm::detail {
namespace {

constexpr std::uint32_t kProtocolVersion = 1;

v1::FromPlugin make_hello(const char* package, const char* token, const TypeNames& names) {
  v1::FromPlugin message;
  v1::Hello& hello = *message.mutable_hello();
  hello.add_versions(kProtocolVersion);
  hello.set_token(token);
  hello.set_pid(getpid());
  hello.set_language("C++");
  hello.set_takes_shortcut(true);
  hello.set_keeps_matches(true);
  hello.set_takes_batches(true);
  hello.set_can_be_spare(true);
  describe_types(package, names, hello);
  return message;
}

}  // namespace

int serve(void (*declare)(Plugin&)) {
  // The kernel reads a pipe, where the default would hold lines back, and lose them in a crash.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  const char* socket_path = std::getenv("HOLM_SOCKET");
  const char* token = std::getenv("HOLM_TOKEN");
  const char* package = std::getenv("HOLM_PACKAGE");
  if (socket_path == nullptr || token == nullptr || package == nullptr) {
    std::fprintf(stderr,
                 "%s is a Holm plugin, which needs HOLM_SOCKET, HOLM_TOKEN and HOLM_PACKAGE from a "
                 "running game. List its package in game.toml, and use `holm run`.\n",
                 program_invocation_short_name);
    return 2;
  }
  install_crash_handler(package);
  // Under Yama, only a parent could attach a debugger otherwise.
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);

  // These are never destroyed: the plugin's threads may post until the process ends, and shutting
  // gRPC down would only delay that.
  static Connection* connection = nullptr;
  static const Catalogue* catalogue = nullptr;
  static v1::ToPlugin& welcome = *new v1::ToPlugin();
  try {
    connection = new Connection(socket_path);
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "%s cannot reach the game at %s: %s\n", package, socket_path,
                 error.what());
    return 1;
  }

  bool sent_hello = false;
  try {
    const TypeNames names(package);
    sent_hello = connection->send(make_hello(package, token, names));
    if (!sent_hello || !connection->receive(welcome)) {
      const std::string reason = connection->finish();
      std::fprintf(stderr, "the game ended the handshake%s%s\n", reason.empty() ? "" : ": ",
                   reason.c_str());
      return 1;
    }
    if (welcome.welcome().has_shortcut()) connection->open_pipes(welcome.welcome().shortcut());
    catalogue = new Catalogue(package, welcome.welcome());
    for (TypeEntry* type : registered_types()) type->id = catalogue->id_of(names.of(*type->shape));
    set_process_globals(*connection, *catalogue);

    Backend backend(*connection);
    Runner runner(*connection, *catalogue, backend);
    Plugin plugin(*catalogue, runner, backend);
    declare(plugin);
    runner.serve();
    return 0;
  } catch (...) {
    if (sent_hello) {
      report_failure(*connection);
    } else {  // The kernel cannot tell whose stream this is.
      std::fprintf(stderr, "%s\n", current_reason().c_str());
    }
    return 1;
  }
}

}  // namespace holm::detail
