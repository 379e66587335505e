#include "tools/export/libraries.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <map>
#include <set>

#include "tools/os/error.hpp"
#include "tools/os/process.hpp"

namespace holm::tools {
namespace {

// The C library, and those that talk to the display, the drivers and the sound server. Each has
// the same name on every distribution, and what it needs in turn is the distribution's affair.
bool is_system_library(const std::string& library) {
  static const RE2 kNames(
      R"((ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|stdc\+\+|gcc_s)"
      R"(|vulkan|GL|EGL|OpenGL|drm|gbm|X11|X11-xcb|xcb|wayland-\w+|SDL2-2\.0|fontconfig)"
      R"(|asound|pulse|pulse-simple|pipewire-0\.3|dbus-1|udev))\.so.*)");
  return RE2::FullMatch(library, kNames);
}

// The player's desktop may load its own Pango into a game, to draw the frame of the window. OpenAL
// loads the player's libpulse, which needs the others.
bool is_desktop_library(const std::string& library) {
  static const RE2 kNames("lib(pango|sndfile|zstd|bsd).*");
  return RE2::FullMatch(library, kNames);
}

// The status says nothing, since both tools complain of a file that is no program.
std::vector<std::string> lines_from(std::vector<std::string> command,
                                    const std::vector<fs::path>& files) {
  if (find_program(command[0]).empty())
    throw Error("an export needs " + command[0] + "; install it");
  command.insert(command.end(), files.begin(), files.end());
  const CapturedOutput captured;
  Process({.command = command, .environment = {"LC_ALL=C"}, .output = captured.descriptor()})
      .wait();
  return absl::StrSplit(captured.text(), '\n');
}

/// By name, all that are loaded with `programs`.
std::map<std::string, fs::path> loaded_with(const std::vector<fs::path>& programs) {
  static const RE2 kLibrary(R"(\t(\S+) => (/.*) \(0x[0-9a-f]+\))");
  std::map<std::string, fs::path> found;
  for (const std::string& line : lines_from({"ldd"}, programs)) {
    if (std::string name, path; RE2::FullMatch(line, kLibrary, &name, &path)) found[name] = path;
  }
  return found;
}

/// Only those that `programs` themselves ask for.
std::set<std::string> needed_by(const std::vector<fs::path>& programs) {
  static const RE2 kNeeded(R"(\(NEEDED\).*\[(.*)\])");
  std::set<std::string> names;
  for (const std::string& line : lines_from({"readelf", "--dynamic"}, programs)) {
    if (std::string name; RE2::PartialMatch(line, kNeeded, &name)) names.insert(name);
  }
  return names;
}

}  // namespace

void bundle_libraries(const std::vector<fs::path>& programs, const fs::path& root) {
  std::map<std::string, fs::path> unvisited = loaded_with(programs);
  std::map<std::string, fs::path> bundled;
  std::vector<fs::path> system_libraries;
  for (std::vector<fs::path> users = programs; !users.empty();) {
    for (const std::string& name : needed_by(std::exchange(users, {}))) {
      const auto library = unvisited.extract(name);
      if (!library) continue;
      const fs::path& path = library.mapped();
      (is_system_library(name) ? system_libraries : users).push_back(path);
      if (!is_system_library(name) && shorten(path, root) == path) bundled[name] = path;
    }
  }
  for (const auto& [name, path] : bundled) {
    if (is_desktop_library(name)) system_libraries.push_back(path);
  }
  const std::map<std::string, fs::path> theirs = loaded_with(system_libraries);
  std::string common;
  for (const auto& [name, path] : bundled) {
    fs::copy_file(path, root / "runtime/lib" / name);
    if (!theirs.contains(name) && !is_desktop_library(name)) continue;
    absl::StrAppend(&common, name, " ", fs::canonical(path).filename().string(), "\n");
  }
  write_file(root / "runtime/common-libraries", common);
}

}  // namespace holm::tools
