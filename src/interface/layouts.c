// Compares the layouts that one shader's buffers have on two targets.
#include "interface/checks.h"

typedef struct Comparison {
    Arena *arena;
    const char *targets[2];
    const char *member; // the member that differs
} Comparison;

static const char *numbers_differ(Comparison *comparison, const char *what, uint32_t a, uint32_t b) {
    return a == b ? NULL
                  : text_format(comparison->arena, "%s %u for %s, but %u for %s", what, a, comparison->targets[0], b,
                                comparison->targets[1]);
}

// The first difference, or NULL.
static const char *layout_difference(Comparison *comparison, const KilnType *a, const KilnType *b) {
    const char *found = numbers_differ(comparison, "has matrix stride", a->matrix_stride, b->matrix_stride);
    for (uint32_t i = 0; !found && i < MIN(a->dimension_count, b->dimension_count); i++)
        found = numbers_differ(comparison, "has stride", a->dimensions[i].stride, b->dimensions[i].stride);
    for (uint32_t i = 0; !found && i < MIN(a->member_count, b->member_count); i++) {
        comparison->member = a->members[i].name;
        found = numbers_differ(comparison, "is at offset", a->members[i].offset, b->members[i].offset);
        found = found ? found : layout_difference(comparison, &a->members[i].type, &b->members[i].type);
    }
    return found;
}

// Without the padding at its end, which the next member may use. SPIR-V's validator refuses that after
// HLSL's row_major matrices.
static uint32_t used_size(const KilnType *type) {
    uint32_t size = MAX(type->components, 1u) * type->bits / 8;
    if (type->rows)
        size = type->flags & KILN_FLAG_ROW_MAJOR
                   ? type->matrix_stride * type->rows
                   : type->matrix_stride * (type->columns - 1) + type->rows * type->bits / 8;
    else if (type->member_count)
        size = type->members[type->member_count - 1].offset + used_size(&type->members[type->member_count - 1].type);
    for (uint32_t i = 0; i < type->dimension_count; i++)
        size += type->dimensions[i].stride * (type->dimensions[i].length - 1);
    return size;
}

// Where -fvk-use-dx-layout puts a member of a constant buffer after one that ends at `end`.
static uint32_t imitated_offset(const KilnMember *member, uint32_t end) {
    enum { REGISTER_SIZE = 16 };
    const KilnType *type = &member->type;
    if (type->dimension_count || type->member_count || type->rows || !type->bits)
        return ROUND_UP(end, REGISTER_SIZE);
    uint32_t offset = ROUND_UP(end, type->bits / 8);
    return offset % REGISTER_SIZE + used_size(type) > REGISTER_SIZE ? ROUND_UP(offset, REGISTER_SIZE) : offset;
}

// Whether that flag gives these offsets of Direct3D's. It does not imitate the rules for minimum precision, for
// matrices of 16-bit numbers, or for some matrices in structs.
static bool is_imitated(const KilnType *type) {
    uint32_t end = 0;
    for (const KilnMember *member = type->members; member < type->members + type->member_count; member++) {
        if (member->offset != imitated_offset(member, end) || !is_imitated(&member->type) ||
            (member->type.rows && member->type.bits == 16))
            return false;
        end = member->offset + used_size(&member->type);
    }
    return true;
}

static bool would_agree_with_dx_layout(const JobGroup *vulkan, const JobGroup *direct3d, const KilnResource *resource) {
    const char *layout = settings_find(vulkan->settings, "layout");
    return vulkan->target->family == TARGET_VULKAN && direct3d->target->family == TARGET_DXIL &&
           vulkan->language == KILN_LANGUAGE_HLSL && !(layout && text_equal(layout, "dx")) &&
           (!resource->size || is_imitated(&resource->type)); // a structured buffer has no size, and always agrees
}

void compare_layouts(InterfaceChecker *checker, const ReflectedJob *first, const ReflectedJob *second) {
    Arena *arena = checker->arena;
    const KilnReflection *x = first->reflection, *y = second->reflection;
    Comparison comparison = {arena, {first->job->group->target->name, second->job->group->target->name}, ""};
    for (const KilnResource *a = x->resources; a < x->resources + x->resource_count; a++) {
        for (const KilnResource *b = y->resources; b < y->resources + y->resource_count; b++) {
            comparison.member = "";
            const char *found =
                text_equal(a->name, b->name) ? layout_difference(&comparison, &a->type, &b->type) : NULL;
            const char *name = *comparison.member ? comparison.member : a->name;
            if (!found)
                continue;
            bool has_cure = would_agree_with_dx_layout(first->job->group, second->job->group, b) ||
                            would_agree_with_dx_layout(second->job->group, first->job->group, a);
            const char *advice = "; 'layout = dx' gives both Direct3D's layout, and needs scalarBlockLayout on Vulkan";
            checker_report(
                checker, (Fault){KILN_SEVERITY_WARNING,
                                 first->job,
                                 place_of_resource(arena, first, *a->name == '$' ? name : a->name),
                                 {.file = ""},
                                 text_format(arena, "in '%s', '%s' %s%s", a->name, name, found, has_cure ? advice : ""),
                                 NULL});
        }
    }
}
