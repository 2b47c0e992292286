// The last blob of a bundle says which jobs there are. It is checked here, so that look-ups can trust it.
#include "names.h"

typedef struct CatalogReader {
    ByteCursor cursor;
    const KilnBundle *bundle;
    Catalog *catalog;
    uint32_t job_count, option_count, value_count; // so far
    uint32_t module, reflection;                   // of the job before
} CatalogReader;

// Returns the index that the name had first.
static uint32_t add_name(NameTable table, uint32_t owner, const char *text, uint32_t index) {
    CatalogName *name = find_name(table, owner, text), added = {text, owner, text_key(text), index};
    if (!name->text)
        *name = added;
    return name->index;
}

const char *kiln_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const CatalogProgram *kiln_program_of(const Catalog *catalog, KilnJobId job) {
    uint32_t low = 0, high = catalog->program_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(catalog->programs[middle].first_job <= job ? &low : &high) = middle;
    }
    return &catalog->programs[low];
}

static uint32_t listed_digit(const Catalog *catalog, KilnJobId job, uint32_t option) {
    uint32_t start = catalog->digit_lists[job];
    ByteCursor list = cursor_over(catalog->bytes + start, catalog->size - start);
    for (uint32_t count = cursor_number(&list); count; count--) {
        uint32_t listed = cursor_number(&list), digit = cursor_number(&list);
        if (listed == option)
            return digit;
    }
    return 0;
}

const char *kiln_value_in(const Catalog *catalog, const CatalogProgram *program, KilnJobId job, uint32_t option) {
    const KilnOption *wanted = &program->options[option];
    if (program->is_wide)
        return wanted->values[listed_digit(catalog, job, option)];
    return wanted
        ->values[catalog->jobs[job].permutation / catalog->weights[wanted - catalog->options] % wanted->value_count];
}

// Claims `count` more of `total` items.
static uint32_t claim(CatalogReader *reader, uint32_t count, uint32_t *used, uint32_t total) {
    if (count > total - *used)
        return cursor_fail(&reader->cursor);
    *used += count;
    return count;
}

static void read_option(CatalogReader *reader, KilnOption *option) {
    Catalog *catalog = reader->catalog;
    const char **values = catalog->values + reader->value_count;
    option->name = cursor_text(&reader->cursor);
    option->values = values;
    option->value_count = claim(reader, cursor_number(&reader->cursor), &reader->value_count, catalog->value_count);
    for (uint32_t i = 0; i < option->value_count && !reader->cursor.failed; i++)
        add_name(value_table(catalog, option), 0, values[i] = cursor_text(&reader->cursor), i);
}

static void read_options(CatalogReader *reader, CatalogProgram *program) {
    Catalog *catalog = reader->catalog;
    uint32_t count = cursor_number(&reader->cursor), first = reader->option_count;
    if (count == 0 && program > catalog->programs) {
        program->options = program[-1].options;
        program->option_count = program[-1].option_count;
        program->is_wide = program[-1].is_wide;
        return;
    }
    program->options = catalog->options + first;
    program->option_count = claim(reader, count - 1, &reader->option_count, catalog->option_count);
    for (uint32_t i = first; i < reader->option_count; i++)
        read_option(reader, &catalog->options[i]);
    uint64_t weight = 1;
    for (uint32_t i = reader->option_count; i-- > first; weight *= catalog->options[i].value_count) {
        if (!catalog->options[i].value_count)
            cursor_fail(&reader->cursor);
        program->is_wide = program->is_wide || !weight || catalog->options[i].value_count > UINT64_MAX / weight;
        catalog->weights[i] = weight;
    }
    for (uint32_t i = 0; program->is_wide && i < program->option_count; i++)
        catalog->weights[first + i] = wide_option_weight(i);
}

// Returns the job's key.
static uint64_t read_digit_list(CatalogReader *reader, const CatalogProgram *program, KilnJobId job) {
    ByteCursor *cursor = &reader->cursor;
    if (!reader->catalog->digit_lists)
        return cursor_fail(cursor);
    reader->catalog->digit_lists[job] = (uint32_t)(cursor->at - reader->catalog->bytes);
    uint64_t key = 0;
    for (uint32_t count = cursor_count(cursor, 2), next = 0; count; count--) {
        uint32_t option = cursor_number(cursor), digit = cursor_number(cursor);
        if (option < next || option >= program->option_count || digit >= program->options[option].value_count)
            return cursor_fail(cursor);
        key += digit * wide_option_weight(option);
        next = option + 1;
    }
    return key;
}

static void read_jobs(CatalogReader *reader, CatalogProgram *program) {
    ByteCursor *cursor = &reader->cursor;
    program->first_job = reader->job_count;
    program->job_count = claim(reader, cursor_number(cursor), &reader->job_count, reader->catalog->job_count);
    uint64_t next = 0;
    for (uint32_t i = program->first_job; i < reader->job_count; i++) {
        PackedJob *job = &reader->catalog->jobs[i];
        job->permutation = program->is_wide ? read_digit_list(reader, program, i) : next + cursor_wide_number(cursor);
        job->module = reader->module += unfold_sign(cursor_number(cursor));
        job->reflection = reader->reflection += unfold_sign(cursor_number(cursor));
        if (job->permutation < next || job->permutation == UINT64_MAX || job->module >= reader->bundle->blob_count ||
            job->reflection >= reader->bundle->blob_count)
            cursor_fail(cursor);
        next = job->permutation + 1;
    }
    if (!program->job_count)
        cursor_fail(cursor);
    program->is_dense = !program->is_wide && next == program->job_count;
}

static void read_program(CatalogReader *reader, uint32_t index) {
    Catalog *catalog = reader->catalog;
    CatalogProgram *program = &catalog->programs[index];
    program->shader = cursor_text(&reader->cursor);
    program->source = cursor_text(&reader->cursor);
    program->entry = cursor_text(&reader->cursor);
    program->target = cursor_text(&reader->cursor);
    uint32_t stage = cursor_number(&reader->cursor);
    program->stage = (KilnStage)(stage < KILN_STAGE_COUNT ? stage : cursor_fail(&reader->cursor));
    read_options(reader, program);
    read_jobs(reader, program);
    uint32_t first = add_name(program_table(catalog), 0, program->shader, index);
    catalog->programs[first].shader_end = index + 1;
    first = add_name(program_table(catalog), first + 1, kiln_file_name(program->source), index);
    catalog->programs[first].file_end = index + 1;
}

static void *allocate_zeroed(const KilnBundle *bundle, uint64_t count, size_t item_size, KilnError *error) {
    void *items = kiln_allocate(&bundle->allocator, count * item_size, error);
    return items ? memset(items, 0, (size_t)count * item_size) : NULL;
}

static bool allocate_lists(KilnBundle *bundle, KilnError *error) {
    Catalog *catalog = &bundle->catalog;
    uint64_t name_room = ROOM_FOR_A_NAME * ((uint64_t)catalog->value_count + catalog->program_count + 1);
    catalog->programs =
        (CatalogProgram *)allocate_zeroed(bundle, catalog->program_count, sizeof(CatalogProgram), error);
    catalog->jobs = (PackedJob *)allocate_zeroed(bundle, catalog->job_count, sizeof(PackedJob), error);
    catalog->marks = (uint8_t *)allocate_zeroed(bundle, catalog->job_count, 1, error);
    catalog->options = (KilnOption *)allocate_zeroed(bundle, catalog->option_count, sizeof(KilnOption), error);
    catalog->weights = (uint64_t *)allocate_zeroed(bundle, catalog->option_count, sizeof(uint64_t), error);
    catalog->values = (const char **)allocate_zeroed(bundle, catalog->value_count, sizeof(char *), error);
    catalog->names = (CatalogName *)allocate_zeroed(bundle, name_room, sizeof(CatalogName), error);
    if (bundle->version > BUNDLE_FIRST_VERSION &&
        !(catalog->digit_lists = (uint32_t *)allocate_zeroed(bundle, catalog->job_count, sizeof(uint32_t), error)))
        return false;
    return catalog->programs && catalog->jobs && catalog->marks && catalog->options && catalog->weights &&
           catalog->values && catalog->names;
}

bool kiln_read_catalog(KilnBundle *bundle, KilnError *error) {
    Catalog *catalog = &bundle->catalog;
    uint32_t last = bundle->blob_count - 1;
    catalog->bytes = kiln_unpack_blob(bundle, last, 0, &bundle->allocator, error);
    if (!catalog->bytes)
        return false;
    catalog->size = bundle->blobs[last].size;
    CatalogReader reader = {cursor_over(catalog->bytes, catalog->size), bundle, catalog, 0, 0, 0, 0, 0};
    catalog->program_count = cursor_count(&reader.cursor, 10);
    catalog->job_count = cursor_count(&reader.cursor, 3);
    catalog->option_count = cursor_count(&reader.cursor, 3);
    catalog->value_count = cursor_count(&reader.cursor, 1);
    if (!allocate_lists(bundle, error))
        return false;
    bool has_wide_program = false;
    for (uint32_t i = 0; i < catalog->program_count && !reader.cursor.failed; i++) {
        read_program(&reader, i);
        has_wide_program = has_wide_program || catalog->programs[i].is_wide;
    }
    if (catalog->digit_lists && !has_wide_program) // no checksum covers the version
        cursor_fail(&reader.cursor);
    return (!reader.cursor.failed && reader.job_count == catalog->job_count) ||
           kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: its catalog cannot be read");
}

void kiln_release_catalog(KilnBundle *bundle) {
    const Catalog *catalog = &bundle->catalog;
    const void *const lists[] = {catalog->bytes,  catalog->programs, catalog->jobs,
                                 catalog->marks,  catalog->options,  catalog->weights,
                                 catalog->values, catalog->names,    catalog->digit_lists};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        kiln_release(&bundle->allocator, lists[i]);
}
