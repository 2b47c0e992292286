// What the operations on buffers borrow from those on textures.
#pragma once

#include "texels.h"

// In the first level, from the coordinates that start at the argument `first`.
TexelAddress texel_address_argument(Step *step, const View *view, uint32_t first);
void get_texture_dimensions(Step *step, const View *view);
