// A game's files, followed as they change, and the editor's own changes, which can be undone.
#pragma once

#include <deque>
#include <functional>
#include <holm/polling/file_poller.hpp>
#include <memory>

#include "tools/editor/server/content/catalogue.hpp"
#include "tools/os/error.hpp"

namespace holm::editor {

/// A file is not as the user last saw it, so nothing was written.
class Conflict : public tools::Error {
 public:
  using Error::Error;
};

struct Change {
  struct File {
    fs::path path;
    /// Empty where there is no file.
    std::optional<std::string> before;
    std::optional<std::string> after;
  };

  std::string name;  ///< Such as `the change to "wand"`.
  std::vector<File> files;
  /// The record to show afterwards, and after an undo. An id may be empty.
  std::string collection;
  std::string id_before;
  std::string id_after;
};

class Workspace {
 public:
  struct Game {
    std::string name;
    content::Layout layout;
  };
  /// Reads game.toml and the manifests, or throws an Error.
  using Resolve = std::function<Game()>;

  explicit Workspace(Resolve resolve);

  /// As the files are now. It lives until the next call.
  const Catalogue& refresh();
  /// Changes whenever look() has read the files again.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] const std::string& name() const { return game_.name; }
  [[nodiscard]] const content::Layout& layout() const { return game_.layout; }
  /// What is wrong with game.toml or a manifest. The last good packages then stay.
  [[nodiscard]] const std::string& error() const { return error_; }

  /// Each writes all the files or none, and throws an Error or a RewriteError to say why.
  void apply(Change change);
  /// These give what they did, as a change of its own.
  Change undo();
  Change redo();

  /// Empty if there is nothing to undo or redo.
  [[nodiscard]] std::string next_undo() const { return done_.empty() ? "" : done_.back().name; }
  [[nodiscard]] std::string next_redo() const { return undone_.empty() ? "" : undone_.back().name; }

 private:
  bool poll_packages();
  bool poll_content();
  void write(const Change& change);
  Change reverse(std::deque<Change>& from, std::deque<Change>& to);

  Resolve resolve_;
  Game game_;
  std::string error_;
  polling::FilePoller package_files_;
  std::vector<bool> have_content_;  ///< Of each editable source, since it implies a dependency.
  polling::FilePoller content_files_;
  bool has_written_ = false;
  std::unique_ptr<const Catalogue> catalogue_;
  std::uint64_t revision_ = 0;
  std::deque<Change> done_;
  std::deque<Change> undone_;
};

}  // namespace holm::editor
