#pragma once

#include <json/value.h>

#include "libs/content/schemas/shape.hpp"

namespace holm::editor {

/// The `Shape` of app/shapes.ts, from which a form is made. The fields of `oneOf`, `then` and the
/// like join the object's own, as optional ones.
Json::Value shape_json(const content::Shape& shape);

}  // namespace holm::editor
