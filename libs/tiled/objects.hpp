// Objects and custom properties.
#pragma once

#include "libs/tiled/element.hpp"

namespace holm::tiled {

/// Those of the element, over any `inherited` ones of the same names.
Properties read_properties(const Element& element, Properties inherited = {});
Properties merged(Properties inherited, const Properties& own);

/// What the element leaves out is as in `object`, its template.
Object read_object(const Element& element, Object object = {});

}  // namespace holm::tiled
