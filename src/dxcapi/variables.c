#include "dxcapi/variables.h"

typedef ARRAY(VariableType) VariableTypes;

struct VariableType {
    const struct VariableTypeMethods *methods;
    TypeDescription description;
    const char *member_name;
    VariableTypes members;
};

struct BufferVariable {
    const struct BufferVariableMethods *methods;
    VariableDescription description;
    VariableType type;
    const ConstantBuffer *buffer;
};

// ID3D12ShaderReflectionType. HLSL has no interfaces or subtypes any more, and DXC takes no two types for equal.
struct VariableTypeMethods {
    ComResult (*describe)(const VariableType *self, TypeDescription *description);
    const VariableType *(*member_at)(const VariableType *self, uint32_t index);
    const VariableType *(*member_named)(const VariableType *self, const char *name);
    const char *(*member_name)(const VariableType *self, uint32_t index);
    ComResult (*is_equal)(const VariableType *self, const VariableType *other);
    const VariableType *(*subtype)(const VariableType *self);
    const VariableType *(*base)(const VariableType *self);
    uint32_t (*interface_count)(const VariableType *self);
    const VariableType *(*interface_at)(const VariableType *self, uint32_t index);
    ComResult (*is_of_type)(const VariableType *self, const VariableType *other);
    ComResult (*implements)(const VariableType *self, const VariableType *other);
};

// ID3D12ShaderReflectionVariable
struct BufferVariableMethods {
    ComResult (*describe)(const BufferVariable *self, VariableDescription *description);
    const VariableType *(*type)(const BufferVariable *self);
    const ConstantBuffer *(*buffer)(const BufferVariable *self);
    uint32_t (*interface_slot)(const BufferVariable *self, uint32_t index);
};

// ID3D12ShaderReflectionConstantBuffer
struct ConstantBufferMethods {
    ComResult (*describe)(const ConstantBuffer *self, BufferDescription *description);
    const BufferVariable *(*variable_at)(const ConstantBuffer *self, uint32_t index);
    const BufferVariable *(*variable_named)(const ConstantBuffer *self, const char *name);
};

static const struct VariableTypeMethods type_methods;
static const struct BufferVariableMethods variable_methods;
static const BufferVariable no_variable = {&variable_methods, .type.methods = &type_methods,
                                           .buffer = &no_constant_buffer};

ComResult give_description(void *destination, const void *description, size_t size) {
    if (!destination)
        return COM_NULL_POINTER;
    memcpy(destination, description, size);
    return COM_OK;
}

static ComResult get_type_description(const VariableType *self, TypeDescription *description) {
    return self == &no_variable.type ? COM_FAILED
                                     : give_description(description, &self->description, sizeof *description);
}

static const VariableType *member_at(const VariableType *self, uint32_t index) {
    return index < self->members.count ? &self->members.items[index] : &no_variable.type;
}

static const VariableType *no_relative(const VariableType *self) {
    return self == &no_variable.type ? self : NULL;
}

static const VariableType *member_named(const VariableType *self, const char *name) {
    FOR_EACH(const VariableType, member, self->members)
        if (name && text_equal(member->member_name, name))
            return member;
    return no_relative(self);
}

static const char *member_name_at(const VariableType *self, uint32_t index) {
    return self == &no_variable.type ? "$Invalid" : member_at(self, index)->member_name;
}

static ComResult compare_types(const VariableType *self, const VariableType *other) {
    (void)other;
    return self == &no_variable.type ? COM_FAILED : COM_FALSE;
}

static uint32_t count_interfaces(const VariableType *self) {
    (void)self;
    return 0;
}

static const VariableType *interface_at(const VariableType *self, uint32_t index) {
    (void)index;
    return no_relative(self);
}

static const struct VariableTypeMethods type_methods = {
    get_type_description, member_at,        member_named, member_name_at, compare_types, no_relative,
    no_relative,          count_interfaces, interface_at, compare_types,  compare_types};

static ComResult get_variable_description(const BufferVariable *self, VariableDescription *description) {
    return self == &no_variable ? COM_FAILED : give_description(description, &self->description, sizeof *description);
}

static const VariableType *type_of_variable(const BufferVariable *self) {
    return &self->type;
}

static const ConstantBuffer *buffer_of_variable(const BufferVariable *self) {
    return self->buffer;
}

static uint32_t interface_slot(const BufferVariable *self, uint32_t index) {
    (void)self, (void)index;
    return UINT32_MAX;
}

static const struct BufferVariableMethods variable_methods = {get_variable_description, type_of_variable,
                                                              buffer_of_variable, interface_slot};

static ComResult get_buffer_description(const ConstantBuffer *self, BufferDescription *description) {
    return self == &no_constant_buffer ? COM_FAILED
                                       : give_description(description, &self->description, sizeof *description);
}

static const BufferVariable *variable_at(const ConstantBuffer *self, uint32_t index) {
    return index < self->description.variable_count ? &self->variables[index] : &no_variable;
}

const BufferVariable *find_buffer_variable(const ConstantBuffer *const *buffers, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count && name; i++)
        for (uint32_t j = 0; j < buffers[i]->description.variable_count; j++)
            if (text_equal(buffers[i]->variables[j].description.name, name))
                return &buffers[i]->variables[j];
    return &no_variable;
}

static const BufferVariable *variable_named(const ConstantBuffer *self, const char *name) {
    return find_buffer_variable(&self, 1, name);
}

static const struct ConstantBufferMethods buffer_methods = {get_buffer_description, variable_at, variable_named};
const ConstantBuffer no_constant_buffer = {.methods = &buffer_methods};

// D3D_SHADER_VARIABLE_CLASS
enum { FORM_SCALAR, FORM_VECTOR, FORM_ROWS, FORM_COLUMNS, FORM_STRUCT = 5, FORM_BIT_FIELD = 8 };

// With D3D_SHADER_VARIABLE_TYPE.
static TypeDescription describe_scalar(ElementType element, bool has_min_precision) {
    static const TypeDescription native[] = {
        {.scalar = 0, .name = ""},          {.scalar = 1, .name = "bool"},      {.scalar = 58, .name = "int16_t"},
        {.scalar = 59, .name = "uint16_t"}, {.scalar = 2, .name = "int"},       {.scalar = 19, .name = "uint"},
        {.scalar = 61, .name = "int64_t"},  {.scalar = 62, .name = "uint64_t"}, {.scalar = 60, .name = "float16_t"},
        {.scalar = 3, .name = "float"},     {.scalar = 39, .name = "double"}};
    static const TypeDescription least[] = {[ELEMENT_INT16] = {.scalar = 56, .name = "min16int"},
                                            [ELEMENT_UINT16] = {.scalar = 57, .name = "min16uint"},
                                            [ELEMENT_FLOAT16] = {.scalar = 54, .name = "min16float"}};
    if (element >= ELEMENT_SNORM16)
        element = ELEMENT_FLOAT16 + (element - ELEMENT_SNORM16) / 2;
    return has_min_precision && element < COUNT_OF(least) && least[element].name ? least[element] : native[element];
}

// DXC takes off any of each prefix's letters, so that "struct.surface" is "face".
static const char *struct_name(const char *name) {
    name += strspn(name, "dx.alignment.legacy.");
    name += strspn(name, "hostlayout.");
    return name + strspn(name, "struct.");
}

static TypeDescription describe_type(Arena *arena, const ShaderMember *member, bool has_min_precision) {
    TypeDescription type = describe_scalar(member->element, has_min_precision);
    type.form = member->type_name ? FORM_STRUCT
                : member->rows    ? (member->is_row_major ? FORM_ROWS : FORM_COLUMNS)
                : member->columns ? FORM_VECTOR
                                  : FORM_SCALAR;
    type.rows = MAX(member->rows, 1u);
    type.columns = member->type_name ? 0 : MAX(member->columns, 1u);
    type.offset = member->offset;
    FOR_EACH(const uint32_t, length, member->dimensions)
        type.elements = MAX(type.elements, 1u) * *length;
    if (member->type_name)
        type.name = struct_name(member->type_name);
    else if (member->rows)
        type.name = text_format(arena, "%s%ux%u", type.name, member->rows, member->columns);
    else if (member->columns)
        type.name = text_format(arena, "%s%u", type.name, member->columns);
    else if (member->element == ELEMENT_UINT32)
        type.name = "dword";
    return type;
}

// A bit-field's columns are its bits.
static void add_bit_fields(Arena *arena, VariableType *type, const ShaderMember *member) {
    VariableType field = *type;
    field.description.form = FORM_BIT_FIELD;
    field.description.offset = field.description.columns = 0;
    FOR_EACH(const ShaderBitField, bits, member->bit_fields) {
        field.member_name = bits->name;
        field.description.offset += field.description.columns;
        field.description.columns = bits->width;
        ARRAY_PUSH(arena, type->members, field);
    }
    type->description.member_count = type->members.count;
}

// A struct's columns are all of its numbers.
static VariableType type_of_member(Arena *arena, const ShaderMember *member, bool has_min_precision) {
    VariableType type = {&type_methods, describe_type(arena, member, has_min_precision), member->name, {0}};
    FOR_EACH(const ShaderMember, inner, member->members) {
        VariableType part = type_of_member(arena, inner, has_min_precision);
        const TypeDescription *its = &part.description;
        if (its->columns || its->elements)
            type.description.columns += MAX(its->columns, 1u) * its->rows * MAX(its->elements, 1u);
        if (inner->bit_fields.count)
            add_bit_fields(arena, &part, inner);
        ARRAY_PUSH(arena, type.members, part);
    }
    type.description.member_count = type.members.count;
    return type;
}

const ConstantBuffer *constant_buffer_create(Arena *arena, const ShaderReflection *shader,
                                             const ShaderResource *resource) {
    ConstantBuffer *buffer = NEW(arena, ConstantBuffer);
    *buffer = (ConstantBuffer){&buffer_methods, describe_buffer(arena, resource), NULL};
    buffer->variables = NEW_ARRAY(arena, BufferVariable, buffer->description.variable_count);
    for (uint32_t i = 0; i < buffer->description.variable_count; i++) {
        const ShaderMember *member = i < resource->members.count ? &resource->members.items[i] : NULL;
        VariableType type = member ? type_of_member(arena, member, shader->has_min_precision) : no_variable.type;
        type.description.offset = 0;
        if (resource->binding.kind == KIND_CONSTANT_BUFFER && resource->dimensions)
            type.description.elements = 1;
        buffer->variables[i] =
            (BufferVariable){&variable_methods, describe_buffer_variable(shader, resource, member), type, buffer};
    }
    return buffer;
}
