#pragma once

#include <string>
#include <vector>

#include "plugins/content/library/layout.hpp"
#include "plugins/content/library/problems.hpp"

namespace holm::content {

struct Renaming {
  std::string collection;
  std::string from;
  std::string to;
  bool is_dry_run = false;
};

struct Renamed {
  /// The record's own id and each use, by file and then in the order of the text.
  std::vector<Place> places;
  std::size_t files = 0;
};

/// Changes a record's id and every use of it, and no other byte. Throws a Refusal, with no file
/// changed, unless the content would then say just what it said before.
Renamed rename(const Layout& layout, const Renaming& renaming);

}  // namespace holm::content
