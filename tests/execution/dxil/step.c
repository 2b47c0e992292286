#include "step.h"

#include "base/strings.h"

static const char *spelled(const Step *step) {
    char *text = LLVMPrintValueToString(step->instruction->value);
    const char *copy = text_trim(step->machine->arena, bytes_of(text));
    LLVMDisposeMessage(text);
    return copy;
}

void step_fail(Step *step, const char *format, ...) {
    if (machine_has_stopped(step->machine))
        return;
    va_list arguments;
    va_start(arguments, format);
    machine_fail(step->machine, "%s, at: %s", text_format_list(step->machine->arena, format, arguments), spelled(step));
    va_end(arguments);
}

void step_is_unknown(Step *step) {
    machine_lacks(step->machine, "this: %s", spelled(step));
}

bool step_may_write(Step *step) {
    if (step->thread->is_helper)
        return false;
    if (step->is_undefined)
        step_fail(step, "a write depends on an undefined value");
    return !step->is_undefined;
}
