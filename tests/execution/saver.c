#include "saver.h"

#include "base/files.h"
#include "base/path.h"

Saver *saver_create(Arena *arena, const char *folder) {
    return arena_copy(arena, &(Saver){.folder = folder, .index.arena = arena}, sizeof(Saver));
}

// The files of one build. The first error sticks.
typedef struct Writer {
    Saver *saver;
    Arena *arena;
    Buffer lines;
    const char *problem;
} Writer;

static void write_file(Writer *writer, const char *name, Bytes content) {
    const char *path = path_join(writer->arena, writer->saver->folder, name);
    int error = writer->problem ? 0 : file_replace(path, content);
    if (error)
        writer->problem = text_format(writer->arena, "cannot write '%s': %s", path, uv_strerror(error));
}

// Returns the file's name.
static const char *add_file(Writer *writer, const char *extension, Bytes content) {
    const char *name = text_format(writer->arena, "%u.%s", writer->saver->file_count++, extension);
    write_file(writer, name, content);
    return name;
}

static void add_stage(Writer *writer, KilnStage stage, Bytes code) {
    buffer_format(&writer->lines, "stage %u %s\n", stage, add_file(writer, "dxil", code));
}

static void add_covering_triangle(Writer *writer, KilnCompiler *compiler, const char *source) {
    KilnResult *result = kiln_compile(compiler, &(KilnJob){.path = "cover.hlsl",
                                                           .stage = KILN_STAGE_VERTEX,
                                                           .target = "dxil",
                                                           .content = source,
                                                           .content_size = strlen(source)});
    if (result->succeeded)
        add_stage(writer, KILN_STAGE_VERTEX, (Bytes){result->code, result->code_size});
    else
        writer->problem = text_copy(writer->arena, result->messages);
    kiln_result_destroy(result);
}

const char *save_build(Saver *saver, const Build *build, Bindings bindings) {
    static const char *const variants[] = {[PASSES_ON] = "kiln", [PASSES_OFF] = "kiln-O0", [REFERENCE] = "reference"};
    Writer writer = {saver, build->arena, {.arena = build->arena}, NULL};
    Bytes source;
    int error = file_read(build->arena, build->test->path, SIZE_MAX, &source);
    if (error)
        return uv_strerror(error);
    buffer_format(&writer.lines, "build %s%s%s %s %s\n", variants[build->variant], build->model ? "-" : "",
                  build->model ? build->model : "", add_file(&writer, "txt", source), build->test->path);
    if (bindings.covering_triangle)
        add_covering_triangle(&writer, build->compilers->kiln, bindings.covering_triangle);
    FOR_EACH(const Binary, binary, build->binaries)
        add_stage(&writer, binary->stage, binary->code);
    if (!writer.problem)
        buffer_format(&saver->index, "%s%s", buffer_text(&writer.lines), bindings.lines);
    write_file(&writer, "builds.txt", buffer_bytes(&saver->index));
    return writer.problem;
}
