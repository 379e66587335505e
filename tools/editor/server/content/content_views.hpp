// A game's content as the page shows it. app/content/types.ts describes each result.
#pragma once

#include "tools/editor/server/content/workspace.hpp"

namespace holm::editor {

Json::Value game_json(Workspace& workspace);
Json::Value record_json(const Catalogue& catalogue, const Entry& entry);

struct RecordSearch {
  std::string collection;  ///< Empty for all.
  /// Each must be part of a string or a number in the record, in either case.
  std::string words;
  std::size_t limit = 0;
  bool with_values = false;
};

/// Those that match by their ids come first.
Json::Value records_json(const Catalogue& catalogue, const RecordSearch& search);

}  // namespace holm::editor
