// Runs the rounds over each entry point and exported function.
#include "ir/passes/verify.h"

enum { MOST_ROUNDS = 6, MOST_LEGALIZING_ROUNDS = 4 };

void reserve_notes(Passes *passes) {
    uint32_t count = passes->module->ids.count;
    ARRAY_RESERVE(passes->arena, passes->notes, count);
    memset(passes->notes.items + passes->notes.count, 0, (count - passes->notes.count) * sizeof(IdFacts));
    passes->notes.count = count;
}

void fail(Passes *passes, KilnSeverity severity, uint32_t line, const char *format, ...) {
    if (passes->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(passes->arena, format, arguments);
    va_end(arguments);
    diagnose(passes->diagnostics, severity, module_location(passes->module, line), "%s", message);
    passes->failed = true;
}

static void prepare_function(Passes *passes, Function *function, uint32_t depth);

static void prepare_call(Passes *passes, const Instruction *call, uint32_t depth) {
    const IdFacts *note = note_of(passes, call->operands[0]);
    Function *callee = module_id(passes->module, call->operands[0])->function;
    if (depth > MOST_NESTING)
        fail(passes, KILN_SEVERITY_ERROR, call->line,
             "this is past the limit of %d calls within each other [call-depth-limit]", MOST_NESTING);
    else if (note->is_entered && !note->body)
        fail(passes, KILN_SEVERITY_ERROR, call->line,
             "a function may not call itself, directly or through others [recursion]");
    else if (callee->first_block)
        prepare_function(passes, callee, depth + 1);
    else
        passes->calls_imports = true;
}

static void note_precise(Passes *passes, InstructionList list) {
    for (const Instruction *instruction = list.first; instruction; instruction = instruction->next)
        passes->has_precise |= (instruction->flags & VALUE_PRECISE) != 0;
}

// Gives the function its tree, after the functions that it calls.
static void prepare_function(Passes *passes, Function *function, uint32_t depth) {
    IdFacts *note = note_of(passes, function->header->result);
    if (note->is_entered || passes->failed)
        return;
    note->is_entered = true;
    note_precise(passes, function->parameters);
    note_precise(passes, function->variables);
    FOR_EACH_BLOCK(block, function) {
        for (const Instruction *instruction = block->code.first; instruction; instruction = instruction->next) {
            passes->has_precise |= (instruction->flags & VALUE_PRECISE) != 0;
            passes->has_phis |= instruction->opcode == SpvOpPhi;
            passes->has_discards |= is_discard(instruction);
            if (instruction->opcode == SpvOpFunctionCall)
                prepare_call(passes, instruction, depth);
        }
    }
    Body *body = passes->failed ? NULL : structure_function(passes, function);
    if (!body)
        return;
    note_of(passes, function->header->result)->body = body;
    if (passes->options.is_external)
        demote_escaping_values(passes, body);
    if (KILN_VERIFY)
        verify_function(passes, function, body, "the front end");
    if (!passes->failed)
        collect_writes(passes, body);
}

static void survey_globals(Passes *passes) {
    const Module *module = passes->module;
    FOR_EACH_INSTRUCTION(import, module->imports) {
        if (text_equal((const char *)import->operands, "GLSL.std.450"))
            passes->glsl = import->result;
    }
    note_precise(passes, module->globals);
    FOR_EACH_INSTRUCTION(global, module->globals) {
        if (global->opcode == SpvOpVariable && global->operands[0] == SpvStorageClassPrivate &&
            !(global->flags & VALUE_LASTING))
            ARRAY_PUSH(passes->arena, passes->private_variables, global->result);
        if (global->opcode == SpvOpVariable && global->operands[0] == SpvStorageClassWorkgroup &&
            !module_find_decoration(module, global->result, NO_MEMBER, SpvDecorationAliased))
            ARRAY_PUSH(passes->arena, passes->workgroup_variables, global->result);
        if ((global->opcode == SpvOpTypeVector || global->opcode == SpvOpTypeMatrix) &&
            global->operands[1] > MOST_LANES)
            fail(passes, KILN_SEVERITY_UNSUPPORTED, global->line,
                 "a vector has more than %d components [long-spirv-vector]", MOST_LANES);
    }
}

static bool wants_another(const Passes *passes, const Round *round) {
    if (round->number + 1 == MOST_ROUNDS)
        return false;
    if (round->problem && round->number + 1 < MOST_LEGALIZING_ROUNDS)
        return true;
    bool held_back = round->number == 0 && (round->has_constructs || passes->has_precise);
    return round->can_improve || (held_back && round->effort != EFFORT_PLAIN);
}

static void treat_as_local(Passes *passes, Words variables, bool is_local) {
    FOR_EACH(const Id, variable, variables) {
        IdFacts *note = note_of(passes, *variable);
        note->is_local = is_local;
        note->live_lanes = 0;
        note->store = 0;
    }
}

// An entry point that calls no other module's code is the only reader of its workgroup memory, so the stores to a
// variable that it never reads are dead, like those to a local one. For DXIL they stay, to be checked
// against Direct3D's rules.
static void remove_dead_code(Passes *passes, const Function *function, Round *round, Body *body) {
    bool is_only_reader = round->effort != EFFORT_PLAIN && !passes->options.is_external && !passes->options.for_dxil &&
                          !passes->calls_imports && !passes->module->scopes &&
                          module_is_entry_point(passes->module, function);
    Words own = is_only_reader ? passes->workgroup_variables : (Words){0};
    treat_as_local(passes, own, true);
    mark_live_code(passes, round, body);
    sweep_dead_code(passes, round, body);
    treat_as_local(passes, own, false);
}

// `round` is left as the last one.
static Body *run_rounds(Passes *passes, const Function *function, Round *round) {
    Body *body = note_of(passes, function->header->result)->body;
    while ((body = evaluate_function(passes, round, function, body))) {
        remove_dead_code(passes, function, round, body);
        if (KILN_VERIFY)
            verify_function(passes, function, body, text_format(passes->arena, "round %u", round->number));
        if (passes->failed)
            return NULL;
        if (!wants_another(passes, round))
            break;
        if (round->effort != EFFORT_PLAIN && round->number == 0) {
            hoist_common_code(passes, body);
            if (!passes->options.for_dxil)
                hoist_constant_loads(passes, body);
        }
        collect_writes(passes, body);
        *round = (Round){.effort = round->effort, .number = round->number + 1};
    }
    return body;
}

static void compile_function(Passes *passes, Function *function) {
    Round round = {0};
    for (Effort effort = passes->options.optimize ? EFFORT_OPTIMIZE : EFFORT_PLAIN; effort <= EFFORT_UNROLL_ALL;
         effort++) {
        round = (Round){.effort = effort};
        Body *body = run_rounds(passes, function, &round);
        if (!body)
            return;
        if (!round.problem) {
            if (effort != EFFORT_PLAIN)
                combine_instructions(passes, &round, body);
            if (KILN_VERIFY)
                verify_function(passes, function, body, "combining");
            emit_function(passes, function, body);
            reserve_notes(passes);
            spread_non_uniform(passes, function);
            if (passes->module->scopes)
                forget_dead_source_values(passes, function);
            return;
        }
    }
    fail(passes, KILN_SEVERITY_ERROR, round.problem_line, "%s", round.problem);
}

static void keep_only_roots(Passes *passes) {
    Module *module = passes->module;
    module->last_function = NULL;
    for (Function **link = &module->first_function; *link;) {
        Function *function = *link;
        if (module_is_entry_point(module, function) ||
            module_find_decoration(module, function->header->result, NO_MEMBER, SpvDecorationLinkageAttributes)) {
            module->last_function = function;
            link = &function->next;
        } else {
            *link = function->next;
        }
    }
}

bool module_run_passes(Module *module, PassOptions options, Diagnostics *diagnostics) {
    Passes passes = {.module = module,
                     .arena = module->arena,
                     .diagnostics = diagnostics,
                     .options = options,
                     .tables.arena = module->arena};
    // The rounds make about twice as many ids as the module has, and growing copies both arrays.
    ARRAY_RESERVE(module->arena, module->ids, 3 * module->ids.count);
    ARRAY_RESERVE(module->arena, passes.notes, 3 * module->ids.count);
    reserve_notes(&passes);
    survey_globals(&passes);
    if (options.is_external && !passes.failed)
        normalize_external_module(&passes);
    keep_only_roots(&passes);
    for (Function *function = module->first_function; function; function = function->next) {
        if (function->first_block)
            prepare_function(&passes, function, 0);
    }
    for (Function *function = module->first_function; function && !passes.failed; function = function->next) {
        if (function->first_block)
            compile_function(&passes, function);
    }
    if (!passes.failed)
        remove_unused_globals(&passes);
    return !passes.failed;
}
