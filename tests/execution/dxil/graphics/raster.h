// A point, line or triangle on the target, with one sample at the middle of each pixel.
#pragma once

#include "graphics.h"

typedef struct Raster {
    const Primitive *primitive;
    double corners[3][4]; // x and y in pixels, the depth, and clip space's w
} Raster;

// Returns false if nothing of it can be seen.
bool raster_start(Raster *raster, Machine *machine, const Primitive *primitive, VkExtent3D extent);
bool raster_covers(const Raster *raster, const double position[2]);
bool raster_is_front_facing(const Raster *raster);
// Each corner's share at a position, which may lie outside.
void raster_weights(const Raster *raster, const double position[2], bool has_perspective, double weights[3]);
// A component of SV_Position.
double raster_position(const Raster *raster, const double position[2], uint32_t component);
