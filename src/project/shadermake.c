#include "project/shadermake.h"

#include "base/path.h"
#include "base/stages.h"
#include "project/glob.h"

typedef struct Line {
    const char *profile, *entry, *level, *folder, *suffix, *model, *other_platform;
    Strings defines, flags, spirv_flags, dxil_flags;
    bool no_shifts;
} Line;

#define TEXT(key, field, ...)                                                                                          \
    { key, parse_text, offsetof(Line, field), "a value", NULL, FLAGS(__VA_ARGS__) }
#define LIST(key, field, ...)                                                                                          \
    { key, parse_item, offsetof(Line, field), "a value", NULL, FLAGS(__VA_ARGS__) }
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
    {"compilerOptionsSPIRV", parse_item, offsetof(Line, spirv_flags), "a value", NULL, NULL},
    {"compilerOptionsDXIL", parse_item, offsetof(Line, dxil_flags), "a value", NULL, NULL},
    {"metalShaderConverterOptions", parse_text, offsetof(Line, other_platform), "a value", NULL, NULL},
    {"noRegShifts", parse_switch, offsetof(Line, no_shifts), NULL, NULL, NULL},
    {0},
};

typedef struct Importer {
    Arena *arena;
    Arena scratch; // for the job at hand
    size_t expanded_size;
    bool is_past_limit;
    Strings defines;
    const Target *target;
    KilnLocation location;
    ARRAY(bool) conditions; // of the open #if blocks
    ImportedJobs jobs;
} Importer;

Settings shadermake_defaults(Arena *arena, bool shifts) {
    const char *flags = text_format(arena, "--language=hlsl --shader-model=6.5 -enable-16bit-types %s",
                                    shifts ? "-fvk-s-shift 100 all -fvk-t-shift 200 all -fvk-b-shift 300 all "
                                             "-fvk-u-shift 400 all"
                                           : "");
    return arguments_parse_line(arena, flags, SYNTAX_ANY, compile_options).settings[0];
}

static const char *add_settings(Importer *importer, const Line *line, Settings *settings) {
    Arena *arena = &importer->scratch;
    uint32_t level;
    if (line->level && (!text_to_number(line->level, &level) || level > 3))
        return "-O takes 0, 1, 2 or 3";
    if (line->level && level == 0)
        ARRAY_PUSH(arena, *settings, compile_setting("optimize", "none"));
    if (line->model)
        ARRAY_PUSH(arena, *settings, compile_setting("shader_model", line->model));
    if (line->model && strcmp(line->model, "6_2") < 0) // older models have no 16-bit types
        ARRAY_PUSH(arena, *settings, compile_setting("16bit_types", "off"));
    Strings own = importer->target->family == TARGET_DXIL ? line->dxil_flags : line->spirv_flags;
    const char *flags =
        text_format(arena, "%s %s", strings_join(arena, line->flags, " "), strings_join(arena, own, " "));
    Arguments arguments = arguments_parse_line(arena, flags, SYNTAX_DXC, compile_options);
    settings_append(arena, settings, arguments.settings[0]);
    return arguments.error ? arguments.error : settings_apply(arena, *settings, &(CompileOptions){0});
}

static const char *add_options(Importer *importer, Strings defines, ShaderOptions *options) {
    Arena *arena = importer->arena;
    ARRAY_RESERVE(arena, *options, defines.count);
    FOR_EACH(const char *, define, defines) {
        const char *mistake =
            setting_apply(&importer->scratch, compile_setting("define", *define), &(CompileOptions){0});
        if (mistake)
            return mistake;
        Bytes name = {*define, strcspn(*define, "=")};
        ShaderOption option = {.name = text_from_bytes(arena, name), .location = importer->location};
        const char *value = name.data[name.size] ? text_copy(arena, name.data + name.size + 1) : "1";
        option.values = (Strings){arena_copy(arena, &value, sizeof value), 1, 1};
        ARRAY_PUSH(arena, *options, option);
    }
    return NULL;
}

static void keep_job(Importer *importer, ImportedJob job) {
    Arena *arena = importer->arena;
    Settings settings = job.settings;
    job.settings = (Settings){0};
    FOR_EACH(Setting, setting, settings)
        ARRAY_PUSH(arena, job.settings, (Setting){setting->option, text_copy(arena, setting->value)});
    const char **texts[] = {&job.source, &job.folder, &job.suffix, &job.entry};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? text_copy(arena, *texts[i]) : NULL;
    ARRAY_PUSH(arena, importer->jobs, job);
}

static const char *add_job(Importer *importer, const char *text) {
    Arena *arena = &importer->scratch;
    arena_reset(arena);
    Strings words = {0};
    if (!split_words(arena, text, &words))
        return "a quote is not closed";
    Line line = {.entry = "main", .suffix = ""};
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
        !(mistake = add_settings(importer, &line, &job.settings)))
        keep_job(importer, job);
    return mistake;
}

static const char *add_jobs(Importer *importer, const char *line) {
    Strings expansions = {0};
    bool fits = expand_braces(importer->arena, line, &expansions);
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

static bool is_defined(const Importer *importer, const char *name) {
    FOR_EACH(const char *, define, importer->defines)
        if (bytes_equal((Bytes){*define, define_name_length(*define)}, bytes_of(name)))
            return true;
    return text_equal(name, "__spirv__") && importer->target->family != TARGET_DXIL;
}

static const char *read_directive(Importer *importer, const char *line) {
    Strings words = text_split(importer->arena, line + 1, " \t");
    const char *name = words.count ? words.items[0] : "", *operand = words.count > 1 ? words.items[1] : "";
    bool is_end = text_equal(name, "endif");
    if (is_end || text_equal(name, "else")) {
        if (!importer->conditions.count)
            return "there is no #if for this";
        ARRAY_LAST(importer->conditions) = !ARRAY_LAST(importer->conditions);
        importer->conditions.count -= is_end;
    } else if (text_equal(name, "ifdef") || text_equal(name, "ifndef")) {
        ARRAY_PUSH(importer->arena, importer->conditions, is_defined(importer, operand) == text_equal(name, "ifdef"));
    } else if (text_equal(name, "if") && (text_equal(operand, "0") || text_equal(operand, "1"))) {
        ARRAY_PUSH(importer->arena, importer->conditions, *operand == '1');
    } else {
        return "expected #ifdef NAME, #if 0, #if 1, #else or #endif; a comment starts with //";
    }
    return NULL;
}

static bool is_active(const Importer *importer) {
    FOR_EACH(bool, condition, importer->conditions)
        if (!*condition)
            return false;
    return true;
}

ImportedJobs shadermake_read(Arena *arena, const char *path, Bytes text, Strings defines, const Target *target,
                             Diagnostics *diagnostics) {
    Importer importer = {.arena = arena, .defines = defines, .target = target};
    Strings lines = text_lines(arena, text.data);
    for (uint32_t i = 0; i < lines.count && !importer.is_past_limit; i++) {
        const char *whole = lines.items[i], *comment = strstr(whole, " //");
        const char *line = text_trim(arena, (Bytes){whole, comment ? (size_t)(comment - whole) : strlen(whole)});
        importer.location = (KilnLocation){path, i + 1, (uint32_t)strspn(whole, " \t") + 1, whole};
        const char *mistake = NULL;
        if (*line == '#')
            mistake = read_directive(&importer, line);
        else if (*line && !text_starts_with(line, "//") && is_active(&importer))
            mistake = add_jobs(&importer, line);
        if (mistake)
            diagnose(diagnostics, KILN_SEVERITY_ERROR, importer.location, "%s", mistake);
    }
    if (importer.conditions.count && !importer.is_past_limit)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, importer.location, "an #if is not closed; add #endif");
    arena_free(&importer.scratch);
    return importer.jobs;
}
