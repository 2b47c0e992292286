#include "compile/debug_levels.h"

#include "compile/printed_ir.h"
#include "spirv/strip.h"

bool embeds_source(const CompileOptions *options) {
    return options->debug_info == KILN_DEBUG_SOURCE ||
           (options->debug_variables == DEBUG_VARIABLES_WITH_SOURCE && options->language == KILN_LANGUAGE_HLSL);
}

// Unless an option says otherwise, a given module or given IR keeps its lines, and a listing of it shows everything.
static KilnDebugInfo wanted_level(const CompileOptions *options) {
    bool is_given = is_given_module(options) || options->language == KILN_LANGUAGE_LLVM;
    if (embeds_source(options))
        return KILN_DEBUG_SOURCE;
    if (is_given && !settings_find(options->settings, "debug_info"))
        return options->emit == EMIT_SPIRV_TEXT || options->emit == EMIT_LLVM ? KILN_DEBUG_SOURCE : KILN_DEBUG_LINES;
    return options->language == KILN_LANGUAGE_HLSL && keeps_lines(options) ? KILN_DEBUG_LINES : options->debug_info;
}

// The way to DXIL needs names for reflection and lines for messages, and writes lines only if they are wanted.
Bytes without_unwanted_debug_information(Arena *arena, const CompileOptions *options, Bytes binary) {
    KilnDebugInfo level = wanted_level(options);
    return spirv_strip(arena, binary, is_dxil(options) && !embeds_source(options) ? KILN_DEBUG_LINES : level);
}

Bytes without_unwanted_folders(Arena *arena, const CompileOptions *options, Bytes binary) {
    return wanted_level(options) == KILN_DEBUG_SOURCE ? binary : spirv_hide_folders(arena, binary);
}

Bytes without_unwanted_source(Arena *arena, const CompileOptions *options, Bytes ir) {
    return !ir.data || wanted_level(options) == KILN_DEBUG_SOURCE ? ir : ir_without_source(arena, ir);
}
