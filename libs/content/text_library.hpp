// The names from libs/text that this library uses throughout.
#pragma once

#include "libs/text/diagnostic.hpp"
#include "libs/text/json_writer.hpp"
#include "libs/text/wording.hpp"

namespace holm::content {

using text::Diagnostic;
using text::Diagnostics;
using text::json_string;
using text::Place;
using text::quote;
using text::quote_all;
using text::suggest;
using text::suggest_or_list;

}  // namespace holm::content
