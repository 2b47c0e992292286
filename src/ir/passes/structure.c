// Folds a function's blocks into a tree, and turns the returns and continues that allow it into plain nesting.
#include "ir/passes/context.h"

#include <stdlib.h>

enum { MOST_NESTED_EXITS = 12 };

typedef struct Structurer {
    Passes *passes;
    Body *body;
    Construct *innermost;
    uint32_t depth;
    ARRAY(Join *) joins;
} Structurer;

static void read_blocks(Structurer *structurer, InstructionList *code, Id label, Id from);
static bool remove_early_exits(Structurer *structurer, InstructionList *code, Join *goal);

static void refuse(Structurer *structurer, const Instruction *where) {
    fail(structurer->passes, KILN_SEVERITY_ERROR, where ? where->line : 0,
         "Kiln has a bug: this control flow is not structured");
}

static void bind_join(Structurer *structurer, Join *join, Id label) {
    Block *block = module_id(structurer->passes->module, label)->block;
    note_of(structurer->passes, label)->join = join;
    join->label = label;
    while (block->code.first && block->code.first->opcode == SpvOpPhi)
        move_instructions(&block->code, block->code.first, block->code.first, &join->phis, NULL);
    if (join->phis.first)
        ARRAY_PUSH(structurer->passes->arena, structurer->joins, join);
}

static void add_predecessor(Structurer *structurer, Join *join, Id from) {
    if (join->phis.first)
        ARRAY_PUSH(structurer->passes->arena, join->predecessors, from);
}

static void add_jump(Structurer *structurer, InstructionList *code, Join *join, Id from, uint32_t line) {
    append_jump(structurer->passes->arena, code, join, line);
    add_predecessor(structurer, join, from);
    Construct *owner = join->owner;
    if (!owner || owner == structurer->innermost)
        return;
    owner->is_left_early |= owner->instruction.opcode == OP_IF;
    if (owner->instruction.opcode == OP_SWITCH && join != owner->exit)
        refuse(structurer, code->last);
}

static Join *add_entry(Structurer *structurer, Construct *construct, uint32_t arm, Id label) {
    Join *entry = construct->arms[arm].entry = join_create(structurer->passes->arena, construct);
    if (label)
        bind_join(structurer, entry, label);
    return entry;
}

static void enter_from_above(Structurer *structurer, Join *join, Id from) {
    join->edge_count++;
    add_predecessor(structurer, join, from);
}

static void read_branch(Structurer *structurer, InstructionList *code, Id label, Id from, uint32_t line) {
    Join *join = note_of(structurer->passes, label)->join;
    if (join)
        add_jump(structurer, code, join, from, line);
    else
        read_blocks(structurer, code, label, from);
}

static Construct *open_construct(Structurer *structurer, InstructionList *code, uint32_t opcode, uint32_t arm_count,
                                 const Instruction *merge, uint32_t line) {
    Construct *construct = construct_create(structurer->passes->arena, opcode, arm_count, line);
    if (merge) {
        uint32_t labels = merge->opcode == SpvOpLoopMerge ? 2 : 1;
        construct->instruction.operands = merge->operands + labels;
        construct->instruction.operand_count = (uint16_t)(merge->operand_count - labels);
        bind_join(structurer, construct->exit, merge->operands[0]);
    }
    instruction_append(code, &construct->instruction);
    construct->parent = structurer->innermost;
    structurer->innermost = construct;
    if (++structurer->depth > MOST_NESTING)
        fail(structurer->passes, KILN_SEVERITY_ERROR, line,
             "this is past the limit of %d branches and loops within each other [nesting-limit]", MOST_NESTING);
    return construct;
}

// Returns the block that follows the construct, or 0.
static Id close_construct(Structurer *structurer, const Construct *construct) {
    structurer->innermost = construct->parent;
    structurer->depth--;
    return construct->exit->edge_count ? construct->exit->label : 0;
}

static bool is_exit_label(const Structurer *structurer, Id label) {
    const Join *join = note_of(structurer->passes, label)->join;
    return join && !(join->owner->instruction.opcode == OP_LOOP && join == join->owner->arms[LOOP_BODY].entry);
}

// Without a merge instruction, one side leaves a construct, and the other is simply what comes next.
static Id read_exit_test(Structurer *structurer, InstructionList *code, const Instruction *branch, Id from) {
    uint32_t leaving = is_exit_label(structurer, branch->operands[1]) ? 0 : 1;
    const Join *second = note_of(structurer->passes, branch->operands[2])->join;
    if (second && second == second->owner->exit && second->owner->instruction.opcode != OP_IF)
        leaving = 1;
    Construct *construct = open_construct(structurer, code, OP_IF, 2, NULL, branch->line);
    construct->condition = branch->operands[0];
    read_branch(structurer, &construct->arms[leaving].code, branch->operands[1 + leaving], from, branch->line);
    add_jump(structurer, &construct->arms[!leaving].code, construct->exit, from, branch->line);
    close_construct(structurer, construct);
    return branch->operands[1 + !leaving];
}

// Only an arm's last jump may go to the exit of an if, so a scope around it takes the exit over.
static Construct *enclose_in_scope(Structurer *structurer, InstructionList *code, Construct *construct) {
    Construct *scope = construct_create(structurer->passes->arena, OP_SCOPE, 1, construct->instruction.line);
    Join *unused = scope->exit;
    scope->exit = construct->exit;
    scope->exit->owner = scope;
    construct->exit = unused;
    unused->owner = construct;
    move_instructions(code, &construct->instruction, &construct->instruction, &scope->arms[0].code, NULL);
    instruction_append(code, &scope->instruction);
    return scope;
}

static Id read_if(Structurer *structurer, InstructionList *code, const Instruction *merge, const Instruction *branch,
                  Id from) {
    Construct *construct = open_construct(structurer, code, OP_IF, 2, merge, branch->line);
    construct->condition = branch->operands[0];
    for (uint32_t i = 0; i < 2; i++)
        read_branch(structurer, &construct->arms[i].code, branch->operands[1 + i], from, branch->line);
    Id next = close_construct(structurer, construct);
    if (construct->is_left_early) {
        Construct *scope = enclose_in_scope(structurer, code, construct);
        remove_early_exits(structurer, &scope->arms[0].code, scope->exit);
    }
    return next;
}

typedef struct CaseLabel {
    uint32_t position; // of its block in the function
    uint32_t operand;
} CaseLabel;

static int compare_case_labels(const void *left, const void *right) {
    const CaseLabel *a = left, *b = right;
    return a->position != b->position ? (a->position > b->position) - (a->position < b->position)
                                      : (a->operand > b->operand) - (a->operand < b->operand);
}

static Id read_switch(Structurer *structurer, InstructionList *code, const Instruction *merge,
                      const Instruction *branch, Id from) {
    Passes *passes = structurer->passes;
    uint32_t width = type_definition_of(passes->module, branch->operands[0])->operands[0] > 32 ? 2 : 1;
    uint32_t count = (branch->operand_count - 2u) / (width + 1) + 1;
    CaseLabel *labels = NEW_ARRAY(passes->arena, CaseLabel, count);
    for (uint32_t i = 0, operand = 1; i < count; i++, operand += width + 1)
        labels[i] = (CaseLabel){note_of(passes, branch->operands[operand])->stamp, operand};
    qsort(labels, count, sizeof *labels, compare_case_labels);
    Construct *construct = open_construct(structurer, code, OP_SWITCH, count, merge, branch->line);
    construct->condition = branch->operands[0];
    construct->arm_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Id label = branch->operands[labels[i].operand];
        if (!i || labels[i].position != labels[i - 1].position) {
            Join *outer = note_of(passes, label)->join;
            enter_from_above(structurer, add_entry(structurer, construct, construct->arm_count++, outer ? 0 : label),
                             from);
            if (outer)
                add_jump(structurer, &construct->arms[construct->arm_count - 1].code, outer, from, branch->line);
        }
        Arm *arm = &construct->arms[construct->arm_count - 1];
        arm->is_default |= labels[i].operand == 1;
        for (uint32_t word = width; word && labels[i].operand > 1; word--)
            ARRAY_PUSH(passes->arena, arm->literals, branch->operands[labels[i].operand - word]);
    }
    for (uint32_t i = 0; i < construct->arm_count; i++) {
        Arm *arm = &construct->arms[i];
        if (arm->entry->label)
            read_blocks(structurer, &arm->code, arm->entry->label, from);
        const Jump *last = as_jump(arm->code.last);
        bool falls = last && last->join->owner == construct && last->join != construct->exit;
        if (falls && (i + 1 == construct->arm_count || last->join != arm[1].entry))
            refuse(structurer, branch);
    }
    Id next = close_construct(structurer, construct);
    // This is how other compilers write the returns of a function that they have inlined.
    if (construct->arm_count == 1 && passes->options.is_external)
        remove_early_exits(structurer, &construct->arms[0].code, construct->exit);
    if (passes->options.for_dxil && !passes->failed)
        remove_fall_through(passes, construct);
    return next;
}

static void retarget(Jump *jump, Join *join) {
    jump->join->edge_count--;
    jump->join = join;
    join->edge_count++;
}

// Moves what follows `if (c) return;` into the other arm, so that no jump is left. Reaching `end` is reaching `goal`.
static void nest_exits(Structurer *structurer, InstructionList *code, Join *goal, Join *end, uint32_t depth) {
    if (code->last && is_construct(code->last))
        append_jump(structurer->passes->arena, code, end, code->last->line);
    else if (jumps_to(code->last, goal))
        retarget(as_jump(code->last), end);
    if (!jumps_to(code->last, end))
        return;
    for (Instruction *node = code->first; node != code->last; node = node->next) {
        if ((node->opcode != OP_IF && node->opcode != OP_SWITCH) || as_construct(node)->exit->phis.first)
            continue;
        Construct *construct = as_construct(node);
        if (node->opcode == OP_IF && node->next != code->last && depth < MOST_NESTED_EXITS) {
            uint32_t staying = jumps_to(construct->arms[0].code.last, goal);
            InstructionList *arm = &construct->arms[staying].code;
            if (jumps_to(construct->arms[!staying].code.last, goal) && jumps_to(arm->last, construct->exit))
                move_instructions(code, node->next, code->last->previous, arm, arm->last);
        }
        for (uint32_t i = 0; node->next == code->last && i < construct->arm_count; i++)
            nest_exits(structurer, &construct->arms[i].code, goal, construct->exit, depth + 1);
    }
}

// Returns whether the jump that ends the code is the only one left.
static bool remove_early_exits(Structurer *structurer, InstructionList *code, Join *goal) {
    if (!goal->phis.first && goal->edge_count > jumps_to(code->last, goal))
        nest_exits(structurer, code, goal, goal, 0);
    return goal->edge_count == 1 && jumps_to(code->last, goal) && !goal->phis.first;
}

static bool is_simple_tail(const Construct *loop) {
    const InstructionList *tail = &loop->arms[LOOP_TAIL].code;
    for (const Instruction *node = tail->first; node != tail->last; node = node->next) {
        if (node->opcode == SpvOpFunctionCall)
            return false;
        if (is_construct(node) && (node->opcode != OP_IF || node->next != tail->last || node->operand_count))
            return false;
    }
    return jumps_to(tail->last, loop->arms[LOOP_BODY].entry);
}

// A continue construct may not hold all that inlining can bring, so only a simple tail stays one.
static void simplify_tail(Structurer *structurer, Construct *loop) {
    const Passes *passes = structurer->passes;
    Arm *body = &loop->arms[LOOP_BODY], *tail = &loop->arms[LOOP_TAIL];
    if (passes->failed)
        return;
    bool ends_plainly = remove_early_exits(structurer, &body->code, tail->entry);
    if (!tail->entry->edge_count)
        return;
    if (passes->options.for_dxil &&
        (has_only_nested_exits(passes->module, loop) || has_many_late_exits(passes->module, loop)))
        end_turns_by_scope(passes->arena, loop, true);
    else if (ends_plainly)
        instruction_remove(&body->code, body->code.last);
    else if (!is_simple_tail(loop) || (passes->options.for_dxil && has_crossing_jumps(loop)))
        end_turns_by_scope(passes->arena, loop, false);
    else
        return;
    move_all_instructions(&tail->code, &body->code);
    add_entry(structurer, loop, LOOP_TAIL, 0);
}

static Id read_loop(Structurer *structurer, InstructionList *code, Block *header, Instruction *merge, Id from) {
    Construct *loop = open_construct(structurer, code, OP_LOOP, 2, merge, merge->line);
    Id tail_label = merge->operands[1] == header->label ? 0 : merge->operands[1];
    instruction_remove(&header->code, merge);
    enter_from_above(structurer, add_entry(structurer, loop, LOOP_BODY, header->label), from);
    const Join *tail = add_entry(structurer, loop, LOOP_TAIL, tail_label);
    read_blocks(structurer, &loop->arms[LOOP_BODY].code, header->label, from);
    if (tail->edge_count)
        read_blocks(structurer, &loop->arms[LOOP_TAIL].code, tail_label, from);
    simplify_tail(structurer, loop);
    return close_construct(structurer, loop);
}

static Id value_from(const Instruction *phi, Id predecessor) {
    for (uint32_t i = 0; i + 2 < phi->operand_count; i += 2) {
        if (phi->operands[i + 1] == predecessor)
            return phi->operands[i];
    }
    return phi->operands[phi->operand_count - 2];
}

static void turn_phis_into_copies(Block *block, Id from) {
    for (Instruction *phi = block->code.first; phi->opcode == SpvOpPhi; phi = phi->next) {
        phi->operands[0] = value_from(phi, from);
        phi->opcode = SpvOpCopyObject;
        phi->operand_count = 1;
    }
}

// Such a selection's arms never meet again.
static bool is_selection_without_merge(const Structurer *structurer, const Instruction *branch) {
    return branch->opcode == SpvOpSwitch ||
           (branch->opcode == SpvOpBranchConditional && !is_exit_label(structurer, branch->operands[1]) &&
            !is_exit_label(structurer, branch->operands[2]));
}

// Returns the block that comes next in the same list, or 0.
static Id read_block(Structurer *structurer, InstructionList *code, Block *block, Id from) {
    Instruction *branch = block->code.last;
    if (!branch) {
        refuse(structurer, code->last);
        return 0;
    }
    Instruction *merge = merge_of(block);
    if (merge && merge->opcode == SpvOpLoopMerge)
        return read_loop(structurer, code, block, merge, from);
    turn_phis_into_copies(block, from);
    move_all_instructions(&block->code, code);
    if (merge || is_selection_without_merge(structurer, branch)) {
        instruction_remove(code, branch);
        if (merge)
            instruction_remove(code, merge);
        return (branch->opcode == SpvOpSwitch ? read_switch : read_if)(structurer, code, merge, branch, block->label);
    }
    if (branch->opcode == SpvOpBranch || branch->opcode == SpvOpBranchConditional) {
        instruction_remove(code, branch);
        Id next = branch->opcode == SpvOpBranch ? branch->operands[0]
                                                : read_exit_test(structurer, code, branch, block->label);
        Join *join = note_of(structurer->passes, next)->join;
        if (!join)
            return next;
        add_jump(structurer, code, join, block->label, branch->line);
    } else if (branch->opcode == SpvOpReturn || branch->opcode == SpvOpReturnValue) {
        if (branch->opcode == SpvOpReturn)
            instruction_remove(code, branch);
        add_jump(structurer, code, structurer->body->exit, block->label, branch->line);
    }
    return 0;
}

static void read_blocks(Structurer *structurer, InstructionList *code, Id label, Id from) {
    while (label && !structurer->passes->failed) {
        Id next = read_block(structurer, code, module_id(structurer->passes->module, label)->block, from);
        from = label;
        label = next;
    }
}

static void order_phi_operands(Arena *arena, const Join *join) {
    FOR_EACH_INSTRUCTION(phi, join->phis) {
        uint32_t *values = NEW_ARRAY(arena, uint32_t, join->predecessors.count);
        for (uint32_t edge = 0; edge < join->predecessors.count; edge++)
            values[edge] = value_from(phi, join->predecessors.items[edge]);
        phi->operands = values;
        phi->operand_count = (uint16_t)join->predecessors.count;
    }
}

Body *structure_function(Passes *passes, Function *function) {
    Body *body = NEW(passes->arena, Body);
    body->variables = function->variables;
    body->exit = join_create(passes->arena, NULL);
    uint32_t position = 0;
    FOR_EACH_BLOCK(block, function)
        note_of(passes, block->label)->stamp = position++;
    Structurer structurer = {.passes = passes, .body = body};
    read_blocks(&structurer, &body->code, function->first_block->label, 0);
    if (passes->failed)
        return NULL;
    FOR_EACH(Join *, join, structurer.joins)
        order_phi_operands(passes->arena, *join);
    remove_early_exits(&structurer, &body->code, body->exit);
    return body;
}
