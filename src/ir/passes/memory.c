// Loads and stores that reach real memory.
//
// A load is a value like any other, keyed by the version of the memory that it reads; a store begins a new version.
// Local memory whose whole content is known is read from that content instead: from its members, from a constant
// table, or from the buffer that it was copied out of. If that leaves no loads, the sweep takes the variable away.
#include "ir/passes/builder.h"

enum { MOST_TRACKED_ELEMENTS = 64, MOST_LOADED_APART = 32 };

typedef enum MemoryKind { MEMORY_CONSTANT = 1, MEMORY_SHARED, MEMORY_VOLATILE } MemoryKind;

// A pointer, taken apart.
typedef struct Path {
    Id root;
    const Id *indices;
    uint32_t count;
    uint32_t flags; // of its access chain
} Path;

static Path path_of(const Module *module, Id pointer) {
    const Instruction *chain = defined_by(module, pointer, SpvOpAccessChain);
    return chain ? (Path){chain->operands[0], chain->operands + 1, chain->operand_count - 1u, chain->flags}
                 : (Path){.root = pointer};
}

static Id type_at(const Module *module, Path path) {
    Id type = pointee_of(module, path.root);
    for (uint32_t i = 0, index = 0; i < path.count; i++) {
        read_index(module, path.indices[i], &index);
        type = member_type(module, type, index);
    }
    return type;
}

Id create_local_variable(Builder *builder, Id type, uint32_t slot, const Instruction *source) {
    Module *module = builder->module;
    Id pointer_type = module_intern(module, SpvOpTypePointer, 0, OPERANDS(SpvStorageClassFunction, type));
    LocalVariable *variable = NEW(builder->arena, LocalVariable);
    *variable = (LocalVariable){form_of(SpvOpVariable, pointer_type, &variable->storage_class, 1),
                                SpvStorageClassFunction, slot, false};
    Id id = variable->instruction.result = module_new_id(module);
    module_id(module, id)->definition = &variable->instruction;
    if (source) {
        variable->instruction.line = source->line;
        variable->instruction.flags = source->flags;
        module_id(module, id)->name =
            builder->passes->options.optimize ? NULL : module_id(module, source->result)->name;
    }
    Id element = innermost_element(module, type);
    if (opcode_of(module, element) == SpvOpTypePointer && !is_resource(module, element))
        module_decorate(module, id, NO_MEMBER, SpvDecorationAliasedPointer, NULL, 0);
    instruction_append(&builder->body->variables, &variable->instruction);
    return id;
}

LocalVariable *local_variable_of(const Builder *builder, Id pointer) {
    const Instruction *root = defined_by(builder->module, path_of(builder->module, pointer).root, SpvOpVariable);
    return root && root->operands[0] == SpvStorageClassFunction ? (LocalVariable *)root : NULL;
}

// Demoting, reporting a hit and tracing a ray change these inputs.
static bool is_changing_built_in(const Module *module, Id variable) {
    const Decoration *decoration = module_find_decoration(module, variable, NO_MEMBER, SpvDecorationBuiltIn);
    switch (decoration ? decoration->values[0] : SpvBuiltInMax) {
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId: return true;
    default: return false;
    }
}

static bool is_read_only_block(const Module *module, Id type) {
    for (uint32_t i = 0; i < member_count(module, type); i++) {
        if (!module_find_decoration(module, type, i, SpvDecorationNonWritable))
            return false;
    }
    return opcode_of(module, type) == SpvOpTypeStruct;
}

static MemoryKind classify_variable(const Module *module, const Instruction *variable) {
    SpvStorageClass storage = variable->operands[0];
    Id type = innermost_element(module, pointee_of(module, variable->result));
    if (storage == SpvStorageClassUniformConstant)
        return MEMORY_CONSTANT;
    if (changes_by_itself(module, variable->result))
        return MEMORY_VOLATILE;
    if (module_find_decoration(module, variable->result, NO_MEMBER, SpvDecorationAliased))
        return MEMORY_SHARED;
    bool is_constant_memory =
        storage == SpvStorageClassInput || storage == SpvStorageClassPushConstant ||
        storage == SpvStorageClassShaderRecordBufferKHR ||
        (storage == SpvStorageClassUniform && module_find_decoration(module, type, NO_MEMBER, SpvDecorationBlock)) ||
        module_find_decoration(module, variable->result, NO_MEMBER, SpvDecorationNonWritable) ||
        is_read_only_block(module, type);
    return is_constant_memory && !is_changing_built_in(module, variable->result) ? MEMORY_CONSTANT : MEMORY_SHARED;
}

static MemoryKind global_memory_kind(const Builder *builder, Id root) {
    const Instruction *variable = defined_by(builder->module, root, SpvOpVariable);
    if (!variable)
        return MEMORY_VOLATILE;
    IdFacts *note = note_of(builder->passes, root);
    if (!note->memory)
        note->memory = (uint8_t)classify_variable(builder->module, variable);
    return note->memory;
}

bool is_constant_load(const Builder *builder, const Instruction *load) {
    Id root = path_of(builder->module, load->operands[0]).root;
    return load->operand_count == 1 && !local_variable_of(builder, root) &&
           global_memory_kind(builder, root) == MEMORY_CONSTANT;
}

bool reads_fixed_constants(const Builder *builder, const Instruction *instruction) {
    const Module *module = builder->module;
    if (instruction->opcode != SpvOpAccessChain && (instruction->opcode != SpvOpLoad || instruction->operand_count > 1))
        return false;
    Path path = path_of(module, instruction->opcode == SpvOpLoad ? instruction->operands[0] : instruction->result);
    SpvStorageClass storage = type_definition_of(module, path.root)->operands[0];
    if ((storage != SpvStorageClassUniform && storage != SpvStorageClassPushConstant) ||
        global_memory_kind(builder, path.root) != MEMORY_CONSTANT || is_descriptor_array(module, path.root))
        return false;
    // Unrolling leaves indices that are out of bounds behind the tests that guard them.
    Id type = pointee_of(module, path.root);
    for (uint32_t i = 0, index = 0; i < path.count; i++) {
        if (!read_index(module, path.indices[i], &index) || index >= member_count(module, type))
            return false;
        type = member_type(module, type, index);
    }
    return true;
}

static bool is_uniform_within(const Builder *builder, Id value, uint32_t *steps) {
    const Instruction *definition = module_definition(builder->module, value);
    SpvOp opcode = definition->opcode;
    if ((opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp) || opcode == SpvOpExtInstImport)
        return true;
    if (opcode == SpvOpVariable)
        return definition->operands[0] != SpvStorageClassInput && definition->operands[0] != SpvStorageClassFunction &&
               definition->operands[0] != SpvStorageClassShaderRecordBufferKHR &&
               global_memory_kind(builder, value) == MEMORY_CONSTANT;
    if (!*steps || (opcode != SpvOpLoad && !is_access_chain(definition) &&
                    !(traits_of(builder->passes, definition) & TRAIT_SPECULATABLE)))
        return false;
    --*steps;
    FOR_EACH_ID_OPERAND(i, builder->module, definition) {
        if (!is_uniform_within(builder, definition->operands[i], steps))
            return false;
    }
    return true;
}

bool is_uniform(const Builder *builder, Id value) {
    enum { MOST_STEPS = 64 };
    return is_uniform_within(builder, value, &(uint32_t){MOST_STEPS});
}

// Whether a load through the pointer may stand for a later one, and the version that it is kept under if so.
static bool find_version(const Builder *builder, Id pointer, uint32_t *version) {
    const LocalVariable *local = local_variable_of(builder, pointer);
    if (local) {
        // The slot is another's once the variable's function has returned.
        if (local->slot >= builder->slots.count ||
            builder->slots.items[local->slot].variable != local->instruction.result)
            return false;
        *version = builder->slots.items[local->slot].value;
        return true;
    }
    MemoryKind kind = global_memory_kind(builder, path_of(builder->module, pointer).root);
    *version = kind == MEMORY_CONSTANT ? 0 : builder->slots.items[SHARED_MEMORY_SLOT].value;
    return kind != MEMORY_VOLATILE;
}

static Id usual_index(Builder *builder, Id index) {
    uint32_t value = 0;
    if (read_index(builder->module, index, &value) && value <= INT32_MAX)
        return make_index(builder->module, value);
    return without_sign_casts(builder->module, index);
}

// Indices into an array of resources have one type, so that a choice between two can be made.
static Id descriptor_index(Builder *builder, Id index) {
    Module *module = builder->module;
    Id type = module_type_of(module, make_index(module, 0));
    if (module_type_of(module, index) == type)
        return index;
    bool has_width = scalar_of(module, module_type_of(module, index)).width == 32;
    builder->flags = 0;
    return build(builder, has_width ? SpvOpBitcast : SpvOpUConvert, type, &index, 1);
}

static Id extend_path(Builder *builder, Path path, const Id *indices, uint32_t count) {
    Module *module = builder->module;
    if (!path.count && !count)
        return path.root;
    Id small[SMALL_COUNT], *operands = scratch_words(builder, small, 1 + path.count + count);
    operands[0] = path.root;
    for (uint32_t i = 0; i < path.count + count; i++)
        operands[1 + i] = i < path.count ? path.indices[i] : usual_index(builder, indices[i - path.count]);
    if (!path.count && is_descriptor_array(module, path.root))
        operands[1] = descriptor_index(builder, operands[1]);
    Id pointee = type_at(module, (Path){path.root, operands + 1, path.count + count, 0});
    Id type = module_intern(module, SpvOpTypePointer, 0,
                            OPERANDS(type_definition_of(module, path.root)->operands[0], pointee));
    Instruction form = form_of(SpvOpAccessChain, type, operands, 1 + path.count + count);
    Id chain = build_plain(builder, &form, 0);
    module_definition(module, chain)->flags |= path.flags & VALUE_NON_UNIFORM;
    return chain;
}

Id build_memory_chain(Builder *builder, Id base, const Id *indices, uint32_t count) {
    return count ? extend_path(builder, path_of(builder->module, base), indices, count) : base;
}

static bool is_current_load(const Builder *builder, const Instruction *load) {
    uint32_t version = 0;
    if (load->operand_count > 1 || !find_version(builder, load->operands[0], &version))
        return false;
    return !version ? !local_variable_of(builder, load->operands[0])
                    : find_value(builder, load, version) == load->result;
}

static bool is_member_path(const Module *module, Path member, Path whole, uint32_t index) {
    uint32_t last = 0;
    return member.root == whole.root && member.count == whole.count + 1 &&
           memcmp(member.indices, whole.indices, whole.count * sizeof(Id)) == 0 &&
           read_index(module, member.indices[whole.count], &last) && last == index;
}

// Whether some memory holds the value now, if perhaps in another layout.
static bool find_source(const Builder *builder, Id value, Path *path) {
    const Module *module = builder->module;
    const Instruction *definition = module_definition(module, value);
    if (definition->opcode == SpvOpCopyLogical)
        return find_source(builder, definition->operands[0], path);
    if (definition->opcode == SpvOpLoad) {
        *path = path_of(module, definition->operands[0]);
        return is_current_load(builder, definition);
    }
    if (definition->opcode != SpvOpCompositeConstruct || !is_aggregate(module, definition->type))
        return false;
    for (uint32_t i = 0; i < definition->operand_count; i++) {
        Path member = {0};
        if (!find_source(builder, definition->operands[i], &member) || !member.count)
            return false;
        if (i == 0)
            *path = (Path){member.root, member.indices, member.count - 1, member.flags};
        if (!is_member_path(module, member, *path, i))
            return false;
    }
    SpvOp source_kind = opcode_of(module, type_at(module, *path));
    return (source_kind == SpvOpTypeRuntimeArray ? SpvOpTypeArray : source_kind) == opcode_of(module, definition->type);
}

// Memory that can change cannot be read again when an element is wanted, so a small array in it is read element by
// element, as DXC does: the sweep then drops those that nothing uses, and a driver those that are only stored back.
static bool is_loaded_apart(Builder *builder, Id root, Id type) {
    return builder->optimize && opcode_of(builder->module, type) == SpvOpTypeArray &&
           !local_variable_of(builder, root) && global_memory_kind(builder, root) == MEMORY_SHARED &&
           MAX(member_count(builder->module, type), count_slots(builder->passes, type, SPLIT_EVERYTHING)) <=
               MOST_LOADED_APART;
}

Id reload_part(Builder *builder, Id value, const Id *indices, uint32_t count) {
    Path path = {0};
    if (!find_source(builder, value, &path))
        return 0;
    Id part = build_load(builder, extend_path(builder, path, indices, count)),
       type = module_type_of(builder->module, part);
    if (!is_loaded_apart(builder, path.root, type))
        return part;
    Id elements[MOST_LOADED_APART];
    uint32_t length = member_count(builder->module, type);
    for (uint32_t i = 0; i < length; i++)
        elements[i] = build_extract(builder, part, i);
    return build_construct(builder, type, elements, length);
}

static Id table_for(Builder *builder, Id constant) {
    Module *module = builder->module;
    MapEntry *entry = map_entry(&builder->passes->tables, BYTES_OF(constant));
    if (!entry->value) {
        Id type = module_intern(module, SpvOpTypePointer, 0,
                                OPERANDS(SpvStorageClassPrivate, module_type_of(module, constant)));
        Id table = module_add_global(module, SpvOpVariable, type, OPERANDS(SpvStorageClassPrivate, constant));
        entry->value = module_definition(module, table);
        reserve_notes(builder->passes);
        note_of(builder->passes, table)->memory = MEMORY_CONSTANT;
    }
    return ((const Instruction *)entry->value)->result;
}

// The part of `content` that the indices lead to, or 0 if only memory can give it.
static Id read_content(Builder *builder, Id content, Id type, const Id *indices, uint32_t count) {
    Module *module = builder->module;
    for (uint32_t i = 0, index = 0; i < count; i++) {
        Id whole = module_type_of(module, content);
        if (is_undefined(module, content))
            return make_undefined(module, type);
        if (!read_index(module, indices[i], &index) && opcode_of(module, whole) == SpvOpTypeArray) {
            if (is_constant(module, content))
                return build_load(builder,
                                  build_memory_chain(builder, table_for(builder, content), indices + i, count - i));
            Id part = reload_part(builder, content, indices + i, count - i);
            return part ? build_conversion(builder, type, part) : 0;
        }
        content = build_dynamic_extract(builder, content, indices[i]);
    }
    return content;
}

// Resources cannot stay in memory, so a dynamic index into an array that holds some stands for each constant in turn.
// Returns the array's length and the index's position, or 0 if the path has no such index.
static uint32_t find_index_to_spread(Builder *builder, const LocalVariable *local, Path path, uint32_t *position) {
    const Module *module = builder->module;
    Id type = builder->slots.items[local->slot].type;
    if (!holds_resources(builder->passes, type) ||
        count_slots(builder->passes, type, SPLIT_EVERYTHING) > MOST_SPLIT_SCALARS)
        return 0;
    for (uint32_t index = 0; *position < path.count && is_aggregate(module, type); ++*position) {
        if (!read_index(module, path.indices[*position], &index))
            return member_count(module, type);
        type = member_type(module, type, index);
    }
    return 0;
}

static Id with_index(Builder *builder, Path path, uint32_t position, uint32_t index) {
    Id *indices = arena_copy(builder->arena, path.indices, path.count * sizeof(Id));
    indices[position] = make_index(builder->module, index);
    return build_memory_chain(builder, path.root, indices, path.count);
}

static Id load_each_element(Builder *builder, const LocalVariable *local, Path path) {
    uint32_t position = 0;
    Id value = 0;
    for (uint32_t i = find_index_to_spread(builder, local, path, &position); i--;) {
        Id element = build_load(builder, with_index(builder, path, position, i));
        value = value ? build_select(builder, build_index_test(builder, path.indices[position], i), element, value)
                      : element;
    }
    return value;
}

static bool store_each_element(Builder *builder, const LocalVariable *local, Path path, Id value) {
    uint32_t position = 0, length = find_index_to_spread(builder, local, path, &position);
    for (uint32_t i = 0; i < length; i++) {
        Id element = with_index(builder, path, position, i), old = build_load(builder, element);
        build_store(builder, element,
                    build_select(builder, build_index_test(builder, path.indices[position], i), value, old));
    }
    return length > 0;
}

Id build_memory_load(Builder *builder, const Instruction *form) {
    uint32_t version = 0;
    const LocalVariable *local = local_variable_of(builder, form->operands[0]);
    if (form->operand_count > 1 || !find_version(builder, form->operands[0], &version))
        return append_instruction(builder, form)->result;
    Path path = path_of(builder->module, form->operands[0]);
    Id value = 0;
    if (local && !(version & NOT_AN_ID))
        value = read_content(builder, slot_value(builder, local->slot), form->type, path.indices, path.count);
    if (local && !value)
        value = load_each_element(builder, local, path);
    return value ? value : build_plain(builder, form, version);
}

// What a local variable holds after a store, or 0 if that is not worth following.
static Id content_after_store(Builder *builder, const LocalVariable *local, Path path, Id value) {
    const Module *module = builder->module;
    Slot slot = builder->slots.items[local->slot];
    if (!builder->optimize && !holds_resources(builder->passes, slot.type))
        return 0;
    if (!path.count)
        return value;
    if (slot.value & NOT_AN_ID || path.count > SMALL_COUNT)
        return 0;
    uint32_t indices[SMALL_COUNT];
    for (uint32_t i = 0, type = slot.type; i < path.count; type = member_type(module, type, indices[i++])) {
        if (!read_index(module, path.indices[i], &indices[i]) ||
            member_count(module, type) - 1 >= MOST_TRACKED_ELEMENTS)
            return 0;
    }
    return build_insert(builder, slot_value(builder, local->slot), value, indices, path.count);
}

void build_memory_store(Builder *builder, const Instruction *form) {
    const Module *module = builder->module;
    Id pointer = form->operands[0], value = form->operands[1], content = 0;
    bool is_to_buffer = type_definition_of(module, pointer)->operands[0] == SpvStorageClassStorageBuffer;
    if (is_undefined(module, value) && !(is_to_buffer && builder->passes->options.keeps_undefined_values))
        return;
    const LocalVariable *local = local_variable_of(builder, pointer);
    if (local && store_each_element(builder, local, path_of(module, pointer), value))
        return;
    if (local)
        content = content_after_store(builder, local, path_of(module, pointer), value);
    const Instruction *store = append_instruction(builder, form);
    if (content) {
        set_slot(builder, local->slot, content);
        return;
    }
    forget_slot(builder, local ? local->slot : SHARED_MEMORY_SLOT);
    uint32_t version = 0;
    Instruction load = form_of(SpvOpLoad, module_type_of(module, value), store->operands, 1);
    if (form->operand_count == 2 && find_version(builder, pointer, &version))
        remember_value(builder, &load, version, value);
}
