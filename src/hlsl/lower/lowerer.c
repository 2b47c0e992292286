// What all of lowering shares: where in the source it is, its errors, and the ids that are made once.
#include "base/warning_names.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/source_scopes.h"

#define REJECT(severity)                                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    report(lowerer->program, severity, lowerer->location, "%s", text_format_list(lowerer->arena, format, arguments));  \
    va_end(arguments);                                                                                                 \
    longjmp(*lowerer->recovery, 1)

void reject(const Lowerer *lowerer, const char *format, ...) {
    REJECT(KILN_SEVERITY_ERROR);
}

void reject_unsupported(const Lowerer *lowerer, const char *format, ...) {
    REJECT(KILN_SEVERITY_UNSUPPORTED);
}

void warn_in_lowering(Lowerer *lowerer, const char *name, Location location, const char *format, ...) {
    if (is_warning_disabled(lowerer->options->disabled_warnings, name) ||
        (*id_of_pointer(lowerer, "warned", format, location))++)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(lowerer->program, KILN_SEVERITY_WARNING, location, "%s [-W%s]",
           text_format_list(lowerer->arena, format, arguments), name);
    va_end(arguments);
}

void move_to(Lowerer *lowerer, Location location) {
    if (!location)
        return;
    lowerer->location = location;
    KilnLocation place = source_map_resolve(lowerer->program->sources, location);
    if (!place.file)
        return;
    lowerer->line = module_add_line(lowerer->module, place.file, place.line, place.column);
    ARRAY_PUSH(lowerer->arena, lowerer->line_locations, location);
    if (lowerer->debug)
        ARRAY_PUSH(lowerer->arena, lowerer->debug->scopes, lowerer->debug->current);
    if (lowerer->describer)
        describe_line(lowerer);
}

void move_to_line(Lowerer *lowerer, uint32_t line) {
    if (line)
        lowerer->location = lowerer->line_locations.items[original_line(lowerer->module, line) - 1];
}

Id *shared_id(Lowerer *lowerer, const char *purpose, const uint32_t *key, uint32_t count) {
    Buffer bytes = {.arena = lowerer->arena};
    buffer_append(&bytes, key, count * sizeof *key);
    buffer_append_text(&bytes, purpose);
    MapEntry *entry = map_entry(&lowerer->shared, buffer_bytes(&bytes));
    if (!entry->value)
        entry->value = NEW(lowerer->arena, Id);
    return entry->value;
}

Id *id_of_pointer(Lowerer *lowerer, const char *purpose, const void *thing, uint32_t detail) {
    uint64_t address = (uintptr_t)thing;
    return shared_id(lowerer, purpose, OPERANDS((uint32_t)address, (uint32_t)(address >> 32), detail));
}

bool asks_for_extension(const Lowerer *lowerer, const char *name) {
    FOR_EACH(const char *const, allowed, lowerer->options->allowed_extensions) {
        if (text_equal(*allowed, name))
            return true;
    }
    return false;
}

// So that a shader which builds with Kiln also builds with the DXC that a team may ship with.
void require_portable(const Lowerer *lowerer, const char *what) {
    if (!lowerer->options->beyond_dxc && lowerer->target->refuses_unportable)
        reject(lowerer, "DXC cannot compile %s for Vulkan; Kiln does with the option beyond_dxc [beyond-dxc]", what);
}
