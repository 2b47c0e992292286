// A SPIR-V module in memory: the hub between front ends, passes, reflection and the lifter.
//
// It is SPIR-V, with four differences that make it cheap to edit. Names and decorations hang on ids instead of
// standing in sections. Source lines and the decorations of computed values are fields of the instruction, so a copy
// keeps them. Equal types and constants are one id. And ids carry the Direct3D facts that SPIR-V has no words for.
#pragma once

#include "base/array.h"
#include "base/map.h"

#include <kiln/diagnostic.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t Id;

// As in a module's header.
enum { SPIRV_1_3 = 0x10300, SPIRV_1_4 = 0x10400, SPIRV_1_5 = 0x10500, SPIRV_1_6 = 0x10600 };

typedef enum ValueFlag {
    VALUE_PRECISE = 1,           // NoContraction
    VALUE_RELAXED_PRECISION = 2, // RelaxedPrecision: HLSL's minimum precision
    VALUE_NON_UNIFORM = 4,       // NonUniform
    VALUE_COHERENT = 8,          // on an OpCopyObject of resources: the passes make their variables Coherent
    VALUE_LASTING = 16,          // on a Private variable: it keeps its value between calls of exported functions
    VALUE_REORDER_COHERENT = 32, // as VALUE_COHERENT, for Direct3D's DECORATION_REORDER_COHERENT
} ValueFlag;

typedef struct Instruction {
    struct Instruction *next, *previous;
    uint32_t *operands; // the words after the type and the result
    uint16_t opcode;    // an SpvOp
    uint16_t operand_count;
    Id type, result;    // 0 if it has none
    uint32_t line : 26; // an index into Module.lines; 0 if unknown
    uint32_t flags : 6; // ValueFlags
} Instruction;

typedef struct InstructionList {
    Instruction *first, *last;
} InstructionList;

// Phis come first; a merge instruction, if any, and a terminator come last. The OpLabel is implied.
typedef struct Block {
    struct Block *next;
    Id label;
    InstructionList code;
} Block;

typedef struct Function {
    struct Function *next;
    Instruction *header; // the OpFunction
    InstructionList parameters;
    InstructionList variables; // the OpVariables, which are written at the start of the first block
    Block *first_block, *last_block;
} Function;

#define NO_MEMBER UINT32_MAX

typedef struct Decoration {
    struct Decoration *next;
    SpvDecoration kind;
    uint32_t member; // or NO_MEMBER
    SpvOp opcode;    // SpvOpDecorate, SpvOpDecorateId or SpvOpDecorateString, also for a member
    uint32_t value_count;
    uint32_t values[];
} Decoration;

// What HLSL says of a global variable. It is not written to the binary.
typedef struct HlslFacts {
    const char *name;      // as the source spells it; for a stage variable, with the members that lead to it
    const char *type_name; // of a resource: "Texture2D", "RWStructuredBuffer", "cbuffer"
    const char *semantic;  // of a stage variable, without its index: "TEXCOORD"
    uint32_t semantic_index;
    char register_class; // 'b', 't', 's' or 'u'; 0 if it is not a resource
    bool has_register;   // whether the source gave the register's index and space
    uint32_t register_index, register_space;
    Id counter; // the variable that holds this buffer's counter, or 0
} HlslFacts;

typedef struct IdInfo {
    Instruction *definition; // NULL for a label
    const char *name;
    Decoration *decorations;
    union {
        const char **member_names; // of a struct type, one per member; it or any of them may be NULL
        HlslFacts *facts;          // of a global variable; may be NULL
        Function *function;        // of an OpFunction
        Block *block;              // of a label
    };
} IdInfo;

typedef struct EntryPoint {
    SpvExecutionModel model;
    Id function;
    const char *name;
    Words interface;
} EntryPoint;

typedef struct SourceFile {
    const char *path;
    Bytes text; // empty unless the source is embedded
} SourceFile;

typedef ARRAY(SourceFile) SourceFiles;

typedef struct SourceLine {
    uint32_t file; // an index into Module.files
    uint32_t line, column;
} SourceLine;

typedef struct Module {
    Arena *arena;
    uint32_t version;   // as in the header
    uint32_t generator; // as in the header
    Words capabilities;
    Strings extensions;
    InstructionList imports; // OpExtInstImport
    SpvAddressingModel addressing_model;
    SpvMemoryModel memory_model;
    ARRAY(EntryPoint) entry_points;
    InstructionList execution_modes;
    SpvSourceLanguage source_language;
    uint32_t source_version;
    SourceFiles files;
    ARRAY(SourceLine) lines;     // the first is unused
    struct SourceScopes *scopes; // NULL unless DXIL's debug information is to describe scopes
    InstructionList strings;     // OpString
    InstructionList globals;     // types, constants and variables, each after what it uses
    Function *first_function, *last_function;
    ARRAY(IdInfo) ids; // the first is unused
    Map interned;      // opcode, type and operands to the Instruction in `globals`
} Module;

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
// The body may remove `instruction` from the list; it does not visit what the body inserts right after it.
#define FOR_EACH_INSTRUCTION(instruction, list)                                                                        \
    for (Instruction *instruction = (list).first, *instruction##_next;                                                 \
         instruction && (instruction##_next = instruction->next, true); instruction = instruction##_next)
#define FOR_EACH_BLOCK(block, function) for (Block *block = (function)->first_block; block; block = block->next)
// NOLINTEND(bugprone-macro-parentheses)

// Spells out the `operands, count` pair that many functions take.
#define OPERANDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

Module *module_create(Arena *arena, uint32_t version);
Id module_new_id(Module *module);

static inline IdInfo *module_id(const Module *module, Id id) {
    return &module->ids.items[id];
}

static inline Instruction *module_definition(const Module *module, Id id) {
    return module->ids.items[id].definition;
}

static inline Id module_type_of(const Module *module, Id value) {
    return module_definition(module, value)->type;
}

// Makes an instruction that is in no list yet and, if `result` is not 0, its definition. NULL operands are zeroed.
Instruction *instruction_create(Module *module, SpvOp opcode, Id type, Id result, const uint32_t *operands,
                                uint32_t count);
void instruction_append(InstructionList *list, Instruction *instruction);
// A NULL `position` is the end of the list.
void instruction_insert_before(InstructionList *list, Instruction *position, Instruction *instruction);
void instruction_remove(InstructionList *list, Instruction *instruction);

Function *module_add_function(Module *module, Id result, Id return_type, Id function_type, uint32_t control);
bool module_is_entry_point(const Module *module, const Function *function);
// The operands after the mode, or NULL if the entry point lacks it.
const uint32_t *module_find_mode(const Module *module, Id entry, uint32_t mode);
Block *block_create(Module *module, Id label);
void function_append_block(Function *function, Block *block);

// Appends a global with a new id: for variables, specialization constants, and types that will be decorated.
Id module_add_global(Module *module, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count);
// The one type, constant or OpUndef of this form; it is added if it is new. A type's `type` is 0.
Id module_intern(Module *module, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count);
// Makes a global that is already in the list the one that module_intern gives for its form, unless there is one.
void module_remember(Module *module, Instruction *global);

Id module_import(Module *module, const char *instruction_set);
Id module_add_string(Module *module, const char *text);
void module_require_capability(Module *module, SpvCapability capability);
void module_require_extension(Module *module, const char *extension);
bool module_has_capability(const Module *module, SpvCapability capability);

Decoration *module_decorate(Module *module, Id id, uint32_t member, SpvDecoration kind, const uint32_t *values,
                            uint32_t count);
void module_decorate_with_text(Module *module, Id id, uint32_t member, SpvDecoration kind, const char *text);
const Decoration *module_find_decoration(const Module *module, Id id, uint32_t member, SpvDecoration kind);

// The value for Instruction.line. `path` must outlive the module.
uint32_t module_add_line(Module *module, const char *path, uint32_t line, uint32_t column);
KilnLocation module_location(const Module *module, uint32_t line);

// Appends a string operand: its bytes, a NUL, and padding to a whole word.
void words_append_text(Arena *arena, Words *words, Bytes text);
