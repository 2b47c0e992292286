// HLSL does not mark its entry points, so they are told in the checked program by attributes, semantics and names.
#include "base/path.h"
#include "base/stages.h"
#include "hlsl/intrinsics.h"
#include "hlsl/walk.h"
#include "init/survey.h"

#include <ctype.h>

static void note_mesh_dispatch(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    (void)parent, (void)index;
    *(bool *)context |= expr->kind == EXPR_INTRINSIC && expr->intrinsic->row->lowering == LOWER_DISPATCH_MESH;
}

// From the first or last word of "vs_main", "MainVS", "VSBasic" or "SpriteVertexShader"; or else from any other.
static KilnStage stage_from_function(Arena *arena, const char *name) {
    Buffer parted = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        bool is_plural = at[1] == 's' && !islower(at[2]); // as in "readUVs"
        if (parted.size && isupper(*at) && (!isupper(at[-1]) || (islower(at[1]) && !is_plural)))
            buffer_append_char(&parted, '_');
        buffer_append_char(&parted, (char)*at);
    }
    Strings words = text_split(arena, buffer_text(&parted), "_0123456789");
    KilnStage found = KILN_STAGE_UNKNOWN;
    for (uint32_t i = words.count; i-- > 0;) {
        bool is_spelled_out = i + 1 < words.count && (text_equal_ignoring_case(words.items[i + 1], "shader") ||
                                                      text_equal_ignoring_case(words.items[i + 1], "main"));
        is_spelled_out |= words.count == 1 || (i && text_equal_ignoring_case(words.items[i - 1], "main"));
        KilnStage stage = strlen(words.items[i]) == 2 || is_spelled_out ? stage_from_name(words.items[i]) : 0;
        if (stage && (!found || !i))
            found = stage;
    }
    return found;
}

static KilnStage stage_from_attributes(const Program *program, FunctionDecl *function) {
    static const struct {
        const char *attribute;
        KilnStage stage;
    } signs[] = {{"patchconstantfunc", KILN_STAGE_HULL}, {"outputtopology", KILN_STAGE_MESH},
                 {"numthreads", KILN_STAGE_COMPUTE},     {"maxvertexcount", KILN_STAGE_GEOMETRY},
                 {"domain", KILN_STAGE_DOMAIN},          {"earlydepthstencil", KILN_STAGE_FRAGMENT}};
    const Attribute *attributes = function->declared.attributes;
    const Attribute *stated = find_attribute(attributes, "shader");
    if (stated)
        return stage_from_name(attribute_text(stated, 0));
    KilnStage stage = KILN_STAGE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(signs) && !stage; i++)
        if (find_attribute(attributes, signs[i].attribute))
            stage = signs[i].stage;
    bool dispatches_meshes = false;
    if (stage == KILN_STAGE_COMPUTE)
        walk_reached(program, &function, 1, note_mesh_dispatch, &dispatches_meshes);
    return dispatches_meshes ? KILN_STAGE_TASK : stage;
}

// Whether it, or one of its members, has a semantic that starts so.
static bool has_semantic(Arena *arena, const Declared *declared, const char *start) {
    if (declared->semantic)
        return text_starts_with(text_lower(arena, declared->semantic->text), start);
    if (declared->type->kind == TYPE_STRUCT)
        FOR_EACH(Field *, field, declared->type->record->fields)
            if (has_semantic(arena, &(*field)->declared, start))
                return true;
    return false;
}

// `direction` is MODIFIER_IN, MODIFIER_OUT or both.
static bool passes(Arena *arena, const FunctionDecl *function, uint32_t direction, const char *semantic) {
    FOR_EACH(Variable *const, parameter, function->parameters)
        if ((*parameter)->declared.modifiers & direction && has_semantic(arena, &(*parameter)->declared, semantic))
            return true;
    return direction & MODIFIER_OUT && has_semantic(arena, &function->declared, semantic);
}

static KilnStage stage_from_semantics(Arena *arena, const FunctionDecl *function) {
    static const char *const fragment_outputs[] = {"sv_target", "sv_depth", "sv_coverage", "sv_stencilref"};
    for (size_t i = 0; i < COUNT_OF(fragment_outputs); i++)
        if (passes(arena, function, MODIFIER_OUT, fragment_outputs[i]))
            return KILN_STAGE_FRAGMENT;
    bool is_vertex =
        passes(arena, function, MODIFIER_OUT, "sv_position") || passes(arena, function, MODIFIER_IN, "sv_vertexid");
    return is_vertex ? KILN_STAGE_VERTEX : KILN_STAGE_UNKNOWN;
}

static bool has_stage_signature(Arena *arena, const FunctionDecl *function) {
    FOR_EACH(Variable *const, parameter, function->parameters)
        if (!has_semantic(arena, &(*parameter)->declared, ""))
            return false;
    return function->declared.type->kind == TYPE_VOID || has_semantic(arena, &function->declared, "");
}

static bool has_own_semantic(const FunctionDecl *function) {
    FOR_EACH(Variable *const, parameter, function->parameters)
        if ((*parameter)->declared.semantic)
            return true;
    return function->declared.semantic;
}

// As a fragment shader that only discards.
static bool only_takes_position(Arena *arena, const FunctionDecl *function) {
    return passes(arena, function, MODIFIER_IN, "sv_position") && !passes(arena, function, MODIFIER_OUT, "");
}

// Sets the stage and the evidence.
static void judge(const Program *program, FunctionDecl *function, Guess *guess) {
    Arena *arena = program->arena;
    bool is_main = text_equal(guess->entry, "main"), has_signature = has_stage_signature(arena, function);
    guess->stage = stage_from_attributes(program, function);
    if (guess->stage) {
        guess->evidence = EVIDENCE_DECLARED;
        return;
    }
    bool is_declared = is_main || function->declared.semantic || (has_signature && has_own_semantic(function));
    bool is_patch_function = passes(arena, function, MODIFIER_OUT, "sv_tessfactor");
    if (function->is_in_namespace || is_patch_function || !(is_declared || has_signature))
        return;
    KilnStage named = is_main ? stage_from_path(guess->source) : stage_from_function(arena, guess->entry);
    KilnStage written = stage_from_semantics(arena, function);
    guess->stage = written ? written : named ? named : only_takes_position(arena, function) ? KILN_STAGE_FRAGMENT : 0;
    guess->evidence = is_declared    ? EVIDENCE_DECLARED
                      : named        ? EVIDENCE_NAME
                      : guess->stage ? EVIDENCE_TYPES
                                     : EVIDENCE_NONE;
    // The other stages need an attribute, so "resetAS" is likelier a helper than a shader with a mistake.
    guess->is_doubtful = !is_declared && guess->stage != KILN_STAGE_VERTEX && guess->stage != KILN_STAGE_FRAGMENT;
}

// Those of one source are side by side. Branches may define one name for several stages.
static bool is_guessed(const Guesses *guesses, const Guess *guess) {
    for (uint32_t i = guesses->count; i-- > 0 && guesses->items[i].source == guess->source;) {
        const Guess *other = &guesses->items[i];
        if (!other->is_fallback && other->stage == guess->stage && text_equal(other->entry, guess->entry))
            return true;
    }
    return false;
}

void guess_entry_points(ProjectSurvey *survey, const Program *program, Location end, const Guess *file) {
    Arena *arena = program->arena;
    const char *own_file = source_map_resolve(program->sources, end).file;
    FOR_EACH(FunctionDecl *const, function, program->functions) {
        const Declared *declared = &(*function)->declared;
        if (!(*function)->is_defined)
            continue;
        Guess guess = {file->source, declared->name->text, KILN_LANGUAGE_HLSL, .branch_macros = file->branch_macros};
        judge(program, *function, &guess);
        KilnLocation place = source_map_resolve(program->sources, declared->location);
        if (!guess.evidence && declared->modifiers & MODIFIER_EXPORT && place.file == own_file) {
            guess.entry = "main";
            guess.stage = KILN_STAGE_LIBRARY;
            guess.evidence = EVIDENCE_DECLARED;
        }
        if (!guess.evidence || !place.file)
            continue;
        guess.defined_in = place.file == own_file ? file->source : path_tidy(arena, place.file);
        guess.identity = text_format(arena, "%s:%u:%s", guess.defined_in, place.line, guess.entry);
        if ((*function)->is_called)
            add_to_set(&survey->called, guess.identity);
        if (is_guessed(&survey->guesses, &guess))
            continue;
        guess.entry = text_copy(survey->arena, guess.entry);
        guess.defined_in = text_copy(survey->arena, guess.defined_in);
        guess.identity = text_copy(survey->arena, guess.identity);
        ARRAY_PUSH(survey->arena, survey->guesses, guess);
    }
}
