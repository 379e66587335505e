// The layouts that schemas stand for. plugins/content/value_writer.cpp puts values into them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "holm/v1/types.pb.h"
#include "libs/content/conditions/vocabulary.hpp"
#include "libs/content/schemas/shape.hpp"

namespace holm::tools {

/// Fields in order. Each name becomes an identifier, and one that is taken gains a final "_".
using Members = std::vector<std::pair<std::string, v1::Shape>>;

v1::Shape struct_shape(const std::string& name, const Members& members);
v1::Shape list_shape(v1::Shape element);
v1::Shape string_shape();
v1::Shape entity_shape();

/// One member for each field of `object`. The names of nested structs begin with `owner`.
Members members_of(const content::Shape& object, const std::string& owner);
Members members_of(const content::conditions::Word& word);

}  // namespace holm::tools
