#include "interface/reflected_job.h"

#include "compile/disk.h"

static const char *scalar_spelling(Arena *arena, const KilnType *type) {
    const char *kind = type->scalar == KILN_SCALAR_FLOAT  ? "float"
                       : type->scalar == KILN_SCALAR_INT  ? "int"
                       : type->scalar == KILN_SCALAR_BOOL ? "bool"
                                                          : "uint";
    if (type->scalar == KILN_SCALAR_FLOAT && type->bits == 64)
        return "double";
    return type->bits == 32 || !type->bits ? kind : text_format(arena, "%s%u_t", kind, type->bits);
}

static void append_glsl_shape(Buffer *text, const KilnType *type, const char *scalar) {
    if (strchr(scalar, '_'))
        buffer_format(text, "%c%u", *scalar, type->bits);
    else if (*scalar != 'f')
        buffer_append_char(text, *scalar);
    if (!type->rows)
        buffer_format(text, "vec%u", type->components);
    else if (type->rows == type->columns)
        buffer_format(text, "mat%u", type->rows);
    else
        buffer_format(text, "mat%ux%u", type->columns, type->rows);
}

const char *type_spelling(Arena *arena, const ReflectedJob *job, const KilnType *type) {
    Buffer text = {.arena = arena};
    const char *scalar = scalar_spelling(arena, type);
    if (type->scalar == KILN_SCALAR_STRUCT || (!type->rows && !type->components))
        buffer_append_text(&text, type->scalar == KILN_SCALAR_STRUCT ? type->name : scalar);
    else if (job->job->group->language != KILN_LANGUAGE_HLSL)
        append_glsl_shape(&text, type, scalar);
    else if (type->rows)
        buffer_format(&text, "%s%ux%u", scalar, type->rows, type->columns);
    else
        buffer_format(&text, "%s%u", scalar, type->components);
    for (uint32_t i = 0; i < type->dimension_count; i++)
        buffer_format(&text, "[%.0u]", type->dimensions[i].length);
    return buffer_text(&text);
}

// NULL if it is not there before any comment.
static const char *find_word(const char *line, const char *word) {
    const char *comment = strstr(line, "//");
    for (const char *at = line; *word && (at = strstr(at, word)) && (!comment || at < comment); at++)
        if ((at == line || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return at;
    return NULL;
}

static const char *text_of_file(Arena *arena, const ReflectedJob *job, const char *path) {
    Bytes text;
    return read_text_through(arena, job->reader ? *job->reader : disk_reader(), path, &text) ? "" : text.data;
}

KilnLocation find_declaration(Arena *arena, const ReflectedJob *job, const char *name, Strings hints) {
    KilnLocation best = {.file = job->job->source};
    uint32_t best_score = 0;
    FOR_EACH(const char *, path, job->files) {
        Strings lines = text_lines(arena, text_of_file(arena, job, *path));
        for (uint32_t i = 0; i < lines.count; i++) {
            const char *line = lines.items[i], *at = find_word(line, name);
            uint32_t score = 1;
            FOR_EACH(const char *, hint, hints)
                score += at && find_word(line, *hint);
            if (at && score > best_score) {
                best = (KilnLocation){*path, i + 1, (uint32_t)(at - line) + 1, line};
                best_score = score;
            }
        }
    }
    return best;
}

bool job_mentions(Arena *arena, const ReflectedJob *job, const char *text) {
    FOR_EACH(const char *, path, job->files)
        if (strstr(text_of_file(arena, job, *path), text))
            return true;
    return false;
}
