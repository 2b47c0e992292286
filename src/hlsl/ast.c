#include "hlsl/ast.h"

void report(Program *program, KilnSeverity severity, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(program->arena, format, arguments);
    va_end(arguments);
    report_message(program, (ProgramMessage){severity, location, .message = message});
}

void report_message(Program *program, ProgramMessage message) {
    ARRAY_PUSH(program->arena, program->reports, message);
    show_message(program, &message);
}

void show_message(const Program *program, const ProgramMessage *message) {
    if (!message->test || message->test(program->sources, message->subject, message->other))
        source_map_diagnose(program->sources, program->diagnostics, message->severity, message->location,
                            message->message);
}

const Attribute *find_attribute(const Attribute *list, const char *name) {
    while (list && !text_equal(list->name, name))
        list = list->next;
    return list;
}

Variable *root_variable(const Expr *expr) {
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_ASSIGN ||
           expr->kind == EXPR_SEQUENCE || (expr->kind == EXPR_INDEX && !type_is_resource(expr->operands[0]->type)))
        expr = expr->operands[expr->kind == EXPR_SEQUENCE];
    return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

const char *function_text(Arena *arena, const FunctionDecl *function) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "%s %s(", type_name(arena, function->declared.type), function->declared.name->text);
    FOR_EACH(Variable *const, parameter, function->parameters) {
        const Declared *declared = &(*parameter)->declared;
        const char *direction = declared->modifiers & MODIFIER_IN ? "inout " : "out ";
        buffer_format(&text, "%s%s%s%s%s", parameter == function->parameters.items ? "" : ", ",
                      declared->modifiers & MODIFIER_OUT ? direction : "", type_name(arena, declared->type),
                      declared->name ? " " : "", declared->name ? declared->name->text : "");
    }
    buffer_append_char(&text, ')');
    return text.data;
}
