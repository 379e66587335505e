#include "tools/packages/git_checkouts.hpp"

#include <absl/strings/str_cat.h>

#include "tools/os/error.hpp"
#include "tools/os/process.hpp"
#include "tools/packages/folders.hpp"

namespace holm::tools {
namespace {

struct Answer {
  bool ok = false;
  std::string output;
};

// In a git hook, these variables would point git at the user's own repository. The user's line
// endings would change the package's hash.
Answer git(const fs::path& directory, const std::vector<std::string>& arguments) {
  const Transcript transcript;
  Launch launch{.command = {"env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE",
                            "git", "-c", "core.autocrlf=false", "-c", "core.eol=lf"},
                .directory = directory,
                .output = transcript.descriptor()};
  launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
  const bool ok = Process(launch).wait().ok();
  return {ok, transcript.text()};
}

void require(const Answer& answer, const GitSource& source) {
  if (answer.ok) return;
  throw Error(absl::StrCat("cannot fetch ", quote(source.address),
                           "; check the address, and your access to it\n", answer.output));
}

std::optional<std::string> find_commit(const fs::path& clone, const std::string& rev) {
  for (const char* prefix : {"", "origin/"}) {
    const Answer found =
        git(clone, {"rev-parse", "--verify", "--quiet", prefix + rev + "^{commit}"});
    // A warning may come first.
    if (found.ok) return found.output.substr(found.output.rfind('\n') + 1);
  }
  return std::nullopt;
}

}  // namespace

Checkout check_out(const GitSource& source, const std::string& commit, const BuildStore& game,
                   const std::function<void(const std::string&)>& progress) {
  const fs::path home = game.base() / "build/git";
  if (!commit.empty() && fs::is_directory(home / commit)) return {home / commit, commit};
  if (find_program("git").empty()) throw Error("this package needs git; install it");

  progress("Fetching " + source.text());
  const fs::path clone = game.stage(".git-clone");
  require(git(game.base(), {"clone", "--quiet", "--no-checkout", "--origin", "origin", "--",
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
  require(git(clone, {"checkout", "--quiet", "--detach", *found}), source);
  if (fs::exists(clone / ".gitmodules")) {
    require(git(clone, {"submodule", "--quiet", "update", "--init", "--recursive"}), source);
  }
  fs::remove_all(clone / ".git");
  replace_folder(home / *found, clone);
  return {home / *found, *found};
}

}  // namespace holm::tools
