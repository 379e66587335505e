// data/holm.renames: the renames that a source's records have had, which saves follow.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libs/content/layout.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {

class Document;
class DocumentCache;

struct PastRename {
  /// In milliseconds since 1970. Unlike a count, it keeps the order when the histories of several
  /// packages or branches meet.
  std::int64_t time = 0;
  std::string collection;
  std::string from;
  std::string to;

  auto operator<=>(const PastRename&) const = default;
};

/// In order, without repeats.
using History = std::vector<PastRename>;

/// It may not exist.
fs::path history_file(const Source& source);

History read_history(const Document& document, Diagnostics& diagnostics);
/// That of all sources together.
History read_history(DocumentCache& cache, Diagnostics& diagnostics);

/// What read_history() reads.
std::string history_text(const History& history);

}  // namespace holm::content
