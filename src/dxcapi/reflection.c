#include "dxcapi/reflection.h"

#include "dxcapi/object.h"
#include "dxcapi/variables.h"

#include <stdlib.h>

// Those of a module, or those that one function uses.
typedef struct ListedResources {
    ARRAY(BindingDescription) bindings;
    ARRAY(const ConstantBuffer *) buffers;
} ListedResources;

typedef struct FunctionReflection {
    const struct FunctionReflectionMethods *methods;
    const ListedResources *all;
    ListedResources used;
    FunctionDescription description;
} FunctionReflection;

typedef struct ModuleReflection {
    ComObject object;
    ShaderReflection shader;
    ListedResources all;
    ParameterDescriptions inputs, outputs, patch_constants;
    ARRAY(FunctionReflection) functions;
} ModuleReflection;

static const ConstantBuffer *buffer_at(const ListedResources *list, uint32_t index) {
    return index < list->buffers.count ? list->buffers.items[index] : &no_constant_buffer;
}

static const ConstantBuffer *buffer_named(const ListedResources *list, const char *name) {
    FOR_EACH(const ConstantBuffer *const, buffer, list->buffers)
        if (name && text_equal((*buffer)->description.name, name))
            return *buffer;
    return &no_constant_buffer;
}

static ComResult binding_at(const ListedResources *list, uint32_t index, BindingDescription *description) {
    if (!description || index >= list->bindings.count)
        return COM_INVALID_ARGUMENT;
    *description = list->bindings.items[index];
    return COM_OK;
}

static ComResult binding_named(const ListedResources *list, const char *name, BindingDescription *description) {
    for (uint32_t i = 0; name && i < list->bindings.count; i++)
        if (text_equal(list->bindings.items[i].name, name))
            return binding_at(list, i, description);
    return name ? COM_NOT_FOUND : COM_INVALID_ARGUMENT;
}

static ComResult parameter_at(ParameterDescriptions list, uint32_t index, ParameterDescription *description) {
    if (!description || index >= list.count)
        return COM_INVALID_ARGUMENT;
    *description = list.items[index];
    return COM_OK;
}

static ComResult get_shader_description(ModuleReflection *self, ShaderDescription *description) {
    ShaderDescription own = describe_whole_shader(&self->shader);
    own.buffer_count = self->all.buffers.count;
    own.binding_count = self->all.bindings.count;
    own.input_count = self->inputs.count;
    own.output_count = self->outputs.count;
    own.patch_constant_count = self->patch_constants.count;
    return give_description(description, &own, sizeof own);
}

static const ConstantBuffer *shader_buffer_at(ModuleReflection *self, uint32_t index) {
    return buffer_at(&self->all, index);
}

static const ConstantBuffer *shader_buffer_named(ModuleReflection *self, const char *name) {
    return buffer_named(&self->all, name);
}

static ComResult shader_binding_at(ModuleReflection *self, uint32_t index, BindingDescription *description) {
    return binding_at(&self->all, index, description);
}

static ComResult input_at(ModuleReflection *self, uint32_t index, ParameterDescription *description) {
    return parameter_at(self->inputs, index, description);
}

static ComResult output_at(ModuleReflection *self, uint32_t index, ParameterDescription *description) {
    return parameter_at(self->outputs, index, description);
}

static ComResult patch_constant_at(ModuleReflection *self, uint32_t index, ParameterDescription *description) {
    return parameter_at(self->patch_constants, index, description);
}

static const BufferVariable *shader_variable_named(ModuleReflection *self, const char *name) {
    return find_buffer_variable(self->all.buffers.items, self->all.buffers.count, name);
}

static ComResult shader_binding_named(ModuleReflection *self, const char *name, BindingDescription *description) {
    return binding_named(&self->all, name, description);
}

// For what DXC does not tell either: four counts of instructions, the sample frequency, and interface slots.
static uint32_t not_told(ModuleReflection *self) {
    (void)self;
    return 0;
}

static uint32_t get_input_primitive(ModuleReflection *self) {
    return self->shader.entries.items[0].input_primitive;
}

static ComResult get_feature_level(ModuleReflection *self, uint32_t *level) {
    enum { LEVEL_12_0 = 0xC000 };
    (void)self;
    return give_description(level, &(uint32_t){LEVEL_12_0}, sizeof *level);
}

static uint32_t get_group_size(ModuleReflection *self, uint32_t *x, uint32_t *y, uint32_t *z) {
    const uint32_t *threads = self->shader.entries.items[0].threads;
    give_description(x, threads, sizeof *x);
    give_description(y, threads + 1, sizeof *y);
    give_description(z, threads + 2, sizeof *z);
    return threads[0] * threads[1] * threads[2];
}

static uint64_t get_requirements(ModuleReflection *self) {
    return required_features(&self->shader);
}

// ID3D12ShaderReflection
static const struct {
    ComMethods com;
    ComResult (*describe)(ModuleReflection *self, ShaderDescription *description);
    const ConstantBuffer *(*buffer_at)(ModuleReflection *self, uint32_t index);
    const ConstantBuffer *(*buffer_named)(ModuleReflection *self, const char *name);
    ComResult (*binding_at)(ModuleReflection *self, uint32_t index, BindingDescription *description);
    ComResult (*parameter_at[3])(ModuleReflection *self, uint32_t index, ParameterDescription *description);
    const BufferVariable *(*variable_named)(ModuleReflection *self, const char *name);
    ComResult (*binding_named)(ModuleReflection *self, const char *name, BindingDescription *description);
    uint32_t (*numbers[7])(ModuleReflection *self);
    ComResult (*feature_level)(ModuleReflection *self, uint32_t *level);
    uint32_t (*group_size)(ModuleReflection *self, uint32_t *x, uint32_t *y, uint32_t *z);
    uint64_t (*requirements)(ModuleReflection *self);
} shader_methods = {COM_METHODS,
                    get_shader_description,
                    shader_buffer_at,
                    shader_buffer_named,
                    shader_binding_at,
                    {input_at, output_at, patch_constant_at},
                    shader_variable_named,
                    shader_binding_named,
                    {not_told, not_told, not_told, not_told, get_input_primitive, not_told, not_told},
                    get_feature_level,
                    get_group_size,
                    get_requirements};

static ComResult get_function_description(const FunctionReflection *self, FunctionDescription *description) {
    return self->description.name ? give_description(description, &self->description, sizeof *description) : COM_FAILED;
}

static const ConstantBuffer *function_buffer_at(const FunctionReflection *self, uint32_t index) {
    return buffer_at(&self->used, index);
}

static const ConstantBuffer *function_buffer_named(const FunctionReflection *self, const char *name) {
    return buffer_named(self->all, name);
}

static ComResult function_binding_at(const FunctionReflection *self, uint32_t index, BindingDescription *description) {
    return binding_at(&self->used, index, description);
}

static const BufferVariable *function_variable_named(const FunctionReflection *self, const char *name) {
    return find_buffer_variable(self->all->buffers.items, self->all->buffers.count, name);
}

static ComResult function_binding_named(const FunctionReflection *self, const char *name,
                                        BindingDescription *description) {
    return binding_named(self->all, name, description);
}

// As in DXC, no parameter can be described. The one method of its interface is a buffer's first, which fails here.
static const void *function_parameter_at(const FunctionReflection *self, int32_t index) {
    (void)self, (void)index;
    return &no_constant_buffer;
}

// ID3D12FunctionReflection
static const struct FunctionReflectionMethods {
    ComResult (*describe)(const FunctionReflection *self, FunctionDescription *description);
    const ConstantBuffer *(*buffer_at)(const FunctionReflection *self, uint32_t index);
    const ConstantBuffer *(*buffer_named)(const FunctionReflection *self, const char *name);
    ComResult (*binding_at)(const FunctionReflection *self, uint32_t index, BindingDescription *description);
    const BufferVariable *(*variable_named)(const FunctionReflection *self, const char *name);
    ComResult (*binding_named)(const FunctionReflection *self, const char *name, BindingDescription *description);
    const void *(*parameter_at)(const FunctionReflection *self, int32_t index);
} function_methods = {get_function_description, function_buffer_at,     function_buffer_named, function_binding_at,
                      function_variable_named,  function_binding_named, function_parameter_at};

static ComResult get_library_description(void *self, LibraryDescription *description) {
    const ModuleReflection *library = object_of(self);
    return give_description(description, &(LibraryDescription){.function_count = library->functions.count},
                            sizeof *description);
}

static const FunctionReflection *function_at(void *self, int32_t index) {
    static const FunctionReflection none = {&function_methods, .all = &none.used};
    const ModuleReflection *library = object_of(self);
    return (uint32_t)index < library->functions.count ? &library->functions.items[index] : &none;
}

// ID3D12LibraryReflection
static const struct {
    ComMethods com;
    ComResult (*describe)(void *self, LibraryDescription *description);
    const FunctionReflection *(*function_at)(void *self, int32_t index);
} library_methods = {COM_METHODS, get_library_description, function_at};

static int find_facet(const ComObject *object, ComId id) {
    bool is_library = ((const ModuleReflection *)object)->shader.stage == KILN_STAGE_LIBRARY;
    return is_id(id, is_library ? ID_LIBRARY_REFLECTION : ID_SHADER_REFLECTION) ? is_library : NO_FACET;
}

// Buffers come in DXC's order of classes. Returns each resource's, or NULL.
static const ConstantBuffer **add_resources(Arena *arena, ModuleReflection *module) {
    const ShaderReflection *shader = &module->shader;
    const ConstantBuffer **buffers = NEW_ARRAY(arena, const ConstantBuffer *, shader->resources.count);
    FOR_EACH(const ShaderResource, resource, shader->resources)
        ARRAY_PUSH(arena, module->all.bindings, describe_binding(resource));
    for (const char *letter = "but"; *letter; letter++) {
        for (uint32_t i = 0; i < shader->resources.count; i++) {
            const ShaderResource *resource = &shader->resources.items[i];
            if (resource->binding.register_class == *letter && kind_has_members(resource->binding.kind))
                ARRAY_PUSH(arena, module->all.buffers, buffers[i] = constant_buffer_create(arena, shader, resource));
        }
    }
    return buffers;
}

static int compare_functions(const void *a, const void *b) {
    return strcmp(((const FunctionReflection *)a)->description.name, ((const FunctionReflection *)b)->description.name);
}

// DXC looks for a function's structured buffer by a name that an array of them does not have, and so leaves it out.
static void add_functions(Arena *arena, ModuleReflection *module, const ConstantBuffer **buffers) {
    FOR_EACH(const ShaderFunction, function, module->shader.functions) {
        FunctionReflection added = {&function_methods, &module->all,
                                    .description = describe_function(&module->shader, function)};
        FOR_EACH(const uint32_t, index, function->resources) {
            BindingDescription binding = module->all.bindings.items[*index];
            ARRAY_PUSH(arena, added.used.bindings, binding);
            if (buffers[*index] && text_equal(buffers[*index]->description.name, binding.name))
                ARRAY_PUSH(arena, added.used.buffers, buffers[*index]);
        }
        added.description.binding_count = added.used.bindings.count;
        added.description.buffer_count = added.used.buffers.count;
        ARRAY_PUSH(arena, module->functions, added);
    }
    if (module->functions.count)
        qsort(module->functions.items, module->functions.count, sizeof(FunctionReflection), compare_functions);
}

typedef struct ReflectionJob {
    Bytes file;
    ModuleReflection *module;
} ReflectionJob;

static ComResult fill_module(Arena *scratch, void *context) {
    ModuleReflection *module = ((ReflectionJob *)context)->module;
    Arena *arena = &module->object.arena;
    const ShaderReflection *shader = &module->shader;
    Container container;
    if (!container_read_any(scratch, ((ReflectionJob *)context)->file, &container))
        return COM_INVALID_ARGUMENT;
    if (!reflected_program(container).bitcode.data)
        return DXC_MISSING_PART;
    if (!read_shader_reflection(arena, container, &module->shader))
        return COM_INVALID_ARGUMENT;
    const ShaderEntry *entry = shader->entries.items;
    module->inputs = describe_parameters(arena, shader, entry->inputs, true);
    module->outputs = describe_parameters(arena, shader, entry->outputs, false);
    // As in DXC, they count as outputs in a domain shader too.
    module->patch_constants = describe_parameters(arena, shader, entry->patch_constants, false);
    add_functions(arena, module, add_resources(arena, module));
    return COM_OK;
}

ComResult create_reflection_object(Bytes file, const ComId *id, void **reflection) {
    static const ComClass module_class = {
        sizeof(ModuleReflection), {&shader_methods, &library_methods}, find_facet, NULL};
    ReflectionJob job = {file, object_create(&module_class, 0)};
    return object_finish(job.module, fill_module, &job, id, reflection);
}
