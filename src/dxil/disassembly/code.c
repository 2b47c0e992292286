// A function's code. It is gone through twice: first to name its values and blocks, since a phi refers to later ones.
#include "base/map.h"
#include "base/strings.h"
#include "dxil/disassembly/printer.h"
#include "dxil/module/module.h"
#include "dxil/module/spelling.h"

#include <inttypes.h>

#define NO_RESULT UINT32_MAX

typedef struct CodePrinter {
    RecordPrinter *printer;
    bool is_naming;
    Map names;           // from a SymbolKey
    Strings labels;      // each with its '%'
    Strings attachments; // for each instruction, or fewer
    uint32_t next_value, next_number;

    BitcodeRecord record;
    uint32_t position;
    Buffer line;
} CodePrinter;

typedef struct SymbolKey {
    uint32_t code, index;
} SymbolKey;

static uint64_t take(CodePrinter *code) {
    code->printer->failed |= code->position >= code->record.count;
    return record_operand(code->record, code->position++);
}

static bool has_more(const CodePrinter *code) {
    return code->position < code->record.count && !code->printer->failed;
}

static void put(CodePrinter *code, const char *text) {
    buffer_append_text(&code->line, text);
}

typedef struct CodeOperand {
    uint32_t value, type;
} CodeOperand;

static CodeOperand take_relative(CodePrinter *code, uint32_t type) {
    return (CodeOperand){code->next_value - (uint32_t)take(code), type};
}

// The type is in the record only for a value that is defined later.
static CodeOperand take_typed(CodePrinter *code) {
    CodeOperand operand = take_relative(code, 0);
    operand.type = operand.value < MIN(code->next_value, code->printer->values.count)
                       ? code->printer->values.items[operand.value].type
                       : (uint32_t)take(code);
    return operand;
}

static void put_type(CodePrinter *code, const char *before, uint64_t type) {
    if (!code->is_naming)
        buffer_format(&code->line, "%s%s", before, type_text(code->printer, type));
}

static void put_value(CodePrinter *code, const char *before, uint32_t value) {
    if (!code->is_naming)
        buffer_format(&code->line, "%s%s", before, value_text(code->printer, value));
}

static CodeOperand put_typed(CodePrinter *code, const char *before, CodeOperand operand) {
    put_type(code, before, operand.type);
    put_value(code, " ", operand.value);
    return operand;
}

static void put_label(CodePrinter *code, const char *before, uint64_t block) {
    if (!code->is_naming)
        buffer_format(&code->line, "%s%s", before,
                      known_name(code->printer, block < code->labels.count ? code->labels.items[block] : NULL));
}

static BitcodeType type_of(const CodePrinter *code, uint32_t type) {
    return type_at(&code->printer->types, type);
}

static uint32_t bool_type(CodePrinter *code) {
    return find_bitcode_type(code->printer, TYPE_CODE_INTEGER, 1, (Words){0});
}

static uint32_t vector_like(CodePrinter *code, uint32_t model, uint32_t lane) {
    BitcodeType vector = type_of(code, model);
    return vector.code == TYPE_CODE_VECTOR
               ? find_bitcode_type(code->printer, vector.code, vector.number, (Words){&lane, 1, 1})
               : lane;
}

static const char *flags_text(const char *operation, uint64_t flags) {
    static const char *const wraps[] = {"", " nuw", " nsw", " nuw nsw"};
    if (*operation == 'f')
        return flags & 1 ? " fast" : "";
    return text_has_word("add sub mul shl", operation) ? wraps[flags % COUNT_OF(wraps)] : flags ? " exact" : "";
}

// Each of these returns the type of the result.
static uint32_t put_binary(CodePrinter *code) {
    CodeOperand left = take_typed(code), right = take_relative(code, left.type);
    uint64_t detail = take(code), flags = has_more(code) ? take(code) : 0;
    bool compares = code->record.code == CODE_COMPARE;
    const char *name = !compares         ? operation_name(code->printer, detail, false, left.type)
                       : detail < INT_EQ ? "fcmp"
                                         : "icmp";
    buffer_format(&code->line, "%s%s", name, flags_text(name, flags));
    if (compares)
        buffer_format(&code->line, " %s", known_name(code->printer, predicate_name(detail)));
    put_typed(code, " ", left);
    put_value(code, ", ", right.value);
    return compares ? vector_like(code, left.type, bool_type(code)) : left.type;
}

static uint32_t put_cast(CodePrinter *code) {
    CodeOperand operand = take_typed(code);
    uint32_t type = (uint32_t)take(code);
    put(code, operation_name(code->printer, take(code), true, type));
    put_typed(code, " ", operand);
    put_type(code, " to ", type);
    return type;
}

static uint32_t put_select(CodePrinter *code) {
    CodeOperand chosen = take_typed(code), other = take_relative(code, chosen.type);
    put_typed(code, "select ", take_typed(code));
    put_typed(code, ", ", chosen);
    return put_typed(code, ", ", other).type;
}

static uint32_t put_member_access(CodePrinter *code) {
    bool inserts = code->record.code == CODE_INSERT_VALUE;
    uint32_t whole = put_typed(code, inserts ? "insertvalue " : "extractvalue ", take_typed(code)).type, part = whole;
    if (inserts)
        put_typed(code, ", ", take_typed(code));
    while (has_more(code)) {
        uint64_t index = take(code);
        buffer_format(&code->line, ", %" PRIu64, index);
        part = type_part(type_of(code, part), index);
    }
    return inserts ? whole : part;
}

static uint32_t put_lane_access(CodePrinter *code) {
    uint32_t kind = code->record.code;
    const char *name = kind == CODE_SHUFFLE          ? "shufflevector "
                       : kind == CODE_INSERT_ELEMENT ? "insertelement "
                                                     : "extractelement ";
    uint32_t vector = put_typed(code, name, take_typed(code)).type, lane = type_part(type_of(code, vector), 0);
    if (kind != CODE_EXTRACT_ELEMENT)
        put_typed(code, ", ", take_relative(code, kind == CODE_SHUFFLE ? vector : lane));
    uint32_t last = put_typed(code, ", ", take_typed(code)).type;
    return kind == CODE_SHUFFLE ? vector_like(code, last, lane) : kind == CODE_INSERT_ELEMENT ? vector : lane;
}

static void put_alignment(CodePrinter *code, uint64_t stored) {
    if (stored % 32)
        buffer_format(&code->line, ", align %u", 1u << (stored % 32 - 1));
}

static uint32_t put_alloca(CodePrinter *code) {
    uint32_t type = (uint32_t)take(code);
    put_type(code, "alloca ", type);
    put_alignment(code, record_operand(code->record, 3));
    return pointer_to(code->printer, type, 0);
}

static void put_ordering(CodePrinter *code, uint64_t ordering) {
    static const char *const names[] = {"", " unordered", " monotonic", " acquire", " release", " acq_rel", " seq_cst"};
    put(code, known_name(code->printer, ordering < COUNT_OF(names) ? names[ordering] : NULL));
}

static uint32_t put_load_or_store(CodePrinter *code) {
    bool loads = code->record.code == CODE_LOAD || code->record.code == CODE_ATOMIC_LOAD;
    CodeOperand pointer = take_typed(code), value = loads ? (CodeOperand){0, (uint32_t)take(code)} : take_typed(code);
    uint64_t alignment = take(code), is_volatile = take(code), ordering = has_more(code) ? take(code) : 0;
    buffer_format(&code->line, "%s%s%s", loads ? "load" : "store", ordering ? " atomic" : "",
                  is_volatile ? " volatile" : "");
    if (loads)
        put_type(code, " ", value.type);
    else
        put_typed(code, " ", value);
    put_typed(code, ", ", pointer);
    put_ordering(code, ordering);
    put_alignment(code, alignment);
    return loads ? value.type : NO_RESULT;
}

static uint32_t put_atomic(CodePrinter *code) {
    bool compares = code->record.code == CODE_COMPARE_EXCHANGE;
    CodeOperand pointer = take_typed(code), expected = compares ? take_typed(code) : (CodeOperand){0};
    CodeOperand value = take_relative(code, type_part(type_of(code, pointer.type), 0));
    if (!compares)
        buffer_format(&code->line, "atomicrmw %s", known_name(code->printer, atomic_operation_name(take(code))));
    put_typed(code, compares ? "cmpxchg " : " ", pointer);
    if (compares)
        put_typed(code, ", ", expected);
    put_typed(code, ", ", value);
    put_ordering(code, record_operand(code->record, code->position + 1));
    put_ordering(code, compares ? record_operand(code->record, code->position + 3) : 0);
    uint32_t pair[] = {value.type, bool_type(code)};
    return compares ? find_bitcode_type(code->printer, TYPE_CODE_STRUCT, 0, (Words){pair, 2, 2}) : value.type;
}

static uint64_t constant_index(const RecordPrinter *printer, uint32_t value) {
    const BitcodeRecord *record = value < printer->values.count ? printer->values.items[value].record : NULL;
    return record && record->code == CONSTANT_INTEGER ? record_signed(*record, 0) : 0;
}

static uint32_t put_address(CodePrinter *code) {
    put(code, take(code) ? "getelementptr inbounds" : "getelementptr");
    put_type(code, " ", take(code));
    uint32_t type = put_typed(code, ", ", take_typed(code)).type, space = type_of(code, type).number;
    for (bool is_first = true; has_more(code); is_first = false) {
        uint32_t index = put_typed(code, ", ", take_typed(code)).value;
        type = type_part(type_of(code, type), is_first ? 0 : constant_index(code->printer, index));
    }
    return pointer_to(code->printer, type, space);
}

static uint32_t put_call(CodePrinter *code) {
    uint64_t attributes = take(code), convention = take(code);
    code->printer->failed |= !(convention & CALL_HAS_TYPE);
    BitcodeType signature = type_of(code, (uint32_t)take(code));
    uint32_t result = type_part(signature, 0);
    put_type(code, convention & 1 ? "tail call " : "call ", result);
    put_value(code, " ", take_typed(code).value);
    put(code, "(");
    for (uint32_t i = 1; i < signature.parts.count; i++) {
        put_type(code, i > 1 ? ", " : "", signature.parts.items[i]);
        put(code, attributes_text(code->printer, attributes, i));
        put_value(code, " ", take_relative(code, 0).value);
    }
    buffer_format(&code->line, ")%s", attributes_text(code->printer, attributes, WHOLE_FUNCTION));
    return type_of(code, result).code == TYPE_CODE_VOID ? NO_RESULT : result;
}

static uint32_t put_phi(CodePrinter *code) {
    uint32_t type = (uint32_t)take(code);
    put_type(code, "phi ", type);
    for (const char *before = " [ "; has_more(code); before = ", [ ") {
        put_value(code, before, code->next_value - (uint32_t)record_signed(code->record, code->position++));
        put_label(code, ", ", take(code));
        put(code, " ]");
    }
    return type;
}

static void put_branch(CodePrinter *code) {
    uint64_t first = take(code);
    if (!has_more(code)) {
        put_label(code, "br label ", first);
        return;
    }
    uint64_t second = take(code);
    put_value(code, "br i1 ", take_relative(code, 0).value);
    put_label(code, ", label ", first);
    put_label(code, ", label ", second);
}

static void put_switch(CodePrinter *code) {
    uint32_t type = (uint32_t)take(code);
    put_typed(code, "switch ", take_relative(code, type));
    put_label(code, ", label ", take(code));
    put(code, " [");
    while (has_more(code)) {
        put_typed(code, "\n    ", (CodeOperand){(uint32_t)take(code), type});
        put_label(code, ", label ", take(code));
    }
    put(code, "\n  ]");
}

static uint32_t put_instruction(CodePrinter *code) {
    switch (code->record.code) {
    case CODE_BINARY:
    case CODE_COMPARE: return put_binary(code);
    case CODE_CAST: return put_cast(code);
    case CODE_SELECT: return put_select(code);
    case CODE_EXTRACT_VALUE:
    case CODE_INSERT_VALUE: return put_member_access(code);
    case CODE_EXTRACT_ELEMENT:
    case CODE_INSERT_ELEMENT:
    case CODE_SHUFFLE: return put_lane_access(code);
    case CODE_ALLOCA: return put_alloca(code);
    case CODE_LOAD:
    case CODE_ATOMIC_LOAD:
    case CODE_STORE:
    case CODE_ATOMIC_STORE: return put_load_or_store(code);
    case CODE_ATOMIC:
    case CODE_COMPARE_EXCHANGE: return put_atomic(code);
    case CODE_GEP: return put_address(code);
    case CODE_CALL: return put_call(code);
    case CODE_PHI: return put_phi(code);
    case CODE_BRANCH: put_branch(code); break;
    case CODE_SWITCH: put_switch(code); break;
    case CODE_UNREACHABLE: put(code, "unreachable"); break;
    case CODE_FENCE: put(code, "fence"), put_ordering(code, take(code)); break;
    case CODE_RETURN:
        if (has_more(code))
            put_typed(code, "ret ", take_typed(code));
        else
            put(code, "ret void");
        break;
    default: code->printer->failed = true;
    }
    return NO_RESULT;
}

static const char *next_name(CodePrinter *code, uint32_t symbol_code, uint32_t index) {
    SymbolKey key = {symbol_code, index};
    const char *name = map_get(&code->names, BYTES_OF(key));
    return name ? name : text_format(code->printer->arena, "%%%u", code->next_number++);
}

static void name_value(CodePrinter *code, uint32_t type) {
    RecordPrinter *printer = code->printer;
    ARRAY_PUSH(printer->arena, printer->values,
               (PrintedValue){type, next_name(code, SYMBOL_ENTRY, printer->values.count), NULL});
}

static void start_block(CodePrinter *code, Buffer *text, uint32_t block) {
    if (code->is_naming)
        ARRAY_PUSH(code->printer->arena, code->labels, next_name(code, SYMBOL_BLOCK_ENTRY, block));
    const char *label = code->labels.items[block] + 1;
    if (*label < '0' || *label > '9')
        buffer_format(text, "%s%s:\n", block ? "\n" : "", label);
    else if (block)
        buffer_format(text, "\n; <label>:%s\n", label);
}

static bool is_instruction(const BitcodeRecord *record) {
    return record->block == BLOCK_FUNCTION && record->code != CODE_BLOCK_COUNT && record->code != CODE_LINE &&
           record->code != CODE_SAME_LINE;
}

static const char *go_through(CodePrinter *code, BitcodeRecords body) {
    RecordPrinter *printer = code->printer;
    Buffer text = {.arena = printer->arena};
    uint32_t count = 0, block = 0;
    bool is_in_block = false;
    FOR_EACH(const BitcodeRecord, record, body) {
        if (!is_instruction(record) || printer->failed)
            continue;
        if (!is_in_block)
            start_block(code, &text, block++);
        code->record = *record;
        code->position = code->line.size = 0;
        uint32_t type = put_instruction(code);
        if (type != NO_RESULT && code->is_naming)
            name_value(code, type);
        const char *result = type == NO_RESULT ? "" : value_text(printer, code->next_value++);
        if (!code->is_naming)
            buffer_format(&text, "  %s%s%s%s\n", result, *result ? " = " : "", buffer_text(&code->line),
                          count < code->attachments.count ? code->attachments.items[count] : "");
        count++;
        is_in_block = record->code != CODE_RETURN && record->code != CODE_BRANCH && record->code != CODE_SWITCH &&
                      record->code != CODE_UNREACHABLE;
    }
    return buffer_text(&text);
}

// An instruction's number, and then pairs of a kind and a node.
static void take_attachments(CodePrinter *code, BitcodeRecord record, uint32_t most) {
    RecordPrinter *printer = code->printer;
    Buffer text = {.arena = printer->arena};
    if (record.count % 2 == 0 || record.operands[0] >= most)
        return;
    for (uint32_t i = 1; i < record.count; i += 2)
        buffer_format(&text, ", !%s %s", attachment_name(printer, record.operands[i]),
                      node_text(printer, record.operands[i + 1]));
    while (code->attachments.count <= record.operands[0])
        ARRAY_PUSH(printer->arena, code->attachments, "");
    code->attachments.items[record.operands[0]] = buffer_text(&text);
}

static void take_symbol(CodePrinter *code, BitcodeRecord record) {
    Buffer name = {.arena = code->printer->arena};
    spell_name(&name, "%", record_text(name.arena, record, 1).data);
    SymbolKey key = {record.code, (uint32_t)record_operand(record, 0)};
    map_entry(&code->names, BYTES_OF(key))->value = name.data;
}

Strings print_body(RecordPrinter *printer, BitcodeType signature, BitcodeRecords body, const char **code) {
    CodePrinter own = {printer, true, .names.arena = printer->arena, .line.arena = printer->arena};
    uint32_t module_values = printer->values.count, constant_type = 0;
    FOR_EACH(const BitcodeRecord, record, body) {
        if (record->block == BLOCK_SYMBOLS)
            take_symbol(&own, *record);
        else if (record->block == BLOCK_ATTACHMENTS && record->code == METADATA_ATTACHMENT)
            take_attachments(&own, *record, body.count);
    }
    Strings parameters = {0};
    for (uint32_t i = 1; i < signature.parts.count; i++) {
        name_value(&own, signature.parts.items[i]);
        ARRAY_PUSH(printer->arena, parameters, ARRAY_LAST(printer->values).text);
    }
    FOR_EACH(const BitcodeRecord, record, body)
        if (record->block == BLOCK_CONSTANTS)
            add_constant_record(printer, record, &constant_type);
    uint32_t first_result = own.next_value = printer->values.count;
    go_through(&own, body);
    own.is_naming = false;
    own.next_value = first_result;
    *code = go_through(&own, body);
    printer->values.count = module_values;
    return parameters;
}
