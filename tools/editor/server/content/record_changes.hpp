// What each thing that a user does to a record means for the files. Nothing is written here, and
// each function throws an Error or a RewriteError to say why it cannot be done.
#pragma once

#include "tools/editor/server/content/workspace.hpp"

namespace holm::editor {

/// The file that a value of `field` goes to. It may not exist yet.
fs::path file_for_field(const Catalogue& catalogue, const Entry& entry, const std::string& field);

/// The lists that a new record can join, the likeliest first. That one may not exist yet.
std::vector<fs::path> files_for_new_record(const Catalogue& catalogue,
                                           const content::Collection& collection);

/// With no value, the field is removed.
Change set_field(const Catalogue& catalogue, const Entry& entry, const std::string& field,
                 const Json::Value* value);

/// `path` is a list of names and indices. It leads from the record to an item of a list, or for a
/// rename to a member of an object. Unlike new values, these tell equal items apart.
Change move_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path,
                 std::size_t to);
Change remove_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path);
Change rename_item(const Catalogue& catalogue, const Entry& entry, const Json::Value& path,
                   const std::string& name);

/// `file` is one of files_for_new_record(), as messages show it, or empty for the first.
Change add_record(const Catalogue& catalogue, const content::Collection& collection,
                  const Json::Value& record, const std::string& file);
Change clone_record(const Catalogue& catalogue, const Entry& entry, const std::string& id);
Change delete_record(const Catalogue& catalogue, const Entry& entry);
Change rename_record(const Catalogue& catalogue, const Entry& entry, const std::string& id);

/// The places outside the record that name it.
std::vector<text::Place> uses_of(const Catalogue& catalogue, const Entry& entry);

}  // namespace holm::editor
