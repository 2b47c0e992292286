// Checks a whole source, one declaration after another.
#include "hlsl/check/check.h"

#include "hlsl/check/checkpoints.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"

static void start_unit(Parser *parser) {
    Unit *unit = parser->unit;
    parser->program->types = types_create(parser->arena);
    unit->signatures.arena = parser->arena;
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
    parser->types = program->types;
    parser->scope = parser->unit->global;
    ProgramMessages skipped = program->reports;
    read_pragmas(parser, source);
    FOR_EACH(const ProgramMessage, earlier, skipped)
        source_map_diagnose(program->sources, program->diagnostics, earlier->severity, earlier->location,
                            earlier->message);
    while (!at(parser, TOKEN_END)) {
        parse_or_skip(parser, parse_declaration, NULL);
        if (next_checkpoint && parser->token >= next_checkpoint && !program->diagnostics->error_count) {
            take_checkpoint(parser, source);
            next_checkpoint = NULL;
        }
    }
    define_late_instances(parser);
}

bool check_program(Program *program, const Preprocessed *source) {
    Unit unit = {0};
    Preprocessed own_source = *source;
    Parser parser = {.token = source->tokens.items,
                     .program = program,
                     .target = program->options->target,
                     .arena = program->arena,
                     .unit = &unit};
    uint32_t earlier_errors = program->diagnostics->error_count;
    return attempt(&parser, parse_file, &own_source) && program->diagnostics->error_count == earlier_errors;
}
