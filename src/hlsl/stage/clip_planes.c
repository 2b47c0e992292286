// [clipplanes] gives a vertex shader one more output for each plane: the position's distance from it. It is for
// Direct3D only; DXC ignores it for Vulkan.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/stage/entry.h"

// Gives the position within `value`, which is what `node` was written with, or 0.
static Id find_position(Lowerer *lowerer, const StageNode *node, Id value) {
    for (uint32_t i = 0; node->children && i < stage_child_count(node->type); i++) {
        const StageNode *child = node->children[i];
        Id found = find_position(lowerer, child, emit_extract(lowerer, child->type, value, i));
        if (found)
            return found;
    }
    Type *wanted = type_vector(lowerer->types, SCALAR_FLOAT, 4);
    bool is_position = !node->children && text_equal_ignoring_case(node->semantic.name, "SV_Position") &&
                       node->type->kind == TYPE_VECTOR && node->type->leaf_count == wanted->leaf_count;
    return is_position ? convert_value(lowerer, value, node->type, wanted) : 0;
}

static Id written_position(Lowerer *lowerer, const Callee *shader) {
    Id position = shader->result ? find_position(lowerer, shader->result, shader->returned) : 0;
    for (uint32_t i = 0; !position && i < shader->function->parameters.count; i++) {
        if (shader->connections[i].output)
            position = find_position(lowerer, shader->connections[i].output, load(lowerer, shader->arguments[i]));
    }
    return position;
}

void write_clip_planes(Entry *entry, const Callee *shader) {
    Lowerer *lowerer = entry->interface.lowerer;
    const Attribute *planes = find_attribute(entry->function->declared.attributes, "clipplanes");
    if (!planes || !lowerer->target->has_direct3d_stages || entry->interface.stage != KILN_STAGE_VERTEX)
        return;
    Id position = written_position(lowerer, shader);
    Type *vector = type_vector(lowerer->types, SCALAR_FLOAT, 4);
    for (uint32_t i = 0; i < planes->arguments.count; i++) {
        const Expr *plane = planes->arguments.items[i];
        lowerer->location = plane->location;
        if (!position || plane->type->leaf_count != vector->leaf_count)
            reject(lowerer, "[clipplanes] needs planes and an SV_Position of four floats each [clip-planes]");
        Declared declared = {.location = plane->location, .type = scalar_type(lowerer, SCALAR_FLOAT)};
        StageNode *distance = declare_implied(&entry->interface, arena_copy(lowerer->arena, &declared, sizeof declared),
                                              text_format(lowerer->arena, "SV_ClipDistance%u", i), shader->outputs);
        stage_write(lowerer, distance, 0, dot_product(lowerer, vector, position, lower_value(lowerer, plane)));
    }
}
