// A list of effects, between the form that data files have and the one that code has.
#pragma once

#include <json/value.h>

#include "libs/content/schemas/schemas.hpp"
#include "types.hpp"

/// Whether its values are JSON strings.
bool is_text(const holm::content::Shape& shape);

/// `json` has been checked. Its nulls are left out.
holm::List<Effect> effects_from(const holm::content::Schemas& schemas, const Json::Value& json);

/// Still to be checked. Throws std::invalid_argument for what no JSON can hold.
Json::Value json_from(const holm::content::Schemas& schemas, const holm::List<Effect>& effects);
