// Puts other ids in the places of a text that name records.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "libs/content/content.hpp"
#include "libs/content/schemas/rules.hpp"

namespace holm::content {

/// Gives the id that is to stand for `id`, which may be the same.
using NewId = std::function<std::string(const std::string& collection, const std::string& id)>;

/// The bytes to put in the place of `use`, so that it names `id`.
std::string spelling_of(const Use& use, const std::string& id);

/// For a text outside the files, which all of `rules` are about. Each use changes once, however
/// many rules find it.
std::string with_new_ids(const std::string& text, std::span<const ReferenceRule* const> rules,
                         const Schemas& schemas, const NewId& new_id);
/// The same for the JSON of a list of effects.
std::string effects_with_new_ids(const std::string& json, const Schemas& schemas,
                                 const NewId& new_id);

}  // namespace holm::content
