// The compile unit, and the lists in which DXC keeps the source.
#include "base/shipped_path.h"
#include "base/stages.h"
#include "dxil/debug/debug.h"

enum { LANGUAGE_C_PLUS_PLUS = 4, FULL_DEBUG_INFORMATION = 1, DWARF_VERSION = 4, DEBUG_INFO_VERSION = 3 };

DxValue **known_node(DebugWriter *writer, const void *thing, const void *context) {
    const void *key[] = {thing, context};
    MapEntry *entry = map_entry(&writer->nodes, BYTES_OF(key));
    if (!entry->value)
        entry->value = NEW(writer->dx->arena, DxValue *);
    return entry->value;
}

DxValue *file_node(const DebugWriter *writer, const char *path) {
    const DxilOptions *options = writer->shader->options;
    Bytes name = bytes_of(path ? path : options->path);
    DxModule *dx = writer->dx;
    return dx_debug_node(
        dx, METADATA_FILE,
        LIST(NULL, dx_string(dx, options->hides_folders ? shipped_path(name) : name), dx_text(dx, "")));
}

static void add_module_flag(DxModule *dx, const char *name, uint32_t value) {
    enum { WARN_IF_DIFFERENT = 2 };
    dx_add_to_list(dx, "llvm.module.flags",
                   dx_node(dx, LIST(dx_number(dx, WARN_IF_DIFFERENT), dx_text(dx, name), dx_number(dx, value))));
}

static void add_texts(DxModule *dx, const char *list, Strings texts) {
    DxValues items = {0};
    FOR_EACH(const char *, text, texts)
        ARRAY_PUSH(dx->arena, items, dx_text(dx, *text));
    dx_add_to_list(dx, list, dx_node(dx, items.items, items.count));
}

static Strings arguments_of(const Shader *shader) {
    Arena *arena = shader->dx->arena;
    const char *stage = stage_names(shader->stage)->profile;
    Strings words = {0};
    if (!shader->options->sources.count)
        return words;
    ARRAY_PUSH(arena, words, "-T");
    ARRAY_PUSH(arena, words, is_for_linker(shader) ? "lib_6_x" : text_format(arena, "%s_6_%u", stage, shader->model));
    FOR_EACH(const char *, word, shader->options->arguments)
        ARRAY_PUSH(arena, words, *word);
    return words;
}

// The job has the files of HLSL. Other languages bring theirs in the module.
static void embed_source_files(const Shader *shader) {
    DxModule *dx = shader->dx;
    const DxilOptions *options = shader->options;
    bool any = false;
    FOR_EACH(const SourceFile, file, options->sources.count ? options->sources : shader->module->files) {
        if (!file->text.size && !options->sources.count)
            continue;
        dx_add_to_list(dx, "dx.source.contents", dx_node(dx, LIST(dx_text(dx, file->path), dx_string(dx, file->text))));
        any = true;
    }
    if (!any)
        return;
    add_texts(dx, "dx.source.defines", options->defines);
    dx_add_to_list(dx, "dx.source.mainFileName", dx_node(dx, LIST(dx_text(dx, options->path))));
    add_texts(dx, "dx.source.args", arguments_of(shader));
}

void add_debug_information(const Shader *shader) {
    enum { IS_DISTINCT, LANGUAGE, FILE_OF_IT, PRODUCER, KIND = 8, SUBPROGRAMS = 11, FIELD_COUNT = 15 };
    DxModule *dx = shader->dx;
    DebugWriter writer = {.shader = shader, .dx = dx, .nodes.arena = dx->arena};
    writer.main_file = file_node(&writer, NULL);
    writer.location_numbers = NEW_ARRAY(dx->arena, uint32_t, shader->module->lines.count);
    ARRAY_PUSH(dx->arena, writer.locations, NULL);
    FOR_EACH(Routine *const, routine, shader->routines) {
        writer.routine = *routine;
        begin_subprogram(&writer);
        if (shader->module->scopes && follows_variables(shader->module))
            describe_variables(&writer);
        add_locations(&writer);
    }
    FOR_EACH(Routine *const, routine, shader->routines)
        (*routine)->function->global->locations = writer.locations.items;
    DxValue *unit[FIELD_COUNT] = {[IS_DISTINCT] = dx_literal(dx, true),
                                  [LANGUAGE] = dx_literal(dx, LANGUAGE_C_PLUS_PLUS),
                                  [FILE_OF_IT] = writer.main_file,
                                  [PRODUCER] = dx_text(dx, "Kiln"),
                                  [KIND] = dx_literal(dx, FULL_DEBUG_INFORMATION),
                                  [SUBPROGRAMS] = dx_node(dx, writer.subprograms.items, writer.subprograms.count)};
    dx_add_to_list(dx, "llvm.dbg.cu", dx_debug_node(dx, METADATA_COMPILE_UNIT, unit, FIELD_COUNT));
    add_module_flag(dx, "Dwarf Version", DWARF_VERSION);
    add_module_flag(dx, "Debug Info Version", DEBUG_INFO_VERSION);
    embed_source_files(shader);
}

void remove_debug_calls(const Shader *shader) {
    FOR_EACH(Routine *const, routine, shader->routines) {
        DX_EACH_INSTRUCTION(instruction, (*routine)->function)
            if (instruction->opcode == OP_DEBUG_CALL)
                dx_remove(instruction);
    }
}
