// The data/ folders.
#pragma once

#include <set>
#include <string>

#include "libs/content/records/checker.hpp"

namespace holm::content {

struct DataFile {
  fs::path path;
  const Source* source;
  bool extends;
};

/// By the name of the collection that they feed, whether or not the game has it.
std::map<std::string, std::vector<DataFile>> data_files(const Layout& layout);

/// With the fields of its extensions.
Shape whole_shape(const Collection& collection);

/// Fills `content.records`. Returns the collections that may have more records than could be read.
std::set<std::string> read_collections(DocumentCache& cache, LoadMode mode, Checker& checker,
                                       Findings& findings, Content& content);

/// What is wrong with `id`, as "cause; way out", if it cannot be one.
std::optional<std::string> error_in_id(const std::string& id);

}  // namespace holm::content
