// IDxcValidator. Engines ask it for the newest shader model, and pass each new container through it to have it signed.
// Kiln cannot judge DXIL, so it signs nothing here: it passes a container that is still as its compiler signed it.
#include "container/container.h"
#include "dxcapi/blob.h"
#include "dxcapi/classes.h"
#include "dxcapi/result.h"
#include "dxcapi/version.h"

enum { IN_PLACE = 1, ROOT_SIGNATURE_ONLY = 2, MODULE_ONLY = 4 };

typedef struct SignatureCheck {
    Bytes file;
    uint32_t flags;
    OperationResult *result;
} SignatureCheck;

static const char *find_flaw(Arena *scratch, const SignatureCheck *check, ComResult *status) {
    Bytes file = container_at_start(check->file);
    Container container;
    *status = DXC_INVALID_CONTAINER;
    if ((check->flags & MODULE_ONLY) || !container_read(scratch, file, &container))
        return "Kiln's validator takes only a whole container";
    *status = DXC_MISSING_PART;
    if (check->flags & ROOT_SIGNATURE_ONLY ? !container_part(container, "RTS0").data
                                           : !container_part(container, "DXIL").data)
        return "the container lacks the part that is to be validated";
    *status = container_is_signed_or_preview(file, container) ? COM_OK : DXC_NOT_VERIFIED;
    return *status
               ? "the container is unsigned or was changed after it was signed, and only DXC's validator can judge it"
               : NULL;
}

static ComResult check_signature(Arena *scratch, void *context) {
    SignatureCheck *check = context;
    const char *flaw = find_flaw(scratch, check, &check->result->status);
    result_add(check->result, check->result->primary = DXC_OUTPUT_OBJECT, check->file, NULL, scratch);
    result_add(check->result, DXC_OUTPUT_ERRORS, bytes_of(flaw ? text_format(scratch, "error: %s\n", flaw) : ""), NULL,
               scratch);
    return COM_OK;
}

static ComResult validate(void *self, DxcBlob *container, uint32_t flags, DxcResult **result) {
    (void)self;
    if (result)
        *result = NULL;
    if (!container || !result || (flags != MODULE_ONLY && flags > (IN_PLACE | ROOT_SIGNATURE_ONLY)))
        return COM_INVALID_ARGUMENT;
    SignatureCheck check = {blob_bytes(container), flags, result_create()};
    return object_finish(check.result, check_signature, &check, &ID_DXC_RESULT, (void **)result);
}

// The debug information only gives DXC's messages their lines.
static ComResult validate_with_debug(void *self, DxcBlob *container, uint32_t flags, DxcBuffer *debug_bitcode,
                                     DxcResult **result) {
    (void)debug_bitcode;
    return validate(self, container, flags, result);
}

static int find_facet(const ComObject *object, ComId id) {
    enum { VALIDATOR, VERSION };
    (void)object;
    return is_id(id, ID_DXC_VALIDATOR) || is_id(id, ID_DXC_VALIDATOR_2) ? VALIDATOR
           : is_id(id, ID_DXC_VERSION) || is_id(id, ID_DXC_VERSION_2)   ? VERSION
                                                                        : NO_FACET;
}

void *validator_create(void) {
    static const struct DxcValidatorMethods methods = {COM_METHODS, validate, validate_with_debug};
    static const ComClass validator_class = {sizeof(ComObject), {&methods, &version_methods}, find_facet, NULL};
    return object_create(&validator_class, 0);
}
