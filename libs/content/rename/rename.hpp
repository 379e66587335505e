#pragma once

#include <string>
#include <vector>

#include "libs/content/layout.hpp"
#include "libs/content/rename/journal.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {

struct Content;

struct Renaming {
  std::string collection;
  std::string from;
  std::string to;
  bool is_dry_run = false;
};

struct Renamed {
  /// The record's own id and each use, by file and then in the order of the text.
  std::vector<Place> places;
  /// Those that have the places, and then the history of renames.
  std::vector<Rewrite> files;
};

/// Changes a record's id and every use of it, and adds the rename to the history. Throws a
/// RewriteError, with no file changed, unless the content would then say just what it said before.
Renamed rename(const Layout& layout, const Renaming& renaming);

/// Throws a RewriteError if an error may hide a use of `id`.
void check_no_hidden_use(const Content& content, const std::string& id);
/// Throws a RewriteError if `id` is taken, or cannot be one.
void check_new_id(const Content& content, const std::string& collection, const std::string& id);
/// Its mode counts also for root.
bool is_read_only(const fs::path& file);

}  // namespace holm::content
