#include "tools/editor/server/workspace.hpp"

#include <absl/strings/str_cat.h>
#include <fcntl.h>

#include <set>

#include "libs/content/rename/journal.hpp"
#include "tools/os/file.hpp"

namespace holm::editor {
namespace {

constexpr std::size_t kMostUndoBytes = std::size_t{256} << 20U;

// A journal holds only changes to files that exist. A file that comes or goes passes through this
// text, which means the same as none.
constexpr const char* kNoRecords = "[]\n";

// Resolving waits for a build that is under way, so it is done only when this has changed.
std::string packages_stamp(const content::Layout& layout) {
  std::vector<fs::path> files{layout.game / "game.toml", layout.game / "holm.lock"};
  std::set<fs::path> shelves{layout.game / "plugins"};
  std::string stamp;
  for (const content::Source& source : layout.sources) {
    if (!source.is_editable) continue;
    stamp += content::has_content(source.folder) ? '+' : '-';
    if (!source.package.empty()) shelves.insert(source.folder.parent_path());
  }
  std::error_code ignored;
  for (const fs::path& shelf : shelves) {
    for (const auto& folder : fs::directory_iterator(shelf, ignored))
      files.push_back(folder.path() / "manifest.toml");
  }
  return stamp + content::stamp_of(files);
}

std::string files_stamp(const content::Layout& layout) {
  std::string stamp;
  for (const content::Source& source : layout.sources) {
    if (source.is_editable) stamp += content::stamp_of(content::files_under(source.folder));
  }
  return stamp;
}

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

Workspace::Workspace(Resolve resolve)
    : resolve_(std::move(resolve)),
      game_(resolve_()),
      packages_stamp_(packages_stamp(game_.layout)) {}

const Catalogue& Workspace::look() {
  if (std::string stamp = packages_stamp(game_.layout); stamp != packages_stamp_) {
    packages_stamp_ = std::move(stamp);
    catalogue_.reset();
    try {
      game_ = resolve_();
      fault_.clear();
    } catch (const tools::Error& error) {
      fault_ = error.what();
    }
  }
  if (std::string stamp = files_stamp(game_.layout); !catalogue_ || stamp != files_stamp_) {
    catalogue_ = std::make_unique<Catalogue>(game_.layout);
    files_stamp_ = std::move(stamp);
    ++revision_;
  }
  return *catalogue_;
}

void Workspace::write(const Change& change) {
  const content::Layout& layout = game_.layout;
  content::Problems ignored;
  const content::Turn turn(layout, content::Turn::For::kWriting, ignored);
  // Time stamps are too coarse to tell two quick changes apart, whoever made the second.
  files_stamp_.clear();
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
  turn.rewrite(rewrites);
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
  look();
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
