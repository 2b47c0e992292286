#include "lsp/analysis.h"

#include "lsp/job_choice.h"
#include "lsp/text_tokens.h"

#include <stdlib.h>

// A file that no manifest builds may be a header, and then nothing but its own text can be judged.
static bool can_be_compiled(const FileAnalysis *analysis, const Job *job) {
    const Preprocessed *source = &analysis->compilation->preprocessed;
    if (!analysis->project->runs.items[run_of_job(analysis->project, analysis->document->job)].lone)
        return true;
    if (job->group->language == KILN_LANGUAGE_GLSL)
        return job->stage || source->shader_stage;
    for (uint32_t i = 0; analysis->program && i < analysis->program->functions.count; i++)
        if (text_equal(analysis->program->functions.items[i]->declared.name->text, job->entry))
            return !job->states_stage;
    return false;
}

static void keep_result(const FileAnalysis *analysis) {
    OpenProject *project = analysis->project;
    uint32_t index = analysis->document->job;
    const Job *job = &project->plan.jobs.items[index];
    const Compilation *compilation = analysis->compilation;
    bool is_last = compilation->diagnostics.error_count || !can_be_compiled(analysis, job);
    if (!project->results.items[index].progress && (is_last || job->group->language == KILN_LANGUAGE_HLSL))
        keep_messages(project, index, is_last ? PROGRESS_COMPILED : PROGRESS_CHECKED, compilation->diagnostics);
}

static bool check_document(FileAnalysis *analysis, Editor *editor, Document *document) {
    OpenProject *project = document->project;
    if (document->job == NO_JOB)
        return false;
    source_cache_recheck(editor->session.sources);
    CheckedJob checked = check_job(editor, project, document->job, DEPTH_NAMES);
    *analysis = (FileAnalysis){editor,
                               document,
                               project,
                               project_file(project, document->path),
                               checked.compilation,
                               .program = checked.program};
    if (!checked.compilation)
        project_set_result(project, document->job, PROGRESS_COMPILED, (Bytes){0});
    return checked.compilation != NULL;
}

bool analyze(FileAnalysis *analysis, Editor *editor, Arena *scratch, Document *document) {
    editor_plan(editor);
    if (editor->analyzed == document)
        return true;
    bool is_new = !document->project || document->needs_choice;
    if (is_new)
        choose_job(editor, scratch, document);
    document->needs_check = document->needs_choice = false;
    if (!check_document(analysis, editor, document))
        return false;
    if (!is_new && !job_reads(analysis->project, analysis->compilation, analysis->file)) {
        document->project = NULL;
        return analyze(analysis, editor, scratch, document);
    }
    keep_result(analysis);
    if (analysis->program)
        analysis->program->arena->limit = NULL; // that of the check, which is over
    analysis->lines = lines_of_text(&editor->job_arena, buffer_bytes(&document->text));
    editor->analyzed = document;
    return true;
}

Spelling spelling_of(const FileAnalysis *analysis, Location location) {
    return source_map_spelling(analysis->compilation->preprocessed.sources, location);
}

int64_t offset_in_document(FileAnalysis *analysis, Location location) {
    Spelling spelling = spelling_of(analysis, location);
    if (spelling.file != analysis->latest_path) {
        analysis->latest_path = spelling.file;
        analysis->is_latest_own = spelling.file && project_file(analysis->project, spelling.file) == analysis->file;
    }
    return analysis->is_latest_own ? (int64_t)spelling.offset : -1;
}

// A counting sort, which keeps the order of those at one offset.
static PlacedMentions sorted_by_offset(Arena *arena, PlacedMentions mentions, size_t text_size) {
    uint32_t *starts = NEW_ARRAY(arena, uint32_t, text_size + 2);
    FOR_EACH(const PlacedMention, placed, mentions)
        starts[placed->offset + 1]++;
    for (size_t i = 1; i <= text_size; i++)
        starts[i] += starts[i - 1];
    PlacedMentions sorted = {NEW_ARRAY(arena, PlacedMention, mentions.count), mentions.count, mentions.count};
    FOR_EACH(const PlacedMention, placed, mentions)
        sorted.items[starts[placed->offset]++] = *placed;
    return sorted;
}

bool is_spelled_at(Spelling spelling, const Symbol *name) {
    return spelling.file &&
           bytes_equal(word_around(spelling.text, spelling.offset), (Bytes){name->text, name->length}) &&
           spelling.text.data[spelling.offset] == *name->text;
}

PlacedMentions document_mentions(FileAnalysis *analysis) {
    Arena *arena = &analysis->editor->job_arena;
    if (analysis->has_mentions || !analysis->program)
        return analysis->mentions;
    PlacedMentions found = {0};
    Bytes text = analysis->lines.text;
    for (const NameMention *mention = analysis->program->last_mention; mention; mention = mention->previous) {
        int64_t offset = offset_in_document(analysis, mention->location);
        if (offset >= 0 && (size_t)offset <= text.size &&
            (!mention->name || is_spelled_at((Spelling){"", text, (uint32_t)offset}, mention->name)))
            ARRAY_PUSH(arena, found, (PlacedMention){(uint32_t)offset, mention});
    }
    analysis->has_mentions = true;
    return analysis->mentions = sorted_by_offset(arena, found, text.size);
}

const NameMention *name_mention_at(FileAnalysis *analysis, uint32_t offset) {
    PlacedMentions mentions = document_mentions(analysis);
    FOR_EACH(const PlacedMention, placed, mentions)
        if (placed->offset == offset && placed->mention->name)
            return placed->mention;
    return NULL;
}

const MacroMention *macro_mention_at(FileAnalysis *analysis, uint32_t offset) {
    Spelling here = {"", analysis->lines.text, offset};
    size_t length = word_around(here.text, offset).size;
    FOR_EACH(const MacroMention, macro, analysis->compilation->preprocessed.outline.macros)
        if (macro->name->length == length && is_spelled_at(here, macro->name) &&
            offset_in_document(analysis, macro->location) == offset)
            return macro;
    return NULL;
}

Scope *scope_at(FileAnalysis *analysis, uint32_t offset) {
    PlacedMentions mentions = document_mentions(analysis);
    const Scope *scope = analysis->program->unit->global;
    int64_t found_at = -1;
    for (uint32_t i = 0; i < mentions.count && mentions.items[i].offset < offset; i++) {
        const NameMention *mention = mentions.items[i].mention;
        bool declares_local =
            mention->kind == MENTION_BINDING && mention->is_declaration && mention->binding->scope->kind == SCOPE_BLOCK;
        if (mentions.items[i].offset == found_at || (mention->kind != MENTION_SCOPE && !declares_local))
            continue;
        scope = declares_local ? mention->binding->scope : mention->scope;
        found_at = mentions.items[i].offset;
    }
    return (Scope *)scope;
}

Parser parser_in(const FileAnalysis *analysis, Arena *arena, Scope *scope) {
    Program *program = (Program *)analysis->program;
    const Tokens *tokens = &analysis->compilation->preprocessed.tokens;
    return (Parser){.token = &ARRAY_LAST(*tokens),
                    .program = program,
                    .target = program->options->target,
                    .arena = arena,
                    .types = program->types,
                    .unit = program->unit,
                    .scope = scope,
                    .sees_everything = true};
}

Location mention_declaration_location(const NameMention *mention) {
    switch (mention->kind) {
    case MENTION_FUNCTION: return mention->function->declared.location;
    case MENTION_VARIABLE: return mention->variable->declared.location;
    case MENTION_BINDING:
        return mention->is_declaration && mention->binding->kind == BINDING_FUNCTIONS ? mention->location
                                                                                      : mention->binding->location;
    default: return 0;
    }
}

TextSpans inactive_spans(Arena *arena, OpenProject *project, const Preprocessed *source, const KnownFile *file) {
    uint32_t entry_count = 0, depth = 0;
    FOR_EACH(const Inclusion, inclusion, source->outline.inclusions)
        entry_count += inclusion->is_entered && project_file(project, inclusion->file->path) == file;
    Words edges = {0}; // twice the offset, and 1 more for a beginning
    const char *latest = NULL;
    bool is_own = false;
    FOR_EACH(const SkippedText, skipped, source->outline.skipped) {
        Spelling begin = source_map_spelling(source->sources, skipped->begin);
        is_own = begin.file == latest ? is_own : project_file(project, latest = begin.file) == file;
        if (!is_own)
            continue;
        ARRAY_PUSH(arena, edges, 2 * begin.offset + 1);
        ARRAY_PUSH(arena, edges, 2 * (begin.offset + skipped->end - skipped->begin));
    }
    if (edges.count)
        qsort(edges.items, edges.count, sizeof *edges.items, compare_words);
    TextSpans spans = {0};
    FOR_EACH(const uint32_t, edge, edges) {
        if (*edge % 2 && ++depth == entry_count)
            ARRAY_PUSH(arena, spans, (TextSpan){*edge / 2, *edge / 2});
        else if (*edge % 2 == 0 && depth-- == entry_count && spans.count)
            ARRAY_LAST(spans).end = *edge / 2;
    }
    return spans;
}

TextSpans inactive_lines(Arena *arena, const FileAnalysis *analysis) {
    const Preprocessed *source = &analysis->compilation->preprocessed;
    TextSpans spans = inactive_spans(arena, analysis->project, source, analysis->file), lines = {0};
    FOR_EACH(const TextSpan, span, spans) {
        TextSpan whole = {position_of_offset(&analysis->lines, span->begin).line + 1,
                          position_of_offset(&analysis->lines, span->end).line};
        if (whole.begin < whole.end)
            ARRAY_PUSH(arena, lines, whole);
    }
    return lines;
}
