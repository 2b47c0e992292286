// `kiln inspect`, for a bundle.
#include "base/file_uses.h"
#include "base/files.h"
#include "base/path.h"
#include "base/threads.h"
#include "bundle/describe.h"
#include "cli/cli.h"
#include "runtime/format.h"

#include <stdatomic.h>
#include <stdio.h>

enum { JOBS_FOR_A_THREAD = 16 };

typedef struct Inspection {
    bool json, sizes, verify;
    const char *folder, *older;
} Inspection;

static const Option inspection_options[] = {
    {"json", parse_switch, offsetof(Inspection, json), NULL, "lists a bundle's jobs as one JSON object a line", NULL},
    {"sizes", parse_switch, offsetof(Inspection, sizes), NULL, "shows where a bundle's bytes go", NULL},
    {"verify", parse_switch, offsetof(Inspection, verify), NULL, "checks every byte of a bundle", NULL},
    {"extract", parse_text, offsetof(Inspection, folder), "FOLDER", "writes a bundle's modules there", NULL},
    {"compare", parse_text, offsetof(Inspection, older), "OLDER", "lists the jobs that differ from that bundle's",
     NULL},
    {0},
};

static bool is_bundle(const char *path) {
    return text_ends_with(path, ".kiln") || file_starts_with(path, (Bytes){BUNDLE_MAGIC, BUNDLE_MAGIC_SIZE});
}

bool is_about_bundle(Arena *arena, Strings words) {
    Arguments arguments = arguments_parse(arena, words, SYNTAX_KILN, inspection_options, compile_options);
    return arguments.settings[0].count || (arguments.operands.count && is_bundle(arguments.operands.items[0]));
}

const Option *bundle_inspection_options(void) {
    return inspection_options;
}

static ExitStatus complain_of(const char *path, const KilnError *error) {
    if (error->code == KILN_ERROR_FILE)
        return complain(EXIT_BAD_INPUT, "%s", error->message);
    return complain(EXIT_BAD_INPUT, "%s: %s", path, error->message);
}

typedef struct Extraction {
    const KilnBundle *bundle;
    const char *path, *folder;
    atomic_uint next;
    atomic_bool has_failed;
} Extraction;

// Only the first failure is reported.
static void extract_job(Arena *arena, Extraction *work, KilnJobId job) {
    KilnError error;
    const KilnModule *module = kiln_bundle_load(work->bundle, job, &error);
    const char *path = path_join(arena, work->folder, bundle_job_path(arena, work->bundle, job));
    int write_error = module ? file_write(path, (Bytes){module->code, module->size}) : 0;
    if (!module && !atomic_exchange(&work->has_failed, true))
        complain_of(work->path, &error);
    if (write_error && !atomic_exchange(&work->has_failed, true))
        complain_of_writing(path, write_error);
    kiln_bundle_free(work->bundle, module);
}

static void extract_some(void *context) {
    Extraction *work = context;
    Arena arena = {0};
    for (KilnJobId job; !work->has_failed && (job = work->next++) < kiln_bundle_job_count(work->bundle);) {
        extract_job(&arena, work, job);
        arena_reset(&arena);
    }
    arena_free(&arena);
}

// Returns NULL, or why the modules cannot be written.
static const char *check_extraction(Arena *arena, const KilnBundle *bundle, const char *path,
                                    const Inspection *inspection) {
    FileUses uses = file_uses_empty(arena);
    file_uses_read(&uses, path);
    if (inspection->older)
        file_uses_read(&uses, inspection->older);
    const char *mistake = NULL, *folder = inspection->folder;
    for (KilnJobId job = 0; !mistake && job < kiln_bundle_job_count(bundle); job++) {
        const char *file = path_join(arena, folder, bundle_job_path(arena, bundle, job));
        mistake = leaves_through_link(&uses.paths, folder, file)
                      ? text_format(arena, "a link leads '%s' out of '%s'; remove the link", file, folder)
                      : file_uses_write(&uses, file);
    }
    return mistake;
}

static ExitStatus extract(Buffer *text, const KilnBundle *bundle, const char *path, const Inspection *inspection) {
    const char *mistake = check_extraction(text->arena, bundle, path, inspection), *folder = inspection->folder;
    if (mistake)
        return complain(EXIT_BAD_INPUT, "%s", mistake);
    Extraction work = {.bundle = bundle, .path = path, .folder = folder};
    run_on_threads(kiln_bundle_job_count(bundle) / JOBS_FOR_A_THREAD, extract_some, &work);
    if (work.has_failed)
        return EXIT_BAD_INPUT;
    buffer_format(text, "kiln: wrote %u modules to %s\n", kiln_bundle_job_count(bundle), folder);
    return EXIT_DONE;
}

static ExitStatus compare(Buffer *text, const KilnBundle *bundle, const char *older_path) {
    KilnError error;
    KilnBundle *older = kiln_bundle_open_file(older_path, NULL, &error);
    if (!older)
        return complain_of(older_path, &error);
    uint32_t count = bundle_compare(text, older, bundle);
    buffer_format(text, "kiln: %u job%s\n", count, count == 1 ? " differs" : "s differ");
    kiln_bundle_close(older);
    return EXIT_DONE;
}

static ExitStatus inspect(Buffer *text, const KilnBundle *bundle, const char *path, const Inspection *inspection) {
    KilnError error;
    if (inspection->verify && !kiln_bundle_verify(bundle, &error))
        return complain_of(path, &error);
    if (inspection->verify)
        buffer_format(text, "kiln: %s is sound\n", path);
    if (inspection->sizes)
        bundle_sizes(text, bundle);
    ExitStatus status = inspection->older ? compare(text, bundle, inspection->older) : EXIT_DONE;
    if (inspection->folder && status == EXIT_DONE)
        status = extract(text, bundle, path, inspection);
    if (!text->size && status == EXIT_DONE)
        bundle_list(text, bundle, inspection->json);
    return status;
}

ExitStatus command_inspect_bundle(Arena *arena, Strings words) {
    static const Usage usage = {.name = "inspect",
                                .synopsis = "BUNDLE [options]\n\nLists a bundle's jobs.",
                                .syntax = SYNTAX_KILN,
                                .options = inspection_options,
                                .takes_operands = true};
    Inspection inspection = {0};
    CommandLine line = read_command_line(arena, &usage, words, &inspection);
    if (line.is_finished)
        return line.status;
    if (line.operands.count != 1)
        return complain(EXIT_BAD_USAGE, "expected one bundle, but got %u", line.operands.count);
    KilnError error;
    KilnBundle *bundle = kiln_bundle_open_file(line.operands.items[0], NULL, &error);
    if (!bundle)
        return complain_of(line.operands.items[0], &error);
    Buffer text = {.arena = arena};
    ExitStatus status = inspect(&text, bundle, line.operands.items[0], &inspection);
    fputs(buffer_text(&text), stdout);
    kiln_bundle_close(bundle);
    return status;
}
