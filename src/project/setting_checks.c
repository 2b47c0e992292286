#include "project/setting_checks.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/stages.h"
#include "compile/compile.h"
#include "compile/external/command.h"
#include "preprocess/lexer.h"

#include <stdlib.h>

enum { MOST_CONTROL_POINTS = 32 };

typedef struct SettingChecker {
    Arena *arena;
    const Manifest *manifest;
    Diagnostics *diagnostics;
    Map seen; // the settings that have been tried, and the entries that have been rejected
} SettingChecker;

#define MISTAKE(checker, entry, ...)                                                                                   \
    diagnose((checker)->diagnostics, KILN_SEVERITY_ERROR, (entry)->location, __VA_ARGS__)

// The compiler's own rules decide, on a shader that has nothing else to go wrong. Returns NULL, or its first error.
static const char *try_settings(Arena *arena, Settings settings) {
    CompileOptions options;
    const char *mistake = compile_options_from(arena, "empty_cs.hlsl", settings, &options);
    if (mistake)
        return mistake;
    options.stage = options.stage == KILN_STAGE_LIBRARY ? options.stage : KILN_STAGE_COMPUTE;
    options.validate = false;
    Session session;
    session_start(&session, disk_reader());
    Compilation compilation = compilation_create(arena, &session, &options);
    compilation.content = bytes_of("[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}");
    compilation_run(&compilation);
    FOR_EACH(const KilnDiagnostic, found, compilation.diagnostics.list)
        if (!mistake && found->severity >= KILN_SEVERITY_ERROR)
            mistake = text_copy(arena, found->message);
    session_end(&session);
    return mistake;
}

static bool is_identifier(const char *text) {
    return *text && !is_digit(*text) && !*skip_word(text);
}

static const char *define_mistake(Arena *arena, const char *name, const char *value) {
    bool is_plain = !strchr(name, '(') && !text_equal(name, "defined") && !strstr(value, "##");
    if (is_plain)
        return NULL;
    Setting define = compile_setting("define", text_format(arena, "%s=%s", name, value));
    const char *mistake = try_settings(arena, (Settings){&define, 1, 1});
    return mistake && strstr(mistake, "[macro-definition]") ? mistake : NULL;
}

static const char *setting_mistake(Arena *arena, Setting setting) {
    const char *key = setting.option->key, *value = setting.value;
    uint32_t number = 0;
    if (text_equal(key, "define")) {
        size_t length = strcspn(value, "=");
        return define_mistake(arena, text_from_bytes(arena, (Bytes){value, length}), value + length + !!value[length]);
    }
    if (flag_is_among(key, "root_signature_define binding_table_define precise_output") && !is_identifier(value))
        return text_format(arena, "%s cannot be '%s': expected a name of letters, digits and underscores", key, value);
    if (text_equal(key, "extension") && !text_starts_with(value, "SPV_") && !text_equal(value, "KHR"))
        return text_format(
            arena, "extension cannot be '%s': expected KHR, or a SPIR-V extension such as SPV_KHR_multiview", value);
    if (text_equal(key, "patch_size") && text_to_number(value, &number) && number > MOST_CONTROL_POINTS)
        return text_format(arena, "patch_size cannot be '%s': expected at most %d", value, MOST_CONTROL_POINTS);
    return NULL;
}

static const char *entry_mistake(Arena *arena, const ManifestEntry *entry) {
    const char *mistake = NULL;
    for (uint32_t i = 0; !mistake && i < entry->settings.count; i++)
        mistake = setting_mistake(arena, entry->settings.items[i]);
    for (uint32_t i = 0; !mistake && entry->kind == ENTRY_OPTION && i < entry->items.count; i++)
        mistake = define_mistake(arena, entry->name, entry->items.items[i]);
    if ((entry->kind == ENTRY_HEADERS || entry->kind == ENTRY_CHECK_STAGES) && entry->items.count > 1)
        return "expected one value, on or off";
    return mistake;
}

static void check_entry_values(SettingChecker *checker) {
    FOR_EACH(Section *const, section, checker->manifest->sections) {
        FOR_EACH(const ManifestEntry, entry, (*section)->entries) {
            const char *mistake = entry_mistake(checker->arena, entry);
            if (mistake)
                MISTAKE(checker, entry, "%s", mistake);
        }
    }
}

// Settings keep the very texts of their entries, except that a target of the user's own adds flags to its command.
static bool gives_value(const ManifestEntry *entry, const char *value) {
    FOR_EACH(const Setting, setting, entry->settings)
        if (setting->value == value)
            return true;
    FOR_EACH(const char *const, item, entry->items)
        if (*item == value)
            return true;
    return entry->kind == ENTRY_OWN_TARGET && text_equal(entry->name, "compiler") &&
           text_starts_with(value, entry->value);
}

// A value that the manifest did not give, such as a ShaderMake file's, is left for the jobs to report.
static bool reject_value(SettingChecker *checker, const char *value, const char *message) {
    FOR_EACH(Section *const, section, checker->manifest->sections) {
        FOR_EACH(const ManifestEntry, entry, (*section)->entries) {
            if (!value || (*section)->is_built_in || !gives_value(entry, value))
                continue;
            MapEntry *rejected = map_entry(&checker->seen, BYTES_OF(entry->location.line));
            if (!rejected->value)
                MISTAKE(checker, entry, "%s", message);
            rejected->value = checker;
            return true;
        }
    }
    return false;
}

// The settings that can be wrong for every shader, and not only for some.
static Settings general_settings(Arena *arena, const JobGroup *group) {
    const char *keys =
        group->language != KILN_LANGUAGE_HLSL
            ? "target optimizer_passes"
            : "target optimizer_passes shader_model shader_profile 16bit_types denormals validator_version "
              "hlsl_version dx9_compatibility";
    Settings general = {0};
    FOR_EACH(const Setting, setting, group->settings)
        if (flag_is_among(setting->option->key, keys) && !text_starts_with(setting->value, "rootsig"))
            ARRAY_PUSH(arena, general, *setting);
    return general;
}

// The last setting without which the mistake would be gone is blamed.
static void check_combination(SettingChecker *checker, Arena *scratch, Settings settings) {
    Buffer key = {.arena = scratch};
    FOR_EACH(const Setting, setting, settings)
        buffer_format(&key, "%s=%s\n", setting->option->key, setting->value);
    MapEntry *tried = map_entry(&checker->seen, buffer_bytes(&key));
    const char *mistake = tried->value ? NULL : try_settings(scratch, settings);
    tried->value = checker;
    for (uint32_t left_out = settings.count; mistake && left_out-- > 1;) {
        Settings rest = {0};
        FOR_EACH(const Setting, setting, settings)
            if (setting != &settings.items[left_out])
                ARRAY_PUSH(scratch, rest, *setting);
        const char *left = try_settings(scratch, rest);
        if ((!left || !text_equal(left, mistake)) && reject_value(checker, settings.items[left_out].value, mistake))
            return;
    }
}

static void check_command(SettingChecker *checker, Arena *scratch, const CompileOptions *options) {
    Compilation compilation = compilation_create(scratch, NULL, options);
    Invocation invocation = invocation_of(&compilation);
    invocation.output = invocation.depfile = invocation.log = invocation.reflection = "";
    const char *mistake = make_command(&invocation);
    if (!mistake)
        return;
    const char *key = invocation.unspelled_key ? invocation.unspelled_key
                      : strstr(mistake, "-MF") ? "compiler_flags"
                                               : "compiler";
    reject_value(checker, settings_find(options->settings, key), mistake);
}

// The oldest that SPIR-V can be made of are 310es and 140.
static bool is_too_old(const char *glsl_version) {
    unsigned long number = strtoul(glsl_version, NULL, 10);
    return number < (text_ends_with(glsl_version, "es") ? 310 : 140);
}

static void check_language(SettingChecker *checker, Arena *scratch, const Job *job, const CompileOptions *options) {
    if (job->group->language == KILN_LANGUAGE_GLSL && !text_equal(job->entry, "main"))
        reject_value(
            checker, job->entry,
            text_format(scratch, "a GLSL shader's entry point is 'main', not '%s' [missing-entry-point]", job->entry));
    else if (job->group->language == KILN_LANGUAGE_GLSL && job->stage == KILN_STAGE_LIBRARY)
        reject_value(checker, settings_find(job->group->settings, "stage"), "only HLSL has libraries");
    else if (job->group->language == KILN_LANGUAGE_GLSL && options->glsl.version && is_too_old(options->glsl.version))
        reject_value(checker, options->glsl.version, "SPIR-V needs GLSL 140 or 310es, or a later one");
    else if (options->container.is_root_signature && options->target->family != TARGET_DXIL)
        reject_value(checker, settings_find(options->settings, "shader_profile"),
                     "a root signature is only for the target dxil [root-signature-job]");
    else if (job->group->language == KILN_LANGUAGE_HLSL && job->stage != KILN_STAGE_LIBRARY &&
             !options->container.is_root_signature && (is_digit(*job->entry) || strpbrk(job->entry, " \t().;")))
        reject_value(checker, job->entry,
                     text_format(scratch, "'%s' cannot be a function's name; commas part several", job->entry));
}

static void check_job_settings(SettingChecker *checker, const Job *job) {
    Arena scratch = {0};
    CompileOptions options;
    compile_options_from(&scratch, job->source, job_settings(&scratch, job), &options);
    Settings general = general_settings(&scratch, job->group);
    if (options.compiler) {
        check_command(checker, &scratch, &options);
    } else {
        check_language(checker, &scratch, job, &options);
        if (general.count > 1 && options.target->family != TARGET_LLVM) // which would start another program
            check_combination(checker, &scratch, general);
    }
    arena_free(&scratch);
}

void check_settings(const Project *project, JobList jobs, Diagnostics *diagnostics) {
    Arena arena = {0};
    SettingChecker checker = {&arena, &project->manifest, diagnostics, {.arena = &arena}};
    check_entry_values(&checker);
    Map entry_points = {.arena = &arena};
    for (uint32_t i = 0, count = diagnostics->error_count ? 0 : jobs.count; i < count; i++) {
        const Job *job = &jobs.items[i], *next = i + 1 < count ? job + 1 : NULL;
        if (next && next->group == job->group && next->entry == job->entry) // the last has the most macros
            continue;
        const JobGroup *group = job->group; // each line of a ShaderMake file has one, with the same of the manifest
        const void *key[] = {group->shader, group->target, group->is_imported ? NULL : group,
                             group->is_imported ? NULL : job->entry};
        MapEntry *entry_point = map_entry(&entry_points, BYTES_OF(key));
        if (!entry_point->value)
            check_job_settings(&checker, job);
        entry_point->value = &checker;
    }
    arena_free(&arena);
}

static bool lacks_program(SettingChecker *checker, Arena *scratch, const char *command) {
    const char *name = compiler_words(scratch, &(CompileOptions){.compiler = command}).items[0];
    return !find_program(scratch, name, &(Strings){0}) &&
           reject_value(checker, command,
                        text_format(scratch, "cannot run the compiler '%s': there is no such program", name));
}

static bool lacks_file(SettingChecker *checker, Arena *scratch, const CompileOptions *options) {
    if (options->binding_table && !options->binding_table_define && options->target->family == TARGET_DXIL &&
        !file_exists(options->binding_table))
        return reject_value(
            checker, options->binding_table,
            text_format(scratch, "there is no binding table '%s' [missing-file]", options->binding_table));
    if (!options->forced_includes.count)
        return false;
    SourceCache *cache = source_cache_create(disk_reader());
    IncludeResolver resolver = resolver_create(scratch, cache, DIALECT_HLSL, options->include_folders);
    const InputFile *source = resolver_open(&resolver, options->source, bytes_of(""));
    bool lacks = false;
    FOR_EACH(const char *const, name, options->forced_includes)
        if (source && !resolver_find(&resolver, *name, false, &source, 1))
            lacks |= reject_value(checker, *name, text_format(scratch, "%s [missing-file]", resolver.error));
    source_cache_destroy(cache);
    return lacks;
}

static bool has_its_files(SettingChecker *checker, const Job *job) {
    const JobGroup *group = job->group;
    if (!settings_find(group->settings, "compiler") && !settings_find(group->settings, "force_include") &&
        !settings_find(group->settings, "binding_table") && !group->target->input)
        return true;
    Arena scratch = {0};
    CompileOptions options;
    compile_options_from(&scratch, job->source, group->settings, &options);
    bool lacks = options.compiler ? lacks_program(checker, &scratch, options.compiler)
                                  : group->language == KILN_LANGUAGE_HLSL && lacks_file(checker, &scratch, &options);
    for (const Target *target = group->target; target->input; target = target->input)
        lacks |= lacks_program(checker, &scratch, target->command);
    arena_free(&scratch);
    return !lacks;
}

Words jobs_with_their_files(Arena *arena, const Project *project, JobList jobs, Words due, Diagnostics *diagnostics) {
    SettingChecker checker = {arena, &project->manifest, diagnostics, {.arena = arena}};
    Words kept = {0};
    const Job *checked = NULL;
    bool has_files = false;
    FOR_EACH(const uint32_t, index, due) {
        const Job *job = &jobs.items[*index];
        if (!checked || job->group != checked->group || job->source != checked->source)
            has_files = has_its_files(&checker, checked = job);
        if (has_files)
            ARRAY_PUSH(arena, kept, *index);
    }
    return kept;
}
