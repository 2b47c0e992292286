// Direct3D links two stages by their signatures: each input needs an output with its semantic, in the same register and
// columns. Only what a mesh shader puts out may lie anywhere.
#include "base/stages.h"
#include "container/container.h"
#include "container/signature.h"
#include "interface/checks.h"

typedef struct NamedSignatureRow {
    SignatureRow facts;
    const char *name;
} NamedSignatureRow;

typedef ARRAY(NamedSignatureRow) Rows;

typedef struct SignatureSide {
    const ReflectedJob *job;
    Container container;
    bool is_output;
} SignatureSide;

typedef struct SignatureLink {
    InterfaceChecker *checker;
    SignatureSide writer, reader;
} SignatureLink;

static void read_rows(Arena *arena, const SignatureSide *side, const char *part_name, Rows *rows) {
    Bytes part = container_part(side->container, part_name);
    SignatureHeader header = {0};
    if (part.size >= sizeof header)
        memcpy(&header, part.data, sizeof header);
    for (size_t i = 0; i < header.row_count; i++) {
        Bytes bytes = bytes_within(part, header.first_row + i * sizeof(SignatureRow), sizeof(SignatureRow));
        NamedSignatureRow row;
        if (!bytes.data)
            return;
        memcpy(&row.facts, bytes.data, bytes.size);
        size_t start = MIN(row.facts.name, part.size);
        row.name = text_from_bytes(arena, (Bytes){part.data + start, strnlen(part.data + start, part.size - start)});
        ARRAY_PUSH(arena, *rows, row);
    }
}

// The variable that starts at the row's semantic index, or nearest before it. In GLSL the index is the location.
static const KilnVariable *variable_of(const SignatureSide *side, const NamedSignatureRow *row) {
    const KilnReflection *reflection = side->job->reflection;
    const KilnVariable *variables = side->is_output ? reflection->outputs : reflection->inputs, *best = NULL;
    uint32_t best_index = 0;
    for (uint32_t i = 0; i < (side->is_output ? reflection->output_count : reflection->input_count); i++) {
        const KilnVariable *variable = &variables[i];
        bool has_semantic = side->job->job->group->language == KILN_LANGUAGE_HLSL;
        uint32_t index = has_semantic ? variable->semantic_index : variable->location;
        if ((has_semantic ? text_equal_ignoring_case(variable->semantic, row->name) : !row->facts.system_value) &&
            index <= row->facts.index && index >= best_index) {
            best = variable;
            best_index = index;
        }
    }
    return best;
}

static const char *semantic_of(Arena *arena, const NamedSignatureRow *row) {
    return text_format(arena, "%s%u", row->name, row->facts.index);
}

static KilnLocation place_of(Arena *arena, const SignatureSide *side, const NamedSignatureRow *row) {
    const KilnVariable *variable = row ? variable_of(side, row) : NULL;
    const char *name = variable                         ? variable->name
                       : row && row->facts.system_value ? row->name
                                                        : side->job->job->entry,
               *dot = strrchr(name, '.');
    const char *hints[] = {side->is_output ? "out" : "in", row ? row->name : "void",
                           row ? semantic_of(arena, row) : "void"};
    return find_declaration(arena, side->job, dot ? dot + 1 : name, (Strings){hints, COUNT_OF(hints), 0});
}

// "'uv' (TEXCOORD0, register 1.xy)"
static const char *described(Arena *arena, const SignatureSide *side, const NamedSignatureRow *row) {
    const KilnVariable *variable = variable_of(side, row);
    Buffer text = {.arena = arena};
    buffer_format(&text, "'%s' (%s, register %u.", variable ? variable->name : row->name, semantic_of(arena, row),
                  row->facts.row);
    for (int column = 0; column < 4; column++)
        if (row->facts.mask >> column & 1)
            buffer_append_char(&text, "xyzw"[column]);
    buffer_append_char(&text, ')');
    return buffer_text(&text);
}

static const char *stage_of(const SignatureSide *side) {
    return stage_names(side->job->job->stage)->name;
}

static void report(const SignatureLink *link, const NamedSignatureRow *input, const NamedSignatureRow *output,
                   const char *message) {
    Arena *arena = link->checker->arena;
    const char *note =
        note_on_writer(arena, link->writer.job->job, output ? described(arena, &link->writer, output) : NULL);
    checker_report(link->checker,
                   (Fault){KILN_SEVERITY_ERROR, link->reader.job->job, place_of(arena, &link->reader, input),
                           place_of(arena, &link->writer, output), message, note});
}

// Whether Direct3D generates the input if no stage writes it.
static bool needs_no_writer(const NamedSignatureRow *input) {
    enum { LAST_DISTANCE = 3, LAST_GENERATED = 10, SHADING_RATE = 24 };
    uint32_t value = input->facts.system_value;
    return input->facts.row == UINT32_MAX || (value > LAST_DISTANCE && value <= LAST_GENERATED) ||
           value == SHADING_RATE;
}

static uint32_t from_first_column(uint32_t mask) {
    return mask ? mask / (mask & -mask) : 0;
}

// NULL if the two link.
static const char *find_mismatch(const SignatureLink *link, const NamedSignatureRow *input,
                                 const NamedSignatureRow *output) {
    if (!output)
        return needs_no_writer(input) ? NULL : "does not write";
    const SignatureRow *read = &input->facts, *written = &output->facts;
    if (read->scalar != written->scalar || read->min_precision != written->min_precision ||
        from_first_column(read->mask) > from_first_column(written->mask))
        return "writes as another type";
    bool lies_elsewhere = read->row != written->row || (read->mask & -read->mask) != (written->mask & -written->mask);
    if (lies_elsewhere && read->row != UINT32_MAX && link->writer.job->job->stage != KILN_STAGE_MESH)
        return "writes to another register; for Direct3D, declare the same variables in the same order in both";
    return NULL;
}

// One fault tends to move all that follows, so only the first is told.
static void check_rows(const SignatureLink *link, Rows outputs, Rows inputs) {
    Arena *arena = link->checker->arena;
    FOR_EACH(const NamedSignatureRow, input, inputs) {
        const NamedSignatureRow *output = NULL;
        FOR_EACH(const NamedSignatureRow, row, outputs)
            if (row->facts.index == input->facts.index && text_equal_ignoring_case(row->name, input->name) &&
                (!output || find_mismatch(link, input, output)))
                output = row;
        const char *complaint = find_mismatch(link, input, output);
        if (!complaint)
            continue;
        report(link, input, output,
               text_format(arena, "the %s stage reads %s, which the %s stage %s", stage_of(&link->reader),
                           described(arena, &link->reader, input), stage_of(&link->writer), complaint));
        return;
    }
}

// One of the four words of PSV0 whose meaning depends on the stage.
static uint32_t stage_word(const SignatureSide *side, size_t index) {
    uint32_t word = 0;
    Bytes bytes = bytes_within(container_part(side->container, "PSV0"), (1 + index) * sizeof word, sizeof word);
    if (bytes.data)
        memcpy(&word, bytes.data, sizeof word);
    return word;
}

static void check_state(const SignatureLink *link) {
    enum { HULL_POINTS = 1, DOMAIN_POINTS = 0, DOMAIN = 2, TASK_PAYLOAD = 0, MESH_PAYLOAD = 2 };
    Arena *arena = link->checker->arena;
    bool is_mesh = link->writer.job->job->stage == KILN_STAGE_TASK;
    uint32_t given = stage_word(&link->writer, is_mesh ? TASK_PAYLOAD : HULL_POINTS),
             taken = stage_word(&link->reader, is_mesh ? MESH_PAYLOAD : DOMAIN_POINTS);
    if (is_mesh ? taken > given : taken && taken != given)
        report(link, NULL, NULL,
               text_format(arena, "the %s stage takes %u %s, but the %s stage gives %u", stage_of(&link->reader), taken,
                           is_mesh ? "bytes of payload" : "control points", stage_of(&link->writer), given));
    else if (!is_mesh && stage_word(&link->writer, DOMAIN) != stage_word(&link->reader, DOMAIN))
        report(link, NULL, NULL, "the two tessellation stages name different domains");
}

void check_signatures(InterfaceChecker *checker, const ReflectedJob *writer, const ReflectedJob *reader) {
    Arena *arena = checker->arena;
    SignatureLink link = {checker, {.job = writer, .is_output = true}, {.job = reader}};
    if (!container_read(arena, writer->output, &link.writer.container) ||
        !container_read(arena, reader->output, &link.reader.container))
        return;
    KilnStage stage = writer->job->stage;
    Rows outputs = {0}, inputs = {0}, patch_outputs = {0}, patch_inputs = {0};
    read_rows(arena, &link.writer, "OSG1", &outputs);
    read_rows(arena, &link.writer, "PSG1", stage == KILN_STAGE_MESH ? &outputs : &patch_outputs);
    read_rows(arena, &link.reader, "ISG1", &inputs);
    check_rows(&link, outputs, inputs);
    bool is_patch = stage == KILN_STAGE_HULL && reader->job->stage == KILN_STAGE_DOMAIN;
    if (is_patch) {
        read_rows(arena, &link.reader, "PSG1", &patch_inputs);
        check_rows(&link, patch_outputs, patch_inputs);
    }
    if (is_patch || stage == KILN_STAGE_TASK)
        check_state(&link);
}
