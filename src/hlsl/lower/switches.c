// Switches. SPIR-V cannot branch into an if or a loop, so a switch that has a case in one is run from its top instead,
// with a variable that makes it pass over every statement until the chosen case is reached.
#include "hlsl/lower/switches.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

// The cases are numbered from 1 in the source's order.
struct CaseSearch {
    Place sought;    // the number of the chosen case, and 0 once it is reached
    uint32_t passed; // the cases that have been lowered
};

static bool starts_cases(const Statement *statement, const Statement *previous) {
    return statement->kind == STATEMENT_CASE && (!previous || previous->kind != STATEMENT_CASE);
}

// Cases that follow each other share a label. Returns the labels in order.
static Words emit_switch(Lowerer *lowerer, const Statement *statement, Label *merge) {
    Words labels = {0}, operands = {0};
    ARRAY_PUSH(lowerer->arena, operands, lower_value(lowerer, statement->value));
    ARRAY_PUSH(lowerer->arena, operands, merge->id);
    for (const Statement *item = statement->body, *previous = NULL; item; previous = item, item = item->next) {
        if (starts_cases(item, previous))
            ARRAY_PUSH(lowerer->arena, labels, new_label(lowerer).id);
        if (item->kind != STATEMENT_CASE)
            continue;
        if (!item->value) {
            operands.items[1] = ARRAY_LAST(labels);
            continue;
        }
        uint32_t words[2], count = literal_words(item->value->values[0], item->value->type->scalar, words);
        for (uint32_t i = 0; i < count; i++)
            ARRAY_PUSH(lowerer->arena, operands, words[i]);
        ARRAY_PUSH(lowerer->arena, operands, ARRAY_LAST(labels));
    }
    merge->is_reached = operands.items[1] == merge->id;
    emit_effect(lowerer, SpvOpSelectionMerge, OPERANDS(merge->id, selection_control(statement->attributes)));
    emit_terminator(lowerer, SpvOpSwitch, operands.items, operands.count);
    return labels;
}

// A later case may use a variable whose declaration nothing reaches.
static void lower_or_declare(Lowerer *lowerer, const Statement *statement) {
    if (lowerer->block)
        lower_statement(lowerer, statement);
    else if (statement->kind == STATEMENT_DECLARATION && statement->variable->kind == VARIABLE_LOCAL)
        declare_local(lowerer, statement->variable);
}

static void lower_plain_switch(Lowerer *lowerer, const Statement *statement) {
    Label merge = new_label(lowerer), *outer_break = lowerer->break_label;
    const Id *next_label = emit_switch(lowerer, statement, &merge).items;
    const SourcePoint *start = enter_source_block(lowerer, NULL);
    lowerer->break_label = &merge;
    for (const Statement *item = statement->body, *previous = NULL; item; previous = item, item = item->next) {
        if (starts_cases(item, previous)) {
            leave_source_block(lowerer, start);
            Label label = {*next_label++, true};
            emit_branch(lowerer, &label);
            start_block(lowerer, &label);
        } else {
            lower_or_declare(lowerer, item);
        }
    }
    lowerer->break_label = outer_break;
    end_if(lowerer, &merge);
}

typedef ARRAY(const Statement *) Cases;

static void collect_cases(Lowerer *lowerer, const Statement *first, const Statement *end, Cases *cases) {
    for (const Statement *item = first; item != end; item = item->next) {
        if (item->kind == STATEMENT_CASE)
            ARRAY_PUSH(lowerer->arena, *cases, item);
        else if (item->kind != STATEMENT_SWITCH)
            collect_cases(lowerer, item->body, NULL, cases);
        if (item->kind == STATEMENT_IF)
            collect_cases(lowerer, item->otherwise, NULL, cases);
    }
}

static uint32_t count_cases(Lowerer *lowerer, const Statement *first, const Statement *end) {
    Cases cases = {0};
    collect_cases(lowerer, first, end, &cases);
    return cases.count;
}

static Id compare_sought(Lowerer *lowerer, TokenKind operation, uint32_t number) {
    Place sought = lowerer->search->sought;
    return lower_binary(lowerer, operation, sought.type, load(lowerer, sought), constant_uint(lowerer, number));
}

// Whether the chosen case is among the next `count`, or has been reached.
static Id is_sought_within(Lowerer *lowerer, uint32_t count) {
    return compare_sought(lowerer, TOKEN_LESS_EQUAL, lowerer->search->passed + count);
}

Id lower_condition(Lowerer *lowerer, const Statement *statement) {
    if (!lowerer->search)
        return lower_value(lowerer, statement->value);
    Place condition = new_local(lowerer, scalar_type(lowerer, SCALAR_BOOL), NULL);
    store(lowerer, condition, is_sought_within(lowerer, count_cases(lowerer, statement->body, NULL)));
    Label merge = begin_if(lowerer, compare_sought(lowerer, TOKEN_EQUAL, 0));
    store(lowerer, condition, lower_value(lowerer, statement->value));
    end_if(lowerer, &merge);
    return load(lowerer, condition);
}

// Returns the first statement that holds a case, or NULL.
static const Statement *lower_until_case(Lowerer *lowerer, const Statement *item) {
    struct CaseSearch *search = lowerer->search;
    lowerer->search = NULL;
    for (; item && !count_cases(lowerer, item, item->next); item = item->next)
        lower_or_declare(lowerer, item);
    lowerer->search = search;
    return item;
}

void lower_searched_statements(Lowerer *lowerer, const Statement *first) {
    for (const Statement *item = first; item;) {
        uint32_t count = count_cases(lowerer, item, item->next);
        Label merge = begin_if(lowerer, is_sought_within(lowerer, count));
        if (item->kind == STATEMENT_CASE) {
            store(lowerer, lowerer->search->sought, constant_uint(lowerer, 0));
            lowerer->search->passed++;
        } else if (count) {
            lower_statement(lowerer, item);
        }
        item = count ? item->next : lower_until_case(lowerer, item);
        end_if(lowerer, &merge);
    }
}

static Id chosen_case(Lowerer *lowerer, const Expr *selector, Cases cases) {
    Type *number = scalar_type(lowerer, SCALAR_UINT);
    Id value = lower_value(lowerer, selector), chosen = constant_uint(lowerer, UINT32_MAX);
    for (uint32_t i = 0; i < cases.count; i++)
        chosen = cases.items[i]->value ? chosen : constant_uint(lowerer, i + 1);
    for (uint32_t i = 0; i < cases.count; i++) {
        if (!cases.items[i]->value)
            continue;
        Id label = lower_value(lowerer, cases.items[i]->value);
        Id matches = lower_binary(lowerer, TOKEN_EQUAL, selector->type, value, label);
        chosen = emit(lowerer, SpvOpSelect, number, OPERANDS(matches, constant_uint(lowerer, i + 1), chosen));
    }
    return chosen;
}

static void lower_searched_switch(Lowerer *lowerer, const Statement *statement, Cases cases) {
    struct CaseSearch search = {.sought = new_local(lowerer, scalar_type(lowerer, SCALAR_UINT), NULL)};
    store(lowerer, search.sought, chosen_case(lowerer, statement->value, cases));
    Label body = {new_label(lowerer).id, true}, merge = new_label(lowerer), *outer_break = lowerer->break_label;
    emit_effect(lowerer, SpvOpSelectionMerge, OPERANDS(merge.id, SpvSelectionControlMaskNone));
    emit_terminator(lowerer, SpvOpSwitch, OPERANDS(constant_uint(lowerer, 0), body.id));
    start_block(lowerer, &body);
    lowerer->break_label = &merge;
    lowerer->search = &search;
    lower_searched_statements(lowerer, statement->body);
    lowerer->search = NULL;
    lowerer->break_label = outer_break;
    end_if(lowerer, &merge);
}

void lower_switch(Lowerer *lowerer, const Statement *statement) {
    Cases cases = {0};
    collect_cases(lowerer, statement->body, NULL, &cases);
    uint32_t outermost = 0;
    for (const Statement *item = statement->body; item; item = item->next)
        outermost += item->kind == STATEMENT_CASE;
    if (outermost == cases.count)
        lower_plain_switch(lowerer, statement);
    else
        lower_searched_switch(lowerer, statement, cases);
}
