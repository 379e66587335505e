// The names from libs/text that the tools use throughout.
#pragma once

#include "libs/text/diagnostic.hpp"
#include "libs/text/encoding.hpp"
#include "libs/text/json_writer.hpp"
#include "libs/text/wording.hpp"

namespace holm::tools {

using text::append_json_number;
using text::append_json_string;
using text::Diagnostic;
using text::Diagnostics;
using text::is_utf8;
using text::json_string;
using text::Place;
using text::quote;
using text::quote_all;
using text::suggest;
using text::suggest_or_list;

}  // namespace holm::tools
