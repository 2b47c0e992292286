#include "pipeline/options/source_uses.h"

#include "compile/external/command.h"
#include "pipeline/options/every_branch.h"

enum { MOST_MASKS = 32 };  // each is tried for each job
enum { SAMPLE_SIZE = 64 }; // the jobs of a group that are scanned before asking whether the others can tell more

// The options that a job has consulted. Any other of its entry point that agrees in these comes to the same.
typedef struct OptionMask {
    const Job *job;
    const bool *is_consulted;
} OptionMask;

typedef struct SourceScan {
    UseScanner *scanner;
    Arena *arena; // for the job at hand
    SourceUses *source;
    ScanStep step;
    Map listed;  // the source's inputs and tested macros
    Map covered; // see key_under_mask
    OptionMask masks[MOST_MASKS];
    uint32_t mask_count;
    bool has_read_branches;
    // The group at hand.
    const JobGroup *group;
    uint32_t scanned_count;
    bool is_settled;
} SourceScan;

OptionUse *option_use(const SourceUses *source, const char *name) {
    FOR_EACH(OptionUse, option, source->options)
        if (text_equal(option->name, name))
            return option;
    return NULL;
}

bool has_open_question(const SourceUses *source) {
    FOR_EACH(const OptionUse, option, source->options)
        if (option->use < option->enough)
            return true;
    return false;
}

static CompileOptions *options_from(Arena *arena, const Job *job, Settings settings) {
    CompileOptions *options = NEW(arena, CompileOptions);
    compile_options_from(arena, job->source, settings, options);
    options->language = job->group->language;
    return options;
}

bool has_unknown_compiler(Arena *scratch, const Job *job) {
    const CompileOptions *options = options_from(scratch, job, job->group->settings);
    if (!options->compiler)
        return false;
    CompilerFamily family = compiler_family(scratch, options);
    return family != FAMILY_DXC && family != FAMILY_GLSLC && family != FAMILY_SLANGC;
}

static void note_use(OptionUse *option, UseLevel use) {
    if (option)
        option->use = MAX(option->use, use);
}

static bool is_first_time(Map *map, Bytes key) {
    MapEntry *entry = map_entry(map, key);
    bool is_first = !entry->value;
    entry->value = map;
    return is_first;
}

static bool is_new_input(SourceScan *scan, const Dependency *input) {
    Buffer key = {.arena = scan->arena};
    put_text(&key, input->path);
    put_hash(&key, input->seen.hash);
    return is_first_time(&scan->listed, buffer_bytes(&key));
}

static void note_inputs(SourceScan *scan, const Compilation *compilation) {
    Arena *results = &scan->scanner->results;
    Dependencies inputs = observe_inputs(&scan->scanner->observer, compilation);
    FOR_EACH(const Dependency, input, inputs)
        if (is_new_input(scan, input))
            ARRAY_PUSH(results, scan->source->inputs, (Dependency){text_copy(results, input->path), input->seen});
}

static Compilation start_compilation(SourceScan *scan, const Job *job, Settings settings) {
    return compilation_create(scan->arena, &scan->scanner->session, options_from(scan->arena, job, settings));
}

static Compilation preprocess_job(SourceScan *scan, const Job *job, Settings settings, bool directives_only) {
    Compilation compilation = start_compilation(scan, job, settings);
    compilation_preprocess(&compilation, directives_only);
    note_inputs(scan, &compilation);
    return compilation;
}

// From a flag for each of the compilation's defines to one for each of the job's options.
static void flag_options(SourceScan *scan, const Job *job, const Compilation *compilation, const bool *flags,
                         bool *flagged) {
    ShaderOptions options = job->group->options;
    for (uint32_t i = 0; i < compilation->options->defines.count; i++) {
        const char *define = compilation->options->defines.items[i];
        const ShaderOption *option =
            flags[i] ? shader_option_named(options,
                                           text_from_bytes(scan->arena, (Bytes){define, define_name_length(define)}))
                     : NULL;
        if (option)
            flagged[option - options.items] = true;
    }
}

static void note_defines(SourceScan *scan, const Job *job, const Compilation *compilation, bool *is_consulted) {
    ShaderOptions options = job->group->options;
    bool *is_read = NEW_ARRAY(scan->arena, bool, options.count);
    flag_options(scan, job, compilation, compilation->preprocessed.consulted, is_consulted);
    flag_options(scan, job, compilation, compilation->preprocessed.expanded, is_read);
    for (uint32_t i = 0; i < options.count; i++)
        if (is_read[i])
            note_use(option_use(scan->source, options.items[i].name), MACRO_READ);
}

static void note_tests(SourceScan *scan, const Job *job, const Preprocessed *directives) {
    Arena *results = &scan->scanner->results;
    FOR_EACH(const MacroTest, test, directives->tests) {
        if (shader_option_named(job->group->options, test->name))
            note_use(option_use(scan->source, test->name), MACRO_TESTED);
        else if (scan->step == SCAN_TEXT && is_first_time(&scan->listed, bytes_of(test->name)))
            ARRAY_PUSH(results, scan->source->tested_macros, text_copy(results, test->name));
    }
}

// The compiler may take other branches than Kiln's preprocessor, or a list leaves out the jobs that would.
static bool may_miss_branches(const Job *job, const Compilation *compilation) {
    return compilation->preprocessed.uncertain || compilation->options->compiler ||
           job->group->lists.count > job->group->is_imported;
}

static BranchTexts every_branch(SourceScan *scan, const Job *job) {
    Compilation compilation = start_compilation(scan, job, job_settings(scan->arena, job));
    BranchTexts branches = read_every_branch(&compilation);
    note_inputs(scan, &compilation);
    return branches;
}

// An option that many shaders share is unused by most, which would otherwise have all their jobs scanned for it.
static bool may_test_unused_option(SourceScan *scan, const Job *job) {
    BranchTexts branches = every_branch(scan, job);
    FOR_EACH(const OptionUse, option, scan->source->options)
        if (!option->use && find_macro(branches, option->name))
            return true;
    return false;
}

// Otherwise one misspelt option would have every job preprocessed before the first is compiled.
static bool group_may_read_more(SourceScan *scan, const Job *job) {
    BranchTexts branches = every_branch(scan, job);
    FOR_EACH(const ShaderOption, option, job->group->options)
        strings_append(scan->arena, &branches.texts, option->values);
    FOR_EACH(const OptionUse, option, scan->source->options)
        if (option->use < MACRO_READ && (find_macro(branches, option->name) == OCCURS_AS_VALUE ||
                                         may_be_pasted(scan->arena, branches, option->name)))
            return true;
    return false;
}

// In SCAN_TEXT, which comes after the directives have shown all that is only tested.
static bool is_group_settled(SourceScan *scan, const Job *job) {
    if (job->group != scan->group)
        scan->scanned_count = 0;
    scan->group = job->group;
    if (scan->scanned_count++ == SAMPLE_SIZE)
        scan->is_settled = !group_may_read_more(scan, job);
    return scan->scanned_count > SAMPLE_SIZE && scan->is_settled;
}

static void note_every_branch(SourceScan *scan, const Job *job) {
    BranchTexts branches = every_branch(scan, job);
    FOR_EACH(OptionUse, option, scan->source->options) {
        Occurrence found = find_macro(branches, option->name);
        note_use(option, found == OCCURS_AS_VALUE ? MACRO_READ : found ? MACRO_TESTED : MACRO_UNUSED);
    }
    scan->has_read_branches = true;
}

static void note_other_profiles(SourceScan *scan, const Job *job) {
    BranchTexts branches = every_branch(scan, job);
    FOR_EACH(OptionUse, option, scan->source->options)
        option->may_be_read = find_macro(branches, option->name) == OCCURS_AS_VALUE;
}

static bool is_same_code(const Preprocessed *a, const Preprocessed *b) {
    bool is_same = a->tokens.count == b->tokens.count && a->directives.count == b->directives.count;
    for (uint32_t i = 0; is_same && i < a->tokens.count; i++)
        is_same = a->tokens.items[i].kind == b->tokens.items[i].kind &&
                  (!a->tokens.items[i].symbol ||
                   text_equal(token_spelling(&a->tokens.items[i]), token_spelling(&b->tokens.items[i])));
    for (uint32_t i = 0; is_same && i < a->directives.count; i++)
        is_same = text_equal(a->directives.items[i].text, b->directives.items[i].text);
    return is_same;
}

static KilnLocation place_of_test(SourceScan *scan, const Preprocessed *directives, const MacroTest *test) {
    Diagnostics found = {.arena = &scan->scanner->results};
    source_map_diagnose(directives->sources, &found, KILN_SEVERITY_NOTE, test->location, "");
    return found.list.items[0].location;
}

// A source that fails without the macro only insists on it.
static void try_without_macros(SourceScan *scan, const Job *job, const Preprocessed *directives,
                               const Preprocessed *text, bool *is_consulted) {
    Map tried = {.arena = scan->arena};
    FOR_EACH(const MacroTest, test, directives->tests) {
        OptionUse *option =
            shader_option_named(job->group->options, test->name) ? option_use(scan->source, test->name) : NULL;
        if (!option || option->use != MACRO_TESTED || !is_first_time(&tried, bytes_of(test->name)))
            continue;
        scan->arena = &scan->scanner->trial_arena;
        arena_reset(scan->arena);
        Settings settings = job_settings(scan->arena, job);
        define_option(scan->arena, &settings, &(ShaderOption){.name = option->name}, UNSET_VALUE);
        Compilation without = preprocess_job(scan, job, settings, false);
        if (without.preprocessed.succeeded && !is_same_code(text, &without.preprocessed)) {
            option->use = MACRO_CHANGES_CODE;
            option->test = place_of_test(scan, directives, test);
        }
        flag_options(scan, job, &without, without.preprocessed.consulted, is_consulted);
        scan->arena = tried.arena;
    }
}

// Returns false if the job cannot be preprocessed.
static bool scan_job(SourceScan *scan, const Job *job, bool *is_consulted) {
    if (!is_preprocessed_language(job->group->language))
        return !settings_find(job->group->settings, "compiler");
    Settings settings = job_settings(scan->arena, job);
    Compilation directives = preprocess_job(scan, job, settings, true);
    note_tests(scan, job, &directives.preprocessed);
    note_defines(scan, job, &directives, is_consulted);
    if (scan->step == SCAN_DIRECTIVES_OF_ONE_JOB || scan->step == SCAN_DIRECTIVES)
        return directives.preprocessed.succeeded;
    Compilation text = preprocess_job(scan, job, settings, false);
    note_defines(scan, job, &text, is_consulted);
    if (scan->step == SCAN_TEXT && !scan->has_read_branches && may_miss_branches(job, &text))
        note_every_branch(scan, job);
    if (scan->step == SCAN_WITHOUT_MACROS)
        try_without_macros(scan, job, &directives.preprocessed, &text.preprocessed, is_consulted);
    return text.preprocessed.succeeded;
}

static bool are_of_one_entry_point(const Job *a, const Job *b) {
    return a->group == b->group && a->stage == b->stage && a->entry == b->entry;
}

// The mask, and the job's values of its options.
static Bytes key_under_mask(const SourceScan *scan, const OptionMask *mask, const Job *job) {
    Buffer key = {.arena = scan->arena};
    put_number(&key, (uint32_t)(mask - scan->masks));
    for (uint32_t i = 0; i < job->group->options.count; i++)
        if (mask->is_consulted[i])
            put_text(&key, permutation_value(job->group->options, job->permutation, i));
    return buffer_bytes(&key);
}

static bool is_covered(SourceScan *scan, const Job *job) {
    if (scan->mask_count && !are_of_one_entry_point(job, scan->masks[0].job)) {
        scan->mask_count = 0;
        scan->covered = (Map){.arena = scan->covered.arena};
    }
    for (const OptionMask *mask = scan->masks; mask < scan->masks + scan->mask_count; mask++)
        if (map_get(&scan->covered, key_under_mask(scan, mask, job)))
            return true;
    return false;
}

static void cover(SourceScan *scan, const Job *job, bool *is_consulted) {
    ShaderOptions options = job->group->options;
    for (uint32_t i = 0; i < options.count; i++) // nothing notes where an undefined macro's name is met
        is_consulted[i] |= is_unset(&options.items[i], permutation_value(options, job->permutation, i));
    OptionMask *mask = scan->masks;
    while (mask < scan->masks + scan->mask_count && memcmp(mask->is_consulted, is_consulted, options.count) != 0)
        mask++;
    if (mask == scan->masks + MOST_MASKS)
        return;
    if (mask == scan->masks + scan->mask_count)
        scan->masks[scan->mask_count++] =
            (OptionMask){job, arena_copy(scan->covered.arena, is_consulted, options.count)};
    is_first_time(&scan->covered, key_under_mask(scan, mask, job));
}

// The last job comes first, since it tends to have every feature on.
void scan_source(UseScanner *scanner, const Plan *plan, SourceUses *source, ScanStep step) {
    if (!scanner->session.sources)
        session_start(&scanner->session, observer_reader(&scanner->observer));
    Arena *arena = &scanner->source_arena;
    arena_reset(arena);
    SourceScan scan = {scanner, &scanner->job_arena, source, step, .listed.arena = arena, .covered.arena = arena};
    FOR_EACH(const Dependency, input, source->inputs)
        is_new_input(&scan, input);
    source->is_new = true;
    if (step == SCAN_TEXT)
        source->tested_macros.count = 0;
    if (step == SCAN_TEXT && source->differs_by_profile)
        note_other_profiles(&scan, &plan->jobs.items[ARRAY_LAST(source->jobs)]);
    uint32_t first = step < SCAN_DIRECTIVES ? source->jobs.count - 1 : 0;
    if (step == SCAN_DIRECTIVES && !may_test_unused_option(&scan, &plan->jobs.items[ARRAY_LAST(source->jobs)]))
        first = source->jobs.count;
    for (uint32_t i = source->jobs.count; i-- > first;) {
        if (!has_open_question(source))
            return;
        arena_reset(scan.arena);
        source_cache_trim(scanner->session.sources);
        const Job *job = &plan->jobs.items[source->jobs.items[i]];
        if (!job->group->options.count || is_covered(&scan, job) || (step == SCAN_TEXT && is_group_settled(&scan, job)))
            continue;
        bool *is_consulted = NEW_ARRAY(scan.arena, bool, job->group->options.count);
        if (!scan_job(&scan, job, is_consulted)) // its compiler has the last word
            FOR_EACH(OptionUse, option, source->options)
                option->use = MACRO_READ;
        cover(&scan, job, is_consulted);
    }
    source->step = step;
}

void use_scanner_end(UseScanner *scanner) {
    if (scanner->session.sources)
        session_end(&scanner->session);
    arena_free(&scanner->observer.arena);
    arena_free(&scanner->trial_arena);
    arena_free(&scanner->job_arena);
    arena_free(&scanner->source_arena);
    arena_free(&scanner->results);
}
