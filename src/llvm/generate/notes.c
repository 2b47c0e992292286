// Notes what the back end would lose of resources and stage variables, for the steps after it to restore.
#include "llvm/generate/generator.h"

static bool is_byte(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 8;
}

// The back end lays blocks out by its own data layout, whatever the module's says.
static bool is_laid_out_alike(LLVMTargetDataRef a, LLVMTargetDataRef b, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMABISizeOfType(a, LLVMGetElementType(type)) == LLVMABISizeOfType(b, LLVMGetElementType(type)) &&
               is_laid_out_alike(a, b, LLVMGetElementType(type));
    for (uint32_t i = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && i < ir_part_count(type); i++)
        if (LLVMOffsetOfElement(a, type, i) != LLVMOffsetOfElement(b, type, i) ||
            !is_laid_out_alike(a, b, ir_part_type(type, i)))
            return false;
    return true;
}

static void note_block(Generator *generator, const char *name, LLVMTypeRef type) {
    Ir *ir = generator->ir;
    generator->has_bytes_in_blocks |= type_contains(type, is_byte);
    if (generator->given_layout &&
        !is_laid_out_alike(generator->given_layout, LLVMGetModuleDataLayout(ir->module), type))
        ir_fail(ir, KILN_SEVERITY_UNSUPPORTED,
                "the module's data layout gives '%s' other offsets than LLVM's SPIR-V back end would [unsupported-ir]",
                name);
}

static bool is_same_resource(LLVMValueRef a, LLVMValueRef b) {
    return LLVMTypeOf(a) == LLVMTypeOf(b) && LLVMGetOperand(a, HANDLE_SET) == LLVMGetOperand(b, HANDLE_SET) &&
           LLVMGetOperand(a, HANDLE_BINDING) == LLVMGetOperand(b, HANDLE_BINDING);
}

// The back end knows a resource by its name alone, and makes a global of that name for it.
static const char *give_own_name(Generator *generator, LLVMValueRef handle) {
    Ir *ir = generator->ir;
    const char *given = *handle_name(ir, handle) ? handle_name(ir, handle) : "resource", *name = given;
    for (uint32_t variant = 1;; name = text_format(ir->arena, "%s.%u", given, variant++)) {
        MapEntry *owner = map_entry(&generator->handles, bytes_of(name));
        owner->value = owner->value ? owner->value : handle;
        if (is_same_resource(owner->value, handle) && !LLVMGetNamedFunction(ir->module, name))
            break;
    }
    LLVMValueRef namesake = LLVMGetNamedGlobal(ir->module, name);
    if (namesake)
        LLVMSetValueName2(namesake, text_format(ir->arena, "%s_", name), strlen(name) + 1);
    if (!text_equal(name, handle_name(ir, handle)))
        LLVMSetOperand(handle, HANDLE_NAME, add_handle_name(ir, name));
    return name;
}

void note_handle(Generator *generator, LLVMValueRef handle) {
    LLVMValueRef string = LLVMIsAGlobalVariable(LLVMGetOperand(handle, HANDLE_NAME));
    const char *name = give_own_name(generator, handle);
    if (ir_is_target_type(LLVMTypeOf(handle), "spirv.VulkanBuffer"))
        note_block(generator, name, LLVMGetTargetExtTypeTypeParam(LLVMTypeOf(handle), 0));
    if (ir_is_target_type(LLVMTypeOf(handle), "spirv.SignedImage"))
        map_entry(&generator->signed_images, bytes_of(name))->value = generator;
    map_entry(&generator->decorations, bytes_of(name))->value =
        string ? ir_attached(generator->ir, string, "kiln.decorations") : NULL;
}

void note_globals(Generator *generator) {
    Ir *ir = generator->ir;
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global)) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_PUSH_CONSTANT) {
            generator->push_constants_name = text_copy(ir->arena, ir_name(global));
            note_block(generator, ir_name(global), LLVMGlobalGetValueType(global));
        }
        map_entry(&generator->member_decorations, bytes_of(ir_name(global)))->value =
            ir_attached(ir, global, "kiln.member_decorations");
    }
}
