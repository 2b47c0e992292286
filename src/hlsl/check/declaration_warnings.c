// Declarations that do something else than they seem to.
#include "hlsl/check/templates.h"
#include "hlsl/check/warnings.h"

static Scalar promoted(Scalar scalar) {
    switch (scalar) {
    case SCALAR_MIN10FLOAT: return SCALAR_MIN16FLOAT;
    case SCALAR_MIN12INT: return SCALAR_MIN16INT;
    case SCALAR_SHORT_MIN10FLOAT:
    case SCALAR_SHORT_MIN16FLOAT: return SCALAR_FLOAT16;
    case SCALAR_SHORT_MIN12INT:
    case SCALAR_SHORT_MIN16INT: return SCALAR_INT16;
    case SCALAR_SHORT_MIN16UINT: return SCALAR_UINT16;
    default: return scalar;
    }
}

// DXC warns at each declaration, which makes hundreds of messages. The first for each type is enough for -WX.
void warn_of_promotion(const Parser *parser, const Declared *declared) {
    Scalar scalar = declared->type->scalar;
    if (promoted(scalar) == scalar || parser->unit->told_promotions >> scalar & 1 || !type_is_numeric(declared->type) ||
        declared->type->record || parser->is_tentative || is_in_instance(parser->scope) ||
        is_silenced(parser, "conversion"))
        return;
    parser->unit->told_promotions |= UINT32_C(1) << scalar;
    warn(parser, "conversion", declared->location, "'%s' is promoted to '%s', here and wherever else it is used",
         scalar_info[scalar].name, scalar_info[promoted(scalar)].name);
}

void warn_of_shadowing(Parser *parser, const Declared *declared) {
    const Binding *outer = is_asked_for(parser, "shadow") ? look_up(parser, declared->name) : NULL;
    if (!outer || !outer->location || outer->is_leaked || outer->scope == parser->scope)
        return;
    if (outer->kind == BINDING_VARIABLE ||
        (outer->kind == BINDING_FIELD && (outer->variable || parser->function->self)))
        warn(parser, "shadow", declared->location, "'%s' hides a %s of the same name", declared->name->text,
             outer->scope->kind == SCOPE_BLOCK    ? "local variable"
             : outer->scope->kind == SCOPE_STRUCT ? "member"
                                                  : "global variable");
}

void warn_of_loop_redefinition(const Parser *parser, const Symbol *name, Location location) {
    warn(parser, "for-redefinition", location,
         "'%s' is declared again in this scope, which a loop's variable belongs to before HLSL 2021", name->text);
}

void warn_of_entry_attributes(const Parser *parser, const Declared *function) {
    static const char *const names[] = {
        "clipplanes", "domain",       "earlydepthstencil",   "instance",       "maxtessfactor",     "maxvertexcount",
        "numthreads", "partitioning", "outputcontrolpoints", "outputtopology", "patchconstantfunc", "rootsignature",
        "wavesize"};
    if (parser->program->job->stage != KILN_STAGE_LIBRARY || find_attribute(function->attributes, "shader"))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Attribute *attribute = find_attribute(function->attributes, names[i]);
        if (attribute)
            warn(parser, "misplaced-attributes", attribute->location,
                 "[%s] is ignored, since in a library only a function with [shader] is an entry point", names[i]);
    }
}

void warn_of_declaration_attributes(const Parser *parser, const Declared *declared, bool is_function) {
    warn_of_control_attributes(parser, declared->attributes, 0);
    const Attribute *attribute = is_function ? NULL : find_attribute(declared->attributes, "noinline");
    if (attribute)
        warn(parser, "ignored-attributes", attribute->location,
             "[noinline] is ignored here: it belongs before a function");
}

static bool is_vertex_entry(const HlslJob *job, const Declared *function) {
    const Attribute *shader = find_attribute(function->attributes, "shader");
    return job->stage == KILN_STAGE_LIBRARY
               ? shader && text_equal(attribute_text(shader, 0), "vertex")
               : job->stage == KILN_STAGE_VERTEX && job->entry && text_equal(function->name->text, job->entry);
}

void warn_of_old_positions(const Parser *parser) {
    if (parser->program->options->dx9_compatibility)
        return;
    FOR_EACH(FunctionDecl *const, function, parser->program->functions) {
        const Declared *declared = &(*function)->declared;
        const char *semantic = declared->semantic ? declared->semantic->text : NULL;
        if (!semantic ||
            !(text_equal_ignoring_case(semantic, "POSITION") || text_equal_ignoring_case(semantic, "POSITION0")) ||
            !is_vertex_entry(parser->program->job, declared))
            continue;
        Parser there = parser_at(parser, (*function)->position, parser->scope);
        warn(&there, "dx9-deprecation", declared->location, "'%s' is not a system value; did you mean 'SV_Position'?",
             semantic);
    }
}

void warn_of_empty_declaration(const Parser *parser, const Token *start) {
    for (const Token *token = start; token < parser->token; token++)
        if (word_of(token) >= WORD_STRUCT && word_of(token) <= WORD_ENUM)
            return;
    warn(parser, "missing-declarations", start->location, "this names a type, but declares nothing");
}
