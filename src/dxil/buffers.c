// Constant, structured and raw buffers. DXIL has no pointers into them, but a handle and an offset for each access.
#include "dxil/shader.h"
#include "llvm/address.h"

#include <spirv/unified1/spirv.h>

enum { CREATE_HANDLE = 57, CONSTANT_BUFFER_LOAD = 59, BUFFER_LOAD = 68, BUFFER_STORE = 69 };
enum { ROW_SIZE = 16, LANE_SIZE = 4, LANES = 4, LARGEST_ELEMENT = 2048, LARGEST_CONSTANT_BUFFER = 65536 };
enum { REGISTER_TYPE_NAME, REGISTER_CLASS, REGISTER_INDEX, REGISTER_SPACE, REGISTER_ITEM_COUNT };

static LLVMTypeRef content_of(LLVMValueRef handle) {
    return LLVMGetTargetExtTypeTypeParam(LLVMTypeOf(handle), 0);
}

static bool is_coherent(Ir *ir, LLVMValueRef name) {
    Values decorations = ir_node_items(ir, ir_attached(ir, name, "kiln.decorations"));
    FOR_EACH(LLVMValueRef, decoration, decorations)
        if (ir_node_items(ir, *decoration).items[0] == ir_number(ir, SpvDecorationCoherent))
            return true;
    return false;
}

// False, after a message, if it is of a kind that is not lowered.
static bool describe(Ir *ir, LLVMValueRef handle, Resource *resource) {
    Values facts = ir_node_items(ir, ir_attached(ir, resource->name, "kiln.register"));
    const char *type_name = facts.count == REGISTER_ITEM_COUNT ? ir_node_text(ir, facts.items[REGISTER_TYPE_NAME]) : "";
    char letter = *type_name ? *ir_node_text(ir, facts.items[REGISTER_CLASS]) : 0;
    bool is_buffer = letter == 'b' || ((strstr(type_name, "Structured") || strstr(type_name, "ByteAddress")) &&
                                       !strstr(type_name, "Rasterizer"));
    if (!is_buffer || !facts.items[REGISTER_INDEX] || LLVMGetOperand(handle, HANDLE_COUNT) != ir_number(ir, 1)) {
        ir_fail(ir, KILN_SEVERITY_UNSUPPORTED,
                "DXIL for '%s': only HLSL's single constant, structured and byte address buffers are lowered",
                handle_name(ir, handle));
        return false;
    }
    resource->resource_class = letter == 'b' ? CLASS_CBV : letter == 'u' ? CLASS_UAV : CLASS_SRV;
    resource->kind = letter == 'b'                     ? KIND_CONSTANT_BUFFER
                     : strstr(type_name, "Structured") ? KIND_STRUCTURED_BUFFER
                                                       : KIND_RAW_BUFFER;
    resource->index = (uint32_t)LLVMConstIntGetZExtValue(facts.items[REGISTER_INDEX]);
    resource->space = (uint32_t)LLVMConstIntGetZExtValue(facts.items[REGISTER_SPACE]);
    resource->size = (uint32_t)size_of(ir, letter == 'b' ? content_of(handle) : LLVMGetElementType(content_of(handle)));
    resource->is_coherent = is_coherent(ir, resource->name);
    if (resource->size > (letter == 'b' ? LARGEST_CONSTANT_BUFFER : LARGEST_ELEMENT))
        ir_fail(ir, KILN_SEVERITY_ERROR,
                "'%s' is too large for Direct3D, where a constant buffer has at most %d bytes and a structured "
                "buffer's element %d",
                handle_name(ir, handle), LARGEST_CONSTANT_BUFFER, LARGEST_ELEMENT);
    return true;
}

static const Resource *resource_of(Shader *shader, LLVMValueRef handle) {
    Resource resource = {.name = LLVMGetOperand(handle, HANDLE_NAME)};
    for (int resource_class = 0; resource_class < CLASS_COUNT; resource_class++)
        FOR_EACH(const Resource, known, shader->resources[resource_class])
            if (known->name == resource.name)
                return known;
    if (!describe(shader->ir, handle, &resource))
        return NULL;
    Resources *list = &shader->resources[resource.resource_class];
    FOR_EACH(const Resource, known, *list)
        if (known->index == resource.index && known->space == resource.space)
            ir_fail(shader->ir, KILN_SEVERITY_ERROR, "'%s' has the register of another resource",
                    handle_name(shader->ir, handle));
    resource.id = list->count;
    ARRAY_PUSH(shader->ir->arena, *list, resource);
    return &ARRAY_LAST(*list);
}

static LLVMTypeRef named_struct(Ir *ir, const char *name, LLVMTypeRef *members, unsigned count) {
    LLVMTypeRef type = LLVMGetTypeByName2(ir->context, name);
    if (!type) {
        type = LLVMStructCreateNamed(ir->context, name);
        LLVMStructSetBody(type, members, count, false);
    }
    return type;
}

// Four lanes, and for a buffer's load a status as well.
static LLVMTypeRef result_type(Ir *ir, const char *name, LLVMTypeRef lane, bool has_status) {
    LLVMTypeRef members[] = {lane, lane, lane, lane, ir->i32};
    return named_struct(ir, text_format(ir->arena, "dx.types.%s%s", name, overload_suffix(lane)), members,
                        LANES + has_status);
}

static LLVMValueRef byte_constant(const Ir *ir, uint32_t value) {
    return ir_integer(LLVMInt8TypeInContext(ir->context), value);
}

static LLVMValueRef create_handle(Ir *ir, const Resource *resource) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(ir->context, 0);
    return call_operation(ir, "createHandle", NULL, named_struct(ir, "dx.types.Handle", &pointer, 1), EFFECT_NONE,
                          VALUES(ir_number(ir, CREATE_HANDLE), byte_constant(ir, resource->resource_class),
                                 ir_number(ir, resource->id), ir_number(ir, resource->index),
                                 ir_integer(LLVMInt1TypeInContext(ir->context), 0)));
}

static LLVMValueRef with_lanes(Ir *ir, LLVMTypeRef type, const LLVMValueRef *lanes) {
    return ir_part_count(type) ? ir_compose(ir, type, lanes) : lanes[0];
}

// A constant buffer is read a row at a time.
static LLVMValueRef load_constants(Ir *ir, LLVMValueRef load, LLVMValueRef handle, Address address) {
    LLVMTypeRef type = LLVMTypeOf(load), lane = ir_scalar_type(type);
    LLVMValueRef field = LLVMGetOperand(address.root, 1), lanes[LANES];
    address.offset +=
        offset_of(ir, content_of(LLVMGetOperand(address.root, 0)), (uint32_t)LLVMConstIntGetZExtValue(field));
    LLVMValueRef row_index = take_index(ir, &address, ROW_SIZE);
    uint32_t first = (uint32_t)address.offset / LANE_SIZE, count = MAX(ir_part_count(type), 1u);
    if (has_terms(&address) || first + count > LANES)
        return NULL;
    LLVMValueRef row = call_operation(ir, "cbufferLoadLegacy", lane, result_type(ir, "CBufRet", lane, false),
                                      EFFECT_NONE, VALUES(ir_number(ir, CONSTANT_BUFFER_LOAD), handle, row_index));
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = ir_extract(ir, row, first + i);
    return with_lanes(ir, type, lanes);
}

static LLVMValueRef load_element(Ir *ir, LLVMTypeRef type, LLVMValueRef handle, const LLVMValueRef *where) {
    LLVMTypeRef lane = ir_scalar_type(type);
    LLVMValueRef all = call_operation(ir, "bufferLoad", lane, result_type(ir, "ResRet", lane, true), EFFECT_READS,
                                      VALUES(ir_number(ir, BUFFER_LOAD), handle, where[0], where[1])),
                 lanes[LANES];
    for (uint32_t i = 0; i < LANES; i++)
        lanes[i] = ir_extract(ir, all, i);
    return with_lanes(ir, type, lanes);
}

static LLVMValueRef store_element(Ir *ir, LLVMValueRef value, LLVMValueRef handle, const LLVMValueRef *where) {
    LLVMTypeRef lane = ir_scalar_type(LLVMTypeOf(value));
    uint32_t count = ir_part_count(LLVMTypeOf(value));
    LLVMValueRef lanes[LANES];
    for (uint32_t i = 0; i < LANES; i++)
        lanes[i] = i < count ? ir_extract(ir, value, i) : i ? LLVMGetUndef(lane) : value;
    return call_operation(ir, "bufferStore", lane, LLVMVoidTypeInContext(ir->context), EFFECT_WRITES,
                          VALUES(ir_number(ir, BUFFER_STORE), handle, where[0], where[1], lanes[0], lanes[1], lanes[2],
                                 lanes[3], byte_constant(ir, (1u << MAX(count, 1u)) - 1)));
}

static LLVMValueRef lower_access(Ir *ir, LLVMValueRef access, const Resource *resource, Address address) {
    LLVMValueRef handle = create_handle(ir, resource);
    if (resource->kind == KIND_CONSTANT_BUFFER)
        return load_constants(ir, access, handle, address);
    LLVMValueRef where[] = {LLVMGetOperand(address.root, 1), take_index(ir, &address, 1)};
    if (resource->kind == KIND_RAW_BUFFER) {
        where[0] =
            LLVMBuildAdd(ir->builder, LLVMBuildMul(ir->builder, where[0], ir_number(ir, LANE_SIZE), ""), where[1], "");
        where[1] = LLVMGetUndef(ir->i32);
    }
    return LLVMIsALoadInst(access) ? load_element(ir, LLVMTypeOf(access), handle, where)
                                   : store_element(ir, LLVMGetOperand(access, 0), handle, where);
}

static void lower_if_in_buffer(Shader *shader, LLVMValueRef access) {
    Ir *ir = shader->ir;
    Address address = take_apart(ir, LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL));
    if (!ir_calls(address.root, RESOURCE_POINTER) || !ir_calls(LLVMGetOperand(address.root, 0), HANDLE_FROM_BINDING))
        return;
    const Resource *resource = resource_of(shader, LLVMGetOperand(address.root, 0));
    LLVMTypeRef lane = ir_scalar_type(LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0)));
    LLVMPositionBuilderBefore(ir->builder, access);
    LLVMValueRef lowered =
        resource && size_of(ir, lane) == LANE_SIZE ? lower_access(ir, access, resource, address) : NULL;
    if (lowered)
        ir_replace(access, lowered);
    else
        ir_refuse(ir, access, "DXIL for this access to a buffer");
}

void lower_buffers(Shader *shader) {
    Values instructions = ir_instructions(shader->ir, shader->entry);
    FOR_EACH(LLVMValueRef, item, instructions) {
        if (ir_calls(*item, HANDLE_FROM_BINDING))
            resource_of(shader, *item);
        else if (LLVMIsALoadInst(*item) || LLVMIsAStoreInst(*item))
            lower_if_in_buffer(shader, *item);
    }
    ir_run_passes(shader->ir, "adce");
}
