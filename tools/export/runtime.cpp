#include "tools/export/runtime.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <map>

#include "tools/building/python/python_environment.hpp"
#include "tools/export/libraries.hpp"
#include "tools/os/error.hpp"
#include "tools/os/process.hpp"
#include "tools/prepare/exported_game.hpp"

namespace holm::tools {
namespace {

// With LD_TRACE_LOADED_OBJECTS, the loader only lists what it would load.
constexpr const char* kCommandScript = R"sh(#!/bin/sh
# The holm command, with the libraries that came with this game.
runtime=$(dirname "$(dirname "$(readlink -f "$0")")")

# This machine's drivers and sound server use some of them too, and may need its newer versions.
newer="$runtime/../game/build/newer-libraries"
mkdir -p "$newer" 2>/dev/null
tab=$(printf '\t')
found=$(LD_PRELOAD=$(cut -d ' ' -f 1 "$runtime/common-libraries" | tr '\n' ' ') \
  LD_TRACE_LOADED_OBJECTS=1 /bin/sh -c : 2>/dev/null)
while read -r name ours; do
  theirs=
  case $found in *"$tab$name => /"*)
    theirs=${found#*"$tab$name => "}
    theirs=$(readlink -f "${theirs%% (0x*}")
  esac
  if [ -n "$theirs" ] && [ "${theirs##*/}" != "$ours" ] &&
    printf '%s\n' "$ours" "${theirs##*/}" | sort -c -V 2>/dev/null; then
    [ "$newer/$name" -ef "$theirs" ] || ln -sf "$theirs" "$newer/$name"
  elif [ -L "$newer/$name" ]; then
    rm -f "$newer/$name"
  fi
done <"$runtime/common-libraries"

export LD_LIBRARY_PATH="$newer:$runtime/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$runtime/libexec/holm" "$@"
)sh";

constexpr const char* kWherePythonIs =
    "import os, sys, sysconfig; print(os.path.realpath(sys.executable), "
    "sysconfig.get_path('stdlib'), *[p for p in sys.path if p.startswith(sys.argv[1])], sep='\\n')";

std::string output_of(std::vector<std::string> command) {
  const CapturedOutput captured;
  Process({.command = std::move(command), .output = captured.descriptor()}).wait();
  return captured.text();
}

void copy_modules(const fs::path& from, const fs::path& to) {
  static const RE2 kNeedless(
      R"(site-packages|dist-packages|test|idlelib|tkinter|_tkinter\..*|ensurepip|pip|config-3.*|.*\.opt-\d\.pyc)");
  fs::create_directories(to);
  for (fs::recursive_directory_iterator at(from), end; at != end; ++at) {
    const fs::path copy = to / at->path().lexically_relative(from);
    if (RE2::FullMatch(at->path().filename().string(), kNeedless) &&
        (at.depth() == 0 || !at->is_directory())) {
      at.disable_recursion_pending();
    } else if (at->is_directory()) {
      fs::create_directory(copy);
    } else if (at->is_regular_file()) {
      // Compiled modules count only beside sources of the same age.
      fs::copy_file(*at, copy);
      fs::last_write_time(copy, at->last_write_time());
    }
  }
}

class PythonBundle {
 public:
  PythonBundle(const Installation& holm, fs::path root) : holm_(holm), root_(std::move(root)) {}

  void adopt(v1::PluginSpec& plugin) {
    const fs::path environments = holm_.shipped_builds / "python";
    if (shorten(plugin.command(0), environments) == plugin.command(0)) return;
    const std::vector<std::string> places =
        absl::StrSplit(output_of({plugin.command(0), "-I", "-c", kWherePythonIs, environments}),
                       '\n', absl::SkipEmpty());
    if (places.size() < 3)
      throw Error(plugin.command(0) + " does not run; remove " + environments.string());

    if (!fs::exists(root_ / kHome)) {
      fs::create_directories(root_ / kHome / "bin");
      fs::copy_file(places[0], root_ / kHome / "bin/python3");
      copy_modules(places[1], root_ / kHome / "lib" / fs::path(places[1]).filename());
    }
    std::string path = "PYTHONPATH=" + copy_of(python_sdk(holm_));
    for (const std::string& folder : std::span(places).subspan(2)) path += ":" + copy_of(folder);
    plugin.set_command(0, absl::StrCat(kExportMark, "/", kHome, "/bin/python3"));
    for (std::string& variable : *plugin.mutable_environment()) {
      if (variable.starts_with("PYTHONPATH=")) variable = path;
      if (variable.starts_with("PYTHONHOME="))
        variable = absl::StrCat("PYTHONHOME=", kExportMark, "/", kHome);
    }
    plugin.add_environment("PYTHONNOUSERSITE=1");
  }

 private:
  static constexpr const char* kHome = "runtime/python";

  std::string copy_of(const fs::path& folder) {
    const auto [entry, is_new] =
        copies_.try_emplace(folder, absl::StrCat(kHome, "/modules-", copies_.size()));
    if (is_new) copy_modules(folder, root_ / entry->second);
    return absl::StrCat(kExportMark, "/", entry->second);
  }

  const Installation& holm_;
  fs::path root_;
  std::map<fs::path, std::string> copies_;
};

}  // namespace

void bundle_runtime(const Installation& holm, const fs::path& root, v1::GameSpec& spec) {
  fs::create_directories(root / "runtime/libexec");
  fs::create_directories(root / "runtime/lib");
  // The originals, since a copy no longer finds the libraries that lie beside them.
  std::vector<fs::path> programs{holm.kernel, holm.kernel.parent_path() / "holm"};
  for (const fs::path& program : programs)
    fs::copy_file(program, root / "runtime/libexec" / program.filename());

  PythonBundle python(holm, root);
  for (v1::PluginSpec& plugin : *spec.mutable_plugins()) python.adopt(plugin);
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(root)) {
    const bool runs = (file.status().permissions() & fs::perms::owner_exec) != fs::perms::none;
    if (file.is_regular_file() && (runs || file.path().extension() == ".so") &&
        file.path().parent_path() != root / "runtime/libexec")
      programs.push_back(file);
  }
  bundle_libraries(programs, root);
  write_script(root / "runtime/bin/holm", kCommandScript);
}

void write_script(const fs::path& path, std::string_view text) {
  write_file(path, text);
  fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

}  // namespace holm::tools
