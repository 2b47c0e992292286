#include "bundle/writer.h"

#include "bundle/encoding.h"
#include "bundle/merged_options.h"
#include "runtime/internal.h"

#include <stdlib.h>

typedef struct CatalogRow {
    const PackItem *item;
    uint64_t permutation;
    OptionDigits digits; // in a program with mixed options
    uint32_t module, reflection;
} CatalogRow;

// The jobs that differ only in their options' values.
typedef struct NewProgram {
    const PackItem *first;
    ShaderOptions options;
    ARRAY(CatalogRow) rows;
    bool has_mixed_options; // each line of a ShaderMake file declares its own
    bool is_wide;
} NewProgram;

typedef ARRAY(NewProgram *) NewPrograms;

static NewPrograms gather_programs(Arena *arena, PackItems items) {
    NewPrograms programs = {0};
    Map by_key = {.arena = arena};
    Buffer key = {.arena = arena};
    FOR_EACH(const PackItem, item, items) {
        const Job *job = item->job;
        key.size = 0;
        encode_text(&key, job->group->shader);
        encode_text(&key, job->group->target->name);
        encode_text(&key, job->source);
        encode_text(&key, job->entry);
        encode_byte(&key, item->stage);
        MapEntry *entry = map_entry(&by_key, buffer_bytes(&key));
        NewProgram *program = entry->value;
        if (!program) {
            entry->value = program = NEW(arena, NewProgram);
            *program = (NewProgram){item, .options = job->group->options};
            ARRAY_PUSH(arena, programs, program);
        }
        program->has_mixed_options |= job->group != program->first->job->group;
        ARRAY_PUSH(arena, program->rows, (CatalogRow){item, .permutation = job->permutation});
    }
    return programs;
}

// Gives the program every option and value that any of its jobs has, and numbers the jobs by those.
static void merge_options(Arena *arena, NewProgram *program) {
    OptionMerger merger = option_merger_create(arena);
    FOR_EACH(CatalogRow, row, program->rows)
        row->digits = option_merger_add(&merger, row->item->job);
    program->options = option_merger_finish(&merger);
    uint64_t *weights = NEW_ARRAY(arena, uint64_t, program->options.count), combinations = 1;
    for (uint32_t i = program->options.count; i--;) {
        weights[i] = combinations;
        program->is_wide |= __builtin_mul_overflow(combinations, program->options.items[i].values.count, &combinations);
    }
    FOR_EACH(CatalogRow, row, program->rows) {
        row->permutation = 0;
        FOR_EACH(const OptionDigit, digit, row->digits)
            row->permutation +=
                digit->value * (program->is_wide ? wide_option_weight(digit->option) : weights[digit->option]);
    }
}

static int compare_rows(const void *a, const void *b) {
    const CatalogRow *x = a, *y = b;
    return x->permutation != y->permutation ? (x->permutation > y->permutation ? 1 : -1) : (int)(x->item - y->item);
}

static const char *order_rows(Arena *arena, NewProgram *program) {
    if (program->has_mixed_options)
        merge_options(arena, program);
    CatalogRow *rows = program->rows.items;
    qsort(rows, program->rows.count, sizeof *rows, compare_rows);
    for (uint32_t i = 1; i < program->rows.count; i++)
        if (rows[i].permutation == rows[i - 1].permutation)
            return text_format(arena, "a look-up could not tell '%s' from '%s'; give one of them a define of its own",
                               rows[i - 1].item->job->output, rows[i].item->job->output);
    return NULL;
}

// A reader needs the programs of one shader side by side, and within those, the programs of one file name.
static int compare_for_catalog(const void *a, const void *b) {
    const PackItem *x = (*(NewProgram *const *)a)->first, *y = (*(NewProgram *const *)b)->first;
    int order = strcmp(x->job->group->shader, y->job->group->shader);
    order = order ? order : strcmp(kiln_file_name(x->job->source), kiln_file_name(y->job->source));
    return order ? order : (int)(x - y);
}

static int compare_for_storage(const void *a, const void *b) {
    const PackItem *x = (*(NewProgram *const *)a)->first, *y = (*(NewProgram *const *)b)->first;
    int order = strcmp(x->job->source, y->job->source);
    return order ? order : (int)(x - y);
}

static void sort_programs(NewPrograms programs, int (*compare)(const void *, const void *)) {
    if (programs.count)
        qsort(programs.items, programs.count, sizeof *programs.items, compare);
}

static void store_programs(BlobStore *store, NewPrograms programs) {
    sort_programs(programs, compare_for_storage);
    const char *source = "";
    store_start_family(store);
    FOR_EACH(NewProgram *, program, programs) {
        if (!text_equal(source, (*program)->first->job->source))
            store_start_family(store);
        source = (*program)->first->job->source;
        FOR_EACH(CatalogRow, row, (*program)->rows)
            row->module = store_add(store, row->item->module);
        FOR_EACH(CatalogRow, row, (*program)->rows)
            row->reflection = store_add(store, row->item->reflection);
    }
}

typedef struct NewCatalog {
    Buffer bytes;
    Bytes options; // of the previous program
    uint32_t job_count, option_count, value_count;
    CatalogRow last;
} NewCatalog;

static void encode_options(NewCatalog *catalog, ShaderOptions options) {
    Buffer bytes = {.arena = catalog->bytes.arena};
    uint32_t value_count = 0;
    encode_number(&bytes, options.count + 1);
    FOR_EACH(const ShaderOption, option, options) {
        encode_text(&bytes, option->name);
        encode_number(&bytes, option->values.count);
        FOR_EACH(const char *, value, option->values)
            encode_text(&bytes, *value);
        value_count += option->values.count;
    }
    if (bytes_equal(buffer_bytes(&bytes), catalog->options)) {
        encode_number(&catalog->bytes, 0);
        return;
    }
    buffer_append(&catalog->bytes, bytes.data, bytes.size);
    catalog->options = buffer_bytes(&bytes);
    catalog->option_count += options.count;
    catalog->value_count += value_count;
}

static void encode_digits(Buffer *bytes, OptionDigits digits) {
    encode_number(bytes, digits.count);
    FOR_EACH(const OptionDigit, digit, digits) {
        encode_number(bytes, digit->option);
        encode_number(bytes, digit->value);
    }
}

static void encode_program(NewCatalog *catalog, const NewProgram *program) {
    Buffer *bytes = &catalog->bytes;
    const Job *job = program->first->job;
    encode_text(bytes, job->group->shader);
    encode_text(bytes, job->shipped_source);
    encode_text(bytes, job->entry);
    encode_text(bytes, job->group->target->name);
    encode_number(bytes, program->first->stage);
    encode_options(catalog, program->options);
    encode_number(bytes, program->rows.count);
    catalog->job_count += program->rows.count;
    uint64_t next = 0;
    FOR_EACH(const CatalogRow, row, program->rows) {
        if (program->is_wide)
            encode_digits(bytes, row->digits);
        else
            encode_number(bytes, row->permutation - next);
        encode_number(bytes, fold_sign(row->module - catalog->last.module));
        encode_number(bytes, fold_sign(row->reflection - catalog->last.reflection));
        next = row->permutation + 1;
        catalog->last = *row;
    }
}

static Bytes encode_catalog(Arena *arena, NewPrograms programs) {
    sort_programs(programs, compare_for_catalog);
    NewCatalog catalog = {.bytes.arena = arena};
    FOR_EACH(NewProgram *, program, programs)
        encode_program(&catalog, *program);
    Buffer whole = {.arena = arena};
    encode_number(&whole, programs.count);
    encode_number(&whole, catalog.job_count);
    encode_number(&whole, catalog.option_count);
    encode_number(&whole, catalog.value_count);
    buffer_append(&whole, buffer_text(&catalog.bytes), catalog.bytes.size);
    return buffer_bytes(&whole);
}

const char *bundle_write(Arena *arena, PackItems items, int level, Bytes previous, Bytes *bundle) {
    NewPrograms programs = gather_programs(arena, items);
    BlobStore store = store_create(arena);
    FOR_EACH(NewProgram *, program, programs) {
        const char *mistake = order_rows(arena, *program);
        if (mistake)
            return mistake;
        if ((*program)->is_wide)
            store.version = BUNDLE_VERSION;
    }
    store_programs(&store, programs);
    return store_finish(&store, encode_catalog(arena, programs), level, previous, bundle);
}
