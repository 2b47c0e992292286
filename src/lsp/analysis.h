// A document, checked in its job, and what the names in it stand for.
#pragma once

#include "lsp/checker.h"
#include "lsp/jobs.h"

typedef struct PlacedMention {
    uint32_t offset;
    const NameMention *mention;
} PlacedMention;

typedef ARRAY(PlacedMention) PlacedMentions;

// It lasts while `editor->analyzed` is its document.
typedef struct FileAnalysis {
    Editor *editor;
    Document *document;
    OpenProject *project;
    const KnownFile *file;
    Compilation *compilation;
    const Program *program; // NULL for GLSL, and past a limit
    TextLines lines;
    PlacedMentions mentions; // see document_mentions
    bool has_mentions;
    const char *latest_path; // that is_in_document was asked about
    bool is_latest_own;
} FileAnalysis;

// Does nothing if it is up to date. The job's diagnostics go to its project. Returns false if the document has no job.
bool analyze(FileAnalysis *analysis, Editor *editor, Arena *scratch, Document *document);

Spelling spelling_of(const FileAnalysis *analysis, Location location);
// The offset in the document, or -1.
int64_t offset_in_document(FileAnalysis *analysis, Location location);
// By offset. Of those at one offset, the latest comes first.
PlacedMentions document_mentions(FileAnalysis *analysis);
// Each may give NULL.
const NameMention *name_mention_at(FileAnalysis *analysis, uint32_t offset);
const MacroMention *macro_mention_at(FileAnalysis *analysis, uint32_t offset);
// The innermost scope at the offset. There must be a program.
Scope *scope_at(FileAnalysis *analysis, uint32_t offset);
// For the checker's look-ups. What they allocate is in `arena`.
Parser parser_in(const FileAnalysis *analysis, Arena *arena, Scope *scope);

// Where what it names is declared; 0 for what is built in.
Location mention_declaration_location(const NameMention *mention);
// Whether the name is written there, and was not pasted together.
bool is_spelled_at(Spelling spelling, const Symbol *name);

typedef struct TextSpan {
    uint32_t begin, end;
} TextSpan;

typedef ARRAY(TextSpan) TextSpans;

// The parts of the file that the job skipped each time that it read it, in order.
TextSpans inactive_spans(Arena *arena, OpenProject *project, const Preprocessed *source, const KnownFile *file);
// Those of the document, in whole lines and by their numbers.
TextSpans inactive_lines(Arena *arena, const FileAnalysis *analysis);
