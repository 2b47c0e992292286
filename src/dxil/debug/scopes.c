// Functions, blocks and locations. Where the module has no scopes, each routine is one function.
#include "dxil/debug/debug.h"

static DxValue *signature_node(DebugWriter *writer, const SourceScope *function) {
    DxModule *dx = writer->dx;
    uint32_t count = function->signature.count;
    DxValue **types = NEW_ARRAY(dx->arena, DxValue *, MAX(count, 1u));
    for (uint32_t i = 0; i < count; i++)
        types[i] = type_node(writer, function->signature.items[i]);
    return dx_debug_node(dx, METADATA_SUBROUTINE_TYPE, LIST(NULL, NULL, dx_node(dx, types, MAX(count, 1u))));
}

// `code` is NULL for a function that is inlined.
static DxValue *add_subprogram(DebugWriter *writer, const SourceScope *function, DxValue *code) {
    enum { SCOPE = 1, NAME, LINK_NAME, FILE_OF_IT, LINE, TYPE, IS_DEFINED = 8, SCOPE_LINE, FLAGS = 13, CODE = 15 };
    enum { FIELD_COUNT = 19, IS_PROTOTYPED = 1 << 8 };
    DxModule *dx = writer->dx;
    DxValue *file = file_node(writer, function->place.file), *line = dx_literal(dx, function->place.line);
    bool has_link_name = code && !text_equal(code->global->name, function->name);
    DxValue *fields[FIELD_COUNT] = {[SCOPE] = file,
                                    [NAME] = dx_text(dx, function->name),
                                    [LINK_NAME] = has_link_name ? dx_text(dx, code->global->name) : NULL,
                                    [FILE_OF_IT] = file,
                                    [LINE] = line,
                                    [TYPE] = signature_node(writer, function),
                                    [IS_DEFINED] = dx_literal(dx, true),
                                    [SCOPE_LINE] = line,
                                    [FLAGS] = dx_literal(dx, IS_PROTOTYPED),
                                    [CODE] = code};
    ARRAY_PUSH(dx->arena, writer->subprograms, dx_new_debug_node(dx, METADATA_SUBPROGRAM, fields, FIELD_COUNT));
    return ARRAY_LAST(writer->subprograms);
}

// A hull shader's two routines have one prologue, so only their own code tells them apart. NULL without scopes.
static const SourceScope *function_of_routine(const Module *module, const Routine *routine) {
    const SourcePoint *start = source_point(module, routine->source->header->line);
    if (!start)
        return NULL;
    DX_EACH_INSTRUCTION(instruction, routine->function) {
        const SourcePoint *point = source_point(module, instruction->line);
        while (point && point->call)
            point = source_point(module, point->call);
        if (point && point->scope && !point->is_prologue)
            return function_of_scope(point->scope);
    }
    return start->scope;
}

void begin_subprogram(DebugWriter *writer) {
    DxValue *code = writer->routine->function;
    const SourceScope *function = function_of_routine(writer->shader->module, writer->routine);
    writer->function = function ? *function : (SourceScope){.name = code->global->name};
    writer->subprogram = add_subprogram(writer, &writer->function, code);
}

DxValue *scope_node(DebugWriter *writer, const SourceScope *scope, uint32_t call) {
    DxModule *dx = writer->dx;
    if (!scope || (!scope->parent && !call))
        return writer->subprogram;
    DxValue **known = known_node(writer, scope, call ? NULL : writer->routine);
    if (*known)
        return *known;
    if (!scope->parent)
        return *known = add_subprogram(writer, scope, NULL);
    return *known = dx_new_debug_node(dx, METADATA_BLOCK_SCOPE,
                                      LIST(dx_literal(dx, true), scope_node(writer, scope->parent, call),
                                           file_node(writer, scope->place.file), dx_literal(dx, scope->place.line),
                                           dx_literal(dx, scope->place.column)));
}

static DxValue *location_of_line(DebugWriter *writer, uint32_t line) {
    const Module *module = writer->shader->module;
    const SourcePoint *point = source_point(module, line);
    return location_node(writer, module_location(module, line), point ? point->scope : NULL, point ? point->call : 0);
}

// The node is distinct, since one line may have two calls.
static DxValue *call_node(DebugWriter *writer, uint32_t call) {
    DxValue **known = known_node(writer, source_point(writer->shader->module, call), writer->routine);
    if (!*known) {
        *known = dx_new_value(writer->dx, location_of_line(writer, call));
        (*known)->operands[LOCATION_IS_DISTINCT] = dx_literal(writer->dx, true);
    }
    return *known;
}

DxValue *location_node(DebugWriter *writer, KilnLocation place, const SourceScope *scope, uint32_t call) {
    DxModule *dx = writer->dx;
    DxValue *node = scope_node(writer, scope, call);
    const char *file = (node == writer->subprogram ? &writer->function : scope)->place.file;
    if (!file || !place.file || !text_equal(file, place.file))
        node = dx_debug_node(dx, METADATA_FILE_SCOPE, LIST(NULL, node, file_node(writer, place.file), NULL));
    return dx_debug_node(dx, METADATA_LOCATION,
                         LIST(NULL, dx_literal(dx, place.line), dx_literal(dx, place.column), node,
                              call ? call_node(writer, call) : NULL));
}

void add_locations(DebugWriter *writer) {
    uint32_t first_own = writer->locations.count;
    DX_EACH_INSTRUCTION(instruction, writer->routine->function) {
        if (!instruction->line || instruction->opcode == OP_DEBUG_CALL)
            continue;
        uint32_t *number = &writer->location_numbers[instruction->line];
        if (*number < first_own) {
            *number = writer->locations.count;
            ARRAY_PUSH(writer->dx->arena, writer->locations, location_of_line(writer, instruction->line));
        }
        instruction->line = *number;
    }
}
