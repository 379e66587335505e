// The tools write JSON as the content library does.
#pragma once

#include "libs/text/json_text.hpp"

namespace holm::tools {

using content::append_json_number;
using content::append_json_string;
using content::json_string;
using content::utf8_length;

}  // namespace holm::tools
