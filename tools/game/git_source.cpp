#include "tools/game/git_source.hpp"

namespace holm::tools {
namespace {

// Git would take a leading '-' for an option.
std::optional<std::string> read_git_argument(const Setting& setting, const std::string& wanted) {
  const std::optional<LocatedText> word = setting.word();
  if (!word) return std::nullopt;
  if (!word->text.empty() && !word->text.starts_with('-')) return word->text;
  setting.refuse(wanted);
  return std::nullopt;
}

}  // namespace

std::optional<GitSource> GitSource::read(const Setting& table, const fs::path& folder,
                                         const fs::path& game_folder, ErrorList& errors) {
  const Setting* git = table.find("git");
  const Setting* rev = table.find("rev");
  if (git == nullptr) {
    if (rev != nullptr)
      errors.add(rev->place(), R"("rev" is set but "git" is not; add git = "ADDRESS")");
    return std::nullopt;
  }
  const auto address = read_git_argument(*git, "the address or the path of a repository");
  const auto revision =
      rev != nullptr ? read_git_argument(*rev, "a branch, a tag or a commit") : "";
  if (!address || !revision) return std::nullopt;
  GitSource source{*address, *revision};
  if (source.is_relative()) {
    source.address = (folder / *address).lexically_normal().lexically_relative(game_folder);
  }
  return source;
}

// As for git itself, a colon before the first slash marks a URL or "host:path".
bool GitSource::is_relative() const {
  return !address.starts_with('/') && address.find(':') >= address.find('/');
}

std::string GitSource::text() const { return rev.empty() ? address : address + " at " + rev; }

}  // namespace holm::tools
