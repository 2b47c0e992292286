// The optimiser has no C interface in SPIRV-Tools 2023.1.
#pragma once

#include <spirv-tools/libspirv.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct OptimizerCall {
    spv_target_env environment;
    bool for_size, preserve_bindings;
    const char *passes;
    void *context;
    void (*take_error)(void *context, const char *message);
    void (*take_result)(void *context, const uint32_t *words, size_t count);
} OptimizerCall;

void run_optimizer(const OptimizerCall *call, const uint32_t *words, size_t count);

#ifdef __cplusplus
}
#endif
