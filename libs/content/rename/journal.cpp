#include "libs/content/rename/journal.hpp"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "libs/content/documents/document.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

constexpr const char* kJournal = ".holm-rename";
constexpr int kVersion = 1;

[[noreturn]] void fail(const char* verb, const fs::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw RewriteError(absl::StrCat("cannot ", verb, " ", path.string(), ": ", reason));
}

// One file is written at a time, so one name for each folder is enough.
fs::path draft_beside(const fs::path& path) { return path.parent_path() / ".holm-rename.new"; }

void sync_folder_of(const fs::path& path) {
  const int folder = ::open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  ::fsync(folder);
  ::close(folder);
}

void replace(const fs::path& path, const std::string& bytes) {
  const fs::path draft = draft_beside(path);
  ::unlink(draft.c_str());
  std::FILE* file = std::fopen(draft.c_str(), "wbxe");
  if (file == nullptr) fail("write", path);
  if (struct stat old{}; ::stat(path.c_str(), &old) == 0) {
    // Only root can give a file away, and some file systems have no modes.
    [[maybe_unused]] const int owned = ::fchown(::fileno(file), old.st_uid, old.st_gid);
    ::fchmod(::fileno(file), old.st_mode & ALLPERMS);
  }
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                       std::fflush(file) == 0 && ::fsync(::fileno(file)) == 0;
  if (std::fclose(file) != 0 || !written || ::rename(draft.c_str(), path.c_str()) != 0) {
    const int error = errno;
    ::unlink(draft.c_str());
    errno = error;
    fail("write", path);
  }
  sync_folder_of(path);
}

void discard(const fs::path& path) {
  if (::unlink(path.c_str()) != 0) fail("remove", path);
  sync_folder_of(path);
}

bool can_find(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

}  // namespace

ContentLock::ContentLock(const Layout& layout, For purpose, Diagnostics& diagnostics)
    : layout_(layout),
      journal_(layout.game / kJournal),
      folder_(::open(layout.game.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  lock(purpose == For::kWriting ? LOCK_EX : LOCK_SH);
  if (!can_find(journal_) && !can_find(draft_beside(journal_))) return;
  lock(LOCK_EX);
  try {
    undo(diagnostics);
  } catch (const RewriteError& refusal) {
    diagnostics.add({{kJournal},
                     "syntax",
                     absl::StrCat("a rename was cut short, and is not undone: ", refusal.what()),
                     "put that right, or restore the files and remove this one"});
  }
}

ContentLock::~ContentLock() { ::close(folder_); }

// The lock is on the folder itself, so it leaves nothing behind, and ends with its process.
void ContentLock::lock(int operation) const {
  while (::flock(folder_, operation) != 0 && errno == EINTR) continue;
}

void ContentLock::undo(Diagnostics& diagnostics) const {
  ::unlink(draft_beside(journal_).c_str());
  if (!can_find(journal_)) return;
  std::optional<std::string> bytes = read_bytes(journal_);
  if (!bytes) fail("read", journal_);
  const Document journal(kJournal, std::move(*bytes), Document::Format::kJson);
  const Json::Value* version = member_of(journal.root(), "version");
  if (version == nullptr || *version != kVersion) {
    throw RewriteError("the journal is damaged, or from a later Holm");
  }
  for (const Json::Value& file : journal.root()["files"]) {
    const auto text = [&](const char* key) {
      const Json::Value* value = member_of(file, key);
      if (value == nullptr || !value->isString()) throw RewriteError("the journal is damaged");
      return value->asString();
    };
    const fs::path path = fs::weakly_canonical(layout_.game / text("path"));
    ::unlink(draft_beside(path).c_str());
    const std::optional<std::string> now = read_bytes(path);
    const Json::Value* former = member_of(file, "before");
    const bool is_new = former != nullptr && former->isNull();
    const auto before = is_new ? std::nullopt : std::optional(text("before"));
    if (now == text("after")) {
      before ? replace(path, *before) : discard(path);
    } else if (now != before) {
      diagnostics.warn(
          {text("path")}, "reference",
          "a rename was cut short and undone, but this file was edited since and is left "
          "as it is; see that it has the old id");
    }
  }
  discard(journal_);
}

void ContentLock::rewrite(const std::vector<Rewrite>& files) const {
  const fs::path game = fs::canonical(layout_.game);
  std::string journal = absl::StrCat("{\"version\": ", kVersion, ", \"files\": [");
  for (const Rewrite& file : files) {
    absl::StrAppend(&journal, &file == files.data() ? "\n" : ",\n",
                    "{\"path\": ", json_string(file.path.lexically_relative(game).string()),
                    ", \"before\": ", file.before ? json_string(*file.before) : "null",
                    ", \"after\": ", json_string(file.after), "}");
  }
  replace(journal_, journal + "]}\n");
  try {
    for (const Rewrite& file : files) {
      if (read_bytes(file.path) != file.before) {
        throw RewriteError(file.path.string() + " was changed meanwhile; try again");
      }
      replace(file.path, file.after);
    }
    discard(journal_);
  } catch (const RewriteError&) {
    Diagnostics ignored;
    undo(ignored);
    throw;
  }
}

}  // namespace holm::content
