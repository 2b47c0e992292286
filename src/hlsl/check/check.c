// Checks a whole source, one declaration after another.
#include "hlsl/check/check.h"
#include "hlsl/check/recovery.h"

#include "hlsl/check/checkpoints.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/warnings.h"

static void start_unit(Parser *parser) {
    Unit *unit = parser->unit;
    parser->program->types = types_create(parser->arena);
    unit->signatures.arena = unit->instance_warnings.arena = parser->arena;
    unit->overload_indexes.arena = unit->directives.arena = unit->declarers.arena = parser->arena;
    note_keywords(parser);
    unit->global = parser->scope = scope_create(parser, NULL, SCOPE_NAMESPACE);
    unit->vk = open_namespace(parser, intern(parser, "vk"), 0);
    unit->dx = open_namespace(parser, intern(parser, "dx"), 0);
    unit->hit_object = scope_create(parser, unit->dx, SCOPE_NAMESPACE);
    unit->std = open_namespace(parser, intern(parser, "std"), 0);
}

static void parse_file(Parser *parser, void *context) {
    Program *program = parser->program;
    Preprocessed *source = context;
    const Token *next_checkpoint = resume_from_checkpoint(parser, source);
    if (!parser->unit->global)
        start_unit(parser);
    parser->unit->tokens = source->tokens;
    parser->types = program->types;
    parser->scope = parser->unit->global;
    ProgramMessages skipped = program->reports;
    read_pragmas(parser, source);
    FOR_EACH(const ProgramMessage, earlier, skipped)
        show_message(program, earlier);
    while (!at(parser, TOKEN_END)) {
        parse_or_skip(parser, parse_declaration, NULL);
        if (next_checkpoint && parser->token >= next_checkpoint && !program->diagnostics->error_count) {
            take_checkpoint(parser, source);
            next_checkpoint = NULL;
        }
    }
    define_late_instances(parser);
    warn_of_old_positions(parser);
    if (program->diagnostics->error_count || parser->unit->failure_count) // code may be missing
        return;
    warn_of_payload_access(parser);
    if (parser->unit->has_opt_in_warnings)
        warn_of_unused_globals(parser, source->end);
}

static bool check_tokens(Program *program, const Preprocessed *source) {
    Unit unit = {0};
    Preprocessed own_source = *source;
    Parser parser = {.token = source->tokens.items,
                     .program = program,
                     .target = program->options->target,
                     .arena = program->arena,
                     .unit = &unit};
    uint32_t earlier_errors = program->diagnostics->error_count;
    bool has_ended = attempt(&parser, parse_file, &own_source);
    if (program->records_mentions)
        program->unit = arena_copy(program->arena, &unit, sizeof unit);
    return has_ended && program->diagnostics->error_count == earlier_errors && !unit.failure_count;
}

// The repair's error goes before the first message after it in its file, and gives way to an error on its own line.
static void report_repair(Program *program, const BraceRepair *repair, Diagnostics others) {
    KilnLocation place = source_map_resolve(program->sources, repair->location);
    const KilnDiagnostic *next = others.list.items, *end = next ? next + others.list.count : NULL, *later = next;
    while (later != end && !(later->severity != KILN_SEVERITY_NOTE && later->location.file &&
                             later->location.line >= place.line && text_equal(later->location.file, place.file)))
        later++;
    for (;; next++) {
        if (next == later &&
            (later == end || later->location.line > place.line || later->severity < KILN_SEVERITY_ERROR)) {
            report(program, KILN_SEVERITY_ERROR, repair->location, "%s", repair->message);
            if (repair->partner)
                report(program, KILN_SEVERITY_NOTE, repair->partner, "to pair with this brace");
        }
        if (next == end)
            return;
        diagnose(program->diagnostics, next->severity, next->location, "%s", next->message);
    }
}

static Diagnostics check_again(Program *program, Program fresh, const Preprocessed *source) {
    Diagnostics found = {.arena = fresh.diagnostics->arena};
    *program = fresh;
    program->diagnostics = &found;
    check_tokens(program, source);
    program->diagnostics = fresh.diagnostics;
    return found;
}

// If a brace is missing or surplus, the source is checked again with each likely repair, and the best one counts. In an
// editor the statement that is being typed is one more error, so a repair that leaves one is good enough.
static void check_with_repairs(Program *program, Program fresh, Diagnostics before, const Preprocessed *source) {
    BraceRepairs repairs = suggest_brace_repairs(fresh.arena, source);
    const BraceRepair *best = NULL, *latest = NULL;
    Diagnostics fewest = {.error_count = program->diagnostics->error_count - before.error_count};
    FOR_EACH(const BraceRepair, repair, repairs) {
        Diagnostics found = check_again(program, fresh, &(latest = repair)->source);
        if (found.error_count >= fewest.error_count)
            continue;
        best = repair;
        fewest = found;
        if (found.error_count <= fresh.records_mentions)
            break;
    }
    if (best != latest) // each check from a checkpoint takes the memory of the one before
        check_again(program, fresh, best ? &best->source : source);
    if (!best)
        return;
    program->diagnostics->list.count = before.list.count;
    program->diagnostics->error_count = before.error_count;
    report_repair(program, best, fewest);
}

bool check_program(Program *program, const Preprocessed *source) {
    Program fresh = *program;
    Diagnostics before = *program->diagnostics;
    if (check_tokens(program, source))
        return true;
    check_with_repairs(program, fresh, before, source);
    return false;
}
