// Ray tracing shaders that do not use a payload as its read() and write() qualifiers say. A shader's uses are listed in
// the order of the source, with those in the functions that it gives its own payload to. Whatever else is handed a
// member, or the whole payload, may read and write it.
#include "hlsl/check/declarations.h"
#include "hlsl/check/warnings.h"
#include "hlsl/intrinsics.h"

typedef enum PayloadEvent {
    PAYLOAD_READ = 1,
    PAYLOAD_WRITE = 2,
    PAYLOAD_HANDED_ON = 4,
    PAYLOAD_TRACED = 8
} PayloadEvent;

enum { MAY_READ = ~PAYLOAD_WRITE, MAY_WRITE = ~PAYLOAD_READ };

typedef struct PayloadUse {
    PayloadEvent event;
    const Variable *payload;
    const Field *field; // NULL for the whole payload
    Location location;
    const void *branch;    // the innermost that holds it; NULL if it always runs
    const Statement *loop; // the outermost, or NULL
    bool is_in_callee;
} PayloadUse;

typedef struct PayloadSearch {
    Parser parser;
    const Variable *incoming; // the shader's own payload, or NULL
    ARRAY(PayloadUse) uses;
    const void *branch;
    const Statement *loop;
    const Variable *alias; // within a callee, the parameter that stands for `incoming`
    ARRAY(const FunctionDecl *) followed;
} PayloadSearch;

// One that stands at the location, so that the pragmas of that place hold.
static const Parser *parser_for(const PayloadSearch *search, Location location) {
    Parser there = parser_anywhere_after(&search->parser, location);
    return arena_copy(there.arena, &there, sizeof there);
}

static bool is_payload(const Type *type) {
    return type->kind == TYPE_STRUCT && type->record->is_ray_payload;
}

static bool traces(const Expr *call) {
    const Intrinsic *row = call->kind == EXPR_INTRINSIC ? call->intrinsic->row : NULL;
    return row && (text_equal(row->name, "TraceRay") || text_equal(row->name, "Invoke"));
}

static void add_uses(PayloadSearch *search, const Expr *expr, PayloadEvent event);

// `expr` names a part of the payload. Using a member's own member is no certain use of all of it.
static void add_use(PayloadSearch *search, const Expr *expr, const Variable *payload, PayloadEvent event) {
    payload = payload == search->alias ? search->incoming : payload;
    PayloadUse use = {event, payload, NULL, expr->location, search->branch, search->loop, search->alias != NULL};
    for (; expr->kind != EXPR_VARIABLE; expr = expr->operands[0]) {
        if (expr->kind == EXPR_INDEX)
            add_uses(search, expr->operands[1], PAYLOAD_READ);
        if (expr->kind == EXPR_MEMBER && !use.field && expr->field->declared.has_payload_access)
            use.field = expr->field;
        else if (expr->kind == EXPR_MEMBER && !use.field)
            use.event = PAYLOAD_HANDED_ON;
    }
    if (!use.field && use.event != PAYLOAD_TRACED)
        use.event = PAYLOAD_HANDED_ON;
    ARRAY_PUSH(search->parser.arena, search->uses, use);
}

static const Variable *payload_named_by(const Expr *expr) {
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE && is_payload(expr->type) ? expr->variable : NULL;
}

static PayloadEvent event_of_operand(const Expr *expr, uint32_t index) {
    if ((expr->kind == EXPR_ASSIGN || expr->kind == EXPR_POSTFIX) && !index)
        return expr->operation == TOKEN_ASSIGN ? PAYLOAD_WRITE : PAYLOAD_HANDED_ON;
    if (traces(expr) && index == expr->operand_count - 1)
        return PAYLOAD_TRACED;
    bool may_write = expr->kind == EXPR_CALL || (expr->kind == EXPR_INTRINSIC && expr->has_effects);
    return may_write ? PAYLOAD_HANDED_ON : PAYLOAD_READ;
}

static void add_statements(PayloadSearch *search, const Statement *statement);

// If that operand is the shader's own payload, adds the callee's uses of it. Each function is followed only once.
static bool follow_call(PayloadSearch *search, const Expr *call, uint32_t index) {
    enum { MOST_FOLLOWED = 64 };
    const FunctionDecl *callee = call->function;
    const Variable *outer = search->alias;
    const Expr *argument = call->operands[index];
    if (argument->kind != EXPR_VARIABLE || argument->variable != (outer ? outer : search->incoming) || callee->self)
        return false;
    if (!callee->is_defined)
        warn(parser_for(search, call->location), "payload-access-call", call->location,
             "'%s' is defined elsewhere, so nothing checks that it keeps to the payload's qualifiers",
             callee->declared.name->text);
    const Variable *parameter = callee->parameters.items[index];
    if (!callee->body || ~parameter->declared.modifiers & (MODIFIER_IN | MODIFIER_OUT) ||
        search->followed.count == MOST_FOLLOWED)
        return false;
    FOR_EACH(const FunctionDecl *, earlier, search->followed)
        if (*earlier == callee)
            return false;
    ARRAY_PUSH(search->parser.arena, search->followed, callee);
    search->alias = parameter;
    add_statements(search, callee->body);
    search->alias = outer;
    return true;
}

static void add_uses(PayloadSearch *search, const Expr *expr, PayloadEvent event) {
    const Variable *payload = expr ? payload_named_by(expr) : NULL;
    if (payload)
        add_use(search, expr, payload, event);
    for (uint32_t i = 0; expr && !payload && i < expr->operand_count; i++) {
        if (expr->kind != EXPR_CALL || !follow_call(search, expr, i))
            add_uses(search, expr->operands[i], event_of_operand(expr, i));
    }
}

static void add_branch(PayloadSearch *search, const Statement *body, bool always_runs) {
    const void *outer = search->branch;
    search->branch = always_runs ? outer : body;
    add_statements(search, body);
    search->branch = outer;
}

static void add_statement(PayloadSearch *search, const Statement *statement) {
    const Expr *value = statement->value;
    bool is_settled = !value || value->kind == EXPR_CONSTANT, is_true = !value || (is_settled && value->values[0].bits);
    const Statement *outer_loop = search->loop;
    if (!outer_loop && (statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_DO))
        search->loop = statement;
    if (statement->kind == STATEMENT_CASE)
        search->branch = statement;
    add_uses(search, statement->kind == STATEMENT_DECLARATION ? statement->variable->initializer : value, PAYLOAD_READ);
    if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_FOR) {
        if (is_true || !is_settled)
            add_branch(search, statement->body, is_settled);
        if (statement->kind == STATEMENT_FOR)
            add_uses(search, statement->step, PAYLOAD_READ);
        else if (!is_true)
            add_branch(search, statement->otherwise, is_settled);
    } else if (statement->body) {
        add_branch(search, statement->body, true);
    }
    search->loop = outer_loop;
}

static void add_statements(PayloadSearch *search, const Statement *statement) {
    for (; statement; statement = statement->next)
        add_statement(search, statement);
}

typedef struct PayloadMember {
    const PayloadSearch *search;
    const Variable *payload;
    const Field *field;
    const PayloadUse *first, *end;
} PayloadMember;

// The first use of the member from `use` on that is one of these events, or `end`.
static const PayloadUse *next_use(const PayloadMember *member, const PayloadUse *use, int events) {
    while (use < member->end &&
           !(use->event & events && use->payload == member->payload && (!use->field || use->field == member->field)))
        use++;
    return use;
}

static const PayloadUse *last_write(const PayloadMember *member) {
    const PayloadUse *last = member->end;
    for (const PayloadUse *use = member->first; (use = next_use(member, use, PAYLOAD_WRITE)) < member->end; use++)
        last = use;
    return last;
}

static bool is_always_written(const PayloadMember *member) {
    const PayloadUse *use = next_use(member, member->first, MAY_WRITE);
    while (use < member->end && use->branch && use->event == PAYLOAD_WRITE)
        use = next_use(member, use + 1, MAY_WRITE);
    return use < member->end;
}

static void check_incoming(const PayloadMember *member, PayloadStage stage) {
    const Declared *declared = &member->field->declared;
    const char *name = declared->name->text, *stage_name = payload_stage_name(stage);
    const PayloadUse *write = last_write(member), *first = next_use(member, member->first, MAY_READ | MAY_WRITE);
    bool may_read = payload_stage_reads(declared, stage), may_write = payload_stage_writes(declared, stage);
    if (!may_write && write < member->end)
        warn(parser_for(member->search, write->location), "payload-access-shader", write->location,
             "'%s' lacks write(%s), so this value is dropped", name, stage_name);
    if (!may_read && first < member->end && first->event == PAYLOAD_READ)
        warn(parser_for(member->search, first->location), "payload-access-shader", first->location,
             "'%s' lacks read(%s), so it has no value here", name, stage_name);
    bool has_earlier_value =
        payload_stage_writes(declared, PAYLOAD_CALLER) || payload_stage_writes(declared, PAYLOAD_ANY_HIT);
    if (may_write && !may_read && has_earlier_value && !is_always_written(member))
        warn(parser_for(member->search, member->payload->declared.location), "payload-access-shader",
             member->payload->declared.location,
             "'%s' has write(%s) without read(%s), so its earlier value is lost; write it outside any branch", name,
             stage_name, stage_name);
}

// Whether control can pass from the one use to the other, as far as their branches tell. Around a trace, DXC does not
// look into other functions.
static bool is_on_one_path(const PayloadUse *earlier, const PayloadUse *later) {
    return (!earlier->branch || earlier->branch == later->branch) && !earlier->is_in_callee && !later->is_in_callee;
}

static void check_before_trace(const PayloadMember *member, const PayloadUse *trace) {
    const Declared *declared = &member->field->declared;
    const PayloadUse *write = next_use(member, member->first, PAYLOAD_WRITE);
    bool is_initialized = member->payload->initializer && member->field->owner == member->payload->declared.type;
    if (!payload_stage_writes(declared, PAYLOAD_CALLER)) {
        if (is_initialized || (write < trace && is_on_one_path(write, trace)))
            warn(parser_for(member->search, trace->location), "payload-access-trace", trace->location,
                 "'%s' lacks write(caller), so the value that it was given is dropped here", declared->name->text);
        return;
    }
    const PayloadUse *later = next_use(member, trace + 1, MAY_WRITE);
    bool is_written_in_loop = trace->loop && later < member->end && later->loop == trace->loop;
    if (!member->payload->initializer && next_use(member, member->first, MAY_WRITE) == trace && !is_written_in_loop)
        warn(parser_for(member->search, trace->location), "payload-access-trace", trace->location,
             "'%s' has write(caller), but is given no value before this", declared->name->text);
}

static void check_after_trace(const PayloadMember *member, const PayloadUse *trace) {
    const Declared *declared = &member->field->declared;
    const PayloadUse *next = next_use(member, trace + 1, MAY_READ | MAY_WRITE);
    if (!payload_stage_reads(declared, PAYLOAD_CALLER)) {
        if (!trace->loop && next < member->end && next->event == PAYLOAD_READ && is_on_one_path(trace, next))
            warn(parser_for(member->search, next->location), "payload-access-trace", next->location,
                 "'%s' lacks read(caller), so it has no value here", declared->name->text);
        return;
    }
    bool is_read_in_loop = trace->loop && next_use(member, member->first, MAY_READ) < trace;
    if (!is_read_in_loop && next_use(member, trace + 1, MAY_READ) == member->end)
        warn(parser_for(member->search, trace->location), "payload-access-perf", trace->location,
             "'%s' has read(caller), but is not read after this, so it takes room for nothing", declared->name->text);
}

// `trace` is NULL for the payload that comes into a shader of that stage.
static void check_members(PayloadMember member, const Type *type, const PayloadUse *trace, PayloadStage stage) {
    FOR_EACH(Field *const, field, type->record->fields) {
        member.field = *field;
        if ((*field)->is_base)
            continue;
        if (is_payload((*field)->declared.type)) {
            check_members(member, (*field)->declared.type, trace, stage);
        } else if (trace && (*field)->declared.has_payload_access) {
            check_before_trace(&member, trace);
            check_after_trace(&member, trace);
        } else if ((*field)->declared.has_payload_access) {
            check_incoming(&member, stage);
        }
    }
}

static void check_shader(const Parser *parser, const FunctionDecl *function, PayloadStage stage) {
    PayloadSearch search = {.parser = *parser};
    const Variable *first = function->parameters.count ? function->parameters.items[0] : NULL;
    search.incoming = stage != PAYLOAD_CALLER && first && is_payload(first->declared.type) ? first : NULL;
    add_statements(&search, function->body);
    ARRAY_RESERVE(parser->arena, search.uses, 1);
    PayloadMember member = {&search, search.incoming, NULL, search.uses.items, search.uses.items + search.uses.count};
    if (search.incoming)
        check_members(member, first->declared.type, NULL, stage);
    FOR_EACH(const PayloadUse, use, search.uses) {
        member.payload = use->payload;
        if (use->event == PAYLOAD_TRACED && !use->field && !use->is_in_callee)
            check_members(member, use->payload->declared.type, use, PAYLOAD_CALLER);
    }
}

void warn_of_payload_access(const Parser *parser) {
    const Program *program = parser->program;
    if (program->job->stage != KILN_STAGE_LIBRARY || !has_payload_qualifiers(program->options))
        return;
    FOR_EACH(FunctionDecl *const, function, program->functions) {
        const Attribute *shader = find_attribute((*function)->declared.attributes, "shader");
        for (PayloadStage stage = 0; shader && (*function)->body && stage < PAYLOAD_STAGE_COUNT; stage++)
            if (text_equal(attribute_text(shader, 0),
                           stage == PAYLOAD_CALLER ? "raygeneration" : payload_stage_name(stage)))
                check_shader(parser, *function, stage);
    }
}
