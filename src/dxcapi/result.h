// IDxcResult: a status, and a blob for each kind of output.
#pragma once

#include "dxcapi/object.h"

typedef struct OperationResult {
    ComObject object;
    ComResult status;
    DxcOutputKind primary;
    bool has_wide_text; // in the outputs that are text
    DxcBlob *outputs[DXC_OUTPUT_KIND_COUNT], *names[DXC_OUTPUT_KIND_COUNT];
} OperationResult;

// NULL if there is no memory.
OperationResult *result_create(void);
// Copies the content. `name` is that of the file which the output is meant for, or NULL. Call it within with_memory.
void result_add(OperationResult *result, DxcOutputKind kind, Bytes content, const char *name, Arena *scratch);

static inline bool is_result_id(const ComId *id) {
    return id && (is_id(*id, ID_DXC_RESULT) || is_id(*id, ID_DXC_OPERATION_RESULT));
}
