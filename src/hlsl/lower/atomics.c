// Atomic operations and barriers.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"

static Id texel_pointer(Lowerer *lowerer, const Place *texel) {
    Type *type = is_buffer(texel->image) ? texel->type : texel->image->element;
    if (type->leaf_count != 1 || scalar_info[type->scalar].bits < 32)
        reject(lowerer, "atomic operations need an image of single 32-bit or 64-bit numbers [atomic-image]");
    // The operand is the image's value for now; it becomes its variable once the passes have found that.
    lowerer->has_texel_pointers = true;
    Id pointer = pointer_type(lowerer, SpvStorageClassImage, lower_type(lowerer, type));
    return emit_raw(lowerer, SpvOpImageTexelPointer, pointer,
                    OPERANDS(texel->base, texel->index, texel->level ? texel->level : constant_uint(lowerer, 0)))
        ->result;
}

Id emit_atomic(Lowerer *lowerer, SpvOp opcode, Place place, Id value, Id comparand) {
    SpvStorageClass class = place.storage.class;
    if (place.kind != PLACE_TEXEL && (place.kind != PLACE_MEMORY || place.whole || class == SpvStorageClassFunction ||
                                      class == SpvStorageClassPrivate))
        reject(lowerer, "the destination of an atomic operation must be groupshared or in a writable resource "
                        "[atomic-destination]");
    Id pointer = place.kind == PLACE_TEXEL ? texel_pointer(lowerer, &place) : place_pointer(lowerer, &place);
    Id scope = constant_uint(lowerer, class == SpvStorageClassWorkgroup ? SpvScopeWorkgroup : SpvScopeDevice);
    Id relaxed = constant_uint(lowerer, SpvMemorySemanticsMaskNone);
    if (comparand)
        return emit(lowerer, opcode, place.type, OPERANDS(pointer, scope, relaxed, relaxed, value, comparand));
    return emit(lowerer, opcode, place.type, OPERANDS(pointer, scope, relaxed, value));
}

// (destination | buffer, address), [comparand], value, [out original]
static void lower_atomic(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    bool is_method = operation->row->receivers;
    Argument *operands = operation->arguments + 1 + is_method, *last = &operation->arguments[operation->count - 1];
    Type *type = is_method ? operands->type : arguments[0].type; // which gives the sign
    SpvOp opcode = code_for(operation->row, type->scalar);
    Place place = is_method ? byte_buffer_number(lowerer, arguments, arguments[1].value, type) : arguments[0].place;
    Id comparand = opcode == SpvOpAtomicCompareExchange ? emit_bitcast(lowerer, operands++->value, place.type) : 0;
    Id original = emit_atomic(lowerer, opcode, place, emit_bitcast(lowerer, operands->value, place.type), comparand);
    if (last == operands)
        return;
    // If the old value goes to a wider number, its sign is the destination's for Vulkan, and otherwise the parameter's.
    if (!lowerer->target->has_dxil_operations && !is_method)
        last->type = type;
    last->value = emit_bitcast(lowerer, original, last->type);
}

void emit_barrier(Lowerer *lowerer, SpvScope scope, uint32_t memory, bool waits) {
    Id semantics = constant_uint(lowerer, memory ? memory | SpvMemorySemanticsAcquireReleaseMask : 0);
    if (waits)
        emit_effect(lowerer, SpvOpControlBarrier,
                    OPERANDS(constant_uint(lowerer, SpvScopeWorkgroup), constant_uint(lowerer, scope), semantics));
    else if (memory)
        emit_effect(lowerer, SpvOpMemoryBarrier, OPERANDS(constant_uint(lowerer, scope), semantics));
}

// A library's functions may be for any stage, so src/dxil checks the stage of their barriers.
static void check_barrier(const Lowerer *lowerer, uint32_t kinds, uint32_t flags) {
    bool has_group = lowerer->stage == KILN_STAGE_COMPUTE || lowerer->stage == KILN_STAGE_MESH ||
                     lowerer->stage == KILN_STAGE_TASK || lowerer->stage == KILN_STAGE_LIBRARY;
    if (kinds == BARRIER_ALL_MEMORY)
        kinds = BARRIER_UAV_MEMORY | (has_group ? BARRIER_GROUP_SHARED_MEMORY : 0);
    if (kinds & ~(uint32_t)(BARRIER_UAV_MEMORY | BARRIER_GROUP_SHARED_MEMORY))
        reject(lowerer, "only the nodes of a work graph have node memory [barrier-memory]");
    if (!has_group && (kinds & BARRIER_GROUP_SHARED_MEMORY || flags & (BARRIER_GROUP_SYNC | BARRIER_GROUP_SCOPE)))
        reject(lowerer, "this barrier is for a group of threads, which this stage does not have [barrier-group]");
    if ((flags & BARRIER_DEVICE_SCOPE && !(kinds & BARRIER_UAV_MEMORY)) || (flags & BARRIER_GROUP_SCOPE && !kinds))
        reject(lowerer, "this barrier names no memory that its scope can see [barrier-scope]");
}

// For Vulkan, a barrier for one view is one for all of them.
static void lower_flagged_barrier(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    uint32_t kinds = BARRIER_UAV_MEMORY, flags;
    bool is_for_view = type_is_resource(arguments[0].type);
    if ((!is_for_view && !constant_value(lowerer, arguments[0].value, &kinds)) ||
        !constant_value(lowerer, arguments[1].value, &flags))
        reject(lowerer, "the flags of Barrier must be constants [barrier-flags]");
    check_barrier(lowerer, kinds, flags);
    if (lowerer->target->has_dxil_operations) {
        emit_direct3d(lowerer, is_for_view ? DX_BARRIER_BY_MEMORY_HANDLE : DX_BARRIER_BY_MEMORY_TYPE, false,
                      operation->type, OPERANDS(arguments[0].value, arguments[1].value));
        return;
    }
    uint32_t memory =
        (kinds & BARRIER_UAV_MEMORY ? SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsUniformMemoryMask : 0) |
        (kinds & BARRIER_GROUP_SHARED_MEMORY ? SpvMemorySemanticsWorkgroupMemoryMask : 0);
    emit_barrier(lowerer, flags & BARRIER_DEVICE_SCOPE ? SpvScopeDevice : SpvScopeWorkgroup, memory,
                 flags & BARRIER_GROUP_SYNC);
}

Id lower_synchronization(const Operation *operation) {
    const Intrinsic *row = operation->row;
    if (row->lowering == LOWER_ATOMIC)
        lower_atomic(operation);
    else if (row->lowering == LOWER_FLAGGED_BARRIER)
        lower_flagged_barrier(operation);
    else
        emit_barrier(operation->lowerer,
                     row->code == SpvMemorySemanticsWorkgroupMemoryMask ? SpvScopeWorkgroup : SpvScopeDevice, row->code,
                     row->signed_code);
    return 0;
}
