#include "lsp/name_search.h"

#include "lsp/descriptions.h"
#include "lsp/text_tokens.h"

static void find_occurrences(Arena *arena, SearchedFile *file, const char *name) {
    Arena scratch = {0};
    TextTokens tokens = text_tokens(&scratch, file->lines.text.data, (uint32_t)file->lines.text.size);
    const char *quoted = text_format(&scratch, "\"%s\"", name);
    uint32_t depth = 0, item = 0, parameters_end = 0, hiding_directive = 0;
    for (uint32_t i = 0; i < tokens.list.count; i++) {
        TextToken token = tokens.list.items[i];
        depth += !token.directive && token.kind == TOKEN_OPEN_BRACE;
        item += !token.directive && token.kind == TOKEN_CLOSE_BRACE && depth && !--depth;
        if (token.directive && i == token.directive + 2 && token.kind == TOKEN_OPEN_PAREN &&
            tokens.list.items[i - 1].end == token.offset)
            for (parameters_end = i; text_token(&tokens, parameters_end).directive == token.directive &&
                                     text_token(&tokens, parameters_end).kind != TOKEN_CLOSE_PAREN;)
                parameters_end++;
        bool is_string = token.kind == TOKEN_STRING;
        if ((token.kind != TOKEN_IDENTIFIER && !is_string) || !text_token_is(&tokens, i, is_string ? quoted : name))
            continue;
        bool is_in_define = is_in_directive(&tokens, i, "define");
        hiding_directive =
            is_in_define && i < parameters_end ? token.directive : hiding_directive; // a macro's parameter
        bool is_code =
            !token.directive ||
            (i > token.directive && (is_in_define || is_in_directive(&tokens, i, "if") ||
                                     is_in_directive(&tokens, i, "elif") || is_in_directive(&tokens, i, "ifdef") ||
                                     is_in_directive(&tokens, i, "ifndef") || is_in_directive(&tokens, i, "undef")));
        if (is_code && (!is_in_define || token.directive != hiding_directive))
            ARRAY_PUSH(arena, file->occurrences,
                       (NameOccurrence){NULL, token.offset, item,
                                        .follows_dot = text_token(&tokens, i - 1).kind == TOKEN_DOT,
                                        .is_in_define = is_in_define, .is_string = is_string});
    }
    arena_free(&scratch);
}

static SearchedFile *searched_file(NameLocator *search, OpenProject *project, const char *path, Bytes text) {
    Arena *arena = search->request->arena;
    const KnownFile *known = project_file(project, path);
    MapEntry *entry = map_entry(&search->by_real_path, bytes_of(known->real));
    if (entry->value)
        return entry->value;
    SearchedFile *file = entry->value = NEW(arena, SearchedFile);
    file->known = known;
    if (*path == '<' || !text_has_word(text.data, search->name))
        return file;
    const Document *open = document_of_file(&search->editor->documents, known->real);
    file->uri = file_uri(arena, search->editor, project, known);
    file->lines =
        lines_of_text(arena, open ? buffer_bytes(&open->text) : (Bytes){text_from_bytes(arena, text), text.size});
    find_occurrences(arena, file, search->name);
    if (file->occurrences.count)
        ARRAY_PUSH(arena, search->files, file);
    return file;
}

static NameOccurrence *occurrence_in(const SearchedFile *file, uint32_t offset) {
    NameOccurrence *found = file->occurrences.items;
    for (uint32_t count = file->occurrences.count; count > 1; count -= count / 2)
        if (found[count / 2].offset <= offset)
            found += count / 2;
    return found && found->offset == offset ? found : NULL;
}

static NameOccurrence *representative(NameOccurrence *occurrence) {
    while (occurrence->joined) {
        if (occurrence->joined->joined)
            occurrence->joined = occurrence->joined->joined;
        occurrence = occurrence->joined;
    }
    return occurrence;
}

bool is_found(const NameLocator *search, NameOccurrence *occurrence) {
    return representative(occurrence) == representative(search->start);
}

uint32_t found_roles(const NameLocator *search) {
    uint32_t roles = 0;
    FOR_EACH(SearchedFile *const, file, search->files)
        FOR_EACH(NameOccurrence, occurrence, (*file)->occurrences)
            roles |= is_found(search, occurrence) ? occurrence->roles : 0;
    return roles;
}

typedef struct JobJoiner {
    NameLocator *search;
    OpenProject *project;
    SourceMap *sources;
} JobJoiner;

static NameOccurrence *occurrence_at(const JobJoiner *joiner, Location location) {
    Spelling spelling = source_map_spelling(joiner->sources, location);
    return spelling.file ? occurrence_in(searched_file(joiner->search, joiner->project, spelling.file, spelling.text),
                                         spelling.offset)
                         : NULL;
}

static void join(const JobJoiner *joiner, Location use, Location declaration, NameRole role, bool is_declaration) {
    NameOccurrence *from = occurrence_at(joiner, use), *to = occurrence_at(joiner, declaration);
    if (from) {
        from->roles |= !declaration ? ROLE_BUILT_IN : to ? role : role | ROLE_UNWRITTEN;
        from->is_declaration |= is_declaration;
    }
    if (to) {
        to->roles |= from ? role : role | ROLE_UNWRITTEN;
        to->is_declaration |= role != ROLE_MACRO;
    }
    if (from && to && representative(from) != representative(to))
        representative(from)->joined = representative(to);
}

static NameRole role_of(const NameMention *mention) {
    NameKind kind = mention_name_kind(mention);
    ScopeKind scope = mention->kind == MENTION_BINDING ? mention->binding->scope->kind : SCOPE_NAMESPACE;
    if (kind == NAME_METHOD || scope == SCOPE_STRUCT)
        return ROLE_MEMBER;
    return kind == NAME_FUNCTION ? ROLE_FUNCTION : is_local(mention) ? ROLE_LOCAL : ROLE_GLOBAL;
}

typedef ARRAY(const NameMention *) NameMentions;

// Of either name. Where an overload was chosen, the mention of the whole set is left out.
static NameMentions mentions_of(CheckedJob checked, const Symbol *name, const Symbol *other) {
    NameMentions mentions = {0};
    Map calls = {.arena = checked.compilation->arena};
    for (const NameMention *mention = checked.program ? checked.program->last_mention : NULL; mention;
         mention = mention->previous) {
        if ((mention->name != name && mention->name != other) ||
            (mention->kind == MENTION_BINDING && map_get(&calls, BYTES_OF(mention->location))))
            continue;
        if (mention->kind == MENTION_FUNCTION || mention->kind == MENTION_INTRINSIC)
            map_entry(&calls, BYTES_OF(mention->location))->value = &calls;
        ARRAY_PUSH(calls.arena, mentions, mention);
    }
    return mentions;
}

static const Type *declaring_struct(const NameMention *mention) {
    return mention->kind == MENTION_FUNCTION && mention->is_declaration && mention->function->scope
               ? mention->function->scope->owner
               : NULL;
}

// A method must keep the name of the one in an interface that it implements. Which struct has which interface is not
// kept, so all methods of that name are one thing.
static void join_implementations(const JobJoiner *joiner, NameMentions mentions) {
    Location required = 0;
    FOR_EACH(const NameMention *, each, mentions) {
        const Type *owner = declaring_struct(*each);
        if (owner && owner->record->is_interface)
            required = (*each)->location;
    }
    FOR_EACH(const NameMention *, each, mentions)
        if (required && declaring_struct(*each))
            join(joiner, (*each)->location, required, ROLE_MEMBER, true);
}

static void join_mentions(NameLocator *search, OpenProject *project, CheckedJob checked) {
    const Preprocessed *source = &checked.compilation->preprocessed;
    JobJoiner joiner = {search, project, source->sources};
    const Symbol *name = source_map_intern(source->sources, bytes_of(search->name));
    // Within a job, a macro is one thing however often it is defined, and even where it is not.
    Location first = 0;
    FOR_EACH(const MacroMention, macro, source->outline.macros) {
        if (macro->name != name)
            continue;
        first = first && occurrence_at(&joiner, first) ? first : macro->location;
        join(&joiner, macro->location, first, ROLE_MACRO, macro->location == macro->definition);
        if (macro->definition)
            join(&joiner, macro->location, macro->definition, ROLE_MACRO, false);
    }
    NameMentions mentions = mentions_of(checked, name, name);
    FOR_EACH(const NameMention *, each, mentions)
        join(&joiner, (*each)->location, mention_declaration_location(*each), role_of(*each), (*each)->is_declaration);
    join_implementations(&joiner, mentions);
}

Hash job_meaning(const NameLocator *search, CheckedJob checked) {
    const Preprocessed *source = &checked.compilation->preprocessed;
    const Symbol *old = source_map_intern(source->sources, bytes_of(search->name)),
                 *new = source_map_intern(source->sources, bytes_of(search->new_name));
    Buffer record = {.arena = checked.compilation->arena};
    put_number(&record, checked.compilation->diagnostics.error_count);
    FOR_EACH(const Token, token, source->tokens) {
        uint32_t spelling = !token->symbol ? token->kind : (uint32_t)(token->symbol == new ? old : token->symbol)->hash;
        buffer_append(&record, &spelling, sizeof spelling);
    }
    NameMentions mentions = mentions_of(checked, old, new);
    Map first_uses = {.arena = record.arena};
    FOR_EACH(const NameMention *, mention, mentions) {
        Location declaration = mention_declaration_location(*mention);
        MapEntry *first = map_entry(&first_uses, BYTES_OF(declaration));
        first->value = first->value ? first->value : mention;
        put_number(&record, declaration ? (uint32_t)((const NameMention **)first->value - mentions.items) : UINT32_MAX);
    }
    return hash_bytes(buffer_bytes(&record));
}

static SearchedFiles files_of_job(NameLocator *search, OpenProject *project, const Compilation *compilation) {
    SearchedFiles files = {0};
    FOR_EACH(InputFile *const, input, compilation->inputs.files) {
        SearchedFile *file = searched_file(search, project, (*input)->path, (*input)->text);
        if (file->occurrences.count)
            ARRAY_PUSH(search->request->arena, files, file);
    }
    return files;
}

// For references, one job for each occurrence will do.
static bool has_news(const NameLocator *search, const SearchedJob *job, const Compilation *scan) {
    FOR_EACH(SearchedFile *const, file, job->files) {
        TextSpans inactive = {0};
        bool has_spans = false;
        uint32_t next = 0;
        FOR_EACH(const NameOccurrence, occurrence, (*file)->occurrences) {
            if (occurrence->is_string || (occurrence->roles && !search->new_name))
                continue;
            if (!has_spans)
                inactive = inactive_spans(scan->arena, job->project, &scan->preprocessed,
                                          project_file(job->project, (*file)->known->real));
            has_spans = true;
            while (next < inactive.count && inactive.items[next].end <= occurrence->offset)
                next++;
            if (next == inactive.count || occurrence->offset < inactive.items[next].begin)
                return true;
        }
    }
    return false;
}

static bool mentions_macro(const Preprocessed *source, const char *name) {
    const Symbol *symbol = source_map_intern(source->sources, bytes_of(name));
    FOR_EACH(const MacroMention, macro, source->outline.macros)
        if (macro->name == symbol)
            return true;
    return false;
}

// Returns whether its files have occurrences that no job has read yet.
static bool search_job(NameLocator *search, OpenProject *project, uint32_t job) {
    const Compilation *scan = check_job(search->editor, project, job, DEPTH_DIRECTIVES).compilation;
    if (!scan)
        return false;
    SearchedJob searched = {project, job, .files = files_of_job(search, project, scan),
                            .has_errors = scan->diagnostics.error_count};
    if (has_news(search, &searched, scan)) {
        CheckedJob checked = check_job(search->editor, project, job, DEPTH_NAMES);
        join_mentions(search, project, checked);
        searched.is_checked = true;
        searched.has_errors |= checked.compilation->diagnostics.error_count;
        searched.has_new_macro =
            search->new_name && mentions_macro(&checked.compilation->preprocessed, search->new_name);
        searched.meaning = search->new_name ? job_meaning(search, checked) : (Hash){0};
    }
    if (searched.files.count && search->new_name)
        ARRAY_PUSH(search->request->arena, search->jobs, searched);
    FOR_EACH(SearchedFile *const, file, searched.files)
        FOR_EACH(const NameOccurrence, occurrence, (*file)->occurrences)
            if (!occurrence->roles && !occurrence->is_string)
                return true;
    return false;
}

NameLocator search_own_job(EditorRequest *request, const char *new_name) {
    FileAnalysis *analysis = request->analysis;
    NameLocator search = {request, analysis->editor, text_from_bytes(request->arena, request->word), new_name,
                          .by_real_path.arena = request->arena};
    if (!request->word.size)
        return search;
    search.own_file = searched_file(&search, analysis->project, request->document->path, analysis->lines.text);
    join_mentions(&search, analysis->project, (CheckedJob){analysis->compilation, analysis->program});
    search.start = occurrence_in(search.own_file, request->word_offset);
    return search;
}

static bool reads_file(const KnownFile *file, uint32_t run) {
    FOR_EACH(const FileReader, reader, file->readers)
        if (reader->run == run)
            return true;
    return false;
}

bool search_other_jobs(NameLocator *search) {
    // The uses of a local are in its own file, or in macros that its job has expanded.
    bool is_own = !search->new_name && search->start->roles == ROLE_LOCAL && !search->start->is_in_define;
    const Document *document = search->request->document;
    source_cache_recheck(search->editor->session.sources);
    FOR_EACH(OpenProject *, each, search->editor->projects) {
        OpenProject *project = *each;
        for (uint32_t index = 0; index < project->runs.count; index++) {
            const JobRun *run = &project->runs.items[index];
            if (!run_is_live(search->editor, project, run) ||
                (is_own && run->is_scanned && !reads_file(project_file(project, document->path), index)))
                continue;
            bool wants_all = search->new_name;
            for (uint32_t job = run->first; job < run->end; job++) {
                if (!wants_all && !is_sampled(run, job))
                    continue;
                if (is_stale(search->request))
                    return false;
                wants_all = search_job(search, project, job) || search->new_name;
            }
        }
    }
    return true;
}
