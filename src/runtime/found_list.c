// The jobs that a game has found, in the form that src/project/permutation_list.c reads.
#include "internal.h"

typedef struct Text {
    char *data;
    size_t length, capacity;
} Text;

static void put_character(Text *text, char character) {
    if (text->length + 1 < text->capacity)
        text->data[text->length] = character;
    text->length++;
}

static void put(Text *text, const char *added) {
    for (; *added; added++)
        put_character(text, *added);
}

static void put_value(Text *text, const char *value) {
    const char *quote = strpbrk(value, " \t\"'") ? "\"" : "";
    put(text, quote);
    for (; *value; value++) {
        if (*value == '"')
            put_character(text, '\\');
        put_character(text, *value);
    }
    put(text, quote);
}

static void put_job(Text *text, const Catalog *catalog, const CatalogProgram *program, KilnJobId job) {
    for (uint32_t i = 0; i < program->option_count; i++) {
        put(text, program->options[i].name);
        put(text, "=");
        put_value(text, kiln_value_in(catalog, program, job, i));
        put(text, i + 1 < program->option_count ? " " : "\n");
    }
}

// The stages of a shader are mostly found together, and need only one line.
static bool repeats_program_before(const KilnBundle *bundle, const CatalogProgram *program, KilnJobId job) {
    if (program->shader_end || program[-1].options != program->options || program[-1].job_count != program->job_count)
        return false;
    KilnJobId twin = job - program->job_count;
    return bundle->catalog.jobs[twin].permutation == bundle->catalog.jobs[job].permutation &&
           kiln_bundle_was_found(bundle, twin);
}

size_t kiln_bundle_found_list(const KilnBundle *bundle, char *text, size_t capacity) {
    Text list = {text, 0, capacity};
    const char *shader = NULL;
    for (KilnJobId job = 0; job < kiln_bundle_job_count(bundle); job++) {
        const CatalogProgram *program =
            kiln_bundle_was_found(bundle, job) ? kiln_program_of(&bundle->catalog, job) : NULL;
        if (!program || !program->option_count || repeats_program_before(bundle, program, job))
            continue;
        if (!shader || strcmp(shader, program->shader) != 0) {
            put(&list, "[");
            put(&list, shader = program->shader);
            put(&list, "]\n");
        }
        put_job(&list, &bundle->catalog, program, job);
    }
    if (capacity)
        text[list.length < capacity ? list.length : capacity - 1] = 0;
    return list.length;
}
