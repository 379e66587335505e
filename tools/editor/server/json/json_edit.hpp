// Changes to a JSON file that leave all other bytes alone. New text follows its neighbours' style,
// a comment moves with its element, and one is removed only with a value that it is inside.
//
// Each function gives the whole new file. `old` and `list` are parts of the document's root.
#pragma once

#include <string>

#include "libs/content/documents/document.hpp"

namespace holm::editor {

using content::Document;

/// As JSON means it: 1.0 is 1.
bool is_same(const Json::Value& left, const Json::Value& right);

/// Only the parts that differ are written. New members come last, in the order of their offsets.
std::string with_value(const Document& document, const Json::Value& old, const Json::Value& wanted);

std::string with_element(const Document& document, const Json::Value& list, std::size_t index,
                         const Json::Value& element);
/// A copy of an element, as it was typed but for what differs in `wanted`, follows it.
std::string with_copy(const Document& document, const Json::Value& list, std::size_t index,
                      const Json::Value& wanted);
std::string without_element(const Document& document, const Json::Value& list, std::size_t index);
/// The element at `from` ends up at `to`.
std::string with_element_moved(const Document& document, const Json::Value& list, std::size_t from,
                               std::size_t to);
std::string with_member_renamed(const Document& document, const Json::Value& member,
                                const std::string& name);

}  // namespace holm::editor
