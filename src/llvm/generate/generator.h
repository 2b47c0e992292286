// The state that the steps around the back end share.
//
// Version 22's back end takes little of what shaders do, and gets some of that wrong. So the IR is mended before it,
// and the module after it. An instruction that it lacks becomes a placeholder: a call to an imported
// function, and that call becomes the instruction on the other side.
#pragma once

#include "llvm/generate/generate.h"

// What the module needs and the back end would lose. The back end changes the IR, so this is recorded before it runs.
typedef struct Generator {
    Ir *ir;
    Arena *arena;
    uint32_t version;               // of SPIR-V, as in a module's header
    LLVMTargetDataRef given_layout; // NULL if the input names none
    Map handles;                    // a resource's name to its first handle
    Map signed_images;              // the names of the images whose texels are signed
    Map decorations;                // a resource's name to its metadata
    Map member_decorations;         // a stage variable's name to its metadata
    Map stages;                     // an entry point's name to its KilnStage
    const char *push_constants_name;
    // A block has 8-bit members, which cannot be told from padding, as that becomes a byte too.
    bool has_bytes_in_blocks;
    Module *module;
} Generator;

// implicit_bindings.c
void assign_implicit_bindings(Ir *ir);

// mend.c: false after errors.
bool mend_ir(Generator *generator);
// Whether the type, or any within it, is wanted.
bool type_contains(LLVMTypeRef type, bool (*is_wanted)(LLVMTypeRef));
// simplify.c
void simplify_for_back_end(Ir *ir);
// notes.c
void note_handle(Generator *generator, LLVMValueRef handle);
void note_globals(Generator *generator);
// integers.c: computes integers of odd widths in the next usual one.
void widen_integers(Ir *ir);
bool has_odd_width(LLVMTypeRef type);

// paths.c
void give_paths_to_accesses(Ir *ir);

// placeholders.c
// Whether it is the mangled name of a SPIR-V instruction.
bool names_instruction(Ir *ir, const char *callee);
void insert_placeholders(Ir *ir);
void replace_placeholders(Generator *generator);

// blocks.c: takes out the padding, and the struct that the back end wraps around each block.
void tidy_blocks(Generator *generator);
// signs.c
void sign_images(Generator *generator);
// unused.c
void remove_unused_parts(Module *module);
// capabilities.c
void settle_capabilities(Module *module);
// tidy.c
void tidy_module(Generator *generator);

typedef ARRAY(Instruction *) Instructions;
// All instructions in the blocks of the module's functions.
Instructions module_code(const Module *module);
