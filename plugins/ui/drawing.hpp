#pragma once

#include "layout.hpp"

/// `lit` is the button under the pointer or with the focus, or null.
void paint(const Page& page, const Box* lit, float screen_width,
           holm::Writer<deps::renderer::Draw> draws);
