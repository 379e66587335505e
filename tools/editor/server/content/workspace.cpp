#include "tools/editor/server/content/workspace.hpp"

#include <absl/strings/str_cat.h>
#include <fcntl.h>

#include <algorithm>
#include <set>
#include <utility>

#include "libs/content/rename/journal.hpp"
#include "tools/os/file.hpp"

namespace holm::editor {
namespace {

constexpr std::size_t kMostUndoBytes = std::size_t{256} << 20U;

// A journal holds only changes to files that exist. A file that comes or goes passes through this
// text, which means the same as none.
constexpr const char* kNoRecords = "[]\n";

std::size_t bytes_in(const Change& change) {
  std::size_t bytes = 0;
  for (const auto& [path, before, after] : change.files)
    bytes += (before ? before->size() : 0) + (after ? after->size() : 0);
  return bytes;
}

void create_empty(const fs::path& path) {
  fs::create_directories(path.parent_path());
  const auto file = tools::Descriptor::open(path, O_WRONLY | O_CREAT | O_EXCL);
  if (!file || !tools::write_all(file.get(), kNoRecords))
    throw tools::os_error("cannot write " + path.string());
}

}  // namespace

Workspace::Workspace(Resolve resolve) : resolve_(std::move(resolve)), game_(resolve_()) {
  poll_packages();
}

// Resolving waits for a build that is under way, so it is done only when this finds a change.
bool Workspace::poll_packages() {
  const content::Layout& layout = game_.layout;
  std::vector<fs::path> files{layout.game / "game.toml", layout.game / "holm.lock"};
  std::set<fs::path> parents{layout.game / "plugins"};
  std::vector<bool> have_content;
  for (const content::Source& source : layout.sources) {
    if (!source.is_editable) continue;
    have_content.push_back(content::has_content(source.folder));
    if (!source.package.empty()) parents.insert(source.folder.parent_path());
  }
  std::error_code ignored;
  for (const fs::path& parent : parents) {
    for (const auto& folder : fs::directory_iterator(parent, ignored))
      files.push_back(folder.path() / "manifest.toml");
  }
  const bool files_changed = package_files_.poll(files);
  return std::exchange(have_content_, have_content) != have_content || files_changed;
}

bool Workspace::poll_content() {
  std::vector<fs::path> files;
  for (const content::Source& source : game_.layout.sources) {
    if (source.is_editable)
      std::ranges::move(content::files_under(source.folder), std::back_inserter(files));
  }
  return content_files_.poll(files);
}

const Catalogue& Workspace::refresh() {
  if (poll_packages()) {
    catalogue_.reset();
    try {
      game_ = resolve_();
      error_.clear();
    } catch (const tools::Error& error) {
      error_ = error.what();
    }
  }
  if (poll_content() || has_written_ || !catalogue_) {
    // If this throws, the next call tries again.
    catalogue_.reset();
    catalogue_ = std::make_unique<Catalogue>(game_.layout);
    has_written_ = false;
    ++revision_;
  }
  return *catalogue_;
}

void Workspace::write(const Change& change) {
  const content::Layout& layout = game_.layout;
  text::Diagnostics ignored;
  const content::ContentLock lock(layout, content::ContentLock::For::kWriting, ignored);
  // Time stamps are too coarse to tell two quick changes apart, whoever made the second.
  has_written_ = true;
  for (const Change::File& file : change.files) {
    if (const auto why = catalogue_->why_locked(file.path)) throw tools::Error(*why);
    if (content::read_bytes(file.path) == file.before) continue;
    throw Conflict(layout.shown(file.path) + " has changed on disk, and is left as it is");
  }
  std::vector<content::Rewrite> rewrites;
  for (const auto& [path, before, after] : change.files) {
    if (!before) create_empty(path);
    rewrites.push_back(
        {fs::canonical(path), before.value_or(kNoRecords), after.value_or(kNoRecords)});
  }
  lock.rewrite(rewrites);
  for (const Change::File& file : change.files) {
    if (!file.after && !fs::is_symlink(file.path)) fs::remove(file.path);
  }
}

void Workspace::apply(Change change) {
  std::erase_if(change.files, [](const Change::File& file) { return file.before == file.after; });
  if (change.files.empty()) return;
  write(change);
  undone_.clear();
  done_.push_back(std::move(change));
  std::size_t bytes = 0;
  for (const Change& each : done_) bytes += bytes_in(each);
  for (; bytes > kMostUndoBytes && done_.size() > 1; done_.pop_front())
    bytes -= bytes_in(done_.front());
}

Change Workspace::reverse(std::deque<Change>& from, std::deque<Change>& to) {
  refresh();
  Change change = from.back();
  for (Change::File& file : change.files) std::swap(file.before, file.after);
  std::swap(change.id_before, change.id_after);
  try {
    write(change);
  } catch (const Conflict&) {
    // It would stand in the way of all earlier ones.
    from.pop_back();
    throw;
  }
  from.pop_back();
  return to.emplace_back(std::move(change));
}

Change Workspace::undo() {
  if (done_.empty()) throw tools::Error("there is nothing to undo");
  return reverse(done_, undone_);
}

Change Workspace::redo() {
  if (undone_.empty()) throw tools::Error("there is nothing to redo");
  return reverse(undone_, done_);
}

}  // namespace holm::editor
