// Both interfaces are flattened into vectors, one for each location, and compared as Vulkan will link them.
#include "base/stages.h"
#include "interface/checks.h"

enum { MOST_VECTORS = 4096 }; // far more than any device has

typedef struct Varying {
    const KilnVariable *variable;
    const char *name;  // of the variable, or of its member
    KilnType declared; // the type of that variable or member
    uint32_t location, components;
    uint32_t part; // which of the variable's vectors it is
} Varying;

typedef struct VaryingSide {
    Arena *arena;
    const ReflectedJob *job;
    bool is_output;
    ARRAY(Varying) varyings;
} VaryingSide;

// Advances the location and the part of `at`.
static void flatten(VaryingSide *side, Varying *at, const char *name, const KilnType *type) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < type->dimension_count; i++)
        count = MIN(count * type->dimensions[i].length, (uint64_t)MOST_VECTORS);
    bool is_hlsl = side->job->job->group->language == KILN_LANGUAGE_HLSL;
    uint32_t vectors = !type->rows ? 1 : is_hlsl ? type->rows : type->columns;
    uint32_t components = !type->rows ? MAX(type->components, 1u) : is_hlsl ? type->columns : type->rows;
    for (uint64_t i = 0; i < count * vectors && side->varyings.count < MOST_VECTORS; i++) {
        for (const KilnMember *member = type->members; member < type->members + type->member_count; member++) {
            at->location = member->location == KILN_NOT_GIVEN || i ? at->location : member->location;
            flatten(side, at, member->name, &member->type);
        }
        if (type->scalar == KILN_SCALAR_STRUCT)
            continue;
        ARRAY_PUSH(side->arena, side->varyings,
                   (Varying){at->variable, name, *type, at->location, components, at->part});
        at->location += type->bits == 64 && components > 2 ? 2 : 1;
        at->part++;
    }
}

static bool has_an_element_per_vertex(const VaryingSide *side, const KilnVariable *variable) {
    KilnStage stage = side->job->job->stage;
    if (variable->flags & KILN_FLAG_PATCH)
        return false;
    return stage == KILN_STAGE_HULL ||
           (side->is_output ? stage == KILN_STAGE_MESH : stage == KILN_STAGE_DOMAIN || stage == KILN_STAGE_GEOMETRY);
}

static VaryingSide side_of(Arena *arena, const ReflectedJob *job, bool is_output) {
    VaryingSide side = {arena, job, is_output, {0}};
    const KilnVariable *variables = is_output ? job->reflection->outputs : job->reflection->inputs;
    for (uint32_t i = 0; i < (is_output ? job->reflection->output_count : job->reflection->input_count); i++) {
        KilnType type = variables[i].type;
        if (type.dimension_count && has_an_element_per_vertex(&side, &variables[i])) {
            type.dimensions++;
            type.dimension_count--;
        }
        flatten(&side, &(Varying){.variable = &variables[i], .location = variables[i].location}, variables[i].name,
                &type);
    }
    return side;
}

static bool has_same_location(const Varying *a, const Varying *b) {
    return a->location == b->location && a->variable->component == b->variable->component;
}

static bool has_same_semantic(const Varying *a, const Varying *b) {
    return text_equal_ignoring_case(a->variable->semantic, b->variable->semantic) &&
           a->variable->semantic_index + a->part == b->variable->semantic_index + b->part;
}

static const Varying *find_match(const VaryingSide *side, const Varying *wanted,
                                 bool (*matches)(const Varying *, const Varying *)) {
    FOR_EACH(const Varying, varying, side->varyings)
        if (matches(varying, wanted) && !((varying->variable->flags ^ wanted->variable->flags) & KILN_FLAG_PATCH))
            return varying;
    return NULL;
}

static const char *semantic_of(Arena *arena, const Varying *varying) {
    return text_format(arena, "%s%u", varying->variable->semantic, varying->variable->semantic_index);
}

static KilnLocation place_of(const VaryingSide *side, const Varying *varying) {
    Arena *arena = side->arena;
    if (!varying)
        return find_declaration(arena, side->job, side->job->job->entry, (Strings){0});
    const char *type = type_spelling(arena, side->job, &varying->declared), *dot = strrchr(varying->name, '.');
    const char *hints[] = {text_from_bytes(arena, (Bytes){type, strcspn(type, "[")}), side->is_output ? "out" : "in",
                           varying->variable->semantic, semantic_of(arena, varying)};
    return find_declaration(arena, side->job, dot ? dot + 1 : varying->name, (Strings){hints, COUNT_OF(hints), 0});
}

static const char *described(const VaryingSide *side, const Varying *varying) {
    Arena *arena = side->arena;
    return text_format(arena, "'%s' (%s%s%s, location %u)", varying->name,
                       type_spelling(arena, side->job, &varying->declared), *varying->variable->semantic ? " : " : "",
                       *varying->variable->semantic ? semantic_of(arena, varying) : "", varying->location);
}

typedef struct VaryingLink {
    InterfaceChecker *checker;
    VaryingSide outputs, inputs;
} VaryingLink;

static void report(const VaryingLink *link, const Varying *input, const Varying *output, const char *complaint) {
    Arena *arena = link->checker->arena;
    const Job *reader = link->inputs.job->job, *writer = link->outputs.job->job;
    const char *message =
        text_format(arena, "the %s stage reads %s, which the %s stage %s", stage_names(reader->stage)->name,
                    described(&link->inputs, input), stage_names(writer->stage)->name, complaint);
    const char *note = note_on_writer(arena, writer, output ? described(&link->outputs, output) : NULL);
    checker_report(link->checker, (Fault){KILN_SEVERITY_ERROR, reader, place_of(&link->inputs, input),
                                          place_of(&link->outputs, output), message, note});
}

// Where an HLSL shader gives locations itself, its semantics mean nothing to Vulkan.
static bool semantics_count(const VaryingLink *link, const Varying *input) {
    Arena *arena = link->checker->arena;
    return *input->variable->semantic && link->outputs.job->job->group->language == KILN_LANGUAGE_HLSL &&
           !job_mentions(arena, link->inputs.job, "vk::location") &&
           !job_mentions(arena, link->outputs.job, "vk::location");
}

// Returns false after a fault.
static bool check_input(const VaryingLink *link, const Varying *input) {
    const Varying *output = find_match(&link->outputs, input, has_same_location);
    const char *complaint = NULL;
    if ((!output || !has_same_semantic(input, output)) && semantics_count(link, input)) {
        output = find_match(&link->outputs, input, has_same_semantic);
        complaint = "writes to another location; declare the same variables in the same order in both";
    } else if (output && (output->declared.scalar != input->declared.scalar ||
                          output->declared.bits != input->declared.bits || output->components != input->components)) {
        complaint = "writes as another type";
    }
    if (!output || complaint)
        report(link, input, output, output ? complaint : "does not write");
    return output && !complaint;
}

void check_varyings(InterfaceChecker *checker, const ReflectedJob *writer, const ReflectedJob *reader) {
    VaryingLink link = {checker, side_of(checker->arena, writer, true), side_of(checker->arena, reader, false)};
    const char *faulty = NULL;
    FOR_EACH(const Varying, input, link.inputs.varyings)
        if (input->name != faulty && !check_input(&link, input))
            faulty = input->name;
}
