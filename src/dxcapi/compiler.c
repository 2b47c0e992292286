// IDxcCompiler3, and the older IDxcCompiler and IDxcCompiler2.
#include "container/container.h"
#include "dxcapi/arguments.h"
#include "dxcapi/blob.h"
#include "dxcapi/classes.h"
#include "dxcapi/job.h"
#include "dxcapi/result.h"
#include "dxcapi/version.h"
#include "dxil/disassembly/disassembly.h"

static ComResult compile(void *self, const DxcBuffer *source, const wchar_t **words, uint32_t word_count,
                         DxcIncludeHandler *includes, const ComId *id, void **result) {
    (void)self;
    if (!source || !result || (word_count && !words) || !is_result_id(id))
        return COM_INVALID_ARGUMENT;
    return run_library_job((LibraryJob){*source, words, word_count, includes, false}, id, result);
}

typedef struct DisassemblyJob {
    Bytes object;
    OperationResult *result;
} DisassemblyJob;

static ComResult disassemble_object(Arena *scratch, void *context) {
    DisassemblyJob *job = context;
    Bytes text = dxil_disassemble(scratch, job->object);
    if (!text.data)
        return DXC_INVALID_CONTAINER;
    result_add(job->result, job->result->primary = DXC_OUTPUT_DISASSEMBLY, text, NULL, scratch);
    return COM_OK;
}

static ComResult disassemble(void *self, const DxcBuffer *object, const ComId *id, void **result) {
    (void)self;
    if (!object || !result || !is_result_id(id))
        return COM_INVALID_ARGUMENT;
    DisassemblyJob job = {{object->data, object->size}, result_create()};
    return object_finish(job.result, disassemble_object, &job, id, result);
}

// Ends the arguments.
static ComResult compile_blob(DxcBlob *source, DxcArguments *arguments, DxcIncludeHandler *includes, bool embeds_debug,
                              DxcResult **result) {
    ComResult outcome = COM_INVALID_ARGUMENT;
    if (source && result)
        outcome = run_library_job((LibraryJob){blob_buffer(source), arguments->methods->words(arguments),
                                               arguments->methods->count(arguments), includes, embeds_debug},
                                  &ID_DXC_RESULT, (void **)result);
    com_release(arguments);
    return outcome;
}

// A client that takes no PDB gets the debug information in the container.
static ComResult compile_with_debug(void *self, DxcBlob *source, const wchar_t *name, const wchar_t *entry,
                                    const wchar_t *profile, const wchar_t **words, uint32_t word_count,
                                    const DxcDefine *defines, uint32_t define_count, DxcIncludeHandler *includes,
                                    DxcResult **result, wchar_t **debug_name, DxcBlob **debug_database) {
    DxcArguments *arguments;
    ComResult outcome =
        build_arguments(self, name, entry, profile, words, word_count, defines, define_count, &arguments);
    if (outcome == COM_OK)
        outcome = compile_blob(source, arguments, includes, !debug_database, result);
    const OperationResult *made = outcome == COM_OK ? (OperationResult *)*result : &(OperationResult){0};
    if (debug_name)
        *debug_name = made->names[DXC_OUTPUT_PDB] ? copy_for_client(blob_bytes(made->names[DXC_OUTPUT_PDB])) : NULL;
    if (debug_database && (*debug_database = made->outputs[DXC_OUTPUT_PDB]))
        com_retain(*debug_database);
    return outcome;
}

static ComResult compile_in_old_way(void *self, DxcBlob *source, const wchar_t *name, const wchar_t *entry,
                                    const wchar_t *profile, const wchar_t **words, uint32_t word_count,
                                    const DxcDefine *defines, uint32_t define_count, DxcIncludeHandler *includes,
                                    DxcResult **result) {
    return compile_with_debug(self, source, name, entry, profile, words, word_count, defines, define_count, includes,
                              result, NULL, NULL);
}

static ComResult preprocess_blob(void *self, DxcBlob *source, const wchar_t *name, const wchar_t **words,
                                 uint32_t word_count, const DxcDefine *defines, uint32_t define_count,
                                 DxcIncludeHandler *includes, DxcResult **result) {
    DxcArguments *arguments;
    ComResult outcome = build_arguments(self, name, NULL, NULL, words, word_count, defines, define_count, &arguments);
    if (outcome == COM_OK && (outcome = arguments->methods->add(arguments, (const wchar_t *[]){L"-P"}, 1)) == COM_OK)
        return compile_blob(source, arguments, includes, false, result);
    com_release(arguments);
    return outcome;
}

static ComResult disassemble_blob(void *self, DxcBlob *object, DxcBlob **text) {
    if (!object || !text)
        return COM_INVALID_ARGUMENT;
    *text = NULL;
    DxcBuffer buffer = blob_buffer(object);
    void *result;
    ComResult outcome = disassemble(self, &buffer, &ID_DXC_RESULT, &result);
    if (outcome == COM_OK)
        outcome = ((DxcResult *)result)->methods->primary(result, text);
    com_release(result);
    return outcome;
}

enum { COMPILER, OLD_COMPILER, VERSION, VERSION_TEXT };

static int find_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_id(id, ID_DXC_COMPILER)                                           ? COMPILER
           : is_id(id, ID_DXC_OLD_COMPILER) || is_id(id, ID_DXC_OLD_COMPILER_2) ? OLD_COMPILER
           : is_id(id, ID_DXC_VERSION) || is_id(id, ID_DXC_VERSION_2)           ? VERSION
           : is_id(id, ID_DXC_VERSION_TEXT)                                     ? VERSION_TEXT
                                                                                : NO_FACET;
}

void *compiler_create(void) {
    static const struct DxcCompilerMethods methods = {COM_METHODS, compile, disassemble};
    static const struct DxcOldCompilerMethods old = {COM_METHODS, compile_in_old_way, preprocess_blob, disassemble_blob,
                                                     compile_with_debug};
    static const ComClass compiler_class = {
        sizeof(ComObject), {&methods, &old, &version_methods, &version_text_methods}, find_facet, NULL};
    return object_create(&compiler_class, 0);
}
