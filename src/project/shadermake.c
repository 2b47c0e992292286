#include "project/shadermake.h"

#include "base/map.h"
#include "base/path.h"
#include "base/record.h"
#include "base/stages.h"
#include "compile/flag_order.h"
#include "project/glob.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct ConfigLine {
    const char *profile, *entry, *level, *folder, *suffix, *model, *other_platform;
    Strings defines, flags, spirv_flags, dxil_flags;
    bool no_shifts;
} ConfigLine;

#define TEXT(key, field, ...)                                                                                          \
    { key, parse_text, offsetof(ConfigLine, field), "a value", NULL, FLAGS(__VA_ARGS__) }
#define LIST(key, field, ...)                                                                                          \
    { key, parse_item, offsetof(ConfigLine, field), "a value", NULL, FLAGS(__VA_ARGS__) }
#define FLAG(name)                                                                                                     \
    { SYNTAX_KILN, name, NULL, 1 }

static const Option line_options[] = {
    TEXT("profile", profile, FLAG("T")),
    TEXT("entryPoint", entry, FLAG("E")),
    TEXT("optimization", level, FLAG("O")),
    TEXT("output", folder, FLAG("o")),
    TEXT("outputSuffix", suffix, FLAG("s")),
    TEXT("shaderModel", model, FLAG("m")),
    LIST("define", defines, FLAG("D")),
    LIST("compilerOptions", flags, FLAG("X")),
    {"compilerOptionsSPIRV", parse_item, offsetof(ConfigLine, spirv_flags), "a value", NULL, NULL},
    {"compilerOptionsDXIL", parse_item, offsetof(ConfigLine, dxil_flags), "a value", NULL, NULL},
    {"metalShaderConverterOptions", parse_text, offsetof(ConfigLine, other_platform), "a value", NULL, NULL},
    {"noRegShifts", parse_switch, offsetof(ConfigLine, no_shifts), NULL, NULL, NULL},
    {0},
};

typedef struct Condition {
    bool holds;
    KilnLocation location;
} Condition;

typedef struct ConfigReader {
    Arena *arena;
    Arena scratch; // for the job at hand
    size_t expanded_size;
    bool is_past_limit;
    Strings defines;
    const Target *target;
    KilnLocation location;
    ARRAY(Condition) conditions; // of the open #if blocks
    ImportedJobs jobs;
    Map job_hashes;
} ConfigReader;

#define SHIFT(amount)                                                                                                  \
    amount " 0", amount " 1", amount " 2", amount " 3", amount " 4", amount " 5", amount " 6", amount " 7"

static void add_default_shifts(Arena *arena, Settings *settings) {
    static const char *const shifts[] = {SHIFT("s 100"), SHIFT("t 200"), SHIFT("b 300"), SHIFT("u 400")};
    const Option *option = option_find(compile_options, bytes_of("shift"));
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        ARRAY_PUSH(arena, *settings, (Setting){.option = option, .value = shifts[i]});
}

static ShaderModel chosen_model(Arena *arena, Settings own, Settings line) {
    CompileOptions options = {.hlsl.shader_model = SHADER_MODEL_6(5)};
    settings_apply(arena, own, &options);
    settings_apply(arena, line, &options);
    return options.hlsl.shader_model;
}

Settings shadermake_settings(Arena *arena, const ImportedJob *job, Settings own, const Target *target) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("language", "hlsl"));
    ARRAY_PUSH(arena, settings, compile_setting("shader_model", "6.5"));
    if (chosen_model(arena, own, job->settings) >= SHADER_MODEL_6(2))
        ARRAY_PUSH(arena, settings, compile_setting("16bit_types", "on"));
    bool has_bindings = settings_find(own, "shift") || settings_find(own, "bind_register");
    if (!job->no_shifts && !has_bindings && target->family != TARGET_DXIL)
        add_default_shifts(arena, &settings);
    FOR_EACH(Setting, setting, own)
        if (!job->no_shifts || !text_equal(setting->option->key, "shift"))
            ARRAY_PUSH(arena, settings, *setting);
    const char *level = settings_find(own, "optimize");
    if (job->optimizes && level && text_equal_ignoring_case(level, "none"))
        ARRAY_PUSH(arena, settings, compile_setting("optimize", "default"));
    if (settings_find(job->settings, "extension")) { // which adds to the two that ShaderMake always names
        ARRAY_PUSH(arena, settings, compile_setting("extension", "SPV_EXT_descriptor_indexing"));
        ARRAY_PUSH(arena, settings, compile_setting("extension", "KHR"));
    }
    settings_append(arena, &settings, job->settings);
    return settings;
}

bool shadermake_overrides(Settings settings, const char *name) {
    FOR_EACH(const Setting, setting, settings)
        if (setting_defines(*setting, name))
            return true;
    return false;
}

static const char *add_settings(ConfigReader *importer, const ConfigLine *line, ImportedJob *job) {
    Arena *arena = &importer->scratch;
    Settings *settings = &job->settings;
    uint32_t level = 0;
    if (line->level && !text_to_number(line->level, &level))
        return "-O takes 0, 1, 2 or 3";
    job->optimizes = level > 0;
    if (line->level && level == 0)
        ARRAY_PUSH(arena, *settings, compile_setting("optimize", "none"));
    if (line->model)
        ARRAY_PUSH(arena, *settings, compile_setting("shader_model", line->model));
    if (chosen_model(arena, (Settings){0}, *settings) < SHADER_MODEL_6(2)) // whatever the manifest has
        ARRAY_PUSH(arena, *settings, compile_setting("16bit_types", "off"));
    Strings own = importer->target->family == TARGET_DXIL ? line->dxil_flags : line->spirv_flags;
    const char *flags =
        text_format(arena, "%s %s", strings_join(arena, line->flags, " "), strings_join(arena, own, " "));
    Arguments arguments = arguments_parse_line(arena, flags, SYNTAX_DXC, compile_options);
    settings_append(arena, settings, settings_in_effect(arena, arguments.settings[0]));
    const char *entry = settings_find(*settings, "entry"); // these flags are the last on DXC's command line
    job->entry = entry ? entry : job->entry;
    return arguments.error ? arguments.error : settings_apply(arena, *settings, &(CompileOptions){0});
}

static const char *add_options(ConfigReader *importer, Strings defines, ShaderOptions *options) {
    Arena *arena = importer->arena;
    ARRAY_RESERVE(arena, *options, defines.count);
    Map named = {.arena = &importer->scratch};
    FOR_EACH(const char *, define, defines) {
        const char *mistake =
            setting_apply(&importer->scratch, compile_setting("define", *define), &(CompileOptions){0});
        if (mistake)
            return mistake;
        Bytes name = {*define, strcspn(*define, "=")};
        ShaderOption option = {
            .name = text_from_bytes(arena, name), .location = importer->location, .is_imported = true};
        const char *value = name.data[name.size] ? text_copy(arena, name.data + name.size + 1) : "1";
        option.values = (Strings){arena_copy(arena, &value, sizeof value), 1, 1};
        MapEntry *place = map_entry(&named, name); // of two values, the later counts
        if (!place->value)
            place->value = &options->items[options->count++];
        *(ShaderOption *)place->value = option;
    }
    return NULL;
}

static int compare_options(const void *a, const void *b) {
    return strcmp(((const ShaderOption *)a)->name, ((const ShaderOption *)b)->name);
}

// The order of the -D flags makes no other job.
static Hash hash_of_job(Arena *arena, const ImportedJob *job) {
    Buffer record = {.arena = arena};
    const char *texts[] = {job->source, job->folder, job->suffix, job->entry};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_optional_text(&record, texts[i]);
    put_number(&record, job->stage);
    put_number(&record, job->no_shifts);
    ShaderOptions options = {0};
    FOR_EACH(ShaderOption, option, job->options)
        ARRAY_PUSH(arena, options, *option);
    if (options.count)
        qsort(options.items, options.count, sizeof *options.items, compare_options);
    FOR_EACH(ShaderOption, option, options)
        put_text(&record, text_format(arena, "%s=%s", option->name, option->values.items[0]));
    FOR_EACH(Setting, setting, job->settings)
        put_text(&record, text_format(arena, "--%s=%s", setting->option->key, setting->value));
    return hash_bytes(buffer_bytes(&record));
}

static void keep_job(ConfigReader *importer, ImportedJob job) {
    Arena *arena = importer->arena;
    Hash hash = hash_of_job(&importer->scratch, &job);
    MapEntry *known = map_entry(&importer->job_hashes, bytes_of_hash(&hash));
    if (known->value)
        return;
    known->value = importer;
    Settings settings = job.settings;
    job.settings = (Settings){0};
    FOR_EACH(Setting, setting, settings)
        ARRAY_PUSH(arena, job.settings, (Setting){setting->option, text_copy(arena, setting->value), setting->flag});
    const char **texts[] = {&job.source, &job.folder, &job.suffix, &job.entry};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? text_copy(arena, *texts[i]) : NULL;
    ARRAY_PUSH(arena, importer->jobs, job);
}

// ShaderMake keeps the spaces around the items of a list, as in `-T ps{, -D FOG}`, and expand_braces trims them. Those
// that part one word from the next get past it as this character.
enum { KEPT_SPACE = '\x1f' };

static const char *add_job(ConfigReader *importer, const char *text) {
    Arena *arena = &importer->scratch;
    arena_reset(arena);
    char *spaced = text_copy(arena, text);
    for (char *at = spaced; (at = strchr(at, KEPT_SPACE));)
        *at = ' ';
    Strings words = {0};
    if (!split_words(arena, spaced, &words))
        return "a quote is not closed";
    ConfigLine line = {.entry = "main", .suffix = ""};
    Arguments arguments = arguments_parse(arena, words, SYNTAX_KILN, line_options, NULL);
    const char *mistake = arguments.error ? arguments.error : settings_apply(arena, arguments.settings[0], &line);
    if (mistake)
        return mistake;
    if (arguments.operands.count != 1)
        return "expected one source file, and then flags";
    ImportedJob job = {.location = importer->location,
                       .source = path_tidy(arena, arguments.operands.items[0]),
                       .folder = line.folder ? path_tidy(arena, line.folder) : NULL,
                       .suffix = line.suffix,
                       .stage = line.profile ? stage_from_name(line.profile) : KILN_STAGE_UNKNOWN,
                       .entry = line.entry,
                       .no_shifts = line.no_shifts};
    if (!job.stage)
        return "expected -T and one of vs, ps, gs, hs, ds, cs, ms, as and lib";
    if (!(mistake = add_options(importer, line.defines, &job.options)) &&
        !(mistake = add_settings(importer, &line, &job)))
        keep_job(importer, job);
    return mistake;
}

static const char *with_kept_spaces(Arena *arena, const char *line) {
    char *text = text_copy(arena, line);
    for (char *at = text; *at; at++) {
        bool is_before_flag = at[1] == '-' && (at[2] == '-' || isalpha((unsigned char)at[2]));
        if (isblank((unsigned char)*at) && (is_before_flag || at[1] == ',' || at[1] == '}'))
            *at = KEPT_SPACE;
    }
    return text;
}

static const char *add_jobs(ConfigReader *importer, const char *line) {
    Strings expansions = {0};
    const char *last_list = strrchr(line, '{');
    if (last_list && !strchr(last_list, '}'))
        return "a list is not closed; add '}'";
    bool fits = expand_braces(importer->arena, with_kept_spaces(importer->arena, line), &expansions);
    FOR_EACH(const char *, expansion, expansions)
        importer->expanded_size += strlen(*expansion);
    importer->is_past_limit =
        !fits || importer->jobs.count + expansions.count > JOB_LIMIT || importer->expanded_size > EXPANDED_SIZE_LIMIT;
    if (importer->is_past_limit)
        return text_format(importer->arena,
                           "with this line the lists make more than the limit of %d jobs or %d MiB of text", JOB_LIMIT,
                           EXPANDED_SIZE_LIMIT >> 20);
    const char *mistake = NULL;
    for (uint32_t i = 0; i < expansions.count && !mistake; i++)
        mistake = add_job(importer, expansions.items[i]);
    return mistake;
}

static bool is_active(const ConfigReader *importer) {
    FOR_EACH(Condition, condition, importer->conditions)
        if (!condition->holds)
            return false;
    return true;
}

// ShaderMake compares all that follows #ifdef with the whole text of each define, so neither F=0 nor F=1 defines F. Of
// the other directives it reads only the start.
static const char *read_directive(ConfigReader *importer, const char *line) {
    Arena *arena = importer->arena;
    const char *text = strings_join(arena, text_split(arena, line + 1, " \t"), " ");
    bool is_end = text_starts_with(text, "endif"), is_ifdef = text_starts_with(text, "ifdef");
    if (is_end || text_starts_with(text, "else")) {
        if (!importer->conditions.count)
            return "there is no #if for this";
        ARRAY_LAST(importer->conditions).holds = !ARRAY_LAST(importer->conditions).holds;
        importer->conditions.count -= is_end;
    } else if (is_ifdef || text_starts_with(text, "ifndef")) {
        const char *operand = text_trim(arena, bytes_of(text + strlen(is_ifdef ? "ifdef" : "ifndef")));
        ARRAY_PUSH(arena, importer->conditions,
                   (Condition){(strings_find(importer->defines, operand) >= 0) == is_ifdef, importer->location});
    } else if (text_starts_with(text, "if 0") || text_starts_with(text, "if 1")) {
        ARRAY_PUSH(arena, importer->conditions, (Condition){text_starts_with(text, "if 1"), importer->location});
    } else if (is_active(importer)) {
        return "expected #ifdef NAME, #if 0, #if 1, #else or #endif; a comment starts with //";
    }
    return NULL;
}

// The file is read once for each target.
static void warn_of_open_block(Diagnostics *diagnostics, KilnLocation location) {
    FOR_EACH(const KilnDiagnostic, said, diagnostics->list)
        if (said->location.line == location.line && said->location.file &&
            text_equal(said->location.file, location.file))
            return;
    diagnose(diagnostics, KILN_SEVERITY_WARNING, location, "this has no #endif, so it holds for the rest of the file");
}

ImportedJobs shadermake_read(Arena *arena, const char *path, Bytes text, Strings defines, const Target *target,
                             Diagnostics *diagnostics) {
    ConfigReader importer = {.arena = arena, .defines = defines, .target = target, .job_hashes.arena = arena};
    Strings lines = text_lines(arena, text.data);
    for (uint32_t i = 0; i < lines.count && !importer.is_past_limit; i++) {
        const char *whole = lines.items[i], *comment = strstr(whole, " //");
        const char *line = text_trim(arena, (Bytes){whole, comment ? (size_t)(comment - whole) : strlen(whole)});
        importer.location = (KilnLocation){path, i + 1, (uint32_t)strspn(whole, " \t") + 1, whole};
        const char *mistake = NULL;
        if (*line == '#')
            mistake = read_directive(&importer, strchr(whole, '#'));
        else if (*line && !text_starts_with(line, "//") && is_active(&importer))
            mistake = add_jobs(&importer, line);
        if (mistake)
            diagnose(diagnostics, KILN_SEVERITY_ERROR, importer.location, "%s", mistake);
    }
    if (importer.conditions.count && !importer.is_past_limit)
        warn_of_open_block(diagnostics, ARRAY_LAST(importer.conditions).location);
    arena_free(&importer.scratch);
    return importer.jobs;
}
