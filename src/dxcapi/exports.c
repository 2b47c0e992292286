// The two functions that DXC's library exports.
#include "dxcapi/arguments.h"
#include "dxcapi/classes.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED DxcCreateFunction DxcCreateInstance;
EXPORTED ComResult DxcCreateInstance2(ComAllocator *allocator, const ComId *class_id, const ComId *id, void **object);

ComResult DxcCreateInstance(const ComId *class_id, const ComId *id, void **object) {
    if (!class_id || !object)
        return COM_NULL_POINTER;
    *object = NULL;
    if (is_id(*class_id, CLASS_DXC_COMPILER))
        return object_hand_over(compiler_create(), id, object);
    if (is_id(*class_id, CLASS_DXC_UTILS))
        return object_hand_over(utils_create(), id, object);
    if (is_id(*class_id, CLASS_DXC_COMPILER_ARGUMENTS))
        return object_hand_over(arguments_create(), id, object);
    if (is_id(*class_id, CLASS_DXC_CONTAINER_REFLECTION))
        return object_hand_over(container_reflection_create(), id, object);
    if (is_id(*class_id, CLASS_DXC_CONTAINER_BUILDER))
        return object_hand_over(container_builder_create(), id, object);
    if (is_id(*class_id, CLASS_DXC_VALIDATOR))
        return object_hand_over(validator_create(), id, object);
    return COM_NO_INTERFACE;
}

// The core has its own arenas, so the allocator is not used.
ComResult DxcCreateInstance2(ComAllocator *allocator, const ComId *class_id, const ComId *id, void **object) {
    return allocator ? DxcCreateInstance(class_id, id, object) : COM_NULL_POINTER;
}
