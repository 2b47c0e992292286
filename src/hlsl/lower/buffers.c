// The methods of structured and byte address buffers, and memory that is reached by its address.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

enum { WORD_SIZE = 4, WORD_SIZE_LOG2 = 2 };

static Type *word_type(Lowerer *lowerer) {
    return scalar_type(lowerer, SCALAR_UINT);
}

static Id word_operation(Lowerer *lowerer, TokenKind operation, Id left, uint32_t right) {
    return right ? lower_binary(lowerer, operation, word_type(lowerer), left, constant_uint(lowerer, right)) : left;
}

static Place byte_buffer_word(Lowerer *lowerer, const Argument *buffer, Id address) {
    return buffer_element(lowerer, buffer->value, buffer->type,
                          word_operation(lowerer, TOKEN_SHIFT_RIGHT, address, WORD_SIZE_LOG2));
}

Place byte_buffer_number(Lowerer *lowerer, const Argument *buffer, Id address, Type *type) {
    if (lowerer->target->has_raw_buffers)
        return (Place){
            .kind = PLACE_TEXEL, .type = type, .base = buffer->value, .index = address, .image = buffer->type};
    return byte_buffer_word(lowerer, buffer, address);
}

typedef struct Bytewise {
    Lowerer *lowerer;
    const Argument *buffer;
    Id address, first_word;
    Argument *status; // may be NULL
} Bytewise;

static Place word_at(const Bytewise *bytes, uint32_t offset) {
    Id index = word_operation(bytes->lowerer, TOKEN_PLUS, bytes->first_word, offset / WORD_SIZE);
    return buffer_element(bytes->lowerer, bytes->buffer->value, bytes->buffer->type, index);
}

// The word that holds a 16-bit value. `shift` receives the bit at which the value starts.
static Place word_of_half(const Bytewise *bytes, uint32_t offset, Id *shift) {
    Lowerer *lowerer = bytes->lowerer;
    Id address = word_operation(lowerer, TOKEN_PLUS, bytes->address, offset);
    *shift = word_operation(lowerer, TOKEN_SHIFT_LEFT, word_operation(lowerer, TOKEN_AMPERSAND, address, 2), 3);
    return byte_buffer_word(lowerer, bytes->buffer, address);
}

static Id reinterpreted(Lowerer *lowerer, Id value, Type *from, Type *to) {
    if (from->scalar == SCALAR_BOOL || to->scalar == SCALAR_BOOL)
        return convert_value(lowerer, value, from, to);
    return emit_bitcast(lowerer, value, to);
}

static uint32_t leaf_bits(const Type *type) {
    return type->kind == TYPE_SCALAR ? scalar_info[type->scalar].bits : 64;
}

static Id load_scalar(const Bytewise *bytes, Type *type, uint32_t offset) {
    Lowerer *lowerer = bytes->lowerer;
    Type *word = word_type(lowerer), *half = scalar_type(lowerer, SCALAR_UINT16),
         *pair = type_vector(lowerer->types, SCALAR_UINT, 2);
    if (leaf_bits(type) == 16) {
        Id shift, whole = load(lowerer, word_of_half(bytes, offset, &shift));
        Id bits =
            convert_value(lowerer, emit(lowerer, SpvOpShiftRightLogical, word, OPERANDS(whole, shift)), word, half);
        return reinterpreted(lowerer, bits, half, type);
    }
    Id low = load(lowerer, word_at(bytes, offset));
    if (leaf_bits(type) == 32)
        return reinterpreted(lowerer, low, word, type);
    return emit(
        lowerer, SpvOpBitcast, type,
        OPERANDS(emit_construct(lowerer, pair, OPERANDS(low, load(lowerer, word_at(bytes, offset + WORD_SIZE))))));
}

// Another invocation may own the other half of the word, so a half is changed by atomic operations.
static void store_half(const Bytewise *bytes, Type *type, uint32_t offset, Id value) {
    Lowerer *lowerer = bytes->lowerer;
    Type *word = word_type(lowerer), *half = scalar_type(lowerer, SCALAR_UINT16);
    Id shift, bits = convert_value(lowerer, reinterpreted(lowerer, value, type, half), half, word);
    Place place = word_of_half(bytes, offset, &shift);
    emit_atomic(lowerer, SpvOpAtomicAnd, place,
                emit(lowerer, SpvOpShiftRightLogical, word, OPERANDS(constant_uint(lowerer, 0xffff0000), shift)), 0);
    emit_atomic(lowerer, SpvOpAtomicOr, place, emit(lowerer, SpvOpShiftLeftLogical, word, OPERANDS(bits, shift)), 0);
}

static void store_scalar(const Bytewise *bytes, Type *type, uint32_t offset, Id value) {
    Lowerer *lowerer = bytes->lowerer;
    if (leaf_bits(type) == 16) {
        store_half(bytes, type, offset, value);
        return;
    }
    Type *words = type_components(lowerer->types, SCALAR_UINT, leaf_bits(type) / 32);
    value = words->leaf_count == 1 ? reinterpreted(lowerer, value, type, words)
                                   : emit(lowerer, SpvOpBitcast, words, OPERANDS(value));
    for (uint32_t i = 0; i < words->leaf_count; i++)
        store(lowerer, word_at(bytes, offset + i * WORD_SIZE), extract_component(lowerer, value, words, i));
}

// Direct3D moves a scalar or a vector of any type at once.
static Id transfer_directly(const Bytewise *bytes, Type *type, uint32_t offset, Id value) {
    Lowerer *lowerer = bytes->lowerer;
    Type *stored = stored_scalars(lowerer, type, LAYOUT_SCALAR);
    Id address = word_operation(lowerer, TOKEN_PLUS, bytes->address, offset);
    if (!value)
        return convert_value(lowerer, read_plainly(lowerer, bytes->buffer, address, stored, bytes->status), stored,
                             type);
    emit_effect(lowerer, SpvOpImageWrite,
                OPERANDS(bytes->buffer->value, address, convert_value(lowerer, value, type, stored)));
    return 0;
}

// For Vulkan, DXC ignores the order that a matrix is declared with.
static bool lies_by_rows(const Lowerer *lowerer, bool is_declared_so) {
    return lowerer->target->has_raw_buffers ? is_declared_so : lowerer->options->row_major_byte_buffers;
}

// As in DXC, a struct's members lie where they do in a structured buffer, which for Vulkan leaves gaps.
static Layout member_layout(const Lowerer *lowerer) {
    return lowerer->target->has_raw_buffers ? LAYOUT_SCALAR : structured_layout(lowerer);
}

// The parts of an array or a matrix follow one another without gaps, whatever the layout.
static uint32_t packed_size(const Lowerer *lowerer, Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length * packed_size(lowerer, type->element);
    Extent extent = layout_of(type, type->kind == TYPE_STRUCT ? member_layout(lowerer) : LAYOUT_SCALAR, false);
    return ROUND_UP(extent.size, extent.alignment);
}

static Id transfer(const Bytewise *bytes, Type *type, bool row_major, uint32_t offset, Id value);

static Id transfer_members(const Bytewise *bytes, Type *type, uint32_t offset, Id value) {
    Lowerer *lowerer = bytes->lowerer;
    Id *members = NEW_ARRAY(lowerer->arena, Id, type->record->member_count);
    MemberCursor cursor = start_members(type, member_layout(lowerer));
    FOR_EACH(Field *const, entry, type->record->fields) {
        const Field *field = *entry;
        place_member(&cursor, field);
        if (field->bit_offset)
            continue;
        Id member = value ? emit_extract(lowerer, field->declared.type, value, field->member) : 0;
        members[field->member] = transfer(bytes, field->declared.type, lies_by_rows(lowerer, is_row_major(field)),
                                          offset + cursor.offset, member);
    }
    return value ? 0 : emit_construct(lowerer, type, members, type->record->member_count);
}

// Four components at a time, which is the most that one operation moves.
static Id transfer_long_vector(const Bytewise *bytes, Type *type, uint32_t offset, Id value) {
    Lowerer *lowerer = bytes->lowerer;
    Id *components = NEW_ARRAY(lowerer->arena, Id, type->length);
    for (uint32_t first = 0; first < type->length; first += 4) {
        Type *part = type_components(lowerer->types, type->element->scalar, MIN(type->length - first, 4u));
        for (uint32_t i = 0; value && i < part->leaf_count; i++)
            components[first + i] = emit_extract(lowerer, type->element, value, first + i);
        Id loaded = transfer_directly(bytes, part, offset + first * packed_size(lowerer, type->element),
                                      value ? from_components(lowerer, part, components + first) : 0);
        for (uint32_t i = 0; !value && i < part->leaf_count; i++)
            components[first + i] = extract_component(lowerer, loaded, part, i);
    }
    return value ? 0 : from_parts(lowerer, type, components);
}

// Stores `value`; if that is 0, loads.
static Id transfer(const Bytewise *bytes, Type *type, bool row_major, uint32_t offset, Id value) {
    Lowerer *lowerer = bytes->lowerer;
    if (type->kind == TYPE_STRUCT)
        return transfer_members(bytes, type, offset, value);
    if (lowerer->target->has_raw_buffers && type_is_numeric(type) && !type_is_full_matrix(type))
        return transfer_directly(bytes, type, offset, value);
    if (lowerer->target->has_raw_buffers && type->is_long_vector)
        return transfer_long_vector(bytes, type, offset, value);
    if (type->kind == TYPE_SCALAR || type->kind > TYPE_STRUCT) {
        if (!value)
            return load_scalar(bytes, type, offset);
        store_scalar(bytes, type, offset, value);
        return 0;
    }
    Type *part = type->kind == TYPE_ARRAY ? type->element : scalar_type(lowerer, type->scalar);
    uint32_t count = place_part_count(type), size = packed_size(lowerer, part);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position =
            type->kind == TYPE_MATRIX && !row_major ? i % type->columns * type->rows + i / type->columns : i;
        Id piece = value ? load(lowerer, place_part(lowerer, value_place(value, type), i)) : 0;
        parts[i] = transfer(bytes, part, row_major, offset + position * size, piece);
    }
    return value ? 0 : from_parts(lowerer, type, parts);
}

// The call's status argument, or NULL if it has none.
static Argument *status_of(const Operation *operation) {
    if (!operation->parameters[operation->count - 1].is_output)
        return NULL;
    if (!operation->lowerer->target->has_raw_buffers)
        reject(operation->lowerer,
               "Vulkan gives no status for a load from a structured or byte address buffer [buffer-status]");
    Argument *status = &operation->arguments[operation->count - 1];
    status->value = constant_uint(operation->lowerer, true); // stays if the value is empty, so that nothing is loaded
    return status;
}

static Id transfer_bytes(const Operation *operation, Type *type, Id value) {
    Lowerer *lowerer = operation->lowerer;
    Id address = operation->arguments[1].value;
    Bytewise bytes = {lowerer, operation->arguments, address,
                      word_operation(lowerer, TOKEN_SHIFT_RIGHT, address, WORD_SIZE_LOG2), status_of(operation)};
    // For Direct3D, DXC loads a matrix by rows whatever its order, unless it is in a struct.
    return transfer(&bytes, type, lies_by_rows(lowerer, !value || operation->parameters[2].is_row_major), 0, value);
}

// Gives the count before an increment, and after a decrement.
static Id change_counter(Lowerer *lowerer, const Argument *buffer, SpvOp opcode) {
    Type *word = word_type(lowerer);
    if (lowerer->target->has_inner_counters)
        return emit_direct3d(
            lowerer, DX_BUFFER_UPDATE_COUNTER, false, word,
            OPERANDS(buffer->value, constant_uint(lowerer, opcode == SpvOpAtomicIAdd ? 1 : UINT32_MAX)));
    Place block = memory_place(buffer_pointer(lowerer, buffer->value, buffer->type, true), word,
                               buffer_storage(lowerer, buffer->type));
    Id before = emit_atomic(lowerer, opcode, with_step(lowerer, block, constant_uint(lowerer, 0), word),
                            constant_uint(lowerer, 1), 0);
    return word_operation(lowerer, TOKEN_MINUS, before, opcode == SpvOpAtomicISub);
}

static void lower_size(Lowerer *lowerer, Argument *arguments) {
    Type *type = arguments[0].type;
    if (lowerer->target->has_raw_buffers && !type->element) {
        arguments[1].value = emit(lowerer, SpvOpImageQuerySize, word_type(lowerer), OPERANDS(arguments[0].value));
        return;
    }
    Id length = emit(lowerer, SpvOpArrayLength, word_type(lowerer),
                     OPERANDS(buffer_pointer(lowerer, arguments[0].value, type, false), 0));
    arguments[1].value = type->element ? length : word_operation(lowerer, TOKEN_STAR, length, WORD_SIZE);
    if (type->element)
        arguments[2].value = constant_uint(lowerer, layout_of(type_array(lowerer->types, type->element, 0),
                                                              structured_layout(lowerer), type->row_major)
                                                        .stride);
}

static Place place_at_address(const Operation *operation, Type *type, uint32_t alignment_argument) {
    Lowerer *lowerer = operation->lowerer;
    uint32_t widest = layout_of(type, LAYOUT_SCALAR, false).alignment, alignment = MAX(widest, (uint32_t)WORD_SIZE);
    if (operation->count > alignment_argument &&
        (!constant_value(lowerer, operation->arguments[alignment_argument].value, &alignment) || !alignment ||
         alignment & (alignment - 1)))
        reject(lowerer, "the alignment must be a constant power of two [address-alignment]");
    if (alignment < widest)
        reject(lowerer, "the alignment must be at least %u, the size of the widest number [address-alignment]", widest);
    Storage storage = address_storage(lowerer, alignment);
    storage.row_major = true;
    Id pointer = pointer_type(lowerer, storage.class, stored_type(lowerer, type, storage));
    return memory_place(emit_raw(lowerer, SpvOpConvertUToPtr, pointer, OPERANDS(operation->arguments[0].value))->result,
                        type, storage);
}

static Place element_at(const Operation *operation, Id index) {
    return buffer_element(operation->lowerer, operation->arguments[0].value, operation->arguments[0].type, index);
}

static Id load_element(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Argument *status = status_of(operation);
    if (status)
        read_plainly(lowerer, operation->arguments, operation->arguments[1].value, word_type(lowerer), status);
    return load(lowerer, element_at(operation, operation->arguments[1].value));
}

Id lower_buffer(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Argument *arguments = operation->arguments;
    switch (operation->row->lowering) {
    case LOWER_BUFFER_SIZE: lower_size(lowerer, arguments); return 0;
    case LOWER_LOAD_BYTES: return transfer_bytes(operation, operation->type, 0);
    case LOWER_STORE_BYTES: return transfer_bytes(operation, arguments[2].type, arguments[2].value);
    case LOWER_LOAD_ELEMENT: return load_element(operation);
    case LOWER_COUNTER: return change_counter(lowerer, arguments, operation->row->code);
    case LOWER_APPEND:
        store(lowerer, element_at(operation, change_counter(lowerer, arguments, SpvOpAtomicIAdd)), arguments[1].value);
        return 0;
    case LOWER_CONSUME:
        return load(lowerer, element_at(operation, change_counter(lowerer, arguments, SpvOpAtomicISub)));
    case LOWER_LOAD_ADDRESS: return load(lowerer, place_at_address(operation, operation->type, 1));
    default: store(lowerer, place_at_address(operation, arguments[1].type, 2), arguments[1].value); return 0;
    }
}
