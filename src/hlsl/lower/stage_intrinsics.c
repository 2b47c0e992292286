// The intrinsics that work on a stage's inputs and outputs.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/stage_places.h"
#include "hlsl/lower/values.h"

#include <assert.h>
#include <spirv/unified1/GLSL.std.450.h>

// The first operand is still a value here. It becomes a pointer to the input once the passes have traced it. For
// Direct3D an offset stays in sixteenths of a pixel.
Id lower_interpolation(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Id operands[] = {operation->arguments[0].value, operation->count > 1 ? operation->arguments[1].value : 0};
    if (operation->row->code == GLSLstd450InterpolateAtOffset && !lowerer->target->has_dxil_operations) {
        enum { SUBPIXELS = 16, OFFSET_BITS = 4 };
        Type *steps = operation->arguments[1].type, *offset = retyped(lowerer, steps, SCALAR_FLOAT);
        Id wrapped = emit(lowerer, SpvOpBitFieldSExtract, steps,
                          OPERANDS(operands[1], constant_uint(lowerer, 0), constant_uint(lowerer, OFFSET_BITS)));
        operands[1] = lower_binary(lowerer, TOKEN_STAR, offset, convert_value(lowerer, wrapped, steps, offset),
                                   constant_splat(lowerer, offset, 1.0 / SUBPIXELS));
    }
    lowerer->has_interpolation = true;
    return emit_glsl(lowerer, operation->row->code ? operation->row->code : INTERPOLATE_AT_VERTEX, operation->type,
                     operands, operation->count);
}

static void emit_for_stream(Lowerer *lowerer, const Place *stream, SpvOp first_stream, SpvOp other_streams) {
    if (stream->stage->stream)
        emit_effect(lowerer, other_streams, OPERANDS(constant_uint(lowerer, stream->stage->stream)));
    else
        emit_effect(lowerer, first_stream, NULL, 0);
}

void stream_append(Lowerer *lowerer, const Place *stream, Id vertex) {
    assert(stream->kind == PLACE_STAGE);
    stage_write(lowerer, stream->stage, 0, vertex);
    emit_for_stream(lowerer, stream, SpvOpEmitVertex, SpvOpEmitStreamVertex);
}

void stream_restart(Lowerer *lowerer, const Place *stream) {
    assert(stream->kind == PLACE_STAGE);
    emit_for_stream(lowerer, stream, SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
}

static bool is_shared_payload(const Place *payload) {
    return payload->kind == PLACE_MEMORY && payload->storage.class == SpvStorageClassTaskPayloadWorkgroupEXT &&
           !payload->path;
}

// In Direct3D the shader goes on after DispatchMesh, and the payload may be a value.
static void dispatch_for_direct3d(Lowerer *lowerer, const Argument *arguments) {
    Place payload = arguments[3].place;
    describe_payload(lowerer, payload.type);
    if (!is_shared_payload(&payload) && payload.storage.class == SpvStorageClassTaskPayloadWorkgroupEXT)
        emit_barrier(lowerer, SpvScopeWorkgroup, SpvMemorySemanticsWorkgroupMemoryMask, true);
    Id given = is_shared_payload(&payload) ? payload.base : load(lowerer, payload);
    emit(lowerer, SpvOpExtInst, &lowerer->types->void_type,
         OPERANDS(module_import(lowerer->module, DIRECT3D_SET), DX_DISPATCH_MESH, arguments[0].value,
                  arguments[1].value, arguments[2].value, given));
}

void lower_mesh_dispatch(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    if (lowerer->target->has_dxil_operations) {
        dispatch_for_direct3d(lowerer, arguments);
        return;
    }
    if (!is_shared_payload(&arguments[3].place))
        reject(lowerer, "the payload of DispatchMesh must be a groupshared variable [mesh-payload]");
    emit_barrier(lowerer, SpvScopeWorkgroup, SpvMemorySemanticsWorkgroupMemoryMask, true);
    emit_exit(lowerer, SpvOpEmitMeshTasksEXT,
              OPERANDS(arguments[0].value, arguments[1].value, arguments[2].value, arguments[3].place.base));
}
