// The metadata that names a DXIL module's versions, resources and entry point.
#include "dxil/shader.h"

enum { TAG_SHADER_FLAGS = 0, TAG_THREADS = 4, TAG_STRIDE = 1 };
enum { FLAG_RAW_AND_STRUCTURED_BUFFERS = 1 << 4, FLAG_64_UAVS = 1 << 15 };

// DXIL wants a typed pointer to the resource's content, though only its size counts.
static LLVMValueRef symbol_of(Ir *ir, const Resource *resource) {
    LLVMTypeRef words = LLVMArrayType2(ir->i32, (resource->size + 3) / 4),
                content = LLVMStructCreateNamed(ir->context, "resource");
    LLVMStructSetBody(content, &words, 1, false);
    return LLVMGetUndef(LLVMTargetExtTypeInContext(ir->context, TYPED_POINTER, &content, 1, NULL, 0));
}

static LLVMValueRef resource_node(Ir *ir, const Resource *resource) {
    LLVMValueRef items[11] = {ir_number(ir, resource->id),    symbol_of(ir, resource),        ir_text_node(ir, ""),
                              ir_number(ir, resource->space), ir_number(ir, resource->index), ir_number(ir, 1)};
    size_t count = 6;
    items[count++] = ir_number(ir, resource->resource_class == CLASS_CBV ? resource->size : resource->kind);
    if (resource->resource_class == CLASS_SRV)
        items[count++] = ir_number(ir, 0); // samples
    // Whether it is globally coherent, has a counter, and is rasterizer ordered.
    for (int flag = 0; resource->resource_class == CLASS_UAV && flag < 3; flag++)
        items[count++] = ir_integer(LLVMInt1TypeInContext(ir->context), flag == 0 && resource->is_coherent);
    items[count++] = resource->kind == KIND_STRUCTURED_BUFFER
                         ? ir_node(ir, VALUES(ir_number(ir, TAG_STRIDE), ir_number(ir, resource->size)))
                         : NULL;
    return ir_node(ir, items, count);
}

// NULL if there are none.
static LLVMValueRef resources_node(const Shader *shader) {
    LLVMValueRef lists[CLASS_COUNT] = {0};
    bool any = false;
    for (int i = 0; i < CLASS_COUNT; i++) {
        Values nodes = {0};
        FOR_EACH(const Resource, resource, shader->resources[i])
            ARRAY_PUSH(shader->ir->arena, nodes, resource_node(shader->ir, resource));
        lists[i] = nodes.count ? ir_node(shader->ir, nodes.items, nodes.count) : NULL;
        any |= nodes.count;
    }
    return any ? ir_node(shader->ir, lists, CLASS_COUNT) : NULL;
}

static LLVMValueRef properties_node(const Shader *shader) {
    Ir *ir = shader->ir;
    uint32_t uavs = shader->resources[CLASS_UAV].count;
    uint64_t flags = (uavs || shader->resources[CLASS_SRV].count ? FLAG_RAW_AND_STRUCTURED_BUFFERS : 0) |
                     (uavs > UAVS_OF_ANY_DEVICE ? FLAG_64_UAVS : 0);
    LLVMValueRef items[] = {ir_number(ir, TAG_SHADER_FLAGS), ir_integer(LLVMInt64TypeInContext(ir->context), flags),
                            ir_number(ir, TAG_THREADS),
                            ir_node(ir, VALUES(ir_number(ir, shader->threads[0]), ir_number(ir, shader->threads[1]),
                                               ir_number(ir, shader->threads[2])))};
    return flags ? ir_node(ir, items, 4) : ir_node(ir, items + 2, 2);
}

void add_metadata(const Shader *shader) {
    Ir *ir = shader->ir;
    LLVMValueRef resources = resources_node(shader), minor = ir_number(ir, shader->model_minor);
    LLVMAddNamedMetadataOperand(ir->module, "dx.version", ir_node(ir, VALUES(ir_number(ir, 1), minor)));
    LLVMAddNamedMetadataOperand(ir->module, "dx.valver",
                                ir_node(ir, VALUES(ir_number(ir, 1), ir_number(ir, VALIDATOR_MINOR))));
    LLVMAddNamedMetadataOperand(ir->module, "dx.shaderModel",
                                ir_node(ir, VALUES(ir_text_node(ir, "cs"), ir_number(ir, 6), minor)));
    if (resources)
        LLVMAddNamedMetadataOperand(ir->module, "dx.resources", resources);
    LLVMAddNamedMetadataOperand(ir->module, "dx.entryPoints",
                                ir_node(ir, VALUES(shader->entry, ir_text_node(ir, ir_name(shader->entry)), NULL,
                                                   resources, properties_node(shader))));
}
