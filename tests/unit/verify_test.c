#include "check.h"
#include "ir/passes/verify.h"
#include "spirv/binary.h"
#include "spirv/tools.h"

static const char before_code[] =
    "OpCapability Shader\n OpMemoryModel Logical GLSL450\n"
    "%void = OpTypeVoid\n %bool = OpTypeBool\n %int = OpTypeInt 32 1\n %float = OpTypeFloat 32\n"
    "%pair = OpTypeVector %float 2\n %record = OpTypeStruct %int %pair\n"
    "%to_int = OpTypePointer Function %int\n %to_record = OpTypePointer Function %record\n"
    "%yes = OpConstantTrue %bool\n %zero = OpConstant %int 0\n %one = OpConstant %int 1\n"
    "%half = OpConstant %float 0.5\n %halves = OpConstantComposite %pair %half %half\n"
    "%double = OpTypeFloat 64\n %large = OpConstant %double 1\n %truths = OpTypeVector %bool 2\n"
    "%both = OpConstantComposite %truths %yes %yes\n %ints = OpTypeVector %int 2\n %ones = OpConstantComposite %ints "
    "%one %one\n"
    "%long = OpTypeInt 64 1\n %far = OpConstant %long 1\n %callee_type = OpTypeFunction %int %float\n"
    "%signature = OpTypeFunction %void\n %main = OpFunction %void None %signature\n"
    "%start = OpLabel\n %variable = OpVariable %to_record Function\n";

static const char after_code[] =
    "\n OpReturn\n OpFunctionEnd\n %callee = OpFunction %int None %callee_type\n"
    "%parameter = OpFunctionParameter %float\n %body = OpLabel\n OpReturnValue %one\n OpFunctionEnd";

static const char branch[] = "OpSelectionMerge %merge None\n OpBranchConditional %yes %arm %merge\n"
                             "%arm = OpLabel\n %sum = OpIAdd %int %one %one\n OpBranch %merge\n %merge = OpLabel\n";

// What the verifier says of a function with this code, once `damage` has been done to its tree.
static const char *verdict(Arena *arena, const char *code, void (*damage)(Body *)) {
    Diagnostics diagnostics = {.arena = arena};
    SpirvTools tools = {arena, &diagnostics, "test.spvasm", 0};
    CHECK(spirv_choose_environment(&tools, "spv1.3", 0));
    Bytes binary = spirv_assemble(&tools, bytes_of(text_format(arena, "%s%s%s", before_code, code, after_code)));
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
        {"%x = OpFAdd %float %half %half", "%x = OpFAdd %float %half %large"},
        {"%x = OpSNegate %int %one", "%x = OpSNegate %int %half"},
        {"%x = OpSMod %int %one %one", "%x = OpSMod %int %one %far"},
        {"%x = OpBitwiseOr %int %one %one", "%x = OpBitwiseOr %int %one %far"},
        {"%x = OpNot %int %one", "%x = OpNot %long %one"},
        {"%x = OpShiftLeftLogical %long %far %one", "%x = OpShiftLeftLogical %long %far %half"},
        {"%x = OpLogicalEqual %bool %yes %yes", "%x = OpLogicalEqual %bool %yes %one"},
        {"%x = OpLogicalNot %bool %yes", "%x = OpLogicalNot %bool %both"},
        {"%x = OpIEqual %bool %far %far", "%x = OpIEqual %bool %one %far"},
        {"%x = OpSLessThanEqual %bool %one %one", "%x = OpSLessThanEqual %bool %half %half"},
        {"%x = OpFUnordGreaterThanEqual %bool %half %half", "%x = OpFUnordGreaterThanEqual %bool %one %one"},
        {"%x = OpConvertFToS %long %half", "%x = OpConvertFToS %float %half"},
        {"%x = OpConvertSToF %double %one", "%x = OpConvertSToF %long %one"},
        {"%x = OpFConvert %double %half", "%x = OpFConvert %double %one"},
        {"%x = OpSelect %pair %both %halves %halves", "%x = OpSelect %float %both %half %half"},
        {"%x = OpSelect %pair %yes %halves %halves", "%x = OpSelect %pair %yes %half %halves"},
        {"%x = OpSelect %float %yes %half %half", "%x = OpSelect %float %yes %half %one"},
        {"%x = OpVectorShuffle %ints %ones %ones 0 0xffffffff", "%x = OpVectorShuffle %ints %ones %ones 0 1 2"},
        {"%x = OpVectorShuffle %ints %ones %ones 3 2", "%x = OpVectorShuffle %ints %halves %ones 3 2"},
        {"%x = OpVectorShuffle %ints %ones %ones 0 1", "%x = OpVectorShuffle %ints %ones %halves 0 1"},
        {"%x = OpCompositeInsert %pair %half %halves 0", "%x = OpCompositeInsert %pair %one %halves 0"},
        {"%x = OpCompositeInsert %ints %one %ones 0", "%x = OpCompositeInsert %pair %one %ones 0"},
        {"%x = OpVectorExtractDynamic %float %halves %one", "%x = OpVectorExtractDynamic %int %halves %one"},
        {"%x = OpVectorInsertDynamic %pair %halves %half %one", "%x = OpVectorInsertDynamic %pair %halves %one %one"},
        {"%x = OpVectorTimesScalar %pair %halves %half", "%x = OpVectorTimesScalar %pair %ones %half"},
        {"%x = OpCopyObject %int %one", "%x = OpCopyObject %int %half"},
        {"%x = OpBitcast %long %halves", "%x = OpBitcast %long %half"},
        {"%x = OpAccessChain %to_int %variable %zero", "%x = OpAccessChain %to_int %variable %half"},
        {"%x = OpCompositeConstruct %pair %halves", "%x = OpCompositeConstruct %pair %half"},
        {"%x = OpFunctionCall %int %callee %half", "%x = OpFunctionCall %int %callee %one"},
        {"%x = OpFunctionCall %int %callee %half", "%x = OpFunctionCall %float %callee %half"},
        {"%x = OpFunctionCall %int %callee %half", "%x = OpFunctionCall %int %callee %half %half"},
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

static void miscount_returns(Body *body) {
    body->exit->edge_count++;
}

static void miscount_turns(Body *body) {
    as_construct(body->code.first)->arms[LOOP_BODY].entry->edge_count++;
}

static void miscount_continues(Body *body) {
    as_construct(body->code.first)->arms[LOOP_TAIL].entry->edge_count++;
}

static void miscount_cases(Body *body) {
    as_construct(body->code.first)->arms[0].entry->edge_count++;
}

static void drop_phi_value(Body *body) {
    as_construct(body->code.first)->exit->phis.first->operand_count--;
}

static void define_twice(Body *body) {
    body->code.first->next->result = body->code.first->result;
}

static void joins_must_count_their_edges(Arena *arena) {
    const char *loop =
        "OpBranch %head\n %head = OpLabel\n OpLoopMerge %end %tail None\n OpBranch %turn\n %turn = OpLabel\n"
        "OpSelectionMerge %rest None\n OpBranchConditional %yes %tail %rest\n %rest = OpLabel\n OpBranch %tail\n"
        "%tail = OpLabel\n OpBranchConditional %yes %head %end\n %end = OpLabel";
    const char *cases = "OpSelectionMerge %end None\n OpSwitch %one %end 1 %first 2 %second\n %first = OpLabel\n"
                        "OpBranch %second\n %second = OpLabel\n OpBranch %end\n %end = OpLabel";
    CHECK_TEXT(verdict(arena, loop, NULL), "");
    CHECK(strstr(verdict(arena, loop, miscount_turns), "other edges"));
    CHECK(strstr(verdict(arena, loop, miscount_continues), "other edges"));
    CHECK_TEXT(verdict(arena, cases, NULL), "");
    CHECK(strstr(verdict(arena, cases, miscount_cases), "other edges"));
    CHECK(strstr(verdict(arena, "", miscount_returns), "other edges"));
    CHECK(strstr(after_branch(arena, "%x = OpPhi %int %sum %arm %one %start", drop_phi_value), "for each edge"));
}

static void conditions_must_be_defined_bools(Arena *arena) {
    const char *form = "OpSelectionMerge %%merge None\n OpBranchConditional %s %%arm %%merge\n %%arm = OpLabel\n"
                       "OpBranch %%merge\n %%merge = OpLabel\n %%late = OpLogicalNot %%bool %%yes";
    CHECK_TEXT(verdict(arena, text_format(arena, form, "%yes"), NULL), "");
    CHECK(strstr(verdict(arena, text_format(arena, form, "%one"), NULL), "a condition has the wrong type"));
    CHECK(strstr(verdict(arena, text_format(arena, form, "%late"), NULL), "not defined"));
}

static void structure_must_hold(Arena *arena) {
    CHECK(strstr(verdict(arena, "%x = OpNot %int %one\n %y = OpNot %int %one", define_twice), "defined twice"));
    CHECK(strstr(after_branch(arena, "", drop_last_jump), "does not end in a jump"));
    CHECK(strstr(after_branch(arena, "", miscount_edges), "other edges"));
    CHECK(strstr(after_branch(arena, "", jump_back_into_branch), "leaves the structure"));
}

int main(void) {
    Arena arena = {0};
    types_must_fit(&arena);
    definitions_must_dominate(&arena);
    structure_must_hold(&arena);
    joins_must_count_their_edges(&arena);
    conditions_must_be_defined_bools(&arena);
    arena_free(&arena);
    return 0;
}
