#include "compile/tessellation.h"

#include "base/path.h"
#include "ir/direct3d/stage.h"
#include "spirv/binary.h"
#include "spirv/raw.h"

#define MODE(name) (1u << SpvExecutionMode##name)

enum {
    DOMAINS = MODE(Triangles) | MODE(Quads) | MODE(Isolines),
    SPACINGS = MODE(SpacingEqual) | MODE(SpacingFractionalEven) | MODE(SpacingFractionalOdd),
    WINDINGS = MODE(VertexOrderCw) | MODE(VertexOrderCcw),
    SHARED_MODES = DOMAINS | SPACINGS | WINDINGS | MODE(PointMode) | MODE(OutputVertices),
};

static bool is_tessellation(SpvExecutionModel model) {
    return model == SpvExecutionModelTessellationControl || model == SpvExecutionModelTessellationEvaluation;
}

// Most modules are of other stages, and need not be read.
static bool has_tessellation(Bytes binary) {
    FOR_EACH_RAW(instruction, binary) {
        if (raw_opcode(instruction) == SpvOpFunction)
            break;
        if (raw_opcode(instruction) == SpvOpEntryPoint && is_tessellation(instruction[1]))
            return true;
    }
    return false;
}

static uint32_t shared_mode_of(const Instruction *mode, const EntryPoint *entry) {
    return mode->operands[0] == entry->function && mode->operands[1] < 32 ? 1u << mode->operands[1] & SHARED_MODES : 0;
}

static uint32_t modes_of(const Module *module, const EntryPoint *entry) {
    uint32_t modes = 0;
    FOR_EACH_INSTRUCTION(mode, module->execution_modes)
        modes |= shared_mode_of(mode, entry);
    return modes;
}

static bool is_complete(const Module *module, const EntryPoint *entry) {
    uint32_t modes = modes_of(module, entry);
    return modes & DOMAINS && modes & MODE(OutputVertices) &&
           (entry->model == SpvExecutionModelTessellationEvaluation ||
            (modes & SPACINGS && modes & (WINDINGS | MODE(Isolines) | MODE(PointMode))));
}

// Returns false if `from` has no partner for the entry point.
static bool take_modes(Module *module, const EntryPoint *entry, const Module *from) {
    FOR_EACH(const EntryPoint, partner, from->entry_points) {
        if (!is_tessellation(partner->model) || partner->model == entry->model)
            continue;
        uint32_t own = modes_of(module, entry);
        FOR_EACH_INSTRUCTION(mode, from->execution_modes) {
            if (!(shared_mode_of(mode, partner) & ~own))
                continue;
            Instruction *copy =
                instruction_create(module, SpvOpExecutionMode, 0, 0, mode->operands, mode->operand_count);
            copy->operands[0] = entry->function;
            instruction_append(&module->execution_modes, copy);
        }
        return true;
    }
    return false;
}

// The one that is named; or for "sky.tesc", "sky.tese". NULL if neither tells.
static const char *partner_path(Arena *arena, const CompileOptions *options, bool is_control) {
    if (options->tessellation_partner)
        return path_join(arena, path_folder(arena, options->source), options->tessellation_partner);
    char *path = text_copy(arena, options->source), *last = NULL;
    for (char *found = path + (path_name(path) - path); (found = strstr(found, is_control ? "tesc" : "tese")); found++)
        last = found;
    if (!last)
        return NULL;
    last[3] = is_control ? 'e' : 'c';
    return path;
}

static void add_inputs(Arena *arena, Inputs *inputs, const Inputs *added) {
    FOR_EACH(InputFile *, file, added->files) {
        bool is_known = false;
        FOR_EACH(InputFile *, known, inputs->files)
            is_known |= text_equal((*known)->path, (*file)->path);
        if (!is_known)
            ARRAY_PUSH(arena, inputs->files, *file);
    }
    FOR_EACH(const char *, path, added->missing)
        if (strings_find(inputs->missing, *path) < 0)
            ARRAY_PUSH(arena, inputs->missing, *path);
    FOR_EACH(const char *, query, added->queries)
        strings_add_once(arena, &inputs->queries, *query);
    inputs->is_incomplete |= added->is_incomplete;
}

// What it reads counts among the job's own inputs. Its warnings are for its own job to give.
static const Module *compile_partner(Compilation *compilation, const char *path, bool is_control,
                                     bool (*run)(Compilation *)) {
    Arena *arena = compilation->arena;
    CompileOptions options = *compilation->options;
    options.source = path;
    options.stage = is_control ? KILN_STAGE_DOMAIN : KILN_STAGE_HULL;
    options.emit = EMIT_SPIRV;
    options.warnings = WARNINGS_HIDDEN;
    Compilation partner = compilation_create(arena, compilation->session, &options);
    bool has_succeeded = run(&partner);
    add_inputs(arena, &compilation->inputs, &partner.inputs);
    compilation->confirms_needed_values = false; // the partner may use others
    FOR_EACH(const KilnDiagnostic, diagnostic, partner.diagnostics.list)
        diagnose(&compilation->diagnostics, diagnostic->severity, diagnostic->location, "%s", diagnostic->message);
    return has_succeeded ? module_read(arena, partner.output, path, &compilation->diagnostics) : NULL;
}

static bool complete(Compilation *compilation, Module *module, const EntryPoint *entry, bool (*run)(Compilation *)) {
    if (is_complete(module, entry) || take_modes(module, entry, module))
        return true;
    bool is_control = entry->model == SpvExecutionModelTessellationControl;
    const char *path = partner_path(compilation->arena, compilation->options, is_control);
    const Module *partner = path ? compile_partner(compilation, path, is_control, run) : NULL;
    if (partner && take_modes(module, entry, partner))
        return true;
    diagnose(&compilation->diagnostics, compilation->diagnostics.error_count ? KILN_SEVERITY_NOTE : KILN_SEVERITY_ERROR,
             (KilnLocation){.file = compilation->options->source},
             "for Direct3D this shader needs %s from its tessellation %s shader; 'tessellation_partner' names that "
             "file [tessellation-partner]",
             is_control ? "the domain, the spacing and the winding" : "the number of control points",
             is_control ? "evaluation" : "control");
    return false;
}

Bytes with_tessellation_modes(Compilation *compilation, Bytes binary, bool (*run)(Compilation *)) {
    const CompileOptions *options = compilation->options;
    if (!has_tessellation(binary))
        return binary;
    Module *module = module_read(compilation->arena, binary, options->source, &compilation->diagnostics);
    if (!module)
        return (Bytes){0};
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        if (!is_tessellation(entry->model) ||
            (module->entry_points.count > 1 && !text_equal(entry->name, options->entry)))
            continue;
        if (!complete(compilation, module, entry, run))
            return (Bytes){0};
        if (options->patch_size && entry->model == SpvExecutionModelTessellationControl)
            instruction_append(
                &module->execution_modes,
                instruction_create(module, SpvOpExecutionMode, 0, 0,
                                   OPERANDS(entry->function, DIRECT3D_INPUT_CONTROL_POINTS, options->patch_size)));
    }
    return module_write(module, (WriteOptions){.names = true, .lines = true});
}
