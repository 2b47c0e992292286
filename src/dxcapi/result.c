#include "dxcapi/result.h"

#include "dxcapi/blob.h"
#include "platform/out_of_memory.h"

static DxcBlob *output_at(void *self, DxcOutputKind kind) {
    return (unsigned)kind < DXC_OUTPUT_KIND_COUNT ? ((OperationResult *)self)->outputs[kind] : NULL;
}

static ComResult get_status(void *self, ComResult *status) {
    if (!status)
        return COM_INVALID_ARGUMENT;
    *status = ((OperationResult *)self)->status;
    return COM_OK;
}

static ComResult share_blob(DxcBlob *blob, DxcBlob **shared) {
    if (!shared)
        return COM_INVALID_ARGUMENT;
    if ((*shared = blob))
        com_retain(blob);
    return COM_OK;
}

static DxcOutputKind primary_kind(void *self) {
    return ((OperationResult *)self)->primary;
}

static ComResult get_primary(void *self, DxcBlob **output) {
    return share_blob(output_at(self, primary_kind(self)), output);
}

static ComResult get_errors(void *self, DxcBlob **text) {
    return share_blob(output_at(self, DXC_OUTPUT_ERRORS), text);
}

static uint32_t has_output(void *self, DxcOutputKind kind) {
    return output_at(self, kind) != NULL;
}

static ComResult get_output(void *self, DxcOutputKind kind, const ComId *id, void **output, DxcBlob **wide_name) {
    if (!output || !has_output(self, kind))
        return COM_INVALID_ARGUMENT;
    ComResult result = object_query(output_at(self, kind), id, output);
    share_blob(result == COM_OK ? ((OperationResult *)self)->names[kind] : NULL, wide_name);
    return result;
}

static uint32_t output_count(void *self) {
    uint32_t count = 0;
    for (DxcOutputKind kind = 0; kind < DXC_OUTPUT_KIND_COUNT; kind++)
        count += has_output(self, kind);
    return count;
}

static DxcOutputKind kind_at(void *self, uint32_t index) {
    for (DxcOutputKind kind = 0; kind < DXC_OUTPUT_KIND_COUNT; kind++)
        if (has_output(self, kind) && !index--)
            return kind;
    return DXC_OUTPUT_NONE;
}

static int find_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_result_id(&id) ? 0 : NO_FACET;
}

static void end_result(ComObject *object) {
    for (DxcOutputKind kind = 0; kind < DXC_OUTPUT_KIND_COUNT; kind++) {
        com_release(((OperationResult *)object)->outputs[kind]);
        com_release(((OperationResult *)object)->names[kind]);
    }
}

OperationResult *result_create(void) {
    static const struct DxcResultMethods methods = {COM_METHODS, get_status,   get_primary, get_errors,  has_output,
                                                    get_output,  output_count, kind_at,     primary_kind};
    static const ComClass result_class = {sizeof(OperationResult), {&methods}, find_facet, end_result};
    return object_create(&result_class, 0);
}

void result_add(OperationResult *result, DxcOutputKind kind, Bytes content, const char *name, Arena *scratch) {
    bool is_text = kind == DXC_OUTPUT_ERRORS || kind == DXC_OUTPUT_DISASSEMBLY || kind == DXC_OUTPUT_HLSL ||
                   kind == DXC_OUTPUT_TEXT || kind == DXC_OUTPUT_REMARKS;
    result->outputs[kind] = !is_text                ? blob_of_bytes(content)
                            : result->has_wide_text ? blob_of_wide_text(scratch, content)
                                                    : blob_of_text(content);
    result->names[kind] = name ? blob_of_wide_text(scratch, bytes_of(name)) : NULL;
    if (!result->outputs[kind] || (name && !result->names[kind]))
        platform_out_of_memory();
}
