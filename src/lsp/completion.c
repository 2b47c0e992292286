// What may be typed at a place in a shader. The checker has read up to there, so it knows the scope and the type.
#include "base/files.h"
#include "base/path.h"
#include "base/pointer_map.h"
#include "hlsl/stage/stage.h"
#include "lsp/completion_list.h"
#include "lsp/descriptions.h"
#include "lsp/text_tokens.h"
#include "preprocess/content.h"

static uint32_t kind_code(NameKind kind) {
    return name_kind_codes[kind].completion;
}

static void offer_folder(CompletionList *list, const char *folder, const char *typed_folder) {
    Arena *arena = list->request->arena;
    folder = path_join(arena, folder, typed_folder);
    Strings names = folder_names(arena, folder);
    FOR_EACH(const char *, name, names) {
        if (**name == '.')
            continue;
        if (is_folder(path_join(arena, folder, *name)))
            offer(list, text_format(arena, "%s/", *name), COMPLETION_FOLDER, NULL);
        else if (language_from_path(*name) == KILN_LANGUAGE_HLSL || language_from_path(*name) == KILN_LANGUAGE_GLSL ||
                 flag_is_among(text_lower(arena, path_extension(*name)), ".h* .glsl* .fx* .inc .inl .ush .cginc"))
            offer(list, *name, COMPLETION_FILE, NULL);
    }
}

// `opening` is the offset of the quote or the angle.
static void complete_include(EditorRequest *request, uint32_t opening) {
    Arena *arena = request->arena;
    const FileAnalysis *analysis = request->analysis;
    const char *text = analysis->lines.text.data;
    const char *typed = text_from_bytes(arena, (Bytes){text + opening + 1, request->offset - opening - 1});
    if (strpbrk(typed, "\">"))
        return;
    size_t folder_size = (size_t)(path_name(typed) - typed);
    const char *typed_folder = text_from_bytes(arena, (Bytes){typed, folder_size});
    CompletionList list = completions_start(request, opening + 1 + (uint32_t)folder_size);
    if (text[opening] == '"')
        offer_folder(&list, path_folder(arena, request->document->path), typed_folder);
    FOR_EACH(const char *const, folder, analysis->compilation->options->include_folders)
        offer_folder(&list, path_join(arena, analysis->project->folder, *folder), typed_folder);
    completions_end(&list);
}

static void offer_macros(CompletionList *list) {
    FileAnalysis *analysis = list->request->analysis;
    const Outline *outline = &analysis->compilation->preprocessed.outline;
    for (uint32_t i = outline->macros.count; i-- > 0;) {
        const MacroMention *macro = &outline->macros.items[i];
        if (macro->location == macro->definition &&
            offset_in_document(analysis, macro->location) < list->request->word_offset &&
            (*list->typed == '_' || *macro->name->text != '_') && is_to_offer(list, macro->name->text))
            write_offer(list, macro->name->text, kind_code(NAME_MACRO),
                        macro_text(list->request->arena, analysis, macro->location));
    }
    const Job *job = &analysis->project->plan.jobs.items[analysis->document->job];
    FOR_EACH(const ShaderOption, option, job->group->options)
        offer(list, option->name, kind_code(NAME_MACRO), "an option");
}

// What a header's includers declare after it.
static PointerMap later_bindings(Arena *arena, FileAnalysis *analysis) {
    PointerMap later = {.arena = arena};
    for (const NameMention *mention = analysis->program->last_mention; mention; mention = mention->previous) {
        if (mention->is_declaration && mention->kind == MENTION_BINDING &&
            mention->binding->scope->kind == SCOPE_NAMESPACE) {
            if (offset_in_document(analysis, mention->location) >= 0)
                return later;
            if (mention->location == mention->binding->location)
                pointer_map_set(&later, mention->binding, analysis);
        }
    }
    return (PointerMap){0}; // it declares nothing, so its place is not known
}

typedef struct ScopeOffer {
    CompletionList *list;
    PointerMap passed; // bindings and scopes that are not to be offered, or not again
    bool is_after_dot;
} ScopeOffer;

static void offer_scope(ScopeOffer *offering, Scope *scope) {
    CompletionList *list = offering->list;
    EditorRequest *request = list->request;
    if (pointer_map_get(&offering->passed, scope))
        return;
    pointer_map_set(&offering->passed, scope, scope);
    Parser parser = parser_in(request->analysis, request->arena, scope);
    BindingList bindings = scope_bindings(&parser, scope);
    FOR_EACH(Binding *const, borrowed, scope->borrowed)
        ARRAY_PUSH(request->arena, bindings, *borrowed);
    FOR_EACH(const Binding *, each, bindings) {
        const Binding *binding = *each;
        bool is_later = scope->kind != SCOPE_STRUCT &&
                        (pointer_map_get(&offering->passed, binding) ||
                         offset_in_document(request->analysis, binding->location) >= request->word_offset);
        bool is_type = binding->kind == BINDING_TYPE || binding->kind == BINDING_TEMPLATE;
        if (!is_later && !(is_type && offering->is_after_dot) && !is_operator_name(binding->name) &&
            is_to_offer(list, binding->name->text))
            write_offer(list, binding->name->text, kind_code(binding_name_kind(binding)),
                        binding_text(request->arena, binding));
    }
    FOR_EACH(Scope *, import, scope->imports)
        offer_scope(offering, *import);
}

// `receivers` is 0 for plain functions.
static void offer_intrinsics(CompletionList *list, const Intrinsic *row, uint32_t receivers, Type *object) {
    const FileAnalysis *analysis = list->request->analysis;
    for (; row->name; row++) {
        bool is_lacked = row->only && row->only == analysis->program->options->target->lacked_intrinsics;
        if (is_lacked || !(receivers ? row->receivers & receivers : !row->receivers) || !is_to_offer(list, row->name))
            continue;
        const char *detail =
            object ? intrinsic_signatures(list->request->arena, analysis, object, row->name).items[0] : NULL;
        write_offer(list, row->name, kind_code(object ? NAME_METHOD : NAME_FUNCTION), detail);
    }
}

// What is typed, and each component that may come next.
static void offer_swizzles(CompletionList *list, const Type *type) {
    Arena *arena = list->request->arena;
    if (type->kind == TYPE_MATRIX) {
        for (uint32_t i = 0; i < type->leaf_count; i++)
            offer(list, text_format(arena, "_m%u%u", i / type->columns, i % type->columns), kind_code(NAME_FIELD),
                  NULL);
        for (uint32_t i = 0; i < type->leaf_count; i++)
            offer(list, text_format(arena, "_%u%u", i / type->columns + 1, i % type->columns + 1),
                  kind_code(NAME_FIELD), NULL);
        return;
    }
    const char *sets[] = {"xyzw", "rgba"}, *typed = list->typed;
    for (size_t set = 0; set < COUNT_OF(sets); set++, list->rank++) {
        const char *letters = text_format(arena, "%.*s", type->columns, sets[set]);
        if (typed[strspn(typed, letters)] || strlen(typed) > 4)
            continue;
        if (*typed)
            offer(list, typed, kind_code(NAME_FIELD), NULL);
        for (uint32_t i = 0; letters[i]; i++) {
            if (strlen(typed) < 4)
                offer(list, text_format(arena, "%s%c", typed, letters[i]), kind_code(NAME_FIELD), NULL);
            offer(list, text_format(arena, "%.*s", i + 1, letters), kind_code(NAME_FIELD), NULL);
        }
    }
}

static void offer_members(CompletionList *list, Type *type) {
    if (type_is_numeric(type))
        offer_swizzles(list, type);
    else if (type->kind == TYPE_STRUCT && type->record->scope)
        offer_scope(&(ScopeOffer){list, {.arena = list->request->arena}, true}, type->record->scope);
    else if (type->kind == TYPE_OBJECT && receivers_of(type))
        offer_intrinsics(list, intrinsic_methods, receivers_of(type), type);
}

static void offer_predeclared(CompletionList *list, bool is_global) {
    Strings names = {0};
    add_predeclared_names(list->request->arena, is_global, &names);
    offer_all(list, names, kind_code(NAME_CONSTANT));
}

static void offer_qualified(CompletionList *list, Scope *scope) {
    const Unit *unit = list->request->analysis->program->unit;
    offer_scope(&(ScopeOffer){list, .passed.arena = list->request->arena}, scope);
    if (scope == unit->vk || scope == unit->dx)
        offer_intrinsics(list, intrinsic_functions, scope == unit->vk ? IN_VK : IN_DX, NULL);
    if (scope == unit->hit_object)
        offer_intrinsics(list, intrinsic_methods, IN_HIT_OBJECT, NULL);
    if (scope == unit->vk)
        offer_predeclared(list, false);
}

static void offer_after_punctuator(CompletionList *list, uint32_t offset) {
    PlacedMentions mentions = document_mentions(list->request->analysis);
    FOR_EACH(const PlacedMention, placed, mentions) {
        if (placed->offset == offset && placed->mention->kind == MENTION_DOT)
            offer_members(list, placed->mention->type);
        if (placed->offset == offset && placed->mention->kind == MENTION_QUALIFIER)
            offer_qualified(list, placed->mention->scope);
    }
}

static void offer_semantics(CompletionList *list) {
    for (const SystemValue *row = system_values; row->name; row++)
        if (text_starts_with(row->name, "SV_"))
            offer(list, row->name, COMPLETION_VALUE, NULL);
    list->rank++;
    offer_all(list,
              text_split(list->request->arena,
                         "POSITION NORMAL TANGENT BINORMAL COLOR TEXCOORD BLENDINDICES BLENDWEIGHT", " "),
              COMPLETION_VALUE);
    offer_all(list, text_split(list->request->arena, "register packoffset", " "), COMPLETION_KEYWORD);
}

static void offer_visible(CompletionList *list) {
    Arena *arena = list->request->arena;
    FileAnalysis *analysis = list->request->analysis;
    ScopeOffer offering = {list, .passed = later_bindings(arena, analysis)};
    offering.passed.arena = arena;
    for (Scope *scope = scope_at(analysis, list->request->word_offset); scope; scope = scope->parent, list->rank++)
        offer_scope(&offering, scope);
    offer_intrinsics(list, intrinsic_functions, 0, NULL);
    Strings words = {0};
    add_built_in_words(arena, true, &words);
    offer_all(list, words, COMPLETION_KEYWORD);
    list->rank++;
    offer_macros(list);
    offer_predeclared(list, true);
}

// Whether the colon is not that of a conditional, a case or a base.
static bool starts_annotation(const TextTokens *tokens, uint32_t colon) {
    for (uint32_t i = colon; i-- > 0;) {
        TokenKind kind = text_token(tokens, i).kind;
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE)
            break;
        if (kind == TOKEN_QUESTION || text_token_is(tokens, i, "case") || text_token_is(tokens, i, "default") ||
            (i + 2 == colon && (text_token_is(tokens, i, "struct") || text_token_is(tokens, i, "class") ||
                                text_token_is(tokens, i, "enum"))))
            return false;
    }
    return true;
}

static void offer_directives(CompletionList *list, bool is_glsl) {
    for (SegmentKind kind = SEGMENT_IF; kind <= (is_glsl ? SEGMENT_EXTENSION : SEGMENT_WARNING); kind++)
        offer(list, directive_name(kind), COMPLETION_KEYWORD, NULL);
}

void answer_completion(EditorRequest *request) {
    const FileAnalysis *analysis = request->analysis;
    TextTokens tokens = text_tokens(request->arena, analysis->lines.text.data, request->word_offset);
    uint32_t last = tokens.list.count - 1;
    TextToken before = text_token(&tokens, last);
    bool is_same_line = !memchr(tokens.text + before.offset, '\n', request->word_offset - before.offset);
    TextToken opening = text_token(&tokens, before.directive + 1);
    if (is_same_line && is_in_directive(&tokens, last, "include") && opening.kind &&
        strchr("\"<", tokens.text[opening.offset])) {
        complete_include(request, opening.offset);
        return;
    }
    const char *trigger = text_at(request->parameters, "context.triggerCharacter");
    bool is_member = before.kind == TOKEN_DOT || before.kind == TOKEN_COLON_COLON;
    bool is_annotation = before.kind == TOKEN_COLON && starts_annotation(&tokens, last);
    if (tokens.ends_in_comment || before.end > request->word_offset ||
        (before.kind == TOKEN_NUMBER && before.end == request->word_offset) ||
        (request->word.size && is_digit(*request->word.data)) || (*trigger && !is_member && !is_annotation))
        return;
    CompletionList list = completions_start(request, request->word_offset);
    if (is_same_line && before.directive && before.directive == tokens.list.count)
        offer_directives(&list, analysis->compilation->options->language == KILN_LANGUAGE_GLSL);
    else if (is_member)
        offer_after_punctuator(&list, before.offset);
    else if (!analysis->program || (is_same_line && before.directive && !is_in_directive(&tokens, last, "define")))
        offer_macros(&list);
    else if (is_annotation)
        offer_semantics(&list);
    else
        offer_visible(&list);
    completions_end(&list);
}
