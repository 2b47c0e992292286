// Rays through the scene that a test gives: an instance of triangles, and an instance of one box.
#pragma once

#include "dxil/handles.h"

typedef enum RayFlag {
    RAY_FORCE_OPAQUE = 0x1,
    RAY_ACCEPT_FIRST_HIT = 0x4,
    RAY_SKIP_CLOSEST_HIT = 0x8,
    RAY_CULL_BACK_FACES = 0x10,
    RAY_CULL_FRONT_FACES = 0x20,
    RAY_CULL_OPAQUE = 0x40,
    RAY_CULL_NON_OPAQUE = 0x80,
    RAY_SKIP_TRIANGLES = 0x100,
    RAY_SKIP_BOXES = 0x200,
} RayFlag;

enum { HIT_FRONT_FACE = 0xfe, HIT_BACK_FACE };

typedef struct Hit {
    bool exists, is_box;
    uint32_t primitive, kind;
    double distance;
    float barycentrics[2];
    Memory attributes; // from an intersection shader
} Hit;

// The state of a ray query or of TraceRay, or the value of a hit object.
typedef struct Search {
    const Storage *scene;
    uint32_t flags, constant_flags;
    double origin[3], direction[3], nearest;
    uint32_t next_primitive;
    bool is_over;
    bool is_nop;          // of a hit object
    uint32_t table_index; // likewise
    Hit candidate;
    Hit committed; // until there is one, its distance is the end of the ray
} Search;

typedef struct RayState {
    ARRAY(Search *) queries; // and hit objects; a handle is an index
    const uint32_t *launch_index;
    uint32_t depth;
    Search *search; // that the shader was called for
    const Hit *hit;
    bool ignores_hit;
} RayState;

// search.c. The numbers are the positions of arguments. The mask follows the flags, and a ray has eight arguments.
void search_start(Search *search, Step *step, uint32_t scene, uint32_t flags, uint32_t ray);
void search_read_ray(Search *search, Step *step, uint32_t flags, uint32_t ray);
Memory hit_attributes(Arena *arena, const Hit *hit);
// Sets the next candidate, or returns false.
bool search_advance(Search *search);
void search_commit(Search *search, Hit hit);
bool search_is_within(const Search *search, double distance);
// Along an axis, from the hit's instance to the world.
double instance_translation(const Hit *hit, uint32_t axis);

// queries.c. The query or hit object that the first argument names.
Search *query_argument(Step *step);
// Makes the step's result a handle to a copy.
void set_query_result(Step *step, Search search);

// pipeline.c
void run_ray_generation(Machine *machine);
// All of TraceRay, whose arguments the step has, but for its last shader; and that shader.
Search find_closest_hit(Step *step);
void shade_hit_or_miss(Step *step, Search *search, Memory payload);
