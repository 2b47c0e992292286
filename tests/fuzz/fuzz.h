// A reader takes any bytes. It may refuse them, but must not crash, hang, leak or run out of memory.
// fuzz.py runs each in a built copy of a small project, which is its working folder.
#pragma once

#include "base/text.h"

#include <stdint.h>

// What mutate.c takes an input to be made of.
typedef enum Grain { GRAIN_BYTES, GRAIN_TEXT, GRAIN_SPIRV } Grain;

// `input` is aligned and followed by a NUL. Returns whether the input was accepted, as some of the seeds must be.
typedef bool ReadInput(Arena *arena, Bytes input);

typedef struct FuzzedReader {
    const char *name;
    ReadInput *read;
    Grain grain;
} FuzzedReader;

// Each program has its own list, which ends with a row that has no name.
extern const FuzzedReader fuzzed_readers[];
// As --reader=NAME chose it. libFuzzer's calls have no context.
extern const FuzzedReader *chosen_reader;

ReadInput fuzz_preprocessor, fuzz_branches, fuzz_hlsl, fuzz_spirv, fuzz_dxil, fuzz_dxil_from_spirv;
ReadInput fuzz_root_signature, fuzz_container;
ReadInput fuzz_bundle, fuzz_blob, fuzz_reload_client;
ReadInput fuzz_manifest, fuzz_shadermake, fuzz_permutation_list, fuzz_baseline;
ReadInput fuzz_cache_entry, fuzz_state, fuzz_reload_server;
ReadInput fuzz_glsl_text, fuzz_binding_table;
ReadInput fuzz_command_line, fuzz_depfile, fuzz_compiler_messages, fuzz_script;
ReadInput fuzz_dxc_compile, fuzz_dxc_container;
ReadInput fuzz_lsp_messages, fuzz_lsp_document;

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

bool fuzz_read(Bytes input);

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
