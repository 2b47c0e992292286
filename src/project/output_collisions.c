#include "project/output_collisions.h"

#include "base/path.h"
#include "project/output_folders.h"

// Who has a path.
typedef struct PathOwner {
    const char *path;
    const Job *job;   // NULL for a file that is no job's
    OutputForm form;  // of a job's file
    const char *what; // of any other, and of a folder
    bool is_folder;
} PathOwner;

typedef struct CollisionChecker {
    Arena *arena;
    Diagnostics *diagnostics;
    RealPaths paths;
    Map owners;  // a real path in lower case to its PathOwner
    Map members; // a file or a target, and a symbol or a blob's key, to the Job that has it there
} CollisionChecker;

static const ManifestEntry *template_of(const PathOwner *owner) {
    return owner->job ? owner->job->group->shipping.forms.entries[owner->form] : NULL;
}

// A reflection that has no template follows the module's.
static const ManifestEntry *cause_of(const PathOwner *owner) {
    const ManifestEntry *entry = template_of(owner);
    return entry || !owner->job ? entry : owner->job->group->shipping.forms.entries[FORM_MODULE];
}

static const char *describe(Arena *arena, const PathOwner *owner) {
    static const char *const forms[] = {"output", "reflection", "PDB", "C array", "blob", "blob's header"};
    if (!owner->job)
        return owner->what;
    return text_format(arena, "%sthe %s of %s", owner->is_folder ? "the folder of " : "", forms[owner->form],
                       job_label(arena, owner->job));
}

// Jobs share a file by giving it the same name.
static bool may_share(const PathOwner *a, const PathOwner *b) {
    if (a->is_folder && b->is_folder)
        return true;
    return a->job && b->job && a->is_folder == b->is_folder && a->form == b->form && a->form >= FORM_ARRAY &&
           text_equal(a->path, b->path);
}

static void refuse(CollisionChecker *checker, const PathOwner *first, const PathOwner *second) {
    Arena *arena = checker->arena;
    const ManifestEntry *cause = cause_of(second) ? cause_of(second) : cause_of(first);
    const char *same = text_format(arena, "would both be '%s'", second->path);
    if (!text_equal(first->path, second->path))
        same = text_format(arena, "would be '%s' and '%s', which are one file%s", first->path, second->path,
                           text_equal_ignoring_case(first->path, second->path) ? " where letter case is ignored" : "");
    bool are_alike = first->job && second->job && first->form == second->form;
    bool may_be_old_output = second->job && !first->job && !first->is_folder &&
                             text_equal(path_extension(first->path), second->job->group->target->extension);
    diagnose(checker->diagnostics, KILN_SEVERITY_ERROR, cause->location, "%s and %s %s; %s", describe(arena, first),
             describe(arena, second), same,
             are_alike           ? "add what tells them apart, such as {folder}, {entry}, {options} or {target}"
             : may_be_old_output ? "move that file away if another build has made it, or choose another name"
                                 : "choose another name");
}

// Returns whether the place was free.
static bool take_place(CollisionChecker *checker, const char *place, PathOwner owner) {
    MapEntry *entry = map_entry_in_place(&checker->owners, bytes_of(text_lower(checker->arena, place)));
    const PathOwner *earlier = entry->value;
    if (!earlier)
        entry->value = arena_copy(checker->arena, &owner, sizeof owner);
    else if (!may_share(earlier, &owner) && (cause_of(earlier) || cause_of(&owner)) &&
             !checker->diagnostics->error_count)
        refuse(checker, earlier, &owner);
    return !earlier;
}

static void take_path(CollisionChecker *checker, PathOwner owner) {
    bool is_new = take_place(checker, place_of(&checker->paths, owner.path), owner);
    owner.is_folder = true;
    owner.what = owner.what ? "a folder of the project" : NULL;
    while (is_new && !text_equal(owner.path, ".") && !text_equal(owner.path, "/")) {
        owner.path = path_folder(checker->arena, owner.path);
        is_new = take_place(checker, place_of(&checker->paths, owner.path), owner);
    }
}

static void take_input(CollisionChecker *checker, const char *path, const char *what) {
    take_path(checker, (PathOwner){path, .what = what});
    take_place(checker, real_path(&checker->paths, path), (PathOwner){path, .what = what});
}

static void take_own_file(CollisionChecker *checker, const Project *project, const char *name, const char *what) {
    take_path(checker, (PathOwner){path_join(checker->arena, project->output, name), .what = what});
}

static void take_other_files(CollisionChecker *checker, const Project *project, JobList jobs) {
    Arena *arena = checker->arena;
    take_input(checker, MANIFEST_NAME, "the manifest");
    take_input(checker, FOLDER_LIST_FILE, "Kiln's list of output folders");
    take_own_file(checker, project, NINJA_FILE, "the Ninja file");
    take_own_file(checker, project, USUAL_TRACE_FILE, "the trace");
    take_own_file(checker, project, USUAL_REPORT_FILE, "the report");
    FOR_EACH(const Job, job, jobs) {
        const JobGroup *group = job->group;
        if (job != jobs.items && job[-1].group == group && job[-1].source == job->source)
            continue;
        take_input(checker, job->source, "a source");
        FOR_EACH(const char *, list, group->lists)
            take_input(checker, *list, "a list of jobs");
        if (group->shipping.has_header)
            take_own_file(checker, project, header_name(arena, group->shader), "a generated header");
        FOR_EACH(const char *, bundle, group->shipping.bundles)
            take_own_file(checker, project, bundle_name(arena, *bundle), "a bundle");
    }
}

static const Job *take_member(CollisionChecker *checker, const char *scope, const char *name, const Job *job) {
    const char *key = text_format(checker->arena, "%zu %s%s", strlen(scope), scope, name);
    MapEntry *entry = map_entry_in_place(&checker->members, bytes_of(key));
    const Job *earlier = entry->value;
    entry->value = (void *)job;
    return earlier == job ? NULL : earlier;
}

// The C files of one target are likely to be linked into one program.
static void take_symbol(CollisionChecker *checker, const Job *job, const char *symbol) {
    const char *file = job->names[FORM_ARRAY];
    const Job *other = take_member(checker, file, symbol, job);
    if (!other && !is_c_header(file))
        other = take_member(checker, text_format(checker->arena, "/%s/", job->group->target->name), symbol, job);
    const ManifestEntry *const *entries = job->group->shipping.forms.entries;
    if (other && !checker->diagnostics->error_count)
        diagnose(checker->diagnostics, KILN_SEVERITY_ERROR,
                 entries[entries[FORM_SYMBOL] ? FORM_SYMBOL : FORM_ARRAY]->location,
                 "%s and %s would both define '%s'; give 'c_symbol' what tells them apart",
                 job_label(checker->arena, other), job_label(checker->arena, job), symbol);
}

static void take_blob_key(CollisionChecker *checker, const Job *job, OutputForm form) {
    const Job *other = take_member(checker, job->names[form], job_blob_key(checker->arena, job), job);
    if (other && !checker->diagnostics->error_count)
        diagnose(checker->diagnostics, KILN_SEVERITY_ERROR, job->group->shipping.forms.entries[form]->location,
                 "%s and %s would both be in '%s' under the same options; add what tells them apart, such as {stage} "
                 "or {target}",
                 job_label(checker->arena, other), job_label(checker->arena, job), job->names[form]);
}

static void take_files_of_job(CollisionChecker *checker, const Job *job) {
    take_path(checker, (PathOwner){job->output, job, .form = FORM_MODULE});
    take_path(checker, (PathOwner){reflection_of(checker->arena, job_files(job)), job, .form = FORM_REFLECTION});
    for (OutputForm form = FORM_PDB; form < FORM_SYMBOL; form++) {
        if (job_name(job, form))
            take_path(checker, (PathOwner){job->names[form], job, .form = form});
        if (job_name(job, form) && form >= FORM_BLOB)
            take_blob_key(checker, job, form);
    }
    if (job_name(job, FORM_ARRAY)) {
        take_symbol(checker, job, job->names[FORM_SYMBOL]);
        take_symbol(checker, job, text_format(checker->arena, "%s_size", job->names[FORM_SYMBOL]));
    }
}

void check_output_collisions(const Project *project, JobList jobs, Diagnostics *diagnostics) {
    Arena arena = {0};
    CollisionChecker checker = {&arena, diagnostics, real_paths_create(&arena), .owners.arena = &arena,
                                .members.arena = &arena};
    map_reserve(&checker.owners, 3 * jobs.count);
    take_other_files(&checker, project, jobs);
    for (uint32_t i = 0; i < jobs.count && !diagnostics->error_count; i++)
        take_files_of_job(&checker, &jobs.items[i]);
    arena_free(&arena);
}
