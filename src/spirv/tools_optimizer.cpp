#include "spirv/tools_optimizer.h"

#include <spirv-tools/optimizer.hpp>
#include <sstream>

void run_optimizer(const OptimizerCall *call, const uint32_t *words, size_t count) {
    spvtools::Optimizer optimizer(call->environment);
    optimizer.SetMessageConsumer(
        [call](spv_message_level_t level, const char *, const spv_position_t &, const char *message) {
            if (level <= SPV_MSG_ERROR)
                call->take_error(call->context, message);
        });
    if (call->passes) {
        std::istringstream flags(call->passes);
        for (std::string flag; std::getline(flags, flag, ',');)
            if (!optimizer.RegisterPassFromFlag(flag))
                return;
    } else if (call->for_size)
        optimizer.RegisterSizePasses();
    else
        optimizer.RegisterPerformancePasses();
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(call->preserve_bindings);
    std::vector<uint32_t> result;
    if (optimizer.Run(words, count, &result, options))
        call->take_result(call->context, result.data(), result.size());
}
