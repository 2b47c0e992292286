// Statements, as structured control flow. Those that nothing can reach are left out.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/switches.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

uint32_t selection_control(const Attribute *attributes) {
    if (find_attribute(attributes, "branch"))
        return SpvSelectionControlDontFlattenMask;
    return find_attribute(attributes, "flatten") ? SpvSelectionControlFlattenMask : SpvSelectionControlMaskNone;
}

// The validator's time is cubic in the depth of nesting, so for Vulkan a longer chain of `else if` is cut into runs.
enum { MOST_NESTED_ARMS = 32 };

// The `if` that is the whole of this one's `else`, unless its condition is constant. Otherwise NULL.
static const Statement *next_test(const Statement *test) {
    const Statement *next = test->otherwise;
    return next && next->kind == STATEMENT_IF && !next->next && next->value->kind != EXPR_CONSTANT ? next : NULL;
}

// The test that starts the next run of MOST_NESTED_ARMS, or NULL if the chain ends sooner.
static const Statement *next_run(const Statement *test) {
    for (uint32_t i = 0; test && i < MOST_NESTED_ARMS; i++)
        test = next_test(test);
    return test;
}

// If `rest` is not NULL, the tests from there on are left out, and `is_undecided` is set where they would run.
static void lower_tests(Lowerer *lowerer, const Statement *test, const Statement *rest, const Place *is_undecided) {
    Id condition = lower_condition(lowerer, test);
    Label yes = new_label(lowerer), no = new_label(lowerer), merge = new_label(lowerer);
    emit_effect(lowerer, SpvOpSelectionMerge, OPERANDS(merge.id, selection_control(test->attributes)));
    emit_conditional_branch(lowerer, condition, &yes, test->otherwise ? &no : &merge);
    start_block(lowerer, &yes);
    lower_statements(lowerer, test->body);
    emit_branch(lowerer, &merge);
    if (test->otherwise)
        start_block(lowerer, &no);
    if (!rest) {
        lower_statements(lowerer, test->otherwise);
    } else if (test->otherwise == rest) {
        store(lowerer, *is_undecided, constant_bits(lowerer, is_undecided->type, true));
    } else {
        move_to(lowerer, test->otherwise->location);
        lower_tests(lowerer, test->otherwise, rest, is_undecided);
    }
    end_if(lowerer, &merge);
}

static void lower_runs(Lowerer *lowerer, const Statement *first) {
    Place is_undecided = new_local(lowerer, scalar_type(lowerer, SCALAR_BOOL), NULL);
    store(lowerer, is_undecided, constant_bits(lowerer, is_undecided.type, true));
    for (const Statement *run = first; run; run = next_run(run)) {
        move_to(lowerer, run->location);
        Label merge = begin_if(lowerer, load(lowerer, is_undecided));
        store(lowerer, is_undecided, constant_null(lowerer, is_undecided.type));
        lower_tests(lowerer, run, next_run(run), &is_undecided);
        end_if(lowerer, &merge);
    }
}

static void lower_if(Lowerer *lowerer, const Statement *statement) {
    if (statement->value->kind == EXPR_CONSTANT && !lowerer->search)
        lower_statements(lowerer, statement->value->values[0].bits ? statement->body : statement->otherwise);
    else if (next_run(statement) && lowerer->target->splits_else_if_chains && !lowerer->search)
        lower_runs(lowerer, statement);
    else
        lower_tests(lowerer, statement, NULL, NULL);
}

static uint32_t loop_control(const Attribute *attributes) {
    if (find_attribute(attributes, "unroll"))
        return SpvLoopControlUnrollMask;
    bool stays = find_attribute(attributes, "loop") || find_attribute(attributes, "fastopt");
    return stays ? SpvLoopControlDontUnrollMask : SpvLoopControlMaskNone;
}

static void lower_loop_end(Lowerer *lowerer, const Statement *loop, Label *next, Label *header, Label *merge) {
    // SPIR-V needs the back edge even if nothing reaches it.
    bool is_reached = next->is_reached;
    next->is_reached = true;
    start_block(lowerer, next);
    move_to(lowerer, loop->location);
    if (is_reached && loop->kind == STATEMENT_FOR && loop->step)
        lower_effects(lowerer, loop->step);
    if (is_reached && loop->kind == STATEMENT_DO)
        emit_conditional_branch(lowerer, lower_value(lowerer, loop->value), header, merge);
    else
        emit_branch(lowerer, header);
}

// In Direct3D, [unroll(N)] also ends the loop after N turns. Returns the place that counts them down, if so.
static Place start_turn_count(Lowerer *lowerer, const Statement *loop) {
    const Attribute *unroll =
        lowerer->target->counts_unrolled_loops ? find_attribute(loop->attributes, "unroll") : NULL;
    if (!unroll || !unroll->arguments.count || !attribute_number(unroll, 0))
        return (Place){0};
    Place turns_left = new_local(lowerer, scalar_type(lowerer, SCALAR_UINT), NULL);
    store(lowerer, turns_left, constant_uint(lowerer, attribute_number(unroll, 0)));
    return turns_left;
}

static void count_turn(Lowerer *lowerer, Place turns_left, Label *merge) {
    Id left = load(lowerer, turns_left);
    Label goes_on =
        begin_if(lowerer, lower_binary(lowerer, TOKEN_EQUAL, turns_left.type, left, constant_uint(lowerer, 0)));
    emit_branch(lowerer, merge);
    end_if(lowerer, &goes_on);
    store(lowerer, turns_left, lower_binary(lowerer, TOKEN_MINUS, turns_left.type, left, constant_uint(lowerer, 1)));
}

static bool is_plain_arithmetic(const Expr *expr) {
    bool is_plain = expr->kind == EXPR_CONSTANT || expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MEMBER ||
                    expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_CONTENTS || expr->kind == EXPR_CONVERT ||
                    expr->kind == EXPR_BINARY;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        is_plain = is_plain && is_plain_arithmetic(expr->operands[i]);
    return is_plain;
}

// For Direct3D, DXC ignores [unroll] on some loops whose conditions are more than plain arithmetic.
static bool must_be_counted(const Lowerer *lowerer, const Statement *loop) {
    return lowerer->target->counts_unrolled_loops && !lowerer->options->beyond_dxc &&
           find_attribute(loop->attributes, "unroll") && loop->kind == STATEMENT_FOR && loop->value &&
           is_plain_arithmetic(loop->value);
}

static void lower_loop(Lowerer *lowerer, const Statement *loop) {
    Place turns_left = start_turn_count(lowerer, loop);
    if (!turns_left.type && must_be_counted(lowerer, loop))
        ARRAY_PUSH(lowerer->arena, lowerer->unrolled_lines, lowerer->line);
    Label header = new_label(lowerer), body = new_label(lowerer), next = new_label(lowerer), merge = new_label(lowerer);
    Label *outer_break = lowerer->break_label, *outer_continue = lowerer->continue_label;
    emit_branch(lowerer, &header);
    start_block(lowerer, &header);
    emit_effect(lowerer, SpvOpLoopMerge, OPERANDS(merge.id, next.id, loop_control(loop->attributes)));
    if (loop->kind == STATEMENT_FOR && loop->value) {
        Label test = new_label(lowerer);
        emit_branch(lowerer, &test);
        start_block(lowerer, &test);
        emit_conditional_branch(lowerer, lower_condition(lowerer, loop), &body, &merge);
    } else {
        emit_branch(lowerer, &body);
    }
    lowerer->break_label = &merge;
    lowerer->continue_label = &next;
    start_block(lowerer, &body);
    if (turns_left.type)
        count_turn(lowerer, turns_left, &merge);
    lower_statements(lowerer, loop->body);
    emit_branch(lowerer, &next);
    lowerer->break_label = outer_break;
    lowerer->continue_label = outer_continue;
    lower_loop_end(lowerer, loop, &next, &header, &merge);
    start_block(lowerer, &merge);
}

// In HLSL a discarded pixel lives on to help with derivatives, which older targets cannot say.
void lower_discard(Lowerer *lowerer) {
    if (!may_be_pixel_shader(lowerer))
        reject(lowerer, "only a pixel shader can discard [discard-outside-pixel-stage]");
    if (lowerer->module->version >= SPIRV_1_6 || asks_for_extension(lowerer, "SPV_EXT_demote_to_helper_invocation"))
        emit_effect(lowerer, SpvOpDemoteToHelperInvocation, NULL, 0);
    else
        emit_terminator(lowerer, SpvOpKill, NULL, 0);
}

static void lower_list(Lowerer *lowerer, const Statement *first) {
    if (lowerer->search) {
        lower_searched_statements(lowerer, first);
        return;
    }
    for (const Statement *statement = first; statement && lowerer->block; statement = statement->next)
        lower_statement(lowerer, statement);
}

// `block` is NULL if the statements are no block of their own.
static void lower_in_scope(Lowerer *lowerer, const Statement *block, const Statement *first,
                           void (*lower)(Lowerer *, const Statement *)) {
    const SourcePoint *outer = enter_source_block(lowerer, block);
    lower(lowerer, first);
    leave_source_block(lowerer, outer);
}

static void lower_block(Lowerer *lowerer, const Statement *block) {
    DebugScope outer = debug_enter_block(lowerer, block);
    lower_in_scope(lowerer, block, block->body, lower_list);
    debug_leave(lowerer, outer);
}

static void lower_return(Lowerer *lowerer, const Expr *result) {
    Id value = result ? lower_value(lowerer, result) : 0;
    if (!result || result->type->kind == TYPE_VOID) {
        emit_terminator(lowerer, SpvOpReturn, NULL, 0);
        return;
    }
    uint32_t modifiers = lowerer->current->source->declared.modifiers;
    if (is_qualified(result->type, modifiers)) {
        Place returned = new_local(lowerer, result->type, NULL);
        returned.storage = with_qualifiers(returned.storage, modifiers);
        store(lowerer, returned, value);
    }
    emit_terminator(lowerer, SpvOpReturnValue, OPERANDS(value));
}

void lower_statement(Lowerer *lowerer, const Statement *statement) {
    if (statement->kind != STATEMENT_BLOCK)
        move_to(lowerer, statement->location);
    switch (statement->kind) {
    case STATEMENT_BLOCK: lower_block(lowerer, statement); break;
    case STATEMENT_EXPRESSION: lower_effects(lowerer, statement->value); break;
    case STATEMENT_DECLARATION: lower_declaration(lowerer, statement->variable); break;
    case STATEMENT_IF: lower_if(lowerer, statement); break;
    case STATEMENT_FOR:
    case STATEMENT_DO: lower_in_scope(lowerer, NULL, statement, lower_loop); break;
    case STATEMENT_SWITCH: lower_in_scope(lowerer, statement, statement, lower_switch); break;
    case STATEMENT_CASE: break;
    case STATEMENT_BREAK: emit_branch(lowerer, lowerer->break_label); break;
    case STATEMENT_CONTINUE: emit_branch(lowerer, lowerer->continue_label); break;
    case STATEMENT_RETURN: lower_return(lowerer, statement->value); break;
    case STATEMENT_DISCARD: lower_discard(lowerer); break;
    }
}

void lower_statements(Lowerer *lowerer, const Statement *first) {
    lower_in_scope(lowerer, NULL, first, lower_list);
}
