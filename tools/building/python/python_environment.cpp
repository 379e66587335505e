#include "tools/building/python/python_environment.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "libs/text/encoding.hpp"
#include "tools/building/recipe/recipe.hpp"
#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

// Changes with the way in which an environment is made.
constexpr const char* kEnvironmentFormat = "1";
constexpr const char* kRequirements = "requirements.txt";
constexpr const char* kMarkerFile = "pyvenv.cfg";

constexpr const char* kVersionCheck =
    "import sys; sys.version_info >= (3, 11) or sys.exit('Holm needs Python 3.11 or later, and "
    "this is %d.%d' % sys.version_info[:2])";

fs::path choose_python() {
  const char* chosen = std::getenv("HOLM_PYTHON");
  const fs::path found = find_program(chosen != nullptr && *chosen != '\0' ? chosen : "python3");
  // An active virtual environment gives way to the interpreter behind it.
  return found.empty() ? found : fs::weakly_canonical(fs::absolute(found));
}

fs::path site_packages(const fs::path& environment) {
  return match_folders(environment, "lib/*/site-packages").at(0);
}

// Isolated, so that nothing in the user's PYTHONPATH counts as installed.
std::vector<std::string> pip_install(const fs::path& environment) {
  return {environment / "bin/python",
          "-I",
          "-m",
          "pip",
          "install",
          "--quiet",
          "--no-input",
          "--no-user",
          "--disable-pip-version-check"};
}

// The children of a killed process may live on, so no two processes stage in the same place.
void make_once(const fs::path& folder, const std::function<void(const fs::path&)>& fill) {
  if (fs::exists(folder / kMarkerFile) && fs::exists(folder / "bin/python")) return;
  std::error_code error;
  fs::create_directories(folder.parent_path(), error);
  const Descriptor lock = Descriptor::open(folder.string() + ".lock", O_RDWR | O_CREAT);
  if (!lock) {
    throw Error(absl::StrCat(os_error("cannot write in " + folder.parent_path().string()).what(),
                             "; set HOLM_CACHE to a folder that you can write"));
  }
  lock.lock(LOCK_EX);
  if (fs::exists(folder / kMarkerFile) && fs::exists(folder / "bin/python")) return;

  const std::string staging = folder.filename().string() + ".staging-";
  for (const fs::path& old : match_folders(folder.parent_path(), staging + "*")) {
    fs::remove_all(old, error);
  }
  const fs::path staged = folder.parent_path() / absl::StrCat(staging, ::getpid());
  const absl::Cleanup clear = [&] { fs::remove_all(staged, error); };
  const auto started = fs::file_time_type::clock::now();
  fill(staged);
  fs::last_write_time(staged / kMarkerFile, started - std::chrono::hours(24));
  fs::remove_all(folder);
  fs::rename(staged, folder);
}

}  // namespace

PythonRequirements PythonRequirements::in(const fs::path& folder) {
  PythonRequirements found{.folder = folder};
  if (!fs::is_regular_file(folder / kRequirements)) return found;
  found.files = {kRequirements};
  const std::vector<fs::path> all = package_files(folder);
  // Such as a wheel, a folder of wheels, or a further list.
  for (std::size_t i = 0; i < found.files.size(); ++i) {
    const fs::path list = found.files[i];
    if (list.extension() != ".txt" && list.extension() != ".in") continue;
    std::string text = read_file(folder / list).value_or("");
    std::erase_if(text, [](char letter) { return letter == '\0' || letter == '\r'; });
    text = text::without_byte_order_mark(std::move(text));
    for (const auto word : absl::StrSplit(text, absl::ByAnyChar(" \t\n=\"'"), absl::SkipEmpty())) {
      const fs::path named = (list.parent_path() / std::string(word)).lexically_normal();
      for (const fs::path& file : all) {
        const bool is_named = file == named || file.string().starts_with((named / "").string());
        if (is_named && std::ranges::count(found.files, file) == 0) found.files.push_back(file);
      }
    }
  }
  return found;
}

fs::path python_sdk(const Installation& holm) { return holm.sdk_library.parent_path() / "python"; }

PythonEnvironment::PythonEnvironment(const fs::path& cache, const fs::path& sdk,
                                     std::vector<PythonRequirements> requirements, bool with_pytest)
    : python_(choose_python()),
      sdk_(sdk),
      requirements_(std::move(requirements)),
      with_pytest_(with_pytest) {
  std::erase_if(requirements_, [](const PythonRequirements& one) { return one.files.empty(); });
  Digest key;
  key.add(kEnvironmentFormat).add(python_.string()).add_file(sdk / kRequirements);
  base_ = cache / "python" / key.hex();
  for (const PythonRequirements& one : requirements_) describe_files(key, one.folder, one.files);
  if (with_pytest) key.add("pytest");
  folder_ = cache / "python" / key.hex();
}

std::set<fs::path> PythonEnvironment::marker_files() const {
  return {base_ / kMarkerFile, folder_ / kMarkerFile};
}

void PythonEnvironment::make(const fs::path& scratch, Toolchain& toolchain) const {
  if (python_.empty()) {
    throw Error(
        "no Python; install python3 and python3-venv, or set HOLM_PYTHON to an interpreter");
  }
  make_once(base_, [&](const fs::path& staged) { make_base(staged, toolchain); });
  make_once(folder_, [&](const fs::path& staged) { make_layer(staged, scratch, toolchain); });
}

void PythonEnvironment::make_base(const fs::path& staged, Toolchain& toolchain) const {
  try {
    toolchain.run({.command = {python_, "-I", "-c", kVersionCheck}});
    toolchain.run({.command = {python_, "-I", "-m", "venv", staged}});
  } catch (const Error& error) {
    throw Error(absl::StrCat(error.what(), "\n", python_.string(),
                             " cannot make an environment for plugins; install python3-venv, or "
                             "set HOLM_PYTHON to another interpreter"));
  }
  std::vector<std::string> install = pip_install(staged);
  install.insert(install.end(), {"--prefer-binary", "-r", sdk_ / kRequirements});
  toolchain.run({.command = install});
}

void PythonEnvironment::make_layer(const fs::path& staged, const fs::path& scratch,
                                   Toolchain& toolchain) const {
  toolchain.run({.command = {base_ / "bin/python", "-I", "-m", "venv", "--without-pip", staged}});
  const fs::path own = site_packages(staged);
  write_file(own / "holm-base.pth", site_packages(base_).lexically_relative(own).string() + "\n");
  // So that pip fetches nothing for a list that names Holm itself.
  write_file(own / "holm-0.1.0.dist-info/METADATA",
             "Metadata-Version: 2.1\nName: holm\nVersion: 0.1.0\n");
  if (with_pytest_) {
    std::vector<std::string> install = pip_install(staged);
    install.emplace_back("pytest>=8");
    toolchain.run({.command = install});
  }
  // In copies, since pip builds a folder in place. The package's own list comes last, and wins.
  for (const PythonRequirements& one : requirements_) {
    const fs::path copy = scratch / "requirements";
    fs::remove_all(copy);
    copy_files(one.folder, one.files, copy);
    std::vector<std::string> install = pip_install(staged);
    install.insert(install.end(), {"numpy>=2", "-r", kRequirements});
    try {
      toolchain.run({.command = install, .directory = copy});
    } catch (const Error& error) {
      throw Error(absl::StrCat(error.what(), "\npip cannot install ",
                               (one.folder / kRequirements).string()));
    }
  }
}

}  // namespace holm::tools
