// Reads in two walks: definitions first, then the names and decorations that hang on them.
#include "spirv/binary.h"

#include "ir/opcodes.h"
#include "spirv/raw_writer.h"

enum { LARGEST_ID_BOUND = 0x3FFFFF };

// One instruction as it stands in the binary.
typedef struct Raw {
    SpvOp opcode;
    const uint32_t *words; // after the opcode
    uint32_t count;
} Raw;

typedef struct SpirvReader {
    Module *module;
    Function *function;
    Block *block;
    uint32_t line;
    uint32_t source_file; // the file that an OpSourceContinued lengthens
    Buffer source_text;
    const char *problem;
} SpirvReader;

static bool require(SpirvReader *reader, bool condition, const char *problem) {
    if (!condition && !reader->problem)
        reader->problem = problem;
    return condition;
}

static bool require_words(SpirvReader *reader, Raw raw, uint32_t count) {
    return require(reader, raw.count >= count, "an operand is missing");
}

static bool require_id(SpirvReader *reader, Id id) {
    return require(reader, id && id < reader->module->ids.count, "an id is outside the module's bound");
}

static bool is_undefined(const Module *module, Id id) {
    return id && id < module->ids.count && !module_id(module, id)->definition && !module_id(module, id)->block;
}

static bool require_new_id(SpirvReader *reader, Id id) {
    return require_id(reader, id) && require(reader, is_undefined(reader->module, id), "an id is defined twice");
}

static const char *read_text(SpirvReader *reader, Raw raw, uint32_t start) {
    bool ends = start < raw.count && memchr(raw.words + start, 0, (raw.count - start) * sizeof(uint32_t));
    return require(reader, ends, "a string has no end") ? (const char *)(raw.words + start) : "";
}

// An opcode newer than Kiln's headers shows its form by which of its first words are ids not yet defined.
static OpcodeInfo guess_form(const SpirvReader *reader, Raw raw) {
    const Module *module = reader->module;
    if (!raw.count || raw.words[0] >= module->ids.count)
        return (OpcodeInfo){0};
    const Instruction *first = module_definition(module, raw.words[0]);
    if (!first)
        return (OpcodeInfo){.has_result = !reader->function && is_undefined(module, raw.words[0])};
    bool is_value = !first->type && raw.count > 1 && is_undefined(module, raw.words[1]);
    return (OpcodeInfo){.has_type = is_value, .has_result = is_value};
}

static void read_instruction(SpirvReader *reader, Raw raw, InstructionList *list) {
    const OpcodeInfo *known = opcode_info(raw.opcode);
    OpcodeInfo info = known ? *known : guess_form(reader, raw);
    uint32_t skipped = (uint32_t)info.has_type + info.has_result;
    if (!require_words(reader, raw, skipped))
        return;
    Id type = info.has_type ? raw.words[0] : 0;
    Id result = info.has_result ? raw.words[info.has_type] : 0;
    if ((info.has_type && !require_id(reader, type)) || (info.has_result && !require_new_id(reader, result)))
        return;
    Instruction *instruction =
        instruction_create(reader->module, raw.opcode, type, result, raw.words + skipped, raw.count - skipped);
    instruction->line = reader->line;
    instruction_append(list, instruction);
}

static void read_entry_point(SpirvReader *reader, Raw raw) {
    const char *name = read_text(reader, raw, 2);
    if (reader->problem || !require_id(reader, raw.words[1]))
        return;
    EntryPoint entry = {.model = raw.words[0], .function = raw.words[1], .name = name};
    for (size_t i = 3 + strlen(name) / sizeof(uint32_t); i < raw.count && require_id(reader, raw.words[i]); i++)
        ARRAY_PUSH(reader->module->arena, entry.interface, raw.words[i]);
    ARRAY_PUSH(reader->module->arena, reader->module->entry_points, entry);
}

static const char *string_of(SpirvReader *reader, Id id) {
    const Instruction *string = require_id(reader, id) ? module_definition(reader->module, id) : NULL;
    bool is_string = string && string->opcode == SpvOpString;
    require(reader, is_string, "a file name is not a string");
    return is_string ? (const char *)string->operands : "";
}

static void append_source_text(SpirvReader *reader, const char *text) {
    if (!reader->source_text.arena)
        return;
    buffer_append_text(&reader->source_text, text);
    reader->module->files.items[reader->source_file].text = buffer_bytes(&reader->source_text);
}

static void read_source(SpirvReader *reader, Raw raw) {
    Module *module = reader->module;
    if (!require_words(reader, raw, 2))
        return;
    module->source_language = raw.words[0];
    module->source_version = raw.words[1];
    if (raw.count == 2)
        return;
    uint32_t line = module_add_line(module, string_of(reader, raw.words[2]), 0, 0);
    reader->source_file = module->lines.items[line].file;
    reader->source_text = (Buffer){.arena = module->arena};
    if (raw.count > 3)
        append_source_text(reader, read_text(reader, raw, 3));
}

static void begin_function(SpirvReader *reader, Raw raw) {
    if (!require(reader, !reader->function, "a function begins inside another") || !require_words(reader, raw, 4) ||
        !require_id(reader, raw.words[0]) || !require_new_id(reader, raw.words[1]))
        return;
    reader->function = module_add_function(reader->module, raw.words[1], raw.words[0], raw.words[3], raw.words[2]);
    reader->function->header->line = reader->line;
}

static bool require_function(SpirvReader *reader) {
    return require(reader, reader->function != NULL, "it stands outside any function");
}

static void begin_block(SpirvReader *reader, Raw raw) {
    if (!require_function(reader) || !require_words(reader, raw, 1) || !require_new_id(reader, raw.words[0]))
        return;
    if (reader->block && reader->block->code.last)
        reader->line = 0;
    reader->block = block_create(reader->module, raw.words[0]);
    function_append_block(reader->function, reader->block);
}

static void end_function(SpirvReader *reader) {
    require_function(reader);
    reader->function = NULL;
    reader->block = NULL;
    reader->line = 0;
}

static InstructionList *list_for(SpirvReader *reader, SpvOp opcode) {
    if (!reader->function)
        return &reader->module->globals;
    if (opcode == SpvOpVariable)
        return &reader->function->variables;
    if (opcode == SpvOpFunctionParameter)
        return &reader->function->parameters;
    require(reader, reader->block != NULL, "it stands before its function's first label");
    return reader->block ? &reader->block->code : &reader->module->globals;
}

static void read_definition(SpirvReader *reader, Raw raw) {
    Module *module = reader->module;
    switch (raw.opcode) {
    case SpvOpCapability:
        if (require_words(reader, raw, 1))
            module_require_capability(module, raw.words[0]);
        break;
    case SpvOpExtension: module_require_extension(module, read_text(reader, raw, 0)); break;
    case SpvOpExtInstImport:
    case SpvOpString:
        read_text(reader, raw, 1);
        if (!reader->problem)
            read_instruction(reader, raw, raw.opcode == SpvOpString ? &module->strings : &module->imports);
        break;
    case SpvOpMemoryModel:
        if (require_words(reader, raw, 2)) {
            module->addressing_model = raw.words[0];
            module->memory_model = raw.words[1];
        }
        break;
    case SpvOpEntryPoint: read_entry_point(reader, raw); break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        if (require_words(reader, raw, 2))
            read_instruction(reader, raw, &module->execution_modes);
        break;
    case SpvOpSource: read_source(reader, raw); break;
    case SpvOpSourceContinued: append_source_text(reader, read_text(reader, raw, 0)); break;
    case SpvOpLine:
        if (require_words(reader, raw, 3))
            reader->line = module_add_line(module, string_of(reader, raw.words[0]), raw.words[1], raw.words[2]);
        break;
    case SpvOpNoLine: reader->line = 0; break;
    case SpvOpFunction: begin_function(reader, raw); break;
    case SpvOpLabel: begin_block(reader, raw); break;
    case SpvOpFunctionEnd: end_function(reader); break;
    case SpvOpNop:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: break;
    default:
        // spirv-opt may leave a DebugNoLine ahead of a function's first label.
        if (raw.opcode != SpvOpExtInst || !reader->function || reader->block)
            read_instruction(reader, raw, list_for(reader, raw.opcode));
    }
}

static ValueFlag flag_of(SpvDecoration kind) {
    switch (kind) {
    case SpvDecorationNoContraction: return VALUE_PRECISE;
    case SpvDecorationRelaxedPrecision: return VALUE_RELAXED_PRECISION;
    case SpvDecorationNonUniform: return VALUE_NON_UNIFORM;
    default: return 0;
    }
}

static bool is_computed(const Instruction *definition) {
    if (!definition || !definition->type || definition->opcode == SpvOpFunction)
        return false;
    return definition->opcode != SpvOpVariable ||
           (definition->operand_count && definition->operands[0] == SpvStorageClassFunction);
}

static void decorate(SpirvReader *reader, Id id, const Decoration *form, const uint32_t *values) {
    if (!require_id(reader, id))
        return;
    Instruction *definition = module_definition(reader->module, id);
    if (form->member == NO_MEMBER && flag_of(form->kind) && is_computed(definition))
        definition->flags |= flag_of(form->kind);
    else
        module_decorate(reader->module, id, form->member, form->kind, values, form->value_count)->opcode = form->opcode;
}

static void read_decoration(SpirvReader *reader, Raw raw, SpvOp opcode) {
    bool of_member = raw.opcode != opcode;
    uint32_t start = of_member ? 3 : 2;
    if (!require_words(reader, raw, start))
        return;
    if (opcode == SpvOpDecorateString)
        read_text(reader, raw, start);
    Decoration form = {NULL, raw.words[start - 1], of_member ? raw.words[1] : NO_MEMBER, opcode, raw.count - start};
    decorate(reader, raw.words[0], &form, raw.words + start);
}

static void read_group_decoration(SpirvReader *reader, Raw raw) {
    if (!require_words(reader, raw, 1) || !require_id(reader, raw.words[0]))
        return;
    bool of_members = raw.opcode == SpvOpGroupMemberDecorate;
    const Decoration *group = module_id(reader->module, raw.words[0])->decorations;
    for (uint32_t i = 1; i + of_members < raw.count; i += 1 + of_members) {
        if (!require_id(reader, raw.words[i]) ||
            !require(reader, !is_undefined(reader->module, raw.words[i]), "its target is not defined"))
            return;
        for (const Decoration *decoration = group; decoration; decoration = decoration->next) {
            Decoration form = *decoration;
            form.member = of_members ? raw.words[i + 1] : NO_MEMBER;
            decorate(reader, raw.words[i], &form, decoration->values);
        }
    }
}

static void read_member_name(SpirvReader *reader, Raw raw) {
    const char *name = read_text(reader, raw, 2);
    if (reader->problem || !require_id(reader, raw.words[0]))
        return;
    IdInfo *info = module_id(reader->module, raw.words[0]);
    const Instruction *type = info->definition;
    if (!type || type->opcode != SpvOpTypeStruct || raw.words[1] >= type->operand_count)
        return;
    if (!info->member_names)
        info->member_names = NEW_ARRAY(reader->module->arena, const char *, type->operand_count);
    info->member_names[raw.words[1]] = name;
}

static void read_annotation(SpirvReader *reader, Raw raw) {
    switch (raw.opcode) {
    case SpvOpName: {
        const char *name = read_text(reader, raw, 1);
        if (!reader->problem && require_id(reader, raw.words[0]))
            module_id(reader->module, raw.words[0])->name = name;
        break;
    }
    case SpvOpMemberName: read_member_name(reader, raw); break;
    case SpvOpDecorate:
    case SpvOpMemberDecorate: read_decoration(reader, raw, SpvOpDecorate); break;
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString: read_decoration(reader, raw, SpvOpDecorateString); break;
    case SpvOpDecorateId: read_decoration(reader, raw, SpvOpDecorateId); break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: read_group_decoration(reader, raw); break;
    default: break;
    }
}

// Returns the word at which it stopped.
static size_t walk(SpirvReader *reader, const uint32_t *words, size_t count, void (*read)(SpirvReader *, Raw)) {
    size_t position = HEADER_WORDS;
    while (position < count) {
        uint32_t length = raw_length(words + position);
        if (require(reader, length && length <= count - position, "an instruction is cut short"))
            read(reader, (Raw){raw_opcode(words + position), words + position + 1, length - 1});
        if (reader->problem)
            break;
        position += length;
    }
    return position;
}

static void remember_shared_globals(Module *module) {
    FOR_EACH_INSTRUCTION(global, module->globals) {
        bool is_distinct = global->opcode == SpvOpVariable || global->opcode == SpvOpExtInst ||
                           (global->opcode >= SpvOpSpecConstantTrue && global->opcode <= SpvOpSpecConstantOp);
        if (global->result && !is_distinct && !module_id(module, global->result)->decorations)
            module_remember(module, global);
    }
}

// A copy in this machine's byte order, which the module's names point into.
static const uint32_t *copy_words(Arena *arena, Bytes binary) {
    return arena_copy(arena, in_native_byte_order(arena, binary).data, binary.size);
}

Module *module_read(Arena *arena, Bytes binary, const char *path, Diagnostics *diagnostics) {
    KilnLocation location = {.file = path};
    size_t count = binary.size / sizeof(uint32_t);
    const uint32_t *words = count >= HEADER_WORDS ? copy_words(arena, binary) : NULL;
    if (!words || words[0] != SpvMagicNumber) {
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "not a SPIR-V module: it has no SPIR-V header");
        return NULL;
    }
    Module *module = module_create(arena, words[1]);
    module->generator = words[2];
    SpirvReader reader = {.module = module};
    size_t position = 0;
    uint32_t bound = words[HEADER_BOUND];
    if (require(&reader, bound && bound <= LARGEST_ID_BOUND, "the id bound is out of range")) {
        module->ids.items = NEW_ARRAY(arena, IdInfo, bound);
        module->ids.count = module->ids.capacity = bound;
        position = walk(&reader, words, count, read_definition);
    }
    require(&reader, !reader.function && binary.size % sizeof *words == 0, "the module is cut short");
    if (!reader.problem)
        position = walk(&reader, words, count, read_annotation);
    if (reader.problem) {
        diagnose(diagnostics, KILN_SEVERITY_ERROR, location, "damaged SPIR-V at byte %zu: %s", position * sizeof *words,
                 reader.problem);
        return NULL;
    }
    remember_shared_globals(module);
    return module;
}
