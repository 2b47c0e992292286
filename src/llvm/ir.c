#include "llvm/ir.h"

#include "base/strings.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

// Without a handler, LLVM ends the process at its first error.
static void take_diagnostic(LLVMDiagnosticInfoRef info, void *ir) {
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        ir_fail(ir, KILN_SEVERITY_ERROR, "LLVM: %s", LLVMGetDiagInfoDescription(info));
}

void ir_start(Ir *ir, Diagnostics *diagnostics, const char *path) {
    *ir = (Ir){.arena = diagnostics->arena, .diagnostics = diagnostics, .path = path};
    ir->context = LLVMContextCreate();
    ir->builder = LLVMCreateBuilderInContext(ir->context);
    ir->i32 = LLVMInt32TypeInContext(ir->context);
    LLVMContextSetDiagnosticHandler(ir->context, take_diagnostic, ir);
}

void ir_fail(Ir *ir, KilnSeverity severity, const char *format, ...) {
    if (ir->diagnostics->error_count)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(ir->arena, format, arguments);
    va_end(arguments);
    diagnose(ir->diagnostics, severity, (KilnLocation){.file = ir->path}, "%s",
             text_trim(ir->arena, bytes_of(message)));
}

void ir_refuse(Ir *ir, LLVMValueRef instruction, const char *problem) {
    if (ir->diagnostics->error_count)
        return;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    ir_fail(ir, KILN_SEVERITY_UNSUPPORTED, "%s, in @%s: %s [unsupported-ir]", problem, ir_name(function),
            text_trim(ir->arena, bytes_of(LLVMPrintValueToString(instruction))));
}

bool ir_verify(Ir *ir, const char *blame) {
    char *message = NULL;
    if (!ir->diagnostics->error_count && LLVMVerifyModule(ir->module, LLVMReturnStatusAction, &message))
        ir_fail(ir, KILN_SEVERITY_ERROR, "%s: %.2000s", blame, message);
    LLVMDisposeMessage(message);
    return !ir->diagnostics->error_count;
}

void ir_run_passes(Ir *ir, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(ir->module, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error)
        ir_fail(ir, KILN_SEVERITY_ERROR, "LLVM: %s", LLVMGetErrorMessage(error));
}

bool ir_mark_for_inlining(Ir *ir) {
    bool any = false;
    FOR_EACH_FUNCTION(function, ir) {
        if (LLVMIsDeclaration(function) || stage_of_function(ir, function))
            continue;
        ir_remove_attribute(function, "noinline");
        ir_remove_attribute(function, "optnone");
        ir_add_attribute(ir, function, "alwaysinline");
        LLVMSetLinkage(function, LLVMInternalLinkage);
        any = true;
    }
    return any;
}

LLVMValueRef ir_number(const Ir *ir, uint32_t number) {
    return LLVMConstInt(ir->i32, number, false);
}

LLVMValueRef ir_integer(LLVMTypeRef type, uint64_t number) {
    enum { LONGEST_VECTOR = 16 };
    LLVMValueRef lanes[LONGEST_VECTOR];
    unsigned width = LLVMGetIntTypeWidth(ir_scalar_type(type));
    for (int i = 0; i < LONGEST_VECTOR; i++)
        lanes[i] = LLVMConstInt(ir_scalar_type(type), width < 64 ? number & ((1ull << width) - 1) : number, false);
    return ir_part_count(type) ? LLVMConstVector(lanes, MIN(ir_part_count(type), (uint32_t)LONGEST_VECTOR)) : lanes[0];
}

const char *ir_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

static bool is_vector(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef ir_scalar_type(LLVMTypeRef type) {
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

uint32_t ir_part_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind: return (uint32_t)LLVMGetArrayLength2(type);
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    default: return 0;
    }
}

LLVMTypeRef ir_part_type(LLVMTypeRef type, uint32_t index) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

static LLVMValueRef extract_lane(Ir *ir, LLVMValueRef vector, uint32_t index) {
    for (; LLVMIsAInsertElementInst(vector) && LLVMIsAConstantInt(LLVMGetOperand(vector, 2));
         vector = LLVMGetOperand(vector, 0))
        if (LLVMConstIntGetZExtValue(LLVMGetOperand(vector, 2)) == index)
            return LLVMGetOperand(vector, 1);
    return LLVMBuildExtractElement(ir->builder, vector, ir_number(ir, index), "");
}

LLVMValueRef ir_extract(Ir *ir, LLVMValueRef whole, uint32_t index) {
    if (is_vector(LLVMTypeOf(whole)))
        return extract_lane(ir, whole, index);
    for (LLVMValueRef step = whole; LLVMIsAInsertValueInst(step) && LLVMGetNumIndices(step) == 1;
         step = LLVMGetOperand(step, 0))
        if (LLVMGetIndices(step)[0] == index)
            return LLVMGetOperand(step, 1);
    return LLVMBuildExtractValue(ir->builder, whole, index, "");
}

LLVMValueRef ir_insert(Ir *ir, LLVMValueRef whole, LLVMValueRef part, uint32_t index) {
    return is_vector(LLVMTypeOf(whole)) ? LLVMBuildInsertElement(ir->builder, whole, part, ir_number(ir, index), "")
                                        : LLVMBuildInsertValue(ir->builder, whole, part, index, "");
}

LLVMValueRef ir_insert_at(Ir *ir, LLVMValueRef whole, LLVMValueRef part, const uint32_t *path, uint32_t depth) {
    if (depth > 1)
        part = ir_insert_at(ir, ir_extract(ir, whole, *path), part, path + 1, depth - 1);
    return depth ? ir_insert(ir, whole, part, *path) : part;
}

LLVMValueRef ir_compose(Ir *ir, LLVMTypeRef type, const LLVMValueRef *parts) {
    uint32_t count = ir_part_count(type), constants = 0;
    while (constants < count && LLVMIsConstant(parts[constants]))
        constants++;
    if (constants == count && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMConstArray2(LLVMGetElementType(type), (LLVMValueRef *)parts, count);
    LLVMValueRef whole = LLVMGetPoison(type);
    for (uint32_t i = 0; i < count; i++)
        whole = ir_insert(ir, whole, parts[i], i);
    return whole;
}

LLVMValueRef ir_splat(Ir *ir, LLVMValueRef scalar, uint32_t count) {
    LLVMValueRef first = ir_insert(ir, LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count)), scalar, 0);
    return LLVMBuildShuffleVector(ir->builder, first, LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstNull(LLVMVectorType(ir->i32, count)), "");
}

bool ir_is_target_type(LLVMTypeRef type, const char *name) {
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind && text_equal(LLVMGetTargetExtTypeName(type), name);
}

Values ir_instructions(const Ir *ir, LLVMValueRef function) {
    Values instructions = {0};
    FOR_EACH_FUNCTION(candidate, ir) {
        if (function && candidate != function)
            continue;
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(candidate); block; block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef item = LLVMGetFirstInstruction(block); item; item = LLVMGetNextInstruction(item))
                ARRAY_PUSH(ir->arena, instructions, item);
    }
    return instructions;
}

const char *ir_callee_name(LLVMValueRef value) {
    return LLVMIsACallInst(value) && LLVMIsAFunction(LLVMGetCalledValue(value)) ? ir_name(LLVMGetCalledValue(value))
                                                                                : "";
}

bool ir_calls(LLVMValueRef value, const char *intrinsic) {
    return text_starts_with(ir_callee_name(value), intrinsic) &&
           LLVMGetIntrinsicID(LLVMGetCalledValue(value)) == LLVMLookupIntrinsicID(intrinsic, strlen(intrinsic));
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement) {
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == from)
            value = LLVMGetIncomingValue(phi, i);
    LLVMAddIncoming(phi, &value, &from, 1);
}

void ir_position_after_phis(Ir *ir, LLVMValueRef instruction) {
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    LLVMPositionBuilderBefore(ir->builder, instruction);
}

LLVMValueRef ir_intrinsic(Ir *ir, const char *name, LLVMTypeRef *overloads, size_t count) {
    return LLVMGetIntrinsicDeclaration(ir->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, count);
}

LLVMValueRef ir_declare(Ir *ir, const char *name, LLVMTypeRef result, const LLVMValueRef *arguments, uint32_t count) {
    LLVMTypeRef *parameters = NEW_ARRAY(ir->arena, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    // A mangled name does not tell every two types apart.
    for (uint32_t variant = 0;; variant++) {
        const char *spelling = variant ? text_format(ir->arena, "%s.%u", name, variant) : name;
        LLVMValueRef function = LLVMGetNamedFunction(ir->module, spelling);
        if (!function)
            return LLVMAddFunction(ir->module, spelling, type);
        if (LLVMGlobalGetValueType(function) == type)
            return function;
    }
}

LLVMValueRef ir_call(Ir *ir, LLVMValueRef function, LLVMValueRef *arguments, uint32_t count) {
    return LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef ir_attribute(const Ir *ir, const char *name, uint64_t value) {
    return LLVMCreateEnumAttribute(ir->context, attribute_kind(name), value);
}

void ir_add_attribute(const Ir *ir, LLVMValueRef function, const char *name) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute(ir, name, 0));
}

void ir_remove_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name)) != NULL;
}

void ir_set_text_attribute(const Ir *ir, LLVMValueRef function, const char *key, const char *text) {
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(ir->context, key, (unsigned)strlen(key), text, (unsigned)strlen(text)));
}

void ir_remove_text_attribute(LLVMValueRef function, const char *key) {
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
}

const char *ir_text_attribute(const Ir *ir, LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute ? text_from_bytes(ir->arena, (Bytes){text, length}) : NULL;
}

// As a value, a node of one constant turns into that constant's metadata.
static LLVMMetadataRef as_metadata(const Ir *ir, LLVMValueRef value) {
    LLVMMetadataRef metadata = LLVMValueAsMetadata(value);
    return LLVMIsAValueAsMetadata(value) ? LLVMMDNodeInContext2(ir->context, &metadata, 1) : metadata;
}

LLVMValueRef ir_node(const Ir *ir, const LLVMValueRef *items, size_t count) {
    LLVMMetadataRef *operands = NEW_ARRAY(ir->arena, LLVMMetadataRef, count);
    for (size_t i = 0; i < count; i++)
        operands[i] = items[i] ? as_metadata(ir, items[i]) : NULL;
    return LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, operands, count));
}

LLVMValueRef ir_text_node(const Ir *ir, const char *text) {
    return LLVMMetadataAsValue(ir->context, LLVMMDStringInContext2(ir->context, text, strlen(text)));
}

Values ir_node_items(const Ir *ir, LLVMValueRef node) {
    uint32_t count = node && LLVMIsAMDNode(node) ? LLVMGetMDNodeNumOperands(node) : 0;
    Values items = {NEW_ARRAY(ir->arena, LLVMValueRef, count), count, count};
    if (count)
        LLVMGetMDNodeOperands(node, items.items);
    return items;
}

const char *ir_node_text(const Ir *ir, LLVMValueRef item) {
    unsigned length;
    const char *text = item ? LLVMGetMDString(item, &length) : NULL;
    return text ? text_from_bytes(ir->arena, (Bytes){text, length}) : NULL;
}

Values ir_named_nodes(const Ir *ir, const char *name) {
    uint32_t count = LLVMGetNamedMetadataNumOperands(ir->module, name);
    Values nodes = {NEW_ARRAY(ir->arena, LLVMValueRef, count), count, count};
    LLVMGetNamedMetadataOperands(ir->module, name, nodes.items);
    return nodes;
}

static unsigned metadata_kind(const Ir *ir, const char *name) {
    return LLVMGetMDKindIDInContext(ir->context, name, (unsigned)strlen(name));
}

void ir_attach(const Ir *ir, LLVMValueRef value, const char *kind, LLVMValueRef node) {
    if (LLVMIsAInstruction(value))
        LLVMSetMetadata(value, metadata_kind(ir, kind), node);
    else
        LLVMGlobalSetMetadata(value, metadata_kind(ir, kind), as_metadata(ir, node));
}

LLVMValueRef ir_attached(const Ir *ir, LLVMValueRef value, const char *kind) {
    if (LLVMIsAInstruction(value))
        return LLVMGetMetadata(value, metadata_kind(ir, kind));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(value, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count && !node; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == metadata_kind(ir, kind))
            node = LLVMMetadataAsValue(ir->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

const char *shader_attribute_of(KilnStage stage) {
    static const char *const names[KILN_STAGE_COUNT] = {
        [KILN_STAGE_UNKNOWN] = "library",
        [KILN_STAGE_VERTEX] = "vertex",
        [KILN_STAGE_HULL] = "hull",
        [KILN_STAGE_DOMAIN] = "domain",
        [KILN_STAGE_GEOMETRY] = "geometry",
        [KILN_STAGE_FRAGMENT] = "pixel",
        [KILN_STAGE_COMPUTE] = "compute",
        [KILN_STAGE_TASK] = "amplification",
        [KILN_STAGE_MESH] = "mesh",
        [KILN_STAGE_RAY_GENERATION] = "raygeneration",
        [KILN_STAGE_INTERSECTION] = "intersection",
        [KILN_STAGE_ANY_HIT] = "anyhit",
        [KILN_STAGE_CLOSEST_HIT] = "closesthit",
        [KILN_STAGE_MISS] = "miss",
        [KILN_STAGE_CALLABLE] = "callable",
        [KILN_STAGE_LIBRARY] = "library",
    };
    return names[stage];
}

KilnStage stage_of_function(const Ir *ir, LLVMValueRef function) {
    const char *name = ir_text_attribute(ir, function, "hlsl.shader");
    for (KilnStage stage = KILN_STAGE_VERTEX; name && stage < KILN_STAGE_LIBRARY; stage++)
        if (text_equal(name, shader_attribute_of(stage)))
            return stage;
    return KILN_STAGE_UNKNOWN;
}

LLVMValueRef add_handle_name(const Ir *ir, const char *name) {
    LLVMValueRef text = LLVMConstStringInContext2(ir->context, name, strlen(name), false);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(ir->module, LLVMTypeOf(text),
                                                      text_format(ir->arena, "%s.str", name), SPACE_FUNCTION);
    LLVMSetInitializer(global, text);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

const char *handle_name(const Ir *ir, LLVMValueRef handle) {
    LLVMValueRef global = LLVMIsAGlobalVariable(LLVMGetOperand(handle, HANDLE_NAME));
    LLVMValueRef text = global ? LLVMGetInitializer(global) : NULL;
    size_t length;
    if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
        return "";
    const char *name = LLVMGetAsString(text, &length);
    return text_from_bytes(ir->arena, (Bytes){name, length});
}
