#include "fuzz.h"

const FuzzedReader fuzzed_readers[] = {
    {"preprocessor", fuzz_preprocessor, GRAIN_TEXT},
    {"branches", fuzz_branches, GRAIN_TEXT},
    {"hlsl", fuzz_hlsl, GRAIN_TEXT},
    {"spirv", fuzz_spirv, GRAIN_SPIRV},
    {"dxil", fuzz_dxil, GRAIN_TEXT},
    {"dxil_from_spirv", fuzz_dxil_from_spirv, GRAIN_SPIRV},
    {"root_signature", fuzz_root_signature, GRAIN_TEXT},
    {"container", fuzz_container, GRAIN_BYTES},
    {"bundle", fuzz_bundle, GRAIN_BYTES},
    {"blob", fuzz_blob, GRAIN_BYTES},
    {"reload_client", fuzz_reload_client, GRAIN_BYTES},
    {"reload_server", fuzz_reload_server, GRAIN_TEXT},
    {"manifest", fuzz_manifest, GRAIN_TEXT},
    {"shadermake", fuzz_shadermake, GRAIN_TEXT},
    {"permutation_list", fuzz_permutation_list, GRAIN_TEXT},
    {"cache_entry", fuzz_cache_entry, GRAIN_BYTES},
    {"state", fuzz_state, GRAIN_BYTES},
    {0},
};
