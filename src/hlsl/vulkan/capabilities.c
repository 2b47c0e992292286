// Declares the capabilities and extensions that the finished module needs, and no others.
#include "hlsl/lower/operation.h"
#include "hlsl/vulkan/vulkan.h"

#include "hlsl/lower/builder.h"
#include "ir/lines.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { NEVER_CORE = 0x7fffffff };

typedef struct Extension {
    SpvCapability first, last; // the capabilities that it brings
    const char *name;
    uint32_t core_since;
} Extension;

#define ONE(capability) SpvCapability##capability, SpvCapability##capability
static const Extension extensions[] = {
    {SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStorageInputOutput16, "SPV_KHR_16bit_storage", SPIRV_1_3},
    {ONE(DrawParameters), "SPV_KHR_shader_draw_parameters", SPIRV_1_3},
    {ONE(DeviceGroup), "SPV_KHR_device_group", SPIRV_1_3},
    {ONE(MultiView), "SPV_KHR_multiview", SPIRV_1_3},
    {SpvCapabilityShaderNonUniform, SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
     "SPV_EXT_descriptor_indexing", SPIRV_1_5},
    {ONE(PhysicalStorageBufferAddresses), "SPV_KHR_physical_storage_buffer", SPIRV_1_5},
    {ONE(DemoteToHelperInvocation), "SPV_EXT_demote_to_helper_invocation", SPIRV_1_6},
    {ONE(ShaderViewportIndexLayerEXT), "SPV_EXT_shader_viewport_index_layer", NEVER_CORE},
    {ONE(StencilExportEXT), "SPV_EXT_shader_stencil_export", NEVER_CORE},
    {ONE(FragmentFullyCoveredEXT), "SPV_EXT_fragment_fully_covered", NEVER_CORE},
    {ONE(FragmentBarycentricKHR), "SPV_KHR_fragment_shader_barycentric", NEVER_CORE},
    {ONE(FragmentShadingRateKHR), "SPV_KHR_fragment_shading_rate", NEVER_CORE},
    {ONE(SampleMaskPostDepthCoverage), "SPV_KHR_post_depth_coverage", NEVER_CORE},
    {ONE(FragmentShaderPixelInterlockEXT), "SPV_EXT_fragment_shader_interlock", NEVER_CORE},
    {ONE(FragmentShaderSampleInterlockEXT), "SPV_EXT_fragment_shader_interlock", NEVER_CORE},
    {ONE(FragmentShaderShadingRateInterlockEXT), "SPV_EXT_fragment_shader_interlock", NEVER_CORE},
    {SpvCapabilityDenormPreserve, SpvCapabilitySignedZeroInfNanPreserve, "SPV_KHR_float_controls", SPIRV_1_4},
    {(SpvCapability)CAPABILITY_QUAD_CONTROL, (SpvCapability)CAPABILITY_QUAD_CONTROL, "SPV_KHR_quad_control",
     NEVER_CORE},
    {ONE(Int64ImageEXT), "SPV_EXT_shader_image_int64", NEVER_CORE},
    {ONE(ShaderClockKHR), "SPV_KHR_shader_clock", NEVER_CORE},
    {ONE(GroupNonUniformPartitionedNV), "SPV_NV_shader_subgroup_partitioned", NEVER_CORE},
    {ONE(ComputeDerivativeGroupQuadsNV), "SPV_KHR_compute_shader_derivatives", NEVER_CORE},
    {ONE(ComputeDerivativeGroupLinearNV), "SPV_KHR_compute_shader_derivatives", NEVER_CORE},
    {ONE(MeshShadingEXT), "SPV_EXT_mesh_shader", NEVER_CORE},
    {ONE(MeshShadingNV), "SPV_NV_mesh_shader", NEVER_CORE},
    {ONE(ShaderViewportMaskNV), "SPV_NV_viewport_array2", NEVER_CORE},
    {ONE(VulkanMemoryModel), "SPV_KHR_vulkan_memory_model", SPIRV_1_5},
    {ONE(RayTracingKHR), "SPV_KHR_ray_tracing", NEVER_CORE},
    {ONE(RayTracingNV), "SPV_NV_ray_tracing", NEVER_CORE},
    {ONE(RayQueryKHR), "SPV_KHR_ray_query", NEVER_CORE},
    {ONE(RayTracingOpacityMicromapEXT), "SPV_EXT_opacity_micromap", NEVER_CORE},
};
#undef ONE

typedef struct CapabilityScan {
    Lowerer *lowerer;
    Module *module;
    uint32_t line; // of the instruction that is being looked at
    Id global;     // the global that is being looked at, or 0
    bool has_derivatives;
    const Instruction *first_derivative;
    uint8_t *has_halves; // for each type
} CapabilityScan;

// Makes the next error point at the current instruction or global.
static Lowerer *at_current_line(const CapabilityScan *needs) {
    move_to_line(needs->lowerer, needs->global ? line_of_id(needs->module, needs->global) : needs->line);
    return needs->lowerer;
}

static void need_extension(const CapabilityScan *needs, const char *name) {
    const char *older = "SPV_NV_compute_shader_derivatives";
    if (text_equal(name, "SPV_KHR_compute_shader_derivatives") && asks_for_extension(needs->lowerer, older))
        name = older;
    const Strings *allowed = &needs->lowerer->options->allowed_extensions;
    bool is_allowed = !allowed->count || asks_for_extension(needs->lowerer, name) ||
                      text_equal(name, "SPV_KHR_vulkan_memory_model") ||
                      (text_starts_with(name, "SPV_KHR_") && asks_for_extension(needs->lowerer, "KHR"));
    if (!is_allowed)
        reject(at_current_line(needs),
               "this needs %s, which is not among the extensions that -fspv-extension allows [extension-not-allowed]",
               name);
    module_require_extension(needs->module, name);
}

static void need(const CapabilityScan *needs, SpvCapability capability) {
    if (module_has_capability(needs->module, capability))
        return;
    module_require_capability(needs->module, capability);
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (capability >= extensions[i].first && capability <= extensions[i].last &&
            needs->module->version < extensions[i].core_since)
            need_extension(needs, extensions[i].name);
    }
}

static const Instruction *type_of(const CapabilityScan *needs, Id value) {
    return module_definition(needs->module, module_type_of(needs->module, value));
}

enum { IMAGE_SCALAR, IMAGE_DIMENSIONS, IMAGE_DEPTH, IMAGE_ARRAYED, IMAGE_MULTISAMPLED, IMAGE_SAMPLED, IMAGE_FORMAT };

static bool is_extended_format(SpvImageFormat format) {
    return (format >= SpvImageFormatRg32f && format <= SpvImageFormatR8Snorm) ||
           (format >= SpvImageFormatRg32i && format <= SpvImageFormatR8i) ||
           (format >= SpvImageFormatRgb10a2ui && format <= SpvImageFormatR8ui);
}

static void scan_image_type(const CapabilityScan *needs, const uint32_t *image) {
    bool is_sampled = image[IMAGE_SAMPLED] == 1;
    if (image[IMAGE_DIMENSIONS] == SpvDim1D)
        need(needs, is_sampled ? SpvCapabilitySampled1D : SpvCapabilityImage1D);
    if (image[IMAGE_DIMENSIONS] == SpvDimBuffer)
        need(needs, is_sampled ? SpvCapabilitySampledBuffer : SpvCapabilityImageBuffer);
    if (image[IMAGE_DIMENSIONS] == SpvDimCube && image[IMAGE_ARRAYED])
        need(needs, SpvCapabilitySampledCubeArray);
    if (image[IMAGE_DIMENSIONS] == SpvDimSubpassData)
        need(needs, SpvCapabilityInputAttachment);
    else if (image[IMAGE_MULTISAMPLED] && !is_sampled)
        need(needs, SpvCapabilityStorageImageMultisample);
    if (image[IMAGE_MULTISAMPLED] && image[IMAGE_ARRAYED] && !is_sampled)
        need(needs, SpvCapabilityImageMSArray);
    if (is_extended_format(image[IMAGE_FORMAT]))
        need(needs, SpvCapabilityStorageImageExtendedFormats);
    if (module_definition(needs->module, image[IMAGE_SCALAR])->operands[0] == 64)
        need(needs, SpvCapabilityInt64ImageEXT);
}

static const Instruction *without_arrays(const Module *module, Id id) {
    const Instruction *type = module_definition(module, id);
    return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray
               ? without_arrays(module, type->operands[0])
               : type;
}

static bool is_storage_buffer(const Module *module, SpvStorageClass class, Id pointee) {
    return class != SpvStorageClassUniform ||
           module_find_decoration(module, without_arrays(module, pointee)->result, NO_MEMBER, SpvDecorationBufferBlock);
}

static void scan_halves(const CapabilityScan *needs, SpvStorageClass class, Id pointee) {
    if (!needs->has_halves[pointee])
        return;
    if (class == SpvStorageClassInput || class == SpvStorageClassOutput)
        need(needs, SpvCapabilityStorageInputOutput16);
    else if (class == SpvStorageClassPushConstant)
        need(needs, SpvCapabilityStoragePushConstant16);
    else if (class == SpvStorageClassUniform || class == SpvStorageClassStorageBuffer ||
             class == SpvStorageClassPhysicalStorageBuffer)
        need(needs, is_storage_buffer(needs->module, class, pointee) ? SpvCapabilityStorageBuffer16BitAccess
                                                                     : SpvCapabilityUniformAndStorageBuffer16BitAccess);
}

bool has_model(const Module *module, SpvExecutionModel first, SpvExecutionModel last) {
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        if (entry->model >= first && entry->model <= last)
            return true;
    }
    return false;
}

static void scan_layer(const CapabilityScan *needs, SpvBuiltIn built_in) {
    const Module *module = needs->module;
    bool is_early = has_model(module, SpvExecutionModelVertex, SpvExecutionModelTessellationEvaluation);
    if (is_early && module->version >= SPIRV_1_5)
        need(needs, built_in == SpvBuiltInLayer ? SpvCapabilityShaderLayer : SpvCapabilityShaderViewportIndex);
    else if (is_early)
        need(needs, SpvCapabilityShaderViewportIndexLayerEXT);
    else if (!has_model(module, SpvExecutionModelTaskEXT, SpvExecutionModelMeshEXT))
        need(needs, built_in == SpvBuiltInLayer ? SpvCapabilityGeometry : SpvCapabilityMultiViewport);
}

static void scan_built_in(const CapabilityScan *needs, SpvBuiltIn built_in) {
    switch (built_in) {
    case SpvBuiltInClipDistance: need(needs, SpvCapabilityClipDistance); break;
    case SpvBuiltInCullDistance: need(needs, SpvCapabilityCullDistance); break;
    case SpvBuiltInPrimitiveId:
        if (has_model(needs->module, SpvExecutionModelFragment, SpvExecutionModelFragment))
            need(needs, SpvCapabilityGeometry);
        break;
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex: scan_layer(needs, built_in); break;
    case SpvBuiltInSampleId: need(needs, SpvCapabilitySampleRateShading); break;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupLocalInvocationId:
        if (needs->module->version < SPIRV_1_3)
            reject(at_current_line(needs), "wave intrinsics need Vulkan 1.1 or later as their target [target-too-old]");
        need(needs, SpvCapabilityGroupNonUniform);
        break;
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex: need(needs, SpvCapabilityDrawParameters); break;
    case SpvBuiltInViewportMaskNV:
        if (!uses_nv_meshes(needs->lowerer))
            need(needs, SpvCapabilityShaderViewportMaskNV);
        break;
    case SpvBuiltInCullPrimitiveEXT:
        if (uses_nv_meshes(needs->lowerer))
            reject(
                at_current_line(needs),
                "SV_CullPrimitive needs SPV_EXT_mesh_shader, and Vulkan 1.2 or later as its target [target-too-old]");
        break;
    case SpvBuiltInDeviceIndex: need(needs, SpvCapabilityDeviceGroup); break;
    case SpvBuiltInViewIndex: need(needs, SpvCapabilityMultiView); break;
    case SpvBuiltInFragStencilRefEXT: need(needs, SpvCapabilityStencilExportEXT); break;
    case SpvBuiltInFullyCoveredEXT: need(needs, SpvCapabilityFragmentFullyCoveredEXT); break;
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR: need(needs, SpvCapabilityFragmentBarycentricKHR); break;
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInPrimitiveShadingRateKHR: need(needs, SpvCapabilityFragmentShadingRateKHR); break;
    default: break;
    }
}

static void scan_variable(const CapabilityScan *needs, const Instruction *variable) {
    Id pointee = module_definition(needs->module, variable->type)->operands[1];
    scan_halves(needs, variable->operands[0], pointee);
    if (module_definition(needs->module, pointee)->opcode == SpvOpTypeRuntimeArray)
        need(needs, SpvCapabilityRuntimeDescriptorArray);
    for (const Decoration *decoration = module_id(needs->module, variable->result)->decorations; decoration;
         decoration = decoration->next) {
        // Before SPIR-V 1.4, one extension brings both the decorations for reflection and the instructions that give
        // them.
        if (needs->module->version < SPIRV_1_4 &&
            (decoration->opcode == SpvOpDecorateString || decoration->kind == SpvDecorationCounterBuffer))
            need_extension(needs, "SPV_GOOGLE_hlsl_functionality1");
        switch (decoration->kind) {
        case SpvDecorationBuiltIn: scan_built_in(needs, decoration->values[0]); break;
        case SpvDecorationSample: need(needs, SpvCapabilitySampleRateShading); break;
        case SpvDecorationStream: need(needs, SpvCapabilityGeometryStreams); break;
        case SpvDecorationPerVertexKHR: need(needs, SpvCapabilityFragmentBarycentricKHR); break;
        case SpvDecorationUserTypeGOOGLE: need_extension(needs, "SPV_GOOGLE_user_type"); break;
        default: break;
        }
    }
}

static void scan_global(const CapabilityScan *needs, const Instruction *global) {
    const uint32_t *operands = global->operands;
    switch (global->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        needs->has_halves[global->result] = operands[0] == 16;
        if (operands[0] == 16)
            need(needs, global->opcode == SpvOpTypeInt ? SpvCapabilityInt16 : SpvCapabilityFloat16);
        if (operands[0] == 64)
            need(needs, global->opcode == SpvOpTypeInt ? SpvCapabilityInt64 : SpvCapabilityFloat64);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: needs->has_halves[global->result] = needs->has_halves[operands[0]]; break;
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < global->operand_count; i++)
            needs->has_halves[global->result] |= needs->has_halves[operands[i]];
        break;
    case SpvOpTypePointer:
        if (operands[0] == SpvStorageClassPhysicalStorageBuffer) {
            needs->module->addressing_model = SpvAddressingModelPhysicalStorageBuffer64;
            need(needs, SpvCapabilityPhysicalStorageBufferAddresses);
            scan_halves(needs, operands[0], operands[1]);
        }
        break;
    case SpvOpTypeImage: scan_image_type(needs, operands); break;
    case SpvOpTypeAccelerationStructureKHR:
        if (!has_model(needs->module, SpvExecutionModelRayGenerationKHR, SpvExecutionModelCallableKHR))
            need(needs, SpvCapabilityRayQueryKHR);
        break;
    case SpvOpTypeRayQueryKHR: need(needs, SpvCapabilityRayQueryKHR); break;
    case SpvOpVariable: scan_variable(needs, global); break;
    default: break;
    }
}

static SpvCapability non_uniform_capability(const Module *module, const Instruction *pointer) {
    const Instruction *resource = module_definition(module, pointer->operands[1]);
    if (pointer->operands[0] != SpvStorageClassUniformConstant)
        return is_storage_buffer(module, pointer->operands[0], resource->result)
                   ? SpvCapabilityStorageBufferArrayNonUniformIndexing
                   : SpvCapabilityUniformBufferArrayNonUniformIndexing;
    resource = without_arrays(module, resource->result);
    bool is_storage = resource->opcode == SpvOpTypeImage && resource->operands[IMAGE_SAMPLED] != 1;
    uint32_t dimensions = resource->opcode == SpvOpTypeImage ? resource->operands[IMAGE_DIMENSIONS] : SpvDim2D;
    if (dimensions == SpvDimBuffer)
        return is_storage ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                          : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    if (dimensions == SpvDimSubpassData)
        return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    return is_storage ? SpvCapabilityStorageImageArrayNonUniformIndexing
                      : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

static void scan_non_uniform(const CapabilityScan *needs, const Instruction *instruction) {
    need(needs, SpvCapabilityShaderNonUniform);
    if (instruction->opcode != SpvOpAccessChain)
        return;
    const Instruction *base = type_of(needs, instruction->operands[0]),
                      *pointee = module_definition(needs->module, base->operands[1]);
    bool is_descriptor =
        module_find_decoration(needs->module, instruction->operands[0], NO_MEMBER, SpvDecorationBinding);
    if (is_descriptor && pointee != without_arrays(needs->module, pointee->result) &&
        without_arrays(needs->module, pointee->result)->opcode != SpvOpTypeAccelerationStructureKHR)
        need(needs, non_uniform_capability(needs->module, base));
}

static void scan_image_access(CapabilityScan *needs, const Instruction *access, SpvOp plain) {
    bool is_sampling = plain <= SpvOpImageSampleDrefExplicitLod,
         has_detail = plain >= SpvOpImageGather && plain != SpvOpImageRead;
    uint32_t mask_index = has_detail || (is_sampling && plain >= SpvOpImageSampleDrefImplicitLod) ? 3 : 2;
    uint32_t mask = mask_index < access->operand_count ? access->operands[mask_index] : 0;
    if (plain != access->opcode)
        need(needs, SpvCapabilitySparseResidency);
    if (mask & (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask))
        need(needs, SpvCapabilityImageGatherExtended);
    if (mask & SpvImageOperandsMinLodMask)
        need(needs, SpvCapabilityMinLod);
    needs->has_derivatives |= plain == SpvOpImageSampleImplicitLod || plain == SpvOpImageSampleDrefImplicitLod;
    const uint32_t *image = type_of(needs, access->operands[0])->operands;
    if (plain >= SpvOpImageRead && image[IMAGE_FORMAT] == SpvImageFormatUnknown &&
        image[IMAGE_DIMENSIONS] != SpvDimSubpassData)
        need(needs, plain == SpvOpImageRead ? SpvCapabilityStorageImageReadWithoutFormat
                                            : SpvCapabilityStorageImageWriteWithoutFormat);
}

static SpvCapability group_capability(const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode >= SpvOpGroupNonUniformQuadBroadcast)
        return SpvCapabilityGroupNonUniformQuad;
    if (opcode >= SpvOpGroupNonUniformIAdd)
        return instruction->operands[1] >= SpvGroupOperationPartitionedReduceNV
                   ? SpvCapabilityGroupNonUniformPartitionedNV
                   : SpvCapabilityGroupNonUniformArithmetic;
    if (opcode >= SpvOpGroupNonUniformShuffle)
        return SpvCapabilityGroupNonUniformShuffle;
    if (opcode >= SpvOpGroupNonUniformBroadcast)
        return SpvCapabilityGroupNonUniformBallot;
    return opcode == SpvOpGroupNonUniformElect ? SpvCapabilityGroupNonUniform : SpvCapabilityGroupNonUniformVote;
}

// If the flags are computed, only a constant that is or-ed into them can be checked.
static void scan_ray_flags(const CapabilityScan *needs, Id flags) {
    const Instruction *source = module_definition(needs->module, flags);
    bool is_union = source->opcode == SpvOpBitwiseOr;
    for (uint32_t i = 0, known; i < 1u + is_union; i++)
        if (constant_value(needs->lowerer, is_union ? source->operands[i] : flags, &known) &&
            known & SpvRayFlagsForceOpacityMicromap2StateEXTMask)
            need(needs, SpvCapabilityRayTracingOpacityMicromapEXT);
}

static void scan_other(CapabilityScan *needs, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpImageSparseFetch: scan_image_access(needs, instruction, SpvOpImageFetch); break;
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather: scan_image_access(needs, instruction, SpvOpImageGather); break;
    case SpvOpImageSparseRead: scan_image_access(needs, instruction, SpvOpImageRead); break;
    case SpvOpImageSparseTexelsResident: need(needs, SpvCapabilitySparseResidency); break;
    case SpvOpGroupNonUniformPartitionNV: need(needs, SpvCapabilityGroupNonUniformPartitionedNV); break;
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIsHelperInvocationEXT: need(needs, SpvCapabilityDemoteToHelperInvocation); break;
    case SpvOpReadClockKHR: need(needs, SpvCapabilityShaderClockKHR); break;
    case SpvOpTraceRayKHR: scan_ray_flags(needs, instruction->operands[1]); break;
    case SpvOpRayQueryInitializeKHR: scan_ray_flags(needs, instruction->operands[2]); break;
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive: need(needs, SpvCapabilityGeometryStreams); break;
    case SpvOpSDot:
    case SpvOpUDot:
        need(needs, SpvCapabilityDotProduct);
        need(needs, SpvCapabilityDotProductInput4x8BitPacked);
        break;
    case SpvOpExtInst:
        if (instruction->operands[0] == needs->lowerer->glsl &&
            instruction->operands[1] >= GLSLstd450InterpolateAtCentroid &&
            instruction->operands[1] <= GLSLstd450InterpolateAtOffset)
            need(needs, SpvCapabilityInterpolationFunction);
        break;
    default: break;
    }
    if (instruction->opcode == SpvOpIsHelperInvocationEXT)
        need_extension(needs, "SPV_EXT_demote_to_helper_invocation");
}

static void scan_instruction(CapabilityScan *needs, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    needs->line = instruction->line;
    if (instruction->flags & VALUE_NON_UNIFORM)
        scan_non_uniform(needs, instruction);
    if (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) {
        scan_image_access(needs, instruction, opcode);
    } else if (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseSampleDrefExplicitLod) {
        scan_image_access(needs, instruction, opcode - SpvOpImageSparseSampleImplicitLod + SpvOpImageSampleImplicitLod);
    } else if (opcode >= SpvOpImageQuerySizeLod && opcode <= SpvOpImageQuerySamples) {
        need(needs, SpvCapabilityImageQuery);
        needs->has_derivatives |= opcode == SpvOpImageQueryLod;
    } else if (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse) {
        if (opcode >= SpvOpDPdxFine)
            need(needs, SpvCapabilityDerivativeControl);
        needs->has_derivatives = true;
    } else if (opcode >= SpvOpAtomicExchange && opcode <= SpvOpAtomicXor) {
        if (module_definition(needs->module, instruction->type)->operands[0] == 64)
            need(needs, SpvCapabilityInt64Atomics);
    } else if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap) {
        need(needs, group_capability(instruction));
    } else {
        scan_other(needs, instruction);
    }
    if (needs->has_derivatives && !needs->first_derivative)
        needs->first_derivative = instruction;
}

static void scan_model(const CapabilityScan *needs, SpvExecutionModel model) {
    if (model == SpvExecutionModelTessellationControl || model == SpvExecutionModelTessellationEvaluation)
        need(needs, SpvCapabilityTessellation);
    else if (model == SpvExecutionModelGeometry)
        need(needs, SpvCapabilityGeometry);
    else if (model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT)
        need(needs, uses_nv_meshes(needs->lowerer) ? SpvCapabilityMeshShadingNV : SpvCapabilityMeshShadingEXT);
    else if (model >= SpvExecutionModelRayGenerationKHR)
        need(needs, uses_nv_rays(needs->lowerer) ? SpvCapabilityRayTracingNV : SpvCapabilityRayTracingKHR);
}

static void scan_mode(const CapabilityScan *needs, uint32_t mode) {
    switch (mode) {
    case SpvExecutionModeSampleInterlockOrderedEXT: need(needs, SpvCapabilityFragmentShaderSampleInterlockEXT); break;
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
        need(needs, SpvCapabilityFragmentShaderShadingRateInterlockEXT);
        break;
    case SpvExecutionModeDenormPreserve: need(needs, SpvCapabilityDenormPreserve); break;
    case SpvExecutionModeDenormFlushToZero: need(needs, SpvCapabilityDenormFlushToZero); break;
    case SpvExecutionModeSignedZeroInfNanPreserve: need(needs, SpvCapabilitySignedZeroInfNanPreserve); break;
    case MODE_REQUIRE_FULL_QUADS: need(needs, (SpvCapability)CAPABILITY_QUAD_CONTROL); break;
    case MODE_MAXIMALLY_RECONVERGES: need_extension(needs, "SPV_KHR_maximal_reconvergence"); break;
    case SpvExecutionModePostDepthCoverage: need(needs, SpvCapabilitySampleMaskPostDepthCoverage); break;
    case SpvExecutionModePixelInterlockOrderedEXT: need(needs, SpvCapabilityFragmentShaderPixelInterlockEXT); break;
    case SpvExecutionModeDerivativeGroupQuadsNV: need(needs, SpvCapabilityComputeDerivativeGroupQuadsNV); break;
    case SpvExecutionModeDerivativeGroupLinearNV: need(needs, SpvCapabilityComputeDerivativeGroupLinearNV); break;
    case SpvExecutionModeEarlyAndLateFragmentTestsAMD:
        need_extension(needs, "SPV_AMD_shader_early_and_late_fragment_tests");
        break;
    default:
        if (mode >= SpvExecutionModeStencilRefUnchangedFrontAMD && mode <= SpvExecutionModeStencilRefLessBackAMD)
            need(needs, SpvCapabilityStencilExportEXT);
    }
}

static void scan_entry_point(CapabilityScan *needs, const EntryPoint *entry) {
    KilnStage stage = stage_of_entry_point(entry);
    needs->has_derivatives = false;
    needs->first_derivative = NULL;
    FOR_EACH_BLOCK(block, module_id(needs->module, entry->function)->function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            require_fitting_stage(needs->lowerer, stage, instruction);
            scan_instruction(needs, instruction);
        }
    }
    if (needs->first_derivative || needs->lowerer->has_quads)
        arrange_quads(needs->lowerer, entry, needs->first_derivative);
}

static void scan_export(CapabilityScan *needs, const Function *function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block->code)
            scan_instruction(needs, instruction);
    }
}

void require_capabilities(Lowerer *lowerer) {
    Module *module = lowerer->module;
    CapabilityScan needs = {
        .lowerer = lowerer, .module = module, .has_halves = NEW_ARRAY(lowerer->arena, uint8_t, module->ids.count)};
    Words spelled_out = module->capabilities;
    module->capabilities = (Words){0};
    need(&needs, SpvCapabilityShader);
    FOR_EACH(const uint32_t, capability, spelled_out)
        need(&needs, *capability);
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        scan_model(&needs, entry->model);
    FOR_EACH_INSTRUCTION(global, module->globals) {
        needs.global = global->result;
        scan_global(&needs, global);
    }
    needs.global = 0;
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        scan_entry_point(&needs, entry);
    for (const Function *function = module->first_function; function; function = function->next) {
        if (module_find_decoration(module, function->header->result, NO_MEMBER, SpvDecorationLinkageAttributes))
            scan_export(&needs, function);
    }
    FOR_EACH_INSTRUCTION(mode, module->execution_modes) {
        needs.line = module_definition(module, mode->operands[0])->line;
        scan_mode(&needs, mode->operands[1]);
    }
}
