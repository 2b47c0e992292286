// Results, variables and parameters that nothing uses.
#include "hlsl/check/recovery.h"
#include "hlsl/check/warnings.h"
#include "hlsl/intrinsics.h"

// Whether DXC declares that the call only reads. It does not for those that look at other lanes.
static bool only_reads(const Expr *call) {
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (call->intrinsic->parameters[i].is_output)
            return false;
    switch (call->intrinsic->row->lowering) {
    case LOWER_BUILT_IN:
    case LOWER_NON_UNIFORM:
    case LOWER_DERIVATIVE:
    case LOWER_SAMPLE:
    case LOWER_GATHER:
    case LOWER_LOAD_TEXEL:
    case LOWER_LEVEL_OF_DETAIL:
    case LOWER_LOAD_BYTES:
    case LOWER_LOAD_ELEMENT: return true;
    default: return intrinsic_is_pure(call->intrinsic->row);
    }
}

static bool is_pointless(const Expr *expr);

// A conversion in an operand is likely not written in the source.
static bool is_pointless_operand(const Expr *expr) {
    return is_pointless(expr->kind == EXPR_CONVERT ? expr->operands[0] : expr);
}

static bool is_pointless(const Expr *expr) {
    if (expr->type->kind == TYPE_VOID)
        return false;
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_POSTFIX:
    case EXPR_CALL:
    case EXPR_NEW:
    case EXPR_TEXEL: return false;
    case EXPR_CONVERT:
    case EXPR_CONSTRUCT: // an assignment to a cast becomes the cast of an assignment
        return !expr->operand_count || expr->operands[0]->kind != EXPR_ASSIGN;
    case EXPR_INTRINSIC: return only_reads(expr);
    case EXPR_INDEX: return type_is_struct_or_array(expr->operands[0]->type);
    case EXPR_SEQUENCE: return expr->operands[1]->kind != EXPR_CONSTANT && is_pointless(expr->operands[1]);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: return is_pointless_operand(expr->operands[1]) && is_pointless_operand(expr->operands[2]);
    case EXPR_BINARY:
        return (expr->operation != TOKEN_AND && expr->operation != TOKEN_OR) ||
               (is_pointless_operand(expr->operands[0]) && is_pointless_operand(expr->operands[1]));
    default: return true;
    }
}

// Folding may have dropped an operand that has effects, as in `false && f()`.
static bool may_hide_effects(const Token *token, const Token *end) {
    while (token < end && token->kind != TOKEN_AND && token->kind != TOKEN_OR && token->kind != TOKEN_QUESTION)
        token++;
    return token < end;
}

// A macro may be meant both as a statement and for its value.
static bool is_outside_macro_bodies(SourceMap *sources, const Token *subject, const Token *start) {
    return !source_map_is_in_macro_body(sources, subject->location) &&
           !source_map_is_in_macro_body(sources, start->location);
}

void warn_of_unused_result(const Parser *parser, const Token *start, const Expr *expr) {
    if (!is_pointless(expr) || (expr->kind == EXPR_CONSTANT && expr->is_after_comma) ||
        (expr->kind != EXPR_BINARY && expr->kind != EXPR_SELECT && may_hide_effects(start, parser->token)))
        return;
    const Token *subject = token_at(parser, expr->location);
    if (subject->kind >= TOKEN_LESS && subject->kind <= TOKEN_NOT_EQUAL && !is_bracketed(start, subject))
        warn_where(parser, "unused-comparison", is_outside_macro_bodies, subject, start,
                   "the result of this comparison is not used%s",
                   subject->kind == TOKEN_EQUAL ? "; did you mean '='?" : "");
    else
        warn_where(parser, "unused-value", is_outside_macro_bodies, subject, start, "the result of this %s is not used",
                   expr->kind == EXPR_INTRINSIC ? "call" : "expression");
}

static bool is_unused(const Variable *variable) {
    return variable && variable->declared.name && !variable->is_referenced &&
           !find_attribute(variable->declared.attributes, "maybe_unused");
}

static void warn_of_unused_locals(const Parser *parser, const Statement *statement) {
    for (; statement; statement = statement->next) {
        if (statement->kind == STATEMENT_DECLARATION && is_unused(statement->variable) &&
            !type_is_object(statement->variable->declared.type, OBJECT_RAY_QUERY)) {
            Parser there = parser_after(parser, statement->location);
            if (is_asked_for(&there, "unused-variable"))
                warn(&there, "unused-variable", statement->location, "the variable '%s' is never used",
                     statement->variable->declared.name->text);
        }
        warn_of_unused_locals(parser, statement->body);
        if (statement->kind == STATEMENT_IF)
            warn_of_unused_locals(parser, statement->otherwise);
    }
}

void warn_of_unused_variables(const Parser *parser, const FunctionDecl *function) {
    FOR_EACH(Variable *const, parameter, function->parameters) {
        if (is_unused(*parameter) && is_asked_for(parser, "unused-parameter"))
            warn(parser, "unused-parameter", (*parameter)->declared.location, "the parameter '%s' is never used",
                 (*parameter)->declared.name->text);
    }
    warn_of_unused_locals(parser, function->body);
}

void warn_of_unused_alias(const Parser *parser, const Declared *alias) {
    if (!is_asked_for(parser, "unused-local-typedef") || alias->attributes)
        return;
    const Token *token = parser->token;
    for (int depth = 0; token->kind != TOKEN_END && depth >= 0; depth += brace_step(token++))
        if (token->symbol == alias->name)
            return;
    warn(parser, "unused-local-typedef", alias->location, "the type '%s' is never used", alias->name->text);
}

// A template that is never used is never read, so a name counts as used if any other token has it.
static bool is_named_once(const Map *counts, const Declared *declared) {
    const uint32_t *count = map_get(counts, BYTES_OF(declared->name));
    return count && *count == 1;
}

static Map count_names(const Parser *parser) {
    Map counts = {.arena = parser->arena};
    FOR_EACH(const Token, token, parser->unit->tokens) {
        if (token->kind != TOKEN_IDENTIFIER)
            continue;
        MapEntry *entry = map_entry(&counts, BYTES_OF(token->symbol));
        entry->value = entry->value ? entry->value : NEW(parser->arena, uint32_t);
        ++*(uint32_t *)entry->value;
    }
    return counts;
}

// A header's declarations may be for its other users.
static bool is_own_static(const Parser *parser, const Declared *declared, Location end) {
    return declared->modifiers & MODIFIER_STATIC && declared->location &&
           is_in_same_file(parser->program->sources, declared->location, end) &&
           !find_attribute(declared->attributes, "maybe_unused") && !find_attribute(declared->attributes, "shader");
}

void warn_of_unused_globals(const Parser *parser, Location end) {
    const Program *program = parser->program;
    Map counts = count_names(parser);
    FOR_EACH(Variable *const, variable, program->globals) {
        const Declared *declared = &(*variable)->declared;
        const Expr *initializer = (*variable)->initializer;
        if ((*variable)->kind != VARIABLE_STATIC || (*variable)->is_in_function || (*variable)->is_member ||
            (initializer && initializer->kind != EXPR_CONSTANT) || !is_named_once(&counts, declared) ||
            !is_own_static(parser, declared, end))
            continue;
        Parser there = parser_anywhere_after(parser, declared->location);
        bool is_constant = declared->modifiers & MODIFIER_CONST;
        if (is_constant && is_asked_for(&there, "unused-const-variable"))
            warn(&there, "unused-const-variable", declared->location, "the constant '%s' is never used",
                 declared->name->text);
        if (!is_constant && is_asked_for(&there, "unused-variable"))
            warn(&there, "unused-variable", declared->location, "the variable '%s' is never used",
                 declared->name->text);
    }
    FOR_EACH(FunctionDecl *const, function, program->functions) {
        const Declared *declared = &(*function)->declared;
        bool is_entry = program->job->entry && text_equal(declared->name->text, program->job->entry);
        Parser there = parser_at(parser, (*function)->position, parser->scope);
        if (!is_entry && is_named_once(&counts, declared) && is_own_static(parser, declared, end) &&
            is_asked_for(&there, "unused-function"))
            warn(&there, "unused-function", declared->location, "the function '%s' is never used",
                 declared->name->text);
    }
}
