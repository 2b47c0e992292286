#include "dxil/dxil.h"

Bytes dxil_from_ir(Ir *ir, const LlvmRequest *request) {
    (void)request;
    ir_fail(ir, KILN_SEVERITY_UNSUPPORTED, "writing DXIL");
    return (Bytes){0};
}
