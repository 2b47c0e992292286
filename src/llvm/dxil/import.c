// The module's globals, their attributes and its named metadata.
#include "dxil/bitcode/bitcode.h"
#include "llvm/dxil/importer.h"

static uint8_t linkage_of(LLVMValueRef global) {
    switch (LLVMGetLinkage(global)) {
    case LLVMAppendingLinkage: return 2;
    case LLVMInternalLinkage: return LINKAGE_INTERNAL;
    case LLVMExternalWeakLinkage: return 7;
    case LLVMCommonLinkage: return 8;
    case LLVMPrivateLinkage: return 9;
    case LLVMAvailableExternallyLinkage: return 12;
    case LLVMWeakAnyLinkage: return 16;
    case LLVMWeakODRLinkage: return 17;
    case LLVMLinkOnceAnyLinkage: return 18;
    case LLVMLinkOnceODRLinkage: return 19;
    default: return LINKAGE_EXTERNAL;
    }
}

static bool has_name(LLVMAttributeRef attribute, const char *name) {
    return LLVMGetEnumAttributeKind(attribute) == LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// 0 if DXIL has none. `memory` has two bits for each kind of memory, the higher one for writing.
static DxAttributeKind kind_of(LLVMAttributeRef attribute) {
    if (has_name(attribute, "memory")) {
        uint64_t effects = LLVMGetEnumAttributeValue(attribute);
        return !effects ? ATTRIBUTE_READ_NONE : effects & 0xAAAAAAAAu ? 0 : ATTRIBUTE_READ_ONLY;
    }
    if (has_name(attribute, "captures"))
        return LLVMGetEnumAttributeValue(attribute) ? 0 : ATTRIBUTE_NO_CAPTURE;
    static const struct {
        const char *name;
        DxAttributeKind kind;
    } kinds[] = {
#define ROW(name, spelling, code) {spelling, ATTRIBUTE_##name},
        DX_ATTRIBUTES(ROW)
#undef ROW
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (has_name(attribute, kinds[i].name))
            return kinds[i].kind;
    return 0;
}

static void import_attributes(Arena *arena, LLVMValueRef function, DxValue *imported, uint32_t position) {
    unsigned count = LLVMGetAttributeCountAtIndex(function, position), key_length, length;
    LLVMAttributeRef *attributes = NEW_ARRAY(arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, position, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsStringAttribute(attributes[i])) {
            const char *key = LLVMGetStringAttributeKind(attributes[i], &key_length);
            const char *text = LLVMGetStringAttributeValue(attributes[i], &length);
            dx_add_text_attribute(imported, position, text_from_bytes(arena, (Bytes){key, key_length}),
                                  text_from_bytes(arena, (Bytes){text, length}));
        } else if (kind_of(attributes[i])) {
            dx_add_attribute(imported, position, kind_of(attributes[i]));
        }
    }
}

static void declare_function(Importer *importer, LLVMValueRef function) {
    Arena *arena = importer->dx->arena;
    LLVMTypeRef type = LLVMGlobalGetValueType(function), pointee = returned_pointee(importer, function);
    unsigned count = LLVMCountParams(function);
    DxType **parameters = NEW_ARRAY(arena, DxType *, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = type_of_value(importer, LLVMGetParam(function, i));
    DxType *result =
        pointee ? dx_pointer_type(import_type(importer, pointee), 0) : import_type(importer, LLVMGetReturnType(type));
    DxValue *imported =
        dx_add_function(dx_function_type(result, parameters, count, LLVMIsFunctionVarArg(type)), ir_name(function));
    imported->global->linkage = linkage_of(function);
    pointer_map_set(&importer->values, function, imported);
    for (unsigned i = 0; i < count; i++)
        pointer_map_set(&importer->values, LLVMGetParam(function, i), dx_parameter(imported, i));
    for (unsigned i = 0; i <= count; i++)
        import_attributes(arena, function, imported, i);
    import_attributes(arena, function, imported, WHOLE_FUNCTION);
}

static void declare_variable(Importer *importer, LLVMValueRef variable) {
    DxValue *imported = dx_add_variable(import_type(importer, LLVMGlobalGetValueType(variable)), ir_name(variable),
                                        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)));
    imported->global->linkage = linkage_of(variable);
    imported->global->alignment = import_alignment(variable);
    imported->global->is_read_only = LLVMIsGlobalConstant(variable);
    imported->global->has_unnamed_address = LLVMGetUnnamedAddress(variable) == LLVMGlobalUnnamedAddr;
    pointer_map_set(&importer->values, variable, imported);
}

static void import_lists(Importer *importer) {
    Ir *ir = importer->ir;
    for (LLVMNamedMDNodeRef list = LLVMGetFirstNamedMetadata(ir->module); list; list = LLVMGetNextNamedMetadata(list)) {
        size_t length;
        const char *start = LLVMGetNamedMetadataName(list, &length),
                   *name = text_from_bytes(ir->arena, (Bytes){start, length});
        if ((!text_starts_with(name, "dx.") && !text_equal(name, "llvm.ident")) || text_starts_with(name, "dx.source."))
            continue;
        Values nodes = ir_named_nodes(ir, name);
        FOR_EACH(LLVMValueRef, node, nodes)
            if (import_metadata(importer, *node))
                dx_add_to_list(importer->dx, name, import_metadata(importer, *node));
    }
}

Bytes bitcode_from_ir(Ir *ir) {
    PointerMap empty = {.arena = ir->arena};
    Importer importer = {ir, dx_create_module(ir->arena, false), empty, empty, empty, empty};
    importer.dx->triple = LLVMGetTarget(ir->module);
    importer.dx->data_layout =
        dx_respell_layout(ir->arena, LLVMGetDataLayoutStr(ir->module), BYTES_IN_WORDS_FOR_LLVM, BYTES_IN_WORDS);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(ir->module); variable; variable = LLVMGetNextGlobal(variable))
        declare_variable(&importer, variable);
    FOR_EACH_FUNCTION(function, ir)
        if (!LLVMGetIntrinsicID(function))
            declare_function(&importer, function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(ir->module); variable; variable = LLVMGetNextGlobal(variable))
        if (LLVMGetInitializer(variable))
            import_value(&importer, variable)->global->initializer =
                pointing_at(&importer, LLVMGetInitializer(variable), NULL);
    import_lists(&importer);
    FOR_EACH_FUNCTION(function, ir)
        if (!LLVMIsDeclaration(function))
            import_body(&importer, function);
    return ir->diagnostics->error_count ? (Bytes){0} : write_bitcode(importer.dx);
}
