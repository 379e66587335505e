// `holm editor`.
#include <absl/strings/str_cat.h>
#include <fcntl.h>

#include <csignal>
#include <cstdlib>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/content/content_layout.hpp"
#include "tools/editor/server/content/add_ons.hpp"
#include "tools/editor/server/content/content_api.hpp"
#include "tools/editor/server/live_api.hpp"
#include "tools/editor/server/web_server.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/os/process.hpp"
#include "tools/prepare/install.hpp"

namespace holm::tools {
namespace {

// Above those that Linux hands out by itself.
constexpr int kFirstUsualPort = 61000;
constexpr std::size_t kUsualPorts = 4500;

struct EditorOptions {
  int port = 0;
  bool no_open = false;
};

// Any user can read a command line, so the browser gets the token through a private file.
std::unique_ptr<Process> open_browser(const fs::path& page, const std::string& address) {
  const bool has_display =
      std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
  if (!has_display || find_program("xdg-open").empty()) return nullptr;
  fs::remove(page);
  const Descriptor file(::open(page.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), absl::StrCat(R"(<meta http-equiv="refresh" content="0; url=)",
                                                   address, "\">\n"))) {
    throw os_error("cannot write " + page.string());
  }
  const Descriptor nowhere = Descriptor::open("/dev/null", O_WRONLY);
  return std::make_unique<Process>(
      Launch{.command = {"xdg-open", page}, .output = nowhere.get(), .own_group = true});
}

// A browser keeps unstored edits by port, so a game gets the same one each time, if that is free.
editor::WebServer listen(const fs::path& game, int port, const editor::Api& api,
                         const editor::WebServer::Files& files) {
  if (port != 0) return {port, api, files};
  const std::size_t hash = std::hash<std::string>()(fs::weakly_canonical(game).string());
  try {
    return {kFirstUsualPort + static_cast<int>(hash % kUsualPorts), api, files};
  } catch (const Error&) {
    return {0, api, files};
  }
}

[[noreturn]] void serve_editor(const fs::path& folder, const EditorOptions& options, bool json) {
  const Installation holm = Installation::of_this_program();
  if (!fs::exists(holm.editor / "index.html"))
    throw Error("the editor's page is missing from " + holm.editor.string() +
                "; run `./dev build`");
  editor::Workspace workspace([&]() -> editor::Workspace::Game {
    const InstalledGame game = resolve_game(folder, holm, say, Locking::kKeepUp);
    return {game.file.name, content_layout(game.file, game.composition)};
  });
  std::mutex mutex;
  editor::Api api;
  editor::add_content_routes(api, workspace, mutex);
  editor::add_live_routes(api, folder);
  const auto find_file = [&](const std::string& path) -> std::optional<fs::path> {
    if (path.empty()) return holm.editor / "index.html";
    if (path == "main.js" || path == "main.css" || path == "icon.svg") return holm.editor / path;
    const std::scoped_lock lock(mutex);
    const editor::Catalogue& catalogue = workspace.refresh();
    for (const auto& script :
         editor::find_add_ons(catalogue.layout, catalogue.content.schemas).scripts)
      if (script.url == path) return script.file;
    return std::nullopt;
  };

  // The server's threads inherit the mask.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, number);
  ::pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  const editor::WebServer server = listen(folder, options.port, api, find_file);
  print(json ? absl::StrCat("{\"url\": ", json_string(server.address()), "}\n")
             : absl::StrCat("The editor is at ", server.address(), "\nCtrl+C ends it.\n"));
  const fs::path page = folder / "build" / absl::StrCat("editor-", ::getpid(), ".html");
  const auto browser = options.no_open || json ? nullptr : open_browser(page, server.address());

  int number = 0;
  ::sigwait(&endings, &number);
  ::unlink(page.c_str());
  // A write is finished, but not a call to a game that a debugger holds; and the browser lives on.
  mutex.lock();
  std::_Exit(kFine);
}

}  // namespace

void declare_editor_commands(CommandLine& line) {
  auto& options = line.keep<EditorOptions>();
  Command& command = line.add("editor", "Edit content and inspect the running game, in the browser",
                              [&] { serve_editor(line.game(), options, line.json()); });
  command.reports().whole_number("--port", options.port,
                                 "On 127.0.0.1 (default: the same as last time, if it is free)", 0,
                                 65535);
  command.flag("--no-open", options.no_open, "Only print the address");
}

}  // namespace holm::tools
