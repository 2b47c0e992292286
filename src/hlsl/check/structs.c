// Structs, and the declaration of any type that has a Record.
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"

static Type *record_create(Parser *parser, TypeKind kind, const char *name, Location location, Scope *parent) {
    Type *type = type_create(parser->types, (Type){.kind = kind});
    type->record = NEW(parser->arena, Record);
    *type->record = (Record){.name = name,
                             .location = location,
                             .scope = scope_create(parser, parent, SCOPE_STRUCT),
                             .options = parser->program->options};
    type->record->scope->owner = type;
    if (kind == TYPE_SCALAR) { // an enumeration is usable at once, since an error may cut its declaration short
        type->scalar = SCALAR_INT;
        type->rows = type->columns = type->leaf_count = 1;
    }
    return type;
}

Type *struct_create(Parser *parser, const char *name, Location location, Scope *parent) {
    return record_create(parser, TYPE_STRUCT, name, location, parent);
}

static Scalar packed_as(const Type *type) {
    return type->record && scalar_info[type->scalar].bits == 32 ? SCALAR_INT : type->scalar;
}

// For Vulkan DXC packs only bit-fields of one type, with enumerations as ints, and for Direct3D any of one size.
static bool shares_word(const Parser *parser, const Field *last, const Field *field) {
    const Type *type = field->declared.type;
    int bits = scalar_info[type->scalar].bits;
    if (!last->bit_width || last->bit_offset + last->bit_width + field->bit_width > bits)
        return false;
    return parser->target->has_c_bit_fields ? scalar_info[last->word->scalar].bits == bits
                                            : packed_as(last->word) == packed_as(type);
}

Field *struct_add_field(Parser *parser, Type *type, Declared declared, uint32_t bit_width) {
    Record *record = type->record;
    declared.modifiers = with_matrix_order(parser, declared.modifiers);
    Field *field = NEW(parser->arena, Field);
    *field = (Field){.declared = declared, .owner = type, .bit_width = bit_width, .first_leaf = type->leaf_count};
    const Field *last = record->fields.count ? ARRAY_LAST(record->fields) : NULL;
    if (bit_width && !record->is_word_ended && last && shares_word(parser, last, field))
        field->bit_offset = last->bit_offset + last->bit_width;
    else
        record->member_count++;
    field->word = field->bit_offset ? last->word : declared.type;
    record->is_word_ended = false;
    field->member = record->member_count - 1;
    ARRAY_PUSH(parser->arena, record->fields, field);
    const Record *inner = type_without_arrays(declared.type)->record;
    record->has_precise_members |= declared.modifiers & MODIFIER_PRECISE || (inner && inner->has_precise_members);
    type->has_bit_fields |= declared.type->has_bit_fields || bit_width;
    type->leaf_count += declared.type->leaf_count;
    type->has_objects |= declared.type->has_objects;
    type->is_stored_apart |= declared.type->is_stored_apart;
    type->has_odd_leaves |= declared.type->has_odd_leaves || bit_width;
    type->has_long_vectors |= declared.type->has_long_vectors;
    type->has_arrays |= declared.type->has_arrays;
    type->part_count += type_parts(declared.type);
    type->depth = MAX(type->depth, declared.type->depth + 1);
    require_room(parser, declared.type, type->part_count, declared.location);
    if (record->fields.count > MOST_LISTED)
        fail_for_limit(parser, declared.location, "members", MOST_LISTED);
    return field;
}

static uint32_t parse_bit_width(Parser *parser, const Declared *declared) {
    if (!accept(parser, TOKEN_COLON))
        return 0;
    if (!version_at_least(parser->program, 2021))
        fail_at(parser, declared->location, "bit-fields need HLSL 2021 [language-version]");
    const Type *type = declared->type;
    if (type->kind != TYPE_SCALAR || scalar_is_float(type->scalar))
        fail_at(parser, declared->location, "a bit-field must be an integer [bit-field-type]");
    int64_t width = parse_integer_constant(parser);
    if (width < 1 || width > scalar_info[type->scalar].bits)
        fail_at(parser, declared->location, "the width of this bit-field must be from 1 to %u [bit-field-width]",
                scalar_info[type->scalar].bits);
    return (uint32_t)width;
}

// A name after the colon is a semantic, even if it is also that of a constant.
static void warn_of_named_width(Parser *parser, const Declared *declared) {
    bool may_be_bits =
        declared->semantic && declared->type->kind == TYPE_SCALAR && !scalar_is_float(declared->type->scalar);
    const Binding *binding = may_be_bits ? look_up(parser, declared->semantic) : NULL;
    const Type *type = binding && binding->kind == BINDING_VARIABLE ? binding->variable->declared.type : NULL;
    if (type && type->kind == TYPE_SCALAR && !scalar_is_float(type->scalar))
        warn(parser, "semantic-identifier-collision", declared->location,
             "'%s' is taken as a semantic; put it in parentheses to make a bit-field", declared->semantic->text);
}

static void parse_field(Parser *parser, Type *type, Declared declared) {
    declared.type = parse_array_lengths(parser, declared.type);
    require_complete(parser, declared.type, declared.location);
    if (type_is_unsized(declared.type))
        fail_at(parser, declared.location, "the array '%s' needs a length [missing-array-length]", declared.name->text);
    check_modifiers(parser, &declared, DECLARING_FIELD);
    if (type->record->is_interface)
        fail_at(parser, declared.location, "an interface can hold only functions [invalid-interface]");
    parse_annotations(parser, &declared);
    warn_of_named_width(parser, &declared);
    declared.slot = (Register){0};
    uint32_t bit_width = parse_bit_width(parser, &declared);
    parse_annotations(parser, &declared);
    if (bit_width && (declared.semantic || declared.has_payload_access))
        refuse_as_dxc(parser, declared.location,
                      "a bit-field cannot have a semantic or a qualifier [misplaced-annotation]");
    check_payload_access(parser, &declared);
    if (at(parser, TOKEN_ASSIGN))
        fail_at(parser, here(parser), "a member cannot have a default value [member-default]");
    scope_declare(parser, type->record->scope, declared.name, declared.location, BINDING_FIELD)->field =
        struct_add_field(parser, type, declared, bit_width);
}

// A bit-field with no name. A width of 0 ends the word.
static void parse_padding(Parser *parser, Type *type, Declared declared) {
    declared.location = here(parser);
    if (declared.type->kind != TYPE_SCALAR && is_name(parser->token + 1)) // a semantic, with no member before it
        expect_name(parser);
    declared.name = intern(parser, "padding");
    if (parser->token[1].kind == TOKEN_NUMBER && text_equal(parser->token[1].symbol->text, "0")) {
        parser->token += 2;
        type->record->is_word_ended = parser->target->has_c_bit_fields; // for Vulkan, DXC passes over it
        return;
    }
    struct_add_field(parser, type, declared, parse_bit_width(parser, &declared));
}

static void declare_members_of(Parser *parser, Scope *scope, const Record *record) {
    FOR_EACH(Field *const, field, record->fields) {
        const Declared *declared = &(*field)->declared;
        if (declared->type->record && declared->type->record->holder)
            declare_members_of(parser, scope, declared->type->record);
        else if (scope_find_own(parser, record->scope, declared->name))
            scope_declare(parser, scope, declared->name, declared->location, BINDING_FIELD)->field = *field;
    }
}

static void add_anonymous_struct(Parser *parser, Type *type, Declared declared) {
    Record *inner = declared.type->record;
    declared.name = intern(parser, text_format(parser->arena, "anonymous%u", type->record->fields.count));
    declared.location = inner->location;
    inner->holder = struct_add_field(parser, type, declared, 0);
    declare_members_of(parser, type->record->scope, inner);
}

// member := attributes (template | alias | type [function | fields | static variables] ';')
static void parse_struct_member(Parser *parser, void *type) {
    if (accept(parser, TOKEN_SEMICOLON) || try_alias_or_assertion(parser))
        return;
    Declared base = {.attributes = parse_attributes(parser, NULL)};
    if (word_of(parser->token) == WORD_TEMPLATE) {
        parse_template(parser);
        return;
    }
    if (word_of(parser->token) == WORD_OPERATOR)
        fail_at(parser, here(parser), "HLSL has no conversion operators [operator-overload]");
    base.modifiers = parse_modifiers(parser);
    base.attributes = parse_attributes(parser, base.attributes);
    const Token *start = parser->token;
    parse_type(parser, &base);
    if (at(parser, TOKEN_SEMICOLON))
        warn_of_empty_declaration(parser, start);
    if (at(parser, TOKEN_OPEN_PAREN) && base.type == type)
        fail_at(parser, here(parser), "HLSL has no constructors [no-constructor]");
    if (at(parser, TOKEN_SEMICOLON) && base.type->kind == TYPE_STRUCT && base.type->record->is_anonymous)
        add_anonymous_struct(parser, type, base);
    for (bool has_ended = accept_end_after_type(parser); !has_ended; has_ended = accept_declaration_end(parser)) {
        Declared declared = base;
        if (at(parser, TOKEN_COLON)) {
            parse_padding(parser, type, declared);
            continue;
        }
        Scope *scope = parse_declarator_name(parser, &declared);
        if (at(parser, TOKEN_OPEN_PAREN)) {
            if (parse_function(parser, declared, scope))
                return;
        } else if (declared.modifiers & MODIFIER_STATIC) {
            parse_variable(parser, declared, scope);
        } else {
            parse_field(parser, type, declared);
        }
    }
}

static void parse_base(Parser *parser, Type *type) {
    const Token *start = parser->token;
    Declared base = {.location = here(parser)};
    parse_type(parser, &base);
    require_complete(parser, base.type, base.location);
    if (base.type->kind != TYPE_STRUCT)
        fail_at(parser, base.location, "only a struct can be a base [invalid-base]");
    if (type->record->is_interface)
        refuse_as_dxc(parser, base.location, "an interface cannot have a base [invalid-interface]");
    if (!base.type->record->location)
        refuse_as_dxc(parser, base.location, "a built-in struct cannot be a base [invalid-base]");
    inherit_obligations(parser, type->record, base.type->record);
    if (base.type->record->is_interface)
        return;
    if (type_base(type))
        fail_at(parser, base.location, "a struct can have only one base that is not an interface [invalid-base]");
    struct_add_field(parser, type, base, 0)->is_base = true;
    type->record->scope->has_dependent_base = is_dependent(parser, start);
    ARRAY_PUSH(parser->arena, type->record->scope->imports, base.type->record->scope);
}

static void parse_bases(Parser *parser, void *type) {
    do {
        parse_base(parser, type);
    } while (accept(parser, TOKEN_COMMA));
}

void parse_struct_body(Parser *parser, Type *type) {
    Parser inner = *parser;
    inner.scope = type->record->scope;
    inner.function = NULL;
    inner.switch_statement = NULL;
    inner.struct_depth++;
    if (accept(&inner, TOKEN_COLON) && !attempt(&inner, parse_bases, type))
        recover_from_base(&inner, type->record);
    parse_declarations(&inner, parse_struct_member, type);
    settle_obligations(parser, type->record);
    type->record->is_complete = true;
    parser->token = inner.token;
}

Type *declare_record(Parser *parser, TypeKind kind, Symbol *name, Location location) {
    Scope *scope = declaring_scope(parser);
    Binding *binding = name ? scope_find_own(parser, scope, name) : NULL;
    if (binding && binding->kind == BINDING_TYPE && binding->type->record && binding->type->kind == kind &&
        (!binding->type->record->is_complete || at(parser, TOKEN_SEMICOLON))) {
        mention_declaration(parser, MENTION_BINDING, name, location, binding);
        return binding->type;
    }
    Type *type = record_create(parser, kind, name ? name->text : "anonymous", location, parser->scope);
    type->record->is_anonymous = !name;
    if (name)
        scope_declare(parser, scope, name, location, BINDING_TYPE)->type = type;
    return type;
}

Type *try_elaborated_type(Parser *parser) {
    TokenKind next = is_name(parser->token) ? parser->token[1].kind : TOKEN_OPEN_BRACE;
    const Binding *known = next == TOKEN_IDENTIFIER ? look_up(parser, parser->token->symbol) : NULL;
    if (known && known->hidden) {
        parser->token++;
        return known->hidden;
    }
    bool is_new = next == TOKEN_IDENTIFIER && !known && word_of(parser->token - 1) != WORD_ENUM;
    if (next == TOKEN_OPEN_BRACE || next == TOKEN_COLON || next == TOKEN_SEMICOLON || is_new)
        return NULL;
    const Record *record = known && known->kind == BINDING_TYPE ? known->type->record : NULL;
    if (record && known->is_alias)
        refuse_as_dxc(parser, here(parser), "'%s' is an alias, so '%s' cannot come before it [not-a-type]",
                      known->name->text, parser->token[-1].symbol->text);
    Declared declared = {0};
    parse_type(parser, &declared);
    return declared.type;
}

// struct := ('struct' | 'class' | 'interface') attributes [name] [[':' bases] '{' member* '}']
Type *parse_struct(Parser *parser) {
    Word keyword = word_of(parser->token++);
    const Attribute *attributes = parse_attributes(parser, NULL);
    note_requirements(parser, attributes);
    Location location = here(parser);
    Type *type = try_elaborated_type(parser);
    if (type && type->kind != TYPE_STRUCT)
        refuse_as_dxc(parser, location, "'%s' is not a struct [not-a-type]", name_of(parser, type));
    // A qualified name may be that of a struct which is defined outside its scope.
    if (type && (type->kind != TYPE_STRUCT || type->record->is_complete ||
                 !(at(parser, TOKEN_OPEN_BRACE) || at(parser, TOKEN_COLON))))
        return type;
    if (!type)
        type = declare_record(parser, TYPE_STRUCT, is_name(parser->token) ? expect_name(parser) : NULL, location);
    type->record->is_interface = keyword == WORD_INTERFACE;
    type->record->is_class = keyword == WORD_CLASS;
    type->record->is_ray_payload |= find_attribute(attributes, "raypayload") != NULL;
    if (at(parser, TOKEN_OPEN_BRACE) || at(parser, TOKEN_COLON)) {
        parse_struct_body(parser, type);
        if (!parser->struct_depth)
            check_waiting_bodies(parser);
    }
    return type;
}
