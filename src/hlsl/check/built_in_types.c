// The types that the language names itself, with their template arguments.
#include "hlsl/check/calls.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/type_names.h"

enum { MOST_COMPONENTS = 1024 };

// The arguments of a built-in template.
typedef struct BuiltInUse {
    Parser *parser;
    const Name *name;
    TemplateArguments arguments;
} BuiltInUse;

static void require_at_most(const BuiltInUse *use, uint32_t count) {
    if (use->arguments.count > count)
        fail_at(use->parser, use->name->location, "too many template arguments for '%s' [template-argument-count]",
                use->name->symbol->text);
}

static Type *type_argument(const BuiltInUse *use, Type *fallback) {
    if (!use->arguments.count && fallback)
        return fallback;
    if (!use->arguments.count || use->arguments.items[0].is_number)
        fail_at(use->parser, use->name->location, "'%s' needs a type as its first argument [template-argument]",
                use->name->symbol->text);
    return use->arguments.items[0].type;
}

static uint32_t number_argument(const BuiltInUse *use, uint32_t index, uint32_t fallback, uint32_t least,
                                uint32_t most) {
    const TemplateArgument *argument = index < use->arguments.count ? &use->arguments.items[index] : NULL;
    uint64_t number = argument ? argument->number.bits : fallback;
    if ((argument && !argument->is_number) || number < least || number > most)
        fail_at(use->parser, use->name->location,
                "argument %u of '%s' must be a number from %u to %u [template-argument]", index + 1,
                use->name->symbol->text, least, most);
    return (uint32_t)number;
}

static Type *vector_or_matrix(const BuiltInUse *use, TypeKind kind) {
    Parser *parser = use->parser;
    require_at_most(use, kind == TYPE_MATRIX ? 3 : 2);
    Type *element = type_argument(use, type_scalar(parser->types, SCALAR_FLOAT));
    if (element->kind != TYPE_SCALAR)
        fail_at(parser, use->name->location, "a %s cannot hold '%s' [vector-element]", use->name->symbol->text,
                name_of(parser, element));
    bool may_be_long = kind == TYPE_VECTOR && model_at_least(parser->program, SHADER_MODEL_6(9));
    uint32_t first = number_argument(use, 1, 4, 1, may_be_long ? MOST_COMPONENTS : 4);
    if (first > 4)
        return type_long_vector(parser->types, element->scalar, first);
    return kind == TYPE_VECTOR
               ? type_vector(parser->types, element->scalar, first)
               : type_numeric(parser->types, element->scalar, kind, first, number_argument(use, 2, 4, 1, 4));
}

static Type *texel_argument(const BuiltInUse *use, const ObjectInfo *object) {
    enum { MOST_TEXEL_BITS = 128 };
    Parser *parser = use->parser;
    Location location = use->name->location;
    bool has_default =
        object->register_class == 't' &&
        (!(object->flags & OBJECT_MULTISAMPLED) || object->form == SpvDimSubpassData || object->flags & OBJECT_IN_VK);
    if (!use->arguments.count && !has_default)
        refuse_as_dxc(parser, location, "the template '%s' needs arguments [missing-template-arguments]", object->name);
    Type *texel = type_argument(use, type_vector(parser->types, SCALAR_FLOAT, 4));
    require_complete(parser, texel, location);
    if (!type_is_numeric(texel) || texel->leaf_count > 4)
        fail_at(parser, location, "the elements of '%s' must be scalars, or vectors of up to four [texel-type]",
                object->name);
    if (texel->kind == TYPE_MATRIX || texel->leaf_count * scalar_info[texel->scalar].bits > MOST_TEXEL_BITS)
        refuse_as_dxc(parser, location,
                      "the elements of '%s' cannot be matrices, nor larger than 16 bytes [texel-type]", object->name);
    return texel;
}

// Any number that has 32 bits, with or without a sign.
static uint32_t sample_count_argument(const BuiltInUse *use) {
    const TemplateArgument *count = use->arguments.count > 1 ? &use->arguments.items[1] : NULL;
    bool is_negative = count && count->is_number && count->number.integer < 0;
    return is_negative ? (uint32_t)count->number.bits : number_argument(use, 1, 0, 0, UINT32_MAX);
}

// The ray flags go into the low 16 bits, and the query's own flags into the high 16.
static uint32_t ray_query_flags(const BuiltInUse *use) {
    uint32_t ray = number_argument(use, 0, 0, 0, UINT16_MAX), query = number_argument(use, 1, 0, 0, UINT16_MAX);
    const Parser *parser = use->parser;
    if (ray & SpvRayFlagsForceOpacityMicromap2StateEXTMask && !(query & QUERY_ALLOWS_OPACITY_MICROMAPS) &&
        !is_silenced(parser, "hlsl-rayquery-flags"))
        refuse_as_dxc(parser, use->name->location,
                      "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS [ray-query-flags]");
    return ray | query << 16;
}

static Type *data_argument(const BuiltInUse *use, const ObjectInfo *object) {
    Parser *parser = use->parser;
    Type *element = type_argument(use, NULL);
    bool may_be_open = // a struct may point to itself
        object->class == OBJECT_BUFFER_POINTER && element->kind == TYPE_STRUCT && !element->record->origin;
    if (!may_be_open)
        require_complete(parser, element, use->name->location);
    if (type_is_unsized(element) && object->class != OBJECT_BUFFER_POINTER)
        fail_at(parser, use->name->location, "an array in a '%s' needs a length [missing-array-length]", object->name);
    if (object->class == OBJECT_CONSTANT_BUFFER || !object->register_class)
        refuse_long_vectors(parser, element, use->name->location);
    if (object->class == OBJECT_CONSTANT_BUFFER)
        refuse_hit_objects(parser, element, use->name->location);
    // For Direct3D a constant buffer is split. As in DXC, a buffer of plain resources is refused only if it is used.
    bool is_allowed = object->class == OBJECT_CONSTANT_BUFFER || (object->register_class && type_is_resource(element));
    if (element->has_objects && !(is_allowed && parser->target->splits_resource_structs))
        fail_at(parser, use->name->location, "a '%s' cannot hold resources [buffer-element]", object->name);
    if (object->class == OBJECT_CONSTANT_BUFFER && element->kind != TYPE_STRUCT)
        fail_at(parser, use->name->location, "a '%s' must hold a struct [buffer-element]", object->name);
    return element;
}

// For Direct3D, DXC ignores modifiers and pragmas on a buffer's matrices, and heeds only -Zpr.
static bool has_row_major_elements(const BuiltInUse *use) {
    const HlslOptions *options = use->parser->program->options;
    return options->target->orders_elements_by_flag
               ? options->row_major
               : with_matrix_order(use->parser, use->arguments.items[0].modifiers) & MODIFIER_ROW_MAJOR;
}

static Type *object_type(const BuiltInUse *use, const ObjectInfo *object) {
    Parser *parser = use->parser;
    Type *element = NULL;
    uint32_t number = 0, count = 0;
    bool row_major = false;
    switch (object->class) {
    case OBJECT_IMAGE:
        element =
            object->flags & OBJECT_FEEDBACK ? type_scalar(parser->types, SCALAR_UINT) : texel_argument(use, object);
        count = object->flags & OBJECT_MULTISAMPLED ? 2 : 1;
        if (object->flags & OBJECT_FEEDBACK)
            number = number_argument(use, 0, UINT32_MAX, 0, 1);
        else if (parser->target->keeps_sample_counts && count > 1)
            number = sample_count_argument(use);
        break;
    case OBJECT_RAY_QUERY:
        number = ray_query_flags(use);
        count = 2;
        break;
    case OBJECT_PATCH:
    case OBJECT_BUFFER_POINTER:
        element = data_argument(use, object);
        number = number_argument(use, 1, object->class == OBJECT_PATCH ? UINT32_MAX : 0, 0, INT32_MAX);
        count = 2;
        break;
    case OBJECT_STRUCTURED_BUFFER:
    case OBJECT_APPEND_BUFFER:
    case OBJECT_CONSUME_BUFFER:
    case OBJECT_CONSTANT_BUFFER:
    case OBJECT_STREAM:
        element = data_argument(use, object);
        row_major = type_without_arrays(element)->kind == TYPE_MATRIX && has_row_major_elements(use);
        count = 1;
        break;
    default: break;
    }
    require_at_most(use, count);
    return type_object(parser->types, object, element, number, row_major);
}

static Type *parse_lower_case_type(Parser *parser, const Name *name) {
    const char *text = name->symbol->text;
    if (text_equal(text, "vector") || text_equal(text, "matrix"))
        return vector_or_matrix(&(BuiltInUse){parser, name, parse_template_arguments(parser)},
                                text[0] == 'v' ? TYPE_VECTOR : TYPE_MATRIX);
    return text_equal(text, "string") ? &parser->types->string_type : built_in_alias(parser, name->symbol);
}

// Unlike that of C++, DXC's std::is_same lets its second argument add a const.
static Type *is_same(const BuiltInUse *use) {
    const TemplateArgument *pair = use->arguments.items;
    if (use->arguments.count != 2 || pair[0].is_number || pair[1].is_number)
        fail_at(use->parser, use->name->location, "std::is_same takes two types [template-argument]");
    bool loses_const = pair[0].modifiers & ~pair[1].modifiers & MODIFIER_CONST;
    return truth_type(use->parser, pair[0].type == pair[1].type && !loses_const);
}

Type *parse_built_in_type(Parser *parser, Name *name) {
    if (name->qualifier == parser->unit->std)
        return text_equal(name->symbol->text, "is_same")
                   ? is_same(&(BuiltInUse){parser, name, parse_template_arguments(parser)})
                   : NULL;
    Meaning meaning = meaning_of(name->symbol);
    bool in_vk = name->qualifier == parser->unit->vk;
    if (meaning.word == WORD_NUMERIC_TYPE)
        return numeric_type_named(parser, name->symbol);
    if (meaning.word != WORD_OBJECT_TYPE) {
        Type *type = in_vk ? NULL : parse_lower_case_type(parser, name);
        bool sees_vk = in_vk || (!name->qualifier && sees_namespace(parser, parser->unit->vk));
        return type || !sees_vk ? type : parse_inline_spirv_type(parser, name);
    }
    const ObjectInfo *object = &object_infos[meaning.detail];
    if (object->flags & OBJECT_IN_VK && !in_vk && !sees_namespace(parser, parser->unit->vk))
        return NULL;
    if (object->class == OBJECT_HIT_OBJECT
            ? name->qualifier != parser->unit->dx && !sees_namespace(parser, parser->unit->dx)
            : name->qualifier == parser->unit->dx)
        return NULL;
    BuiltInUse use = {parser, name, parse_template_arguments(parser)};
    if (object->class == OBJECT_IMAGE && use.arguments.count)
        name->modifiers |= use.arguments.items[0].modifiers & MODIFIER_NORMALIZED;
    return object_type(&use, object);
}
