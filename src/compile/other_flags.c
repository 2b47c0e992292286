#include "compile/other_flags.h"

#define PLAIN(name)                                                                                                    \
    { SYNTAX_DXC, name, "on", 0 }
#define WITH_VALUE(name)                                                                                               \
    { SYNTAX_DXC, name, NULL, 1 }

// clang-format off
const Flag flags_without_effect[] = {
    // The command reads these, or Kiln does so anyway.
    PLAIN("spirv"), PLAIN("nologo"), PLAIN("Ges"), PLAIN("Qembed_debug"), PLAIN("Qsource_in_debug_module"),
    PLAIN("Qstrip_priv"), PLAIN("Qstrip_reflect_from_dxil"), PLAIN("Qunused-arguments"),
    PLAIN("enable_unbounded_descriptor_tables"), PLAIN("fspv-use-emulated-heap"), PLAIN("fspv-fix-func-call-arguments"),
    WITH_VALUE("fdiagnostics-format="), {SYNTAX_GLSLC, "c", "on", 0},

    // DXC itself passes over these.
    PLAIN("no-legacy-cbuf-layout"), PLAIN("not_use_legacy_cbuf_load"), PLAIN("skip-serialization"),
    PLAIN("fhonor-nans"), PLAIN("fno-honor-nans"), PLAIN("fhonor-infinities"), PLAIN("fno-honor-infinities"),
    PLAIN("fsigned-zeros"), PLAIN("funsafe-math-optimizations"), PLAIN("fno-unsafe-math-optimizations"),
    PLAIN("fassociative-math"), PLAIN("fno-associative-math"), PLAIN("fno-reciprocal-math"),
    WITH_VALUE("flimited-precision="), WITH_VALUE("fconstexpr-depth="), WITH_VALUE("fconstexpr-steps="),
    WITH_VALUE("fconstexpr-backtrace-limit="),

    // These steer the original's own passes.
    PLAIN("Gfa"), PLAIN("Gfp"), WITH_VALUE("opt-enable"), WITH_VALUE("opt-disable"), {SYNTAX_DXC, "opt-select", NULL, 2},
    WITH_VALUE("memdep-block-scan-limit"), WITH_VALUE("fspv-max-id"), {SYNTAX_GLSLC, "fmax-id-bound=", NULL, 1},
    PLAIN("fspv-reduce-load-size"), PLAIN("enable-lifetime-markers"), PLAIN("disable-lifetime-markers"),
    PLAIN("force-zero-store-lifetimes"), PLAIN("fnew-inlining-behavior"), PLAIN("fdisable-loc-tracking"),
    PLAIN("preserve-intermediate-values"), PLAIN("disable-exception-handling"), PLAIN("ignore-opt-semdefs"),
    WITH_VALUE("ignore-semdef"), WITH_VALUE("override-semdef"),

    // And these its messages, listings and reports.
    PLAIN("-all-warnings"), WITH_VALUE("ferror-limit="), PLAIN("fdiagnostics-show-option"),
    PLAIN("fno-diagnostics-show-option"), WITH_VALUE("fdiagnostics-show-category="), PLAIN("fdiagnostics-color"),
    WITH_VALUE("fdiagnostics-color="), PLAIN("v"), PLAIN("verbose"), PLAIN("Cc"), PLAIN("Ni"), PLAIN("No"), PLAIN("Lx"),
    PLAIN("fspv-debug=tool"), PLAIN("ftime-report"), PLAIN("ftime-trace"), WITH_VALUE("ftime-trace="),
    WITH_VALUE("ftime-trace-granularity="), PLAIN("print-before-all"), PLAIN("print-after-all"),
    WITH_VALUE("print-before"), WITH_VALUE("print-after"), PLAIN("fspv-print-all"),
    {0},
};

#define INSIDES "its output is a step of DXC's own, which Kiln does not have"
#define OTHER_LIBRARY "it loads another compiler; set 'compiler' in a manifest"
#define REWRITER "it belongs to DXC's rewriter, dxr"

const Flag refused_flags[] = {
    {SYNTAX_DXC, "ast-dump", INSIDES, 0}, {SYNTAX_DXC, "ast-dump-implicit", INSIDES, 0}, {SYNTAX_DXC, "fcgl", INSIDES, 0},
    {SYNTAX_DXC, "Odump", INSIDES, 0},
    {SYNTAX_DXC, "verify", "it compares comments with the wording of DXC's messages", 0},
    {SYNTAX_DXC, "verify=", "it compares comments with the wording of DXC's messages", 1},
    {SYNTAX_DXC, "external", OTHER_LIBRARY, 0}, {SYNTAX_DXC, "external-fn", OTHER_LIBRARY, 0},
    {SYNTAX_DXC, "link", "Kiln has no linker for DXIL, but DXC's takes Kiln's libraries", 0},
    {SYNTAX_DXC, "recompile", "Kiln compiles only from source files", 0},
    {SYNTAX_DXC, "metal", "it runs Apple's converter; the target msl gives Metal source", 0},
    {SYNTAX_DXC, "unchanged", REWRITER, 0}, {SYNTAX_DXC, "skip-fn-body", REWRITER, 0},
    {SYNTAX_DXC, "skip-static", REWRITER, 0}, {SYNTAX_DXC, "global-extern-by-default", REWRITER, 0},
    {SYNTAX_DXC, "keep-user-macro", REWRITER, 0}, {SYNTAX_DXC, "extract-entry-uniforms", REWRITER, 0},
    {SYNTAX_DXC, "remove-unused-globals", REWRITER, 0}, {SYNTAX_DXC, "remove-unused-functions", REWRITER, 0},
    {SYNTAX_DXC, "line-directive", REWRITER, 0}, {SYNTAX_DXC, "decl-global-cb", REWRITER, 0},
    {SYNTAX_GLSLC, "fresource-set-binding", "HLSL goes to Kiln's front end, which takes DXC's -fvk-bind-register", 0},
    {SYNTAX_GLSLC, "-show-limits", "shaderc does not tell its limits", 0},
    {SYNTAX_GLSLC, "flimit-file", "only 'kiln glslc' reads that file; give its content to glsl_limit", 0},
    {0},
};
// clang-format on
