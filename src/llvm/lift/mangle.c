// Itanium's mangling of built-in functions, with SPIR's additions for address spaces and opaque types.
#include "llvm/lift/lifter.h"

#include "base/strings.h"

typedef struct OpenClMangler {
    Lifter *lifter;
    Strings seen; // in full; a type that comes again is written as its position here
} OpenClMangler;

typedef struct ScalarNames {
    const char *code, *unsigned_code, *name;
} ScalarNames;

static const ScalarNames *scalar_names(const Instruction *type) {
    static const ScalarNames integers[] = {
        {"c", "h", "char"}, {"s", "t", "short"}, {"i", "j", "int"}, {"l", "m", "long"}};
    static const ScalarNames floats[] = {{"Dh", "Dh", "half"}, {"f", "f", "float"}, {"d", "d", "double"}};
    static const ScalarNames others[] = {{"b", "b", "bool"}, {"v", "v", "void"}};
    switch (type->opcode) {
    case SpvOpTypeInt: return &integers[(type->operands[0] > 8) + (type->operands[0] > 16) + (type->operands[0] > 32)];
    case SpvOpTypeFloat: return &floats[(type->operands[0] > 16) + (type->operands[0] > 32)];
    case SpvOpTypeBool:
    case SpvOpTypeVoid: return &others[type->opcode == SpvOpTypeVoid];
    default: return NULL;
    }
}

const char *opencl_type_name(Lifter *lifter, Id type, bool is_unsigned) {
    const Instruction *definition = definition_of(lifter, type);
    if (definition->opcode == SpvOpTypeVector)
        return text_format(lifter->arena, "%s%u", opencl_type_name(lifter, definition->operands[0], is_unsigned),
                           definition->operands[1]);
    const ScalarNames *names = scalar_names(definition);
    return names ? text_format(lifter->arena, "%s%s", is_unsigned && definition->opcode == SpvOpTypeInt ? "u" : "",
                               names->name)
                 : NULL;
}

typedef struct MangledSpelling {
    const char *full, *brief;
} MangledSpelling;

static MangledSpelling wrapped(OpenClMangler *mangler, const char *prefix, MangledSpelling inner) {
    Arena *arena = mangler->lifter->arena;
    const char *full = text_format(arena, "%s%s", prefix, inner.full);
    int position = strings_find(mangler->seen, full);
    if (position >= 0)
        return (MangledSpelling){full, position ? text_format(arena, "S%X_", position - 1) : "S_"};
    ARRAY_PUSH(arena, mangler->seen, full);
    return (MangledSpelling){full, text_format(arena, "%s%s", prefix, inner.brief)};
}

static MangledSpelling named(OpenClMangler *mangler, const char *name) {
    return wrapped(mangler, text_format(mangler->lifter->arena, "%zu%s", strlen(name), name),
                   (MangledSpelling){"", ""});
}

static MangledSpelling pointer_to(OpenClMangler *mangler, MangledSpelling pointee, AddressSpace space, bool is_const) {
    Arena *arena = mangler->lifter->arena;
    const char *number = text_format(arena, "AS%d", space);
    const char *qualifiers = text_format(
        arena, "%s%s", space ? text_format(arena, "U%zu%s", strlen(number), number) : "", is_const ? "K" : "");
    return wrapped(mangler, "P", *qualifiers ? wrapped(mangler, qualifiers, pointee) : pointee);
}

static const char *opencl_image_name(Arena *arena, const Instruction *image) {
    static const char *const accesses[] = {"ro", "wo", "rw"};
    const uint32_t *operands = image->operands;
    return text_format(arena, "ocl_image%s%s%s%s_%s",
                       operands[1] == SpvDimBuffer ? "1d_buffer"
                       : operands[1] == SpvDim1D   ? "1d"
                       : operands[1] == SpvDim3D   ? "3d"
                                                   : "2d",
                       operands[3] ? "_array" : "", operands[4] ? "_msaa" : "", operands[2] == 1 ? "_depth" : "",
                       accesses[image->operand_count > 7 ? operands[7] % COUNT_OF(accesses) : 0]);
}

// target("spirv.Image", float, 1, 0, ...) is a pointer to __spirv_Image__float_1_0_...
static MangledSpelling opaque_spelling(OpenClMangler *mangler, LLVMTypeRef type) {
    Buffer name = {.arena = mangler->lifter->arena};
    buffer_format(&name, CALL_PREFIX "%s", LLVMGetTargetExtTypeName(type) + strlen("spirv."));
    bool has_numbers = LLVMGetTargetExtTypeNumIntParams(type);
    buffer_append_text(&name, has_numbers ? "_" : "");
    if (LLVMGetTargetExtTypeNumTypeParams(type) && !ir_is_target_type(type, "spirv.VulkanBuffer"))
        buffer_format(&name, "_%s", LLVMPrintTypeToString(LLVMGetTargetExtTypeTypeParam(type, 0)));
    for (unsigned i = 0; i < LLVMGetTargetExtTypeNumIntParams(type); i++)
        buffer_format(&name, "_%u", LLVMGetTargetExtTypeIntParam(type, i));
    AddressSpace space = ir_is_target_type(type, "spirv.Sampler") ? SPACE_CONSTANT
                         : has_numbers                            ? SPACE_GLOBAL
                                                                  : SPACE_FUNCTION;
    return pointer_to(mangler, named(mangler, name.data), space, false);
}

static MangledSpelling spell(OpenClMangler *mangler, Id type, const CallArgument *argument) {
    Lifter *lifter = mangler->lifter;
    const Instruction *definition = definition_of(lifter, type);
    const uint32_t *operands = definition->operands;
    const ScalarNames *scalar = scalar_names(definition);
    if (scalar)
        return argument->is_unsigned ? (MangledSpelling){scalar->unsigned_code, scalar->unsigned_code}
                                     : (MangledSpelling){scalar->code, scalar->code};
    if (definition->opcode == SpvOpTypeImage && lifter->is_kernel)
        return named(mangler, opencl_image_name(lifter->arena, definition));
    LLVMTypeRef lifted = lift_type(lifter, type);
    switch (LLVMGetTypeKind(lifted)) {
    case LLVMTargetExtTypeKind: return opaque_spelling(mangler, lifted);
    case LLVMPointerTypeKind:
        return pointer_to(mangler, spell(mangler, operands[1], argument), address_space_of(operands[0]),
                          argument->points_to_const);
    case LLVMVectorTypeKind:
    case LLVMArrayTypeKind:
        return wrapped(mangler,
                       text_format(lifter->arena, "%s%u_", definition->opcode == SpvOpTypeVector ? "Dv" : "A",
                                   ir_part_count(lifted)),
                       spell(mangler, operands[0], argument));
    default: return named(mangler, *name_of(lifter, type) ? name_of(lifter, type) : "structtype");
    }
}

const char *mangle(Lifter *lifter, const char *name, LiftedArguments arguments) {
    OpenClMangler mangler = {.lifter = lifter};
    Buffer text = {.arena = lifter->arena};
    buffer_format(&text, "_Z%zu%s%s", strlen(name), name, arguments.count ? "" : "v");
    FOR_EACH(const CallArgument, argument, arguments) {
        LLVMTypeRef type = LLVMTypeOf(argument->value);
        if (argument->type)
            buffer_append_text(&text, spell(&mangler, argument->type, argument).brief);
        else if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
            buffer_append_text(&text, opaque_spelling(&mangler, type).brief);
        else
            buffer_append_text(&text, type == lifter->ir->i32 ? "i" : "Pv");
    }
    return text.data;
}
