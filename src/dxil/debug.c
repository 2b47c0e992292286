// Debug information, in LLVM 3.7's nodes. Each function gets one scope for each file.
#include "base/shipped_path.h"
#include "container/bitcode_codes.h"
#include "dxil/shader.h"

enum { LANGUAGE_C_PLUS_PLUS = 4, FULL_DEBUG_INFORMATION = 1, DWARF_VERSION = 4, DEBUG_INFO_VERSION = 3 };

// A field that is NULL is written as 0, which is no node and also the number.
static DxValue *file_node(const Shader *shader, const char *path) {
    DxModule *dx = shader->dx;
    DxValue *name = dx_string(dx, shader->options->hides_folders ? shipped_path(bytes_of(path)) : bytes_of(path));
    return dx_debug_node(dx, METADATA_FILE, LIST(NULL, name, dx_text(dx, "")));
}

static DxValue *subprogram_node(DxModule *dx, DxValue *function, DxValue *file) {
    enum { SCOPE = 1, NAME, FILE_OF_IT = 4, TYPE = 6, IS_DEFINED = 8, CODE = 15, FIELD_COUNT = 19 };
    DxValue *type = dx_debug_node(dx, METADATA_SUBROUTINE_TYPE, LIST(NULL, NULL, dx_node(dx, LIST(NULL))));
    DxValue *fields[FIELD_COUNT] = {[SCOPE] = file, [NAME] = dx_text(dx, function->global->name), [FILE_OF_IT] = file,
                                    [TYPE] = type,  [IS_DEFINED] = dx_literal(dx, true),          [CODE] = function};
    return dx_debug_node(dx, METADATA_SUBPROGRAM, fields, FIELD_COUNT);
}

static void add_locations(const Shader *shader, DxValue *function, DxValue *subprogram) {
    DxModule *dx = shader->dx;
    const Module *module = shader->module;
    DxValue **locations = function->global->locations = NEW_ARRAY(dx->arena, DxValue *, MAX(module->lines.count, 1u));
    DX_EACH_INSTRUCTION(instruction, function) {
        if (!instruction->line || locations[instruction->line])
            continue;
        SourceLine place = module->lines.items[instruction->line];
        DxValue *file = file_node(shader, module->files.items[place.file].path);
        DxValue *scope = dx_debug_node(dx, METADATA_FILE_SCOPE, LIST(NULL, subprogram, file, NULL));
        DxValue *fields[] = {NULL, dx_literal(dx, place.line), dx_literal(dx, place.column), scope, NULL};
        locations[instruction->line] = dx_debug_node(dx, METADATA_LOCATION, fields, COUNT_OF(fields));
    }
}

static void add_module_flag(DxModule *dx, const char *name, uint32_t value) {
    enum { WARN_IF_DIFFERENT = 2 };
    dx_add_to_list(dx, "llvm.module.flags",
                   dx_node(dx, LIST(dx_number(dx, WARN_IF_DIFFERENT), dx_text(dx, name), dx_number(dx, value))));
}

// In the lists that DXC has for them.
static void embed_source_files(const Shader *shader) {
    DxModule *dx = shader->dx;
    bool any = false;
    FOR_EACH(const SourceFile, file, shader->module->files) {
        if (file->text.size)
            dx_add_to_list(dx, "dx.source.contents",
                           dx_node(dx, LIST(dx_text(dx, file->path), dx_string(dx, file->text))));
        any |= file->text.size != 0;
    }
    if (!any)
        return;
    dx_add_to_list(dx, "dx.source.mainFileName", dx_node(dx, LIST(dx_text(dx, shader->options->path))));
    dx_add_to_list(dx, "dx.source.defines", dx_node(dx, NULL, 0));
    dx_add_to_list(dx, "dx.source.args", dx_node(dx, NULL, 0));
}

void add_debug_information(const Shader *shader) {
    enum { IS_DISTINCT, LANGUAGE, FILE_OF_IT, PRODUCER, KIND = 8, SUBPROGRAMS = 11, FIELD_COUNT = 15 };
    DxModule *dx = shader->dx;
    DxValue *file = file_node(shader, shader->options->path);
    DxValues subprograms = {0};
    FOR_EACH(Routine *const, routine, shader->routines) {
        ARRAY_PUSH(dx->arena, subprograms, subprogram_node(dx, (*routine)->function, file));
        add_locations(shader, (*routine)->function, ARRAY_LAST(subprograms));
    }
    DxValue *unit[FIELD_COUNT] = {[IS_DISTINCT] = dx_literal(dx, true),
                                  [LANGUAGE] = dx_literal(dx, LANGUAGE_C_PLUS_PLUS),
                                  [FILE_OF_IT] = file,
                                  [PRODUCER] = dx_text(dx, "Kiln"),
                                  [KIND] = dx_literal(dx, FULL_DEBUG_INFORMATION),
                                  [SUBPROGRAMS] = dx_node(dx, subprograms.items, subprograms.count)};
    dx_add_to_list(dx, "llvm.dbg.cu", dx_debug_node(dx, METADATA_COMPILE_UNIT, unit, FIELD_COUNT));
    add_module_flag(dx, "Dwarf Version", DWARF_VERSION);
    add_module_flag(dx, "Debug Info Version", DEBUG_INFO_VERSION);
    embed_source_files(shader);
}
