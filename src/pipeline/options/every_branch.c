#include "pipeline/options/every_branch.h"

#include "compile/external/command.h"
#include "compile/external/mentions.h"
#include "preprocess/lexer.h"

// Its flags may define macros, or name files that hold more flags or more text.
static void add_command(Arena *arena, const CompileOptions *options, BranchTexts *branches) {
    Strings words = compiler_words(arena, options);
    strings_append(arena, &words, options->compiler_flags);
    strings_append(arena, &branches->texts, words);
    FOR_EACH(const char *const, word, words)
        branches->is_incomplete |=
            **word == '@' || (**word && (text_starts_with(*word + 1, "FI") || text_starts_with(*word + 1, "include")));
}

BranchTexts read_every_branch(Compilation *compilation) {
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    Dialect dialect = options->language == KILN_LANGUAGE_GLSL ? DIALECT_GLSL : DIALECT_HLSL;
    IncludeResolver resolver = resolver_create(arena, compilation->session->sources, dialect, options->include_folders);
    const InputFile *source = resolver_open(&resolver, options->source, (Bytes){0});
    BranchTexts branches = {.is_incomplete = !source};
    for (uint32_t i = 0; source && i < options->forced_includes.count; i++)
        resolver_find(&resolver, options->forced_includes.items[i], false, &source, 1);
    for (uint32_t i = 0; i < resolver.inputs.files.count; i++) {
        const InputFile *stack[] = {source, resolver.inputs.files.items[i]};
        const char *text = stack[1]->text.data ? stack[1]->text.data : "";
        ARRAY_PUSH(arena, branches.texts, text);
        FileMentions mentions = find_mentions(arena, text);
        FOR_EACH(const FileMention, mention, mentions) {
            if (mention->kind == MENTION_INCLUDE)
                resolver_find(&resolver, mention->name, false, stack, COUNT_OF(stack));
            branches.is_incomplete |= mention->kind == MENTION_COMPUTED || mention->kind == MENTION_MODULE;
        }
    }
    FOR_EACH(const char *const, define, options->defines)
        ARRAY_PUSH(arena, branches.texts, *define + strcspn(*define, "="));
    if (options->compiler)
        add_command(arena, options, &branches);
    compilation->inputs = resolver.inputs;
    return branches;
}

static bool comes_before_name(Bytes word) {
    static const char *const words[] = {"ifdef", "ifndef", "defined", "undef", "define"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (bytes_equal(word, bytes_of(words[i])))
            return true;
    return false;
}

static Occurrence find_in_text(const char *at, Bytes macro) {
    Occurrence found = OCCURS_NOWHERE;
    for (Bytes word = bytes_of(""); at && *at;) {
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            at = at[1] == '/' ? skip_line_comment(at) : skip_block_comment(at);
        } else if (*at == '"') {
            at = skip_quoted(at);
        } else if (is_word_character(*at)) {
            Bytes before = word;
            word = (Bytes){at, (size_t)(skip_word(at) - at)};
            at += word.size;
            if (bytes_equal(word, macro) && !comes_before_name(before))
                return OCCURS_AS_VALUE;
            found = bytes_equal(word, macro) ? OCCURS_AS_NAME : found;
        } else {
            at++;
        }
    }
    return found;
}

Occurrence find_macro(BranchTexts branches, const char *macro) {
    Occurrence most = branches.is_incomplete ? OCCURS_AS_VALUE : OCCURS_NOWHERE;
    FOR_EACH(const char *const, text, branches.texts) {
        Occurrence found = strstr(*text, macro) ? find_in_text(*text, bytes_of(macro)) : OCCURS_NOWHERE;
        most = MAX(most, found);
    }
    return most;
}

bool may_be_pasted(Arena *arena, BranchTexts branches, const char *macro) {
    bool pastes = false;
    FOR_EACH(const char *const, text, branches.texts)
        pastes |= strstr(*text, "##") != NULL;
    for (size_t length = 1; pastes && macro[length]; length++)
        if (find_macro(branches, text_from_bytes(arena, (Bytes){macro, length})) == OCCURS_AS_VALUE)
            return true;
    return false;
}
