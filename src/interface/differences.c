// Each result is spelled out as facts, such as "resource 'sky'" is "set 0, binding 1", and the two lists are compared.
#include "interface/differences.h"

#include "bundle/reflection_encode.h"
#include "compile/arguments.h"
#include "interface/container_facts.h"
#include "ir/names.h"
#include "reflect/from_container.h"
#include "spirv/binary.h"
#include "spirv/raw.h"

#include <jansson.h>
#include <stdlib.h>

static const char *value_text(Arena *arena, const json_t *value) {
    size_t size = json_dumpb(value, NULL, 0, JSON_ENCODE_ANY);
    char *text = arena_allocate(arena, size + 1);
    json_dumpb(value, text, size, JSON_ENCODE_ANY);
    return json_is_string(value) ? text_copy(arena, json_string_value(value)) : text;
}

// "set 0, binding 1, flat", of those keys that the object has.
static const char *spell_keys(Arena *arena, const json_t *object, const char *keys) {
    Strings names = text_split(arena, keys, " "), parts = {0};
    FOR_EACH(const char *, name, names) {
        const json_t *value = json_object_get(object, *name);
        if (value && !json_is_null(value) && !json_is_false(value))
            ARRAY_PUSH(arena, parts,
                       json_is_true(value) ? *name : text_format(arena, "%s %s", *name, value_text(arena, value)));
    }
    return strings_join(arena, parts, ", ");
}

#define TYPE_KEYS " type components rows columns row_major matrix_stride array array_strides"

static void add_members(InterfaceFacts *facts, const json_t *holder, const char *path, const char *owner) {
    Arena *arena = facts->arena;
    const json_t *members = json_object_get(holder, "members");
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        const char *name = json_string_value(json_object_get(member, "name"));
        const char *inner = *name ? text_format(arena, "%s.%s", path, name) : text_format(arena, "%s[]", path);
        const char *subject = text_format(arena, "the member '%s'", inner);
        add_fact(facts, (InterfaceFact){subject, spell_keys(arena, member, "offset" TYPE_KEYS), owner});
        add_members(facts, member, inner, subject);
    }
}

// Stages are linked by the places of a block's members, and not by their names.
static void add_varying_members(InterfaceFacts *facts, const json_t *holder, const char *owner) {
    const json_t *members = json_object_get(holder, "members");
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        const char *subject = text_format(facts->arena, "the member %zu of %s", i, owner);
        add_fact(facts,
                 (InterfaceFact){subject, spell_keys(facts->arena, member, "location component" TYPE_KEYS), owner});
        add_varying_members(facts, member, subject);
    }
}

// The lists of the reflection: what tells their items apart, and what is compared.
static const struct {
    const char *list, *noun, *identity, *keys;
    bool is_for_spirv_only; // a container's signatures say more
} compared_lists[] = {
    {"resources", "the resource", "name", "set binding kind count input_attachment_index", false},
    {"push_constants", "the push constants", "name", "offset", false},
    {"shader_records", "the shader record", "name", "offset", false},
    {"referenced_types", "the referenced", "struct", TYPE_KEYS, true},
    {"specialization_constants", "the specialization constant with", "id", "type default", false},
    {"remap", "the slot of", "name slot sampler", "index", false},
    {"entry_points", "the", "entry", "stage", false},
    {"inputs", "the input at", "location component",
     "flat no_perspective centroid sample patch per_primitive" TYPE_KEYS, true},
    {"outputs", "the output at", "location component index", "patch per_primitive" TYPE_KEYS, true},
    {"builtin_outputs", "the output", "builtin", "array", true},
};

static void add_item(InterfaceFacts *facts, const json_t *item, size_t list) {
    Arena *arena = facts->arena;
    const char *noun = compared_lists[list].noun, *name = json_string_value(json_object_get(item, "name"));
    const char *subject = text_format(arena, "%s %s", noun, spell_keys(arena, item, compared_lists[list].identity));
    if (text_equal(compared_lists[list].identity, "name"))
        subject = text_format(arena, "%s '%s'", noun, name = distinct_name(facts, noun, name));
    else if (text_equal(compared_lists[list].list, "remap"))
        subject = distinct_name(facts, "", subject);
    bool is_read_only = text_equal(spell_keys(arena, item, "kind access"), "kind storage_buffer, access read");
    const char *image = spell_keys(arena, json_object_get(item, "image"), "dimension type arrayed multisampled format");
    add_fact(facts, (InterfaceFact){subject,
                                    text_format(arena, "%s%s%s%s%s", spell_keys(arena, item, compared_lists[list].keys),
                                                *image ? ", " : "", image, is_read_only ? ", read-only" : "",
                                                json_object_get(item, "counter") ? ", with a counter" : ""),
                                    NULL});
    if (json_object_get(item, "location"))
        add_varying_members(facts, item, subject);
    else if (text_equal(compared_lists[list].identity, "struct"))
        add_members(facts, item, spell_keys(arena, item, "struct"), subject);
    // What a buffer's counter is declared as does not show.
    if (name && !compared_lists[list].is_for_spirv_only && !text_starts_with(name, "counter.var."))
        add_members(facts, item, name, subject);
}

static void add_reflection(InterfaceFacts *facts, Bytes text, bool is_dxil) {
    text = with_defaults_quoted(facts->arena, text_from_bytes(facts->arena, text));
    json_t *root = json_loadb(text.data, text.size, 0, NULL);
    add_fact(facts,
             (InterfaceFact){"the shader",
                             spell_keys(facts->arena, root, "entry stage workgroup_size workgroup_size_ids"), NULL});
    // DXC's SPIR-V for one ray tracing stage holds all the entry points of the source, and what they use.
    bool has_others = !facts->is_library && !is_dxil && json_object_del(root, "entry_points") == 0;
    for (size_t list = 0; list < COUNT_OF(compared_lists); list++) {
        const json_t *items = json_object_get(root, compared_lists[list].list);
        for (size_t i = 0; i < json_array_size(items) && !(is_dxil && compared_lists[list].is_for_spirv_only); i++)
            if (!has_others || !json_is_false(json_object_get(json_array_get(items, i), "used")))
                add_item(facts, json_array_get(items, i), list);
    }
    json_decref(root);
}

// How the module is to be run, and the capabilities that Direct3D has feature flags for. DXC declares many others for
// code that it has removed.
static void add_requirements(InterfaceFacts *facts, Bytes binary) {
    static const char features[] = "Float16 Float64 Int16 Int64* AtomicFloat* GroupNonUniform MultiView "
                                   "FragmentBarycentric* FragmentShadingRate* StencilExport* FragmentShaderPixel*";
    Arena *arena = facts->arena;
    FOR_EACH_RAW(instruction, binary) {
        bool is_mode = raw_opcode(instruction) == SpvOpExecutionMode;
        if (!is_mode && raw_opcode(instruction) != SpvOpCapability)
            continue;
        uint32_t number = instruction[1 + is_mode];
        const char *name = is_mode ? execution_mode_name(number) : capability_name(number);
        if (is_mode ? number == SpvExecutionModeLocalSize : !name || !flag_is_among(name, features))
            continue;
        const char *subject = text_format(arena, "the %s %s", is_mode ? "execution mode" : "capability",
                                          name ? name : text_format(arena, "%u", number));
        bool has_value = is_mode && instruction[0] >> SpvWordCountShift > 3;
        add_fact(facts, (InterfaceFact){subject, has_value ? text_format(arena, "%u", instruction[3]) : "", NULL});
    }
}

// Both containers are read as Direct3D reads them, so Kiln's own reflection has no say.
static InterfaceFacts facts_of(Arena *arena, CompiledJob job, bool is_library) {
    InterfaceFacts facts = {arena, .values.arena = arena, .name_counts.arena = arena, .is_library = is_library};
    Container container;
    ShaderReflection shader;
    if (container_read(arena, job.output, &container) && read_shader_reflection(arena, container, &shader)) {
        add_reflection(&facts, reflection_json(arena, reflect_container(arena, container, "")), true);
        add_container_facts(&facts, container, &shader);
        return facts;
    }
    add_reflection(&facts, job.reflection, false);
    Bytes words = bytes_copy(arena, job.output); // which aligns them
    if (is_whole_spirv(words))
        add_requirements(&facts, words);
    return facts;
}

// The parts of what one side lacks are not listed.
static void add_lone_facts(const InterfaceFacts *own, const InterfaceFacts *other, const char *compiler,
                           Strings *differences) {
    FOR_EACH(const InterfaceFact, fact, own->list)
        if (!map_get(&other->values, bytes_of(fact->subject)) &&
            (!fact->owner || map_get(&other->values, bytes_of(fact->owner))))
            ARRAY_PUSH(own->arena, *differences,
                       text_format(own->arena, *fact->value ? "only %s has %s (%s)" : "only %s has %s", compiler,
                                   fact->subject, fact->value));
}

Strings find_differences(Arena *arena, CompiledJob first, CompiledJob second, bool is_library) {
    InterfaceFacts a = facts_of(arena, first, is_library), b = facts_of(arena, second, is_library);
    Strings differences = {0};
    add_lone_facts(&a, &b, first.compiler, &differences);
    add_lone_facts(&b, &a, second.compiler, &differences);
    FOR_EACH(const InterfaceFact, fact, a.list) {
        const char *other = map_get(&b.values, bytes_of(fact->subject));
        if (other && !text_equal(other, fact->value))
            ARRAY_PUSH(arena, differences,
                       text_format(arena, "%s: %s has %s; %s has %s", fact->subject, first.compiler, fact->value,
                                   second.compiler, other));
    }
    return differences;
}
