#include "tools/fetch/git_checkouts.hpp"

#include <absl/strings/str_cat.h>

#include "tools/os/error.hpp"
#include "tools/os/process.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

struct Answer {
  bool ok = false;
  std::string output;

  /// A warning may come before it.
  [[nodiscard]] std::string last_line() const { return output.substr(output.rfind('\n') + 1); }
};

// What a commit's files hold must not depend on the user's settings, since the lock has their hash.
// Git LFS is set up here in case the user has not done so, and would write to their hooks.
constexpr const char* kSettings[] = {
    "core.autocrlf=false",      "core.eol=lf",
    "core.hooksPath=/dev/null", "filter.lfs.process=git-lfs filter-process",
    "filter.lfs.required=true", "lfs.fetchinclude=",
    "lfs.fetchexclude=",        "lfs.skipdownloaderrors=false"};
// In a git hook, the first three would point git at the user's own repository.
constexpr const char* kIgnoredVariables[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                             "GIT_LFS_SKIP_SMUDGE", "GIT_LFS_SKIP_DOWNLOAD_ERRORS"};

Answer git(const fs::path& directory, const std::vector<std::string>& arguments) {
  const CapturedOutput captured;
  Launch launch{.command = {"env"}, .directory = directory, .output = captured.descriptor()};
  std::vector<std::string>& command = launch.command;
  for (const char* variable : kIgnoredVariables) command.insert(command.end(), {"-u", variable});
  command.emplace_back("git");
  for (const char* setting : kSettings) command.insert(command.end(), {"-c", setting});
  command.insert(command.end(), arguments.begin(), arguments.end());
  const bool ok = Process(launch).wait().ok();
  return {ok, captured.text()};
}

void require(const Answer& answer, const GitSource& source) {
  if (answer.ok) return;
  if (answer.output.find("git-lfs") != std::string::npos && find_program("git-lfs").empty()) {
    throw Error(quote(source.address) + " keeps files in Git LFS; install git-lfs");
  }
  throw Error(absl::StrCat("cannot fetch ", quote(source.address),
                           "; check the address, and your access to it\n", answer.output));
}

std::optional<std::string> find_commit(const fs::path& clone, const std::string& rev) {
  for (const char* prefix : {"", "origin/"}) {
    const Answer found =
        git(clone, {"rev-parse", "--verify", "--quiet", prefix + rev + "^{commit}"});
    if (found.ok) return found.last_line();
  }
  return std::nullopt;
}

// Git refuses a submodule on this machine, since a stranger's repository could copy the user's own
// that way. So each level is fetched by itself, and only a repository that is local may name one.
void fetch_submodules(const fs::path& repository, const GitSource& source) {
  if (!fs::exists(repository / ".gitmodules")) return;
  const Answer origin = git(repository, {"remote", "get-url", "origin"});
  require(origin, source);
  std::vector<std::string> update{"submodule", "--quiet", "update", "--init"};
  if (origin.last_line().starts_with('/') || origin.last_line().starts_with("file://")) {
    update.insert(update.begin(), {"-c", "protocol.file.allow=always"});
  }
  require(git(repository, update), source);
  for (fs::recursive_directory_iterator at(repository), end; at != end; ++at) {
    const bool is_submodule = !at->is_symlink() && fs::is_regular_file(at->path() / ".git");
    if (is_submodule || at->path().filename() == ".git") at.disable_recursion_pending();
    if (is_submodule) fetch_submodules(*at, source);
  }
}

}  // namespace

Checkout check_out(const GitSource& source, const std::string& commit, const fs::path& game_folder,
                   const std::function<fs::path()>& stage,
                   const std::function<void(const std::string&)>& progress) {
  const fs::path home = game_folder / "build/git";
  if (!commit.empty() && fs::is_directory(home / commit)) return {home / commit, commit};
  if (find_program("git").empty()) throw Error("this package needs git; install it");

  progress("Fetching " + source.text());
  const fs::path clone = stage();
  require(git(game_folder, {"clone", "--quiet", "--no-checkout", "--origin", "origin", "--",
                            source.address, clone}),
          source);
  const std::string rev = source.rev.empty() ? "HEAD" : source.rev;
  const std::optional<std::string> found = find_commit(clone, commit.empty() ? rev : commit);
  if (!found) {
    throw Error(commit.empty()
                    ? absl::StrCat(quote(source.address), " has no branch, tag or commit ",
                                   quote(rev), R"(; set "rev" to one that it has)")
                    : absl::StrCat(quote(source.address), " has lost the commit ", commit,
                                   " that holm.lock names; `holm update` moves on to ",
                                   quote(rev)));
  }
  require(git(clone, {"checkout", "--quiet", "--no-recurse-submodules", "--detach", *found}),
          source);
  fetch_submodules(clone, source);
  fs::remove_all(clone / ".git");
  replace_folder(home / *found, clone);
  return {home / *found, *found};
}

}  // namespace holm::tools
