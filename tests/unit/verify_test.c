#include "check.h"
#include "spirv/binary.h"
#include "spirv/passes/verify.h"
#include "spirv/tools.h"

static const char before_code[] =
    "OpCapability Shader\n OpMemoryModel Logical GLSL450\n"
    "%void = OpTypeVoid\n %bool = OpTypeBool\n %int = OpTypeInt 32 1\n %float = OpTypeFloat 32\n"
    "%pair = OpTypeVector %float 2\n %record = OpTypeStruct %int %pair\n"
    "%to_int = OpTypePointer Function %int\n %to_record = OpTypePointer Function %record\n"
    "%yes = OpConstantTrue %bool\n %zero = OpConstant %int 0\n %one = OpConstant %int 1\n"
    "%half = OpConstant %float 0.5\n %halves = OpConstantComposite %pair %half %half\n"
    "%signature = OpTypeFunction %void\n %main = OpFunction %void None %signature\n"
    "%start = OpLabel\n %variable = OpVariable %to_record Function\n";

static const char branch[] = "OpSelectionMerge %merge None\n OpBranchConditional %yes %arm %merge\n"
                             "%arm = OpLabel\n %sum = OpIAdd %int %one %one\n OpBranch %merge\n %merge = OpLabel\n";

// What the verifier says of a function with this code, once `damage` has been done to its tree.
static const char *verdict(Arena *arena, const char *code, void (*damage)(Body *)) {
    Diagnostics diagnostics = {.arena = arena};
    SpirvTools tools = {arena, &diagnostics, "test.spvasm", 0};
    CHECK(spirv_choose_environment(&tools, "spv1.3", 0));
    Bytes binary =
        spirv_assemble(&tools, bytes_of(text_format(arena, "%s%s\n OpReturn\n OpFunctionEnd", before_code, code)));
    Module *module = module_read(arena, binary, "test.spv", &diagnostics);
    CHECK(module);
    Passes passes = {.module = module, .arena = arena, .diagnostics = &diagnostics};
    reserve_notes(&passes);
    Body *body = structure_function(&passes, module->first_function);
    CHECK(body);
    if (damage)
        damage(body);
    verify_function(&passes, module->first_function, body, "the test");
    return diagnostics_text(arena, &diagnostics, "");
}

static void types_must_fit(Arena *arena) {
    static const char *const pairs[][2] = {
        {"%x = OpFAdd %float %half %half", "%x = OpFAdd %float %half %one"},
        {"%x = OpFMul %pair %halves %halves", "%x = OpFMul %pair %halves %half"},
        {"%x = OpSLessThan %bool %one %zero", "%x = OpSLessThan %int %one %zero"},
        {"%x = OpConvertSToF %float %one", "%x = OpConvertSToF %float %half"},
        {"%x = OpSelect %int %yes %one %zero", "%x = OpSelect %int %one %one %zero"},
        {"%x = OpCompositeConstruct %record %one %halves", "%x = OpCompositeConstruct %record %halves %one"},
        {"%x = OpCompositeConstruct %pair %half %half", "%x = OpCompositeConstruct %pair %half %halves"},
        {"%x = OpCompositeExtract %float %halves 1", "%x = OpCompositeExtract %int %halves 1"},
        {"%x = OpVectorShuffle %pair %halves %halves 0 3", "%x = OpVectorShuffle %pair %halves %halves 0 4"},
        {"%x = OpBitcast %int %half", "%x = OpBitcast %int %halves"},
        {"%x = OpLoad %record %variable", "%x = OpLoad %int %variable"},
        {"%x = OpAccessChain %to_int %variable %zero", "%x = OpAccessChain %to_int %variable %one"},
        {"%x = OpLoad %record %variable\n OpStore %variable %x", "OpStore %variable %one"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        CHECK_TEXT(verdict(arena, pairs[i][0], NULL), "");
        CHECK(strstr(verdict(arena, pairs[i][1], NULL), "do not fit"));
    }
}

static const char *after_branch(Arena *arena, const char *code, void (*damage)(Body *)) {
    return verdict(arena, text_format(arena, "%s%s", branch, code), damage);
}

static void definitions_must_dominate(Arena *arena) {
    CHECK_TEXT(after_branch(arena, "%x = OpPhi %int %sum %arm %one %start", NULL), "");
    CHECK(strstr(after_branch(arena, "%x = OpPhi %int %one %arm %sum %start", NULL), "does not dominate"));
    CHECK(strstr(after_branch(arena, "%x = OpPhi %int %sum %arm %half %start", NULL), "another type"));
    CHECK(strstr(after_branch(arena, "%x = OpIAdd %int %sum %one", NULL), "does not dominate"));
    CHECK(strstr(verdict(arena, "%x = OpIAdd %int %y %one\n %y = OpIAdd %int %one %one", NULL), "not defined"));
}

static void drop_last_jump(Body *body) {
    InstructionList *arm = &as_construct(body->code.first)->arms[0].code;
    instruction_remove(arm, arm->last);
}

static void miscount_edges(Body *body) {
    as_construct(body->code.first)->exit->edge_count++;
}

static void jump_back_into_branch(Body *body) {
    as_jump(body->code.last)->join = as_construct(body->code.first)->exit;
}

static void structure_must_hold(Arena *arena) {
    CHECK(strstr(after_branch(arena, "", drop_last_jump), "does not end in a jump"));
    CHECK(strstr(after_branch(arena, "", miscount_edges), "other edges"));
    CHECK(strstr(after_branch(arena, "", jump_back_into_branch), "leaves the structure"));
}

int main(void) {
    Arena arena = {0};
    types_must_fit(&arena);
    definitions_must_dominate(&arena);
    structure_must_hold(&arena);
    arena_free(&arena);
    return 0;
}
