// A rename is right, or it is refused with the reason. Every job that has the name is checked before and after the
// edits, and must come to the same tokens and the same meanings.
#include "base/path.h"
#include "lsp/job_choice.h"
#include "lsp/name_search.h"
#include "preprocess/lexer.h"

static void refuse(EditorRequest *request, const char *reason) {
    request->error = RPC_FAILED;
    request->error_message =
        text_format(request->arena, "Cannot rename '%.*s': %s.", (int)request->word.size, request->word.data, reason);
}

static const char *fault_in_roles(uint32_t roles) {
    return roles & ROLE_BUILT_IN ? "it is built in"
           : roles & ROLE_UNWRITTEN
               ? "it is also named where no edit reaches, as by ##, a template's parameter list or the job's settings"
               : NULL;
}

static const char *fault_in_new_name(const NameLocator *search) {
    Arena *arena = search->request->arena;
    const char *name = search->new_name;
    if (!*name || is_digit(*name) || *skip_word(name) || strchr(name, '$'))
        return text_format(arena, "'%s' is not a name", name);
    Symbol *symbol = source_map_intern(search->request->analysis->compilation->preprocessed.sources, bytes_of(name));
    bool is_reserved = search->request->analysis->program
                           ? meaning_of(symbol).word != WORD_PLAIN
                           : text_starts_with(name, "GL_") || text_starts_with(name, "gl_");
    return is_reserved || text_starts_with(name, "__") || text_equal(name, "defined")
               ? text_format(arena, "'%s' is reserved", name)
               : NULL;
}

static bool has_found(const NameLocator *search, const SearchedFile *file, int64_t item) {
    FOR_EACH(NameOccurrence, occurrence, file->occurrences)
        if ((item < 0 || occurrence->item == item) && is_found(search, occurrence))
            return true;
    return false;
}

static bool is_affected(const NameLocator *search, const SearchedJob *job) {
    FOR_EACH(SearchedFile *const, file, job->files)
        if (has_found(search, *file, -1))
            return true;
    return false;
}

// Of an occurrence that no job has read.
static bool may_be_meant(const NameLocator *search, uint32_t roles, const SearchedFile *file,
                         const NameOccurrence *occurrence) {
    if (occurrence->is_string) // as in patchconstantfunc
        return roles & ROLE_FUNCTION;
    if (occurrence->follows_dot)
        return roles & (ROLE_MEMBER | ROLE_MACRO);
    return roles != ROLE_LOCAL || occurrence->is_in_define || has_found(search, file, occurrence->item);
}

static const char *fault_in_file(const NameLocator *search, uint32_t roles, const SearchedFile *file) {
    FOR_EACH(const NameOccurrence, occurrence, file->occurrences)
        if (!occurrence->roles && may_be_meant(search, roles, file, occurrence))
            return text_format(search->request->arena, "%s:%u has the name %s, so Kiln cannot tell what it means there",
                               file->known->path, position_of_offset(&file->lines, occurrence->offset).line + 1,
                               occurrence->is_string ? "in a string"
                                                     : "where no job checks it as one (an inactive branch, an unused "
                                                       "macro or template, a semantic, or GLSL)");
    return NULL;
}

static bool is_in_settings(Arena *arena, const char *name, uint32_t roles, const Job *job) {
    if (roles & ROLE_FUNCTION && text_equal(job->entry, name))
        return true;
    Settings settings = job_settings(arena, job);
    FOR_EACH(const Setting, setting, settings)
        if (roles != ROLE_LOCAL &&
            flag_is_among(setting->option->key,
                          "define exports root_signature_define binding_table_define compiler_flags") &&
            setting->value && text_has_word(setting->value, name))
            return true;
    return roles & ROLE_MACRO && shader_option_named(job->group->options, name);
}

// No manifest says which closed files include it.
static bool is_shared_blindly(const NameLocator *search, uint32_t roles, const SearchedJob *job) {
    if (roles == ROLE_LOCAL || job->project->plan.shaders.count)
        return false;
    const char *source = job->project->plan.jobs.items[job->job].source;
    FOR_EACH(SearchedFile *const, file, job->files)
        if (has_found(search, *file, -1) &&
            (!text_equal((*file)->known->real, project_file(job->project, source)->real) ||
             !language_from_path(source)))
            return true;
    return false;
}

static const char *fault_in_jobs(const NameLocator *search, uint32_t roles) {
    Arena *arena = search->request->arena;
    PointerMap seen = {.arena = arena};
    FOR_EACH(const SearchedJob, searched, search->jobs) {
        if (!is_affected(search, searched))
            continue;
        const Job *job = &searched->project->plan.jobs.items[searched->job];
        if (searched->project->manifest_messages.error_count)
            return MANIFEST_NAME " has errors, so some jobs may be missing";
        if (searched->has_errors)
            return text_format(arena, "%s has errors, which may hide uses of it", job_label(arena, job));
        if (is_in_settings(arena, search->name, roles, job))
            return text_format(arena, "it is an entry point, or in the settings, of %s", job_label(arena, job));
        if (is_in_settings(arena, search->new_name, roles, job))
            return text_format(arena, "'%s' is an entry point, or in the settings, of %s", search->new_name,
                               job_label(arena, job));
        if (roles & ROLE_MACRO && searched->has_new_macro)
            return text_format(arena, "%s already defines or tests the macro '%s'", job_label(arena, job),
                               search->new_name);
        if (is_shared_blindly(search, roles, searched))
            return "it is in a header, and with no " MANIFEST_NAME " Kiln cannot know which files include that";
        FOR_EACH(SearchedFile *const, file, searched->files) {
            const char *fault = pointer_map_get(&seen, *file) ? NULL : fault_in_file(search, roles, *file);
            if (fault)
                return fault;
            pointer_map_set(&seen, *file, *file);
        }
    }
    return NULL;
}

static Bytes renamed_text(const NameLocator *search, const SearchedFile *file) {
    Buffer text = {.arena = search->request->arena};
    Bytes old = file->lines.text;
    size_t copied = 0;
    FOR_EACH(NameOccurrence, occurrence, file->occurrences) {
        if (!is_found(search, occurrence))
            continue;
        buffer_append(&text, old.data + copied, occurrence->offset - copied);
        buffer_append_text(&text, search->new_name);
        copied = occurrence->offset + strlen(search->name);
    }
    buffer_append(&text, old.data + copied, old.size - copied);
    return buffer_bytes(&text);
}

static const char *fault_in_result(const NameLocator *search) {
    Editor *editor = search->editor;
    Arena *arena = search->request->arena;
    uint32_t open_count = editor->documents.list.count;
    FOR_EACH(SearchedFile *const, file, search->files)
        document_open(&editor->documents, "", (*file)->known->real, renamed_text(search, *file));
    source_cache_recheck(editor->session.sources);
    const char *fault = NULL;
    FOR_EACH(const SearchedJob, searched, search->jobs) {
        if (fault || !searched->is_checked || !is_affected(search, searched) || is_stale(search->request))
            continue;
        CheckedJob checked = check_job(editor, searched->project, searched->job, DEPTH_NAMES);
        if (!hash_equal(job_meaning(search, checked), searched->meaning))
            fault = text_format(arena, "with the name '%s', %s would have an error or another meaning",
                                search->new_name, job_label(arena, &searched->project->plan.jobs.items[searched->job]));
    }
    while (editor->documents.list.count > open_count)
        document_close(&editor->documents, ARRAY_LAST(editor->documents.list));
    return fault;
}

static bool has_declaration(const NameLocator *search) {
    FOR_EACH(SearchedFile *const, file, search->files)
        FOR_EACH(NameOccurrence, occurrence, (*file)->occurrences)
            if (occurrence->is_declaration && is_found(search, occurrence))
                return true;
    return false;
}

static const char *find_fault(NameLocator *search) {
    const char *fault = search->start ? fault_in_new_name(search) : "there is no name here";
    if (fault || !search_other_jobs(search))
        return fault;
    uint32_t roles = found_roles(search);
    fault = fault_in_roles(roles);
    fault = fault ? fault : fault_in_jobs(search, roles);
    fault = fault || has_declaration(search) ? fault : "no file declares it";
    return fault ? fault : fault_in_result(search);
}

void answer_rename(EditorRequest *request) {
    NameLocator search = search_own_job(request, text_at(request->parameters, "newName"));
    const char *fault = find_fault(&search);
    if (fault)
        refuse(request, fault);
    if (request->error)
        return;
    JsonWriter *json = &request->result;
    json_open_object(json, NULL);
    json_open_object(json, "changes");
    FOR_EACH(SearchedFile *, file, search.files) {
        if (!has_found(&search, *file, -1))
            continue;
        json_open_array(json, (*file)->uri);
        FOR_EACH(NameOccurrence, occurrence, (*file)->occurrences) {
            if (!is_found(&search, occurrence))
                continue;
            json_open_object(json, NULL);
            write_span(json, "range", &(*file)->lines, occurrence->offset,
                       occurrence->offset + (uint32_t)request->word.size);
            json_write_text(json, "newText", search.new_name);
            json_close_object(json);
        }
        json_close_array(json);
    }
    json_close_object(json);
    json_close_object(json);
}

void answer_prepare_rename(EditorRequest *request) {
    NameLocator search = search_own_job(request, NULL);
    const char *fault = search.start ? fault_in_roles(found_roles(&search)) : NULL;
    if (fault)
        refuse(request, fault);
    else if (search.start)
        write_span(&request->result, NULL, &request->analysis->lines, request->word_offset,
                   request->word_offset + (uint32_t)request->word.size);
}
