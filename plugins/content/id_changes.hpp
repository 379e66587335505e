// What the history of renames makes of an id. The results refer to their arguments.
#pragma once

#include <string_view>

#include "libs/content/rename/history.hpp"
#include "libs/content/rename/respelling.hpp"
#include "value_writer.hpp"

/// Empty for a text that is no history, as is that of a save from before there were any.
holm::content::History history_in(std::string_view text);

/// For ids that were stored when the history was `before`. Empty if that is the history of `store`.
holm::content::NewId changes_since(const holm::content::History& before, const ContentStore& store,
                                   RecordIndex& index);

/// For ids of unknown age, such as those in an event that was waiting when the game was saved. Only
/// one that no record has now is taken for a former id.
holm::content::NewId changes_of_missing_ids(const ContentStore& store, RecordIndex& index);
