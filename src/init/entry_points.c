// HLSL does not mark its entry points, so they are told in the checked program by attributes, semantics and names.
#include "base/stages.h"
#include "hlsl/intrinsics.h"
#include "hlsl/walk.h"
#include "init/survey.h"

#include <ctype.h>

typedef struct CallSurvey {
    bool *is_called; // by FunctionDecl.number
    bool dispatches_meshes;
} CallSurvey;

static void note_call(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    (void)parent, (void)index;
    CallSurvey *calls = context;
    if (expr->kind == EXPR_CALL)
        calls->is_called[expr->function->number] = true;
    calls->dispatches_meshes |= expr->kind == EXPR_INTRINSIC && expr->intrinsic->row->lowering == LOWER_DISPATCH_MESH;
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

static KilnStage stage_from_attributes(const Attribute *attributes, bool dispatches_meshes) {
    static const struct {
        const char *attribute;
        KilnStage stage;
    } signs[] = {{"patchconstantfunc", KILN_STAGE_HULL},
                 {"outputtopology", KILN_STAGE_MESH},
                 {"numthreads", KILN_STAGE_COMPUTE},
                 {"maxvertexcount", KILN_STAGE_GEOMETRY},
                 {"domain", KILN_STAGE_DOMAIN}};
    const Attribute *stated = find_attribute(attributes, "shader");
    if (stated)
        return stage_from_name(attribute_text(stated, 0));
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (find_attribute(attributes, signs[i].attribute))
            return signs[i].stage == KILN_STAGE_COMPUTE && dispatches_meshes ? KILN_STAGE_TASK : signs[i].stage;
    return KILN_STAGE_UNKNOWN;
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
    if (passes(arena, function, MODIFIER_OUT, "sv_target") || passes(arena, function, MODIFIER_OUT, "sv_depth"))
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

static void guess_stage(Arena *arena, const FunctionDecl *function, const CallSurvey *calls, Guess *guess) {
    CallSurvey own = {.is_called = calls->is_called};
    walk_statements(function->body, note_call, &own);
    bool is_main = text_equal(guess->entry, "main");
    guess->is_doubtful = calls->is_called[function->number];
    guess->stage = stage_from_attributes(function->declared.attributes, own.dispatches_meshes);
    if (guess->stage || guess->is_doubtful || (!is_main && !has_stage_signature(arena, function)))
        return;
    KilnStage named = is_main ? stage_from_path(guess->source) : stage_from_function(arena, guess->entry);
    KilnStage written = stage_from_semantics(arena, function);
    guess->stage = is_main && named ? named : written ? written : named;
    guess->is_doubtful = !is_main && !named && written != KILN_STAGE_FRAGMENT;
}

// Those of one source are side by side.
static bool is_guessed(const Guesses *guesses, const char *source, const char *entry) {
    for (uint32_t i = guesses->count; i-- > 0 && guesses->items[i].source == source;)
        if (text_equal(guesses->items[i].entry, entry))
            return true;
    return false;
}

void guess_entry_points(ProjectSurvey *survey, const Program *program, Location end, const Guess *file) {
    CallSurvey calls = {.is_called = NEW_ARRAY(program->arena, bool, program->function_count)};
    FOR_EACH(FunctionDecl *const, function, program->functions)
        walk_statements((*function)->body, note_call, &calls);
    const char *own_file = source_map_resolve(program->sources, end).file;
    FOR_EACH(FunctionDecl *const, function, program->functions) {
        const Declared *declared = &(*function)->declared;
        bool is_main = text_equal(declared->name->text, "main");
        if (!(*function)->is_defined || (*function)->is_in_namespace ||
            (!is_main && source_map_resolve(program->sources, declared->location).file != own_file) ||
            is_guessed(&survey->guesses, file->source, declared->name->text))
            continue;
        Guess guess = {file->source, declared->name->text, KILN_LANGUAGE_HLSL, .branch_macros = file->branch_macros};
        guess_stage(program->arena, *function, &calls, &guess);
        if (!guess.stage && !is_main)
            continue;
        guess.entry = text_copy(survey->arena, guess.entry);
        ARRAY_PUSH(survey->arena, survey->guesses, guess);
    }
}
