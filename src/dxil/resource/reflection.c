// The names and types that only reflection needs.
#include "dxil/resource/access.h"

enum { NAME_ITEM = 2, STRUCT_ANNOTATIONS = 0 };

void add_reflection(Shader *shader) {
    DxModule *dx = shader->dx;
    const Resources *resources = shader->resources;
    FOR_EACH(const Resource, resource, resources->table)
        if (resource->node)
            resource->node->operands[NAME_ITEM] = dx_text(dx, resource->name);
    DxValues items = {0};
    append(shader, &items, dx_number(dx, STRUCT_ANNOTATIONS));
    FOR_EACH(DxValue *, item, resources->annotations)
        append(shader, &items, *item);
    if (resources->annotations.count)
        dx_add_to_list(dx, "dx.typeAnnotations", dx_node(dx, items.items, items.count));
}
