#pragma once

#include "layout.hpp"

/// `highlighted` is the button under the pointer or with the focus, or null.
void draw_page(const Page& page, const Box* highlighted, float screen_width,
               holm::Writer<deps::renderer::Draw> draws);
