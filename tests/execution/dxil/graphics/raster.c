#include "raster.h"

#include <math.h>

static double real_component(const Vertex *vertex, const Element *element, uint32_t index) {
    uint32_t row = element->row + index / element->columns, column = element->column + index % element->columns;
    return real_from_bits(vertex->registers[row][column].bits, 32);
}

static bool is_culled(const Primitive *primitive) {
    FOR_EACH(const Element, element, primitive->vertices[0]->signature) {
        for (uint32_t i = 0; element->semantic == SEMANTIC_CULL_DISTANCE && i < element->rows * element->columns; i++) {
            uint32_t outside = 0;
            for (uint32_t corner = 0; corner < primitive->count; corner++)
                outside += real_component(primitive->vertices[corner], element, i) < 0;
            if (outside == primitive->count)
                return true;
        }
    }
    return false;
}

static void place_corner(Machine *machine, const Vertex *vertex, VkExtent3D extent, double corner[4]) {
    const Scalar *position = vertex_system_value(vertex, SEMANTIC_POSITION);
    for (uint32_t i = 0; i < 4; i++) {
        if (!position || position[i].undefined)
            machine_fail(machine, "a vertex's position is undefined");
        corner[i] = position ? real_from_bits(position[i].bits, 32) : 0;
    }
    if (!(corner[3] > 0))
        machine_lacks(machine, "the clipping of vertices behind the eye");
    corner[0] = (corner[0] / corner[3] + 1) / 2 * extent.width;
    corner[1] = (corner[1] / corner[3] + 1) / 2 * extent.height;
    corner[2] /= corner[3];
}

bool raster_start(Raster *raster, Machine *machine, const Primitive *primitive, VkExtent3D extent) {
    *raster = (Raster){.primitive = primitive};
    if (primitive->count > 3)
        machine_lacks(machine, "adjacency without a geometry shader");
    for (uint32_t i = 0; i < primitive->count && !machine_has_stopped(machine); i++)
        place_corner(machine, primitive->vertices[i], extent, raster->corners[i]);
    return !machine_has_stopped(machine) && !is_culled(primitive);
}

// Twice the signed area of the triangle that a point makes with the edge across from a corner.
static double edge_function(const Raster *raster, uint32_t corner, const double point[2]) {
    const double *from = raster->corners[(corner + 1) % 3], *to = raster->corners[(corner + 2) % 3];
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

static double doubled_area(const Raster *raster) {
    return edge_function(raster, 0, raster->corners[0]);
}

bool raster_is_front_facing(const Raster *raster) {
    return raster->primitive->count < 3 || doubled_area(raster) < 0;
}

static uint32_t major_axis(const Raster *raster) {
    return fabs(raster->corners[1][1] - raster->corners[0][1]) > fabs(raster->corners[1][0] - raster->corners[0][0]);
}

void raster_weights(const Raster *raster, const double position[2], bool has_perspective, double weights[3]) {
    uint32_t count = raster->primitive->count, axis = major_axis(raster);
    double along =
        count == 2 ? (position[axis] - raster->corners[0][axis]) / (raster->corners[1][axis] - raster->corners[0][axis])
                   : 0;
    double sum = 0;
    weights[1] = weights[2] = 0;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = count == 3 ? edge_function(raster, i, position) : i ? along : 1 - along;
        weights[i] /= has_perspective ? raster->corners[i][3] : 1;
        sum += weights[i];
    }
    for (uint32_t i = 0; i < count; i++)
        weights[i] /= sum;
}

double raster_position(const Raster *raster, const double position[2], uint32_t component) {
    double weights[3], sum = 0;
    raster_weights(raster, position, component == 3, weights);
    for (uint32_t i = 0; i < raster->primitive->count; i++)
        sum += weights[i] * raster->corners[i][component];
    return sum;
}

// A position on an edge belongs to the triangle that lies to its right, or else below it.
static bool is_in_triangle(const Raster *raster, const double position[2]) {
    double sign = copysign(1, doubled_area(raster));
    for (uint32_t corner = 0; corner < 3; corner++) {
        double here = sign * edge_function(raster, corner, position);
        double right = sign * edge_function(raster, corner, (double[]){position[0] + 1, position[1]});
        double below = sign * edge_function(raster, corner, (double[]){position[0], position[1] + 1});
        if ((here != 0 ? here : right != 0 ? right : below) <= 0)
            return false;
    }
    return true;
}

// A line has one pixel for each step along its major axis, but none for its end.
static bool is_on_point_or_line(const Raster *raster, const double position[2]) {
    double weights[3];
    raster_weights(raster, position, false, weights);
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (floor(raster_position(raster, position, axis)) != floor(position[axis]))
            return false;
    }
    return weights[1] >= 0 && weights[1] < 1;
}

static bool is_clipped(const Raster *raster, const double position[2]) {
    const Primitive *primitive = raster->primitive;
    double weights[3], depth = raster_position(raster, position, 2);
    raster_weights(raster, position, true, weights);
    FOR_EACH(const Element, element, primitive->vertices[0]->signature) {
        for (uint32_t i = 0; element->semantic == SEMANTIC_CLIP_DISTANCE && i < element->rows * element->columns; i++) {
            double distance = 0;
            for (uint32_t corner = 0; corner < primitive->count; corner++)
                distance += weights[corner] * real_component(primitive->vertices[corner], element, i);
            if (distance < 0)
                return true;
        }
    }
    return rounded(depth, 32) < 0 || rounded(depth, 32) > 1;
}

bool raster_covers(const Raster *raster, const double position[2]) {
    return (raster->primitive->count == 3 ? is_in_triangle : is_on_point_or_line)(raster, position) &&
           !is_clipped(raster, position);
}
