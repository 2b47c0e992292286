#include "rays.h"

#include <math.h>

double instance_translation(const Hit *hit, uint32_t axis) {
    return hit->is_box && axis == 0 ? SCENE_BOX_X : 0;
}

void search_read_ray(Search *search, Step *step, uint32_t flags, uint32_t ray) {
    *search = (Search){.flags = word_argument(step, flags) | search->constant_flags,
                       .constant_flags = search->constant_flags,
                       .nearest = real_argument(step, ray + 3),
                       .committed.distance = real_argument(step, ray + 7)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        search->origin[axis] = real_argument(step, ray + axis);
        search->direction[axis] = real_argument(step, ray + 4 + axis);
    }
    if (step->is_undefined && !step->thread->is_helper)
        step_fail(step, "a ray is undefined");
}

void search_start(Search *search, Step *step, uint32_t scene, uint32_t flags, uint32_t ray) {
    const View *view = view_argument(step, scene);
    bool sees_instances = argument(step, flags + 1) & 0xff;
    search_read_ray(search, step, flags, ray);
    search->scene = view ? view->storage : NULL;
    search->is_over = !view || !sees_instances;
}

Memory hit_attributes(Arena *arena, const Hit *hit) {
    size_t size = sizeof hit->barycentrics;
    return hit->is_box || hit->attributes.size
               ? hit->attributes
               : (Memory){arena_copy(arena, hit->barycentrics, size), arena_allocate(arena, size), size};
}

bool search_is_within(const Search *search, double distance) {
    return distance >= search->nearest && distance <= search->committed.distance;
}

void search_commit(Search *search, Hit hit) {
    search->committed = hit;
    search->is_over |= (search->flags & RAY_ACCEPT_FIRST_HIT) != 0;
}

static double triple_product(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// By Cramer's rule.
static Hit meet_triangle(const Search *search, uint32_t index) {
    const float *corners = (const float *)search->scene->bytes + 9 * index;
    double first[3], second[3], offset[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        first[axis] = corners[3 + axis] - corners[axis];
        second[axis] = corners[6 + axis] - corners[axis];
        offset[axis] = search->origin[axis] - corners[axis];
    }
    double determinant = triple_product(first, search->direction, second);
    double u = triple_product(offset, search->direction, second) / determinant;
    double v = triple_product(first, search->direction, offset) / determinant;
    double distance = triple_product(offset, first, second) / determinant;
    uint32_t culling = RAY_SKIP_TRIANGLES | (determinant > 0 ? RAY_CULL_FRONT_FACES : RAY_CULL_BACK_FACES);
    return (Hit){.exists =
                     u >= 0 && v >= 0 && u + v <= 1 && search_is_within(search, distance) && !(search->flags & culling),
                 .primitive = index,
                 .kind = determinant > 0 ? HIT_FRONT_FACE : HIT_BACK_FACE,
                 .distance = distance,
                 .barycentrics = {(float)u, (float)v}};
}

static Hit meet_box(const Search *search) {
    Hit hit = {.is_box = true, .distance = search->committed.distance};
    double enters = search->nearest, leaves = search->committed.distance;
    for (uint32_t axis = 0; axis < 3; axis++) {
        double start = search->origin[axis] - instance_translation(&hit, axis);
        double low = -start / search->direction[axis], high = (1 - start) / search->direction[axis];
        enters = fmax(enters, fmin(low, high));
        leaves = fmin(leaves, fmax(low, high));
    }
    hit.exists = enters <= leaves && !(search->flags & RAY_SKIP_BOXES);
    return hit;
}

bool search_advance(Search *search) {
    if (search->is_over || search->flags & (search->flags & RAY_FORCE_OPAQUE ? RAY_CULL_OPAQUE : RAY_CULL_NON_OPAQUE))
        return false;
    size_t triangles = search->scene->size / sizeof(float[3][3]);
    while (search->next_primitive <= triangles) {
        uint32_t index = search->next_primitive++;
        search->candidate = index < triangles ? meet_triangle(search, index) : meet_box(search);
        if (search->candidate.exists)
            return true;
    }
    return false;
}
