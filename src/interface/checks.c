#include "interface/checks.h"

#include "base/stages.h"
#include "bundle/reflection_encode.h"

void checker_report(InterfaceChecker *checker, Fault fault) {
    checker->fault_count++;
    checker->reported.arena = checker->arena;
    const char *key = text_format(checker->arena, "%s:%u %s:%u %s", fault.place.file, fault.place.line,
                                  fault.other_place.file, fault.other_place.line, fault.message);
    MapEntry *entry = map_entry(&checker->reported, bytes_of(key));
    if (entry->value)
        return;
    entry->value = checker;
    diagnose(checker->diagnostics, fault.severity, fault.place, "%s", fault.message);
    if (fault.note)
        diagnose(checker->diagnostics, KILN_SEVERITY_NOTE, fault.other_place, "%s", fault.note);
    diagnose(checker->diagnostics, KILN_SEVERITY_NOTE, (KilnLocation){0}, "in shader '%s': %s",
             fault.job->group->shader, job_label(checker->arena, fault.job));
}

const char *note_on_writer(Arena *arena, const Job *writer, const char *output) {
    const char *stage = stage_names(writer->stage)->name;
    return output ? text_format(arena, "the %s stage writes %s", stage, output)
                  : text_format(arena,
                                "the %s stage is here; if the two are never used together, set 'check_stages = off'",
                                stage);
}

static bool have_one_layout(const KilnType *a, const KilnType *b);

// A stage may leave out the members that it does not need. Returns one of `b` that contradicts `a`, or NULL.
static const KilnMember *find_contradiction(const KilnType *a, const KilnType *b) {
    for (const KilnMember *y = b->members; y < b->members + b->member_count; y++)
        for (const KilnMember *x = a->members; x < a->members + a->member_count; x++)
            if (*x->name && text_equal(x->name, y->name)
                    ? x->offset != y->offset || !have_one_layout(&x->type, &y->type)
                    : x->offset == y->offset && !have_one_layout(&x->type, &y->type))
                return y;
    return NULL;
}

static bool have_one_layout(const KilnType *a, const KilnType *b) {
    if (a->scalar != b->scalar || a->bits != b->bits || a->components != b->components ||
        a->rows * a->columns != b->rows * b->columns || a->matrix_stride != b->matrix_stride ||
        a->dimension_count != b->dimension_count)
        return false;
    for (uint32_t i = 0; i < a->dimension_count; i++)
        if (a->dimensions[i].stride != b->dimensions[i].stride)
            return false;
    return !find_contradiction(a, b);
}

// One combined descriptor serves a texture, a sampler or both.
static bool is_part_of_combined(const KilnResource *resource) {
    return resource->kind <= KILN_DESCRIPTOR_SAMPLED_IMAGE;
}

// NULL if the two can be one descriptor.
static const char *find_difference(Arena *arena, const KilnResource *a, const KilnResource *b, bool share_source) {
    if (a->kind != b->kind && !(is_part_of_combined(a) && is_part_of_combined(b)))
        return "the kinds differ";
    if (a->count != b->count)
        return text_format(arena, "one has %u descriptors and the other %u", b->count, a->count);
    if (a->image_shape && b->image_shape &&
        (a->image_shape != b->image_shape || a->type.scalar != b->type.scalar ||
         (a->flags ^ b->flags) & (KILN_FLAG_ARRAYED | KILN_FLAG_MULTISAMPLED)))
        return "the images are of different types";
    if (share_source && a->kind == b->kind && a->register_class && !text_equal(a->name, b->name))
        return "they are different variables; give each a register of its own";
    const KilnMember *member = find_contradiction(&a->type, &b->type);
    return member ? text_format(arena, "the blocks disagree on '%s', at offset %u", member->name, member->offset)
                  : NULL;
}

KilnLocation place_of_resource(Arena *arena, const ReflectedJob *job, const char *name) {
    const char *hints[] = {"binding", "register", "uniform", "buffer", "cbuffer"};
    return find_declaration(arena, job, name, (Strings){hints, COUNT_OF(hints), 0});
}

static const char *described(Arena *arena, const ReflectedJob *job, const KilnResource *resource) {
    return text_format(arena, "the %s '%s' in the %s stage", descriptor_name(resource->kind), resource->name,
                       stage_names(job->job->stage)->name);
}

// Unbounded arrays are laid over each other on purpose.
static bool claims_binding(const KilnResource *resource) {
    return resource->flags & KILN_FLAG_USED && resource->binding != KILN_NOT_GIVEN && resource->count;
}

void check_bindings(InterfaceChecker *checker, const ReflectedJob *first, const ReflectedJob *second) {
    Arena *arena = checker->arena;
    const KilnReflection *x = first->reflection, *y = second->reflection;
    if (is_for_direct3d(first) ||
        first->job->group->target->family == TARGET_OPENGL) // their stages or kinds bind apart
        return;
    for (const KilnResource *a = x->resources; a < x->resources + x->resource_count; a++) {
        for (const KilnResource *b = y->resources; b < y->resources + y->resource_count; b++) {
            if (!claims_binding(a) || !claims_binding(b) || a->set != b->set || a->binding != b->binding)
                continue;
            const char *why = find_difference(arena, a, b, text_equal(first->job->source, second->job->source));
            if (why)
                checker_report(checker,
                               (Fault){KILN_SEVERITY_ERROR, second->job, place_of_resource(arena, second, b->name),
                                       place_of_resource(arena, first, a->name),
                                       text_format(arena, "binding %u of set %u is %s, but %s: %s", b->binding, b->set,
                                                   described(arena, second, b), described(arena, first, a), why),
                                       text_format(arena, "'%s' is declared here", a->name)});
        }
    }
}
