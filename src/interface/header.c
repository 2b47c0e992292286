// Each job offers declarations. If all jobs that offer a declaration agree on it, it gets its plain name. If not, it
// has one version for each value of whatever tells the jobs apart, as in lighting_Lights_dxil or
// lighting_Lights_SHADOWS_2.
#include "interface/header.h"

#include "base/c_names.h"
#include "base/stages.h"
#include "interface/c_structs.h"

#include <ctype.h>
#include <stdlib.h>

// What can tell jobs apart. Options follow these.
enum { AXIS_TARGET, AXIS_SOURCE, AXIS_STAGE, AXIS_ENTRY, FIXED_AXIS_COUNT };

typedef struct HeaderJob {
    const Job *job;
    const char **axes; // made on first use: what each adds to a name, with equal texts as one pointer
} HeaderJob;

typedef struct Offer {
    HeaderJob *job;
    const char *text; // equal texts are one pointer
} Offer;

typedef struct HeaderDeclaration {
    const char *key, *name;
    ARRAY(Offer) offers;
} HeaderDeclaration;

typedef struct Offered {
    HeaderDeclaration *declaration;
    const char *text;
} Offered;

typedef ARRAY(Offered) OfferedList;

typedef struct Header {
    Arena *arena;
    const char *prefix;
    Buffer text;
    ShaderOptions options; // of all the jobs
    ARRAY(HeaderDeclaration *) declarations;
    Map by_key, texts, identifiers;
    Arena scratch;
    Buffer axis_text;
    Strings kept;
} Header;

Strings header_prefixes(Arena *arena, Strings shaders) {
    Strings prefixes = {0};
    Map taken = {.arena = arena};
    FOR_EACH(const char *, shader, shaders) // names that are already identifiers are claimed first
        if (text_equal(*shader, c_identifier(arena, *shader, "shader")))
            map_entry(&taken, bytes_of(*shader))->value = &taken;
    FOR_EACH(const char *, shader, shaders) {
        const char *prefix = c_identifier(arena, *shader, "shader");
        ARRAY_PUSH(arena, prefixes, text_equal(prefix, *shader) ? prefix : claim_identifier(&taken, prefix));
    }
    return prefixes;
}

static void offer(Header *header, OfferedList *list, const char *name, const char *kind, const char *text) {
    Arena *arena = header->arena;
    MapEntry *entry = map_entry(&header->by_key, bytes_of(text_format(arena, "%s %s", name, kind)));
    if (!entry->value) {
        entry->value =
            arena_copy(arena, &(HeaderDeclaration){entry->key, c_word(arena, name), {0}}, sizeof(HeaderDeclaration));
        ARRAY_PUSH(arena, header->declarations, entry->value);
    }
    ARRAY_PUSH(arena, *list, (Offered){entry->value, map_entry(&header->texts, bytes_of(text))->key});
}

static void add_number(Buffer *numbers, const char *name, uint32_t number) {
    if (number <= INT32_MAX)
        buffer_format(numbers, "%s " OWN_NAME "_%s = %u", numbers->size ? "," : "enum {", name, number);
}

static void offer_numbers(Header *header, OfferedList *list, const char *name, const char *kind, Buffer numbers) {
    if (numbers.size)
        offer(header, list, name, kind, text_format(header->arena, "%s };\n", numbers.data));
}

static void offer_number(Header *header, OfferedList *list, const char *name, const char *kind, uint32_t number) {
    Buffer numbers = {.arena = header->arena};
    add_number(&numbers, kind, number);
    offer_numbers(header, list, name, kind, numbers);
}

static void offer_block(Header *header, OfferedList *list, const char *name, const KilnType *type) {
    if (type->member_count && type->members[0].offset != KILN_NOT_GIVEN)
        offer(header, list, *name ? name : "block", "", c_block(header->arena, type));
}

static void offer_resource(Header *header, OfferedList *list, const KilnResource *resource, bool has_registers) {
    const char *name = *resource->name ? resource->name : text_format(header->arena, "resource %u", resource->binding);
    Buffer numbers = {.arena = header->arena};
    add_number(&numbers, has_registers ? "SPACE" : "SET", has_registers ? resource->register_space : resource->set);
    add_number(&numbers, has_registers ? "REGISTER" : "BINDING",
               has_registers ? resource->register_index : resource->binding);
    offer_block(header, list, name, &resource->type);
    offer_numbers(header, list, name, has_registers ? "register" : "binding", numbers);
}

// Metal's and OpenGL ES's slots: "albedo_TEXTURE", or "albedo_linear_TEXTURE" for a texture with its sampler.
static void offer_remap(Header *header, OfferedList *list, const KilnRemap *remap) {
    char *kind = text_copy(header->arena, remap->slot);
    for (char *at = kind; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    offer_number(header, list,
                 *remap->sampler ? text_format(header->arena, "%s_%s", remap->name, remap->sampler) : remap->name, kind,
                 remap->index);
}

// An HLSL input is also known by its semantic, "TEXCOORD0", which is all that DXC's name "in.var.TEXCOORD" tells.
static void offer_vertex_input(Header *header, OfferedList *list, const KilnVariable *input) {
    Arena *arena = header->arena;
    offer_number(header, list, input->name, "LOCATION", input->location);
    const char *semantic = NULL;
    if (*input->semantic) {
        semantic = text_format(arena, "%s%u", input->semantic, input->semantic_index);
    } else if (text_starts_with(input->name, "in.var.")) {
        bool has_index = isdigit((unsigned char)input->name[strlen(input->name) - 1]);
        semantic = text_format(arena, "%s%s", input->name + strlen("in.var."), has_index ? "" : "0");
    }
    if (semantic && !text_equal(semantic, input->name))
        offer_number(header, list, semantic, "LOCATION", input->location);
}

static OfferedList offers_of(Header *header, const ReflectedJob *job) {
    const KilnReflection *reflection = job->reflection;
    OfferedList list = {0};
    for (uint32_t i = 0; i < reflection->resource_count; i++)
        offer_resource(header, &list, &reflection->resources[i], is_for_direct3d(job));
    for (uint32_t i = 0; i < reflection->remap_count; i++)
        offer_remap(header, &list, &reflection->remap[i]);
    for (uint32_t i = 0; i < reflection->push_constant_count; i++)
        offer_block(header, &list, reflection->push_constants[i].name, &reflection->push_constants[i].type);
    for (uint32_t i = 0; i < reflection->shader_record_count; i++)
        offer_block(header, &list, reflection->shader_records[i].name, &reflection->shader_records[i].type);
    for (const KilnConstant *at = reflection->constants; at < reflection->constants + reflection->constant_count; at++)
        if (*at->name)
            offer_number(header, &list, at->name, "CONSTANT_ID", at->id);
    for (uint32_t i = 0; job->job->stage == KILN_STAGE_VERTEX && i < reflection->input_count; i++)
        offer_vertex_input(header, &list, &reflection->inputs[i]);
    Buffer sizes = {.arena = header->arena};
    for (int axis = 0; axis < 3 && reflection->workgroup_size[0]; axis++)
        add_number(&sizes, (char[]){(char)('X' + axis), 0}, reflection->workgroup_size[axis]);
    offer_numbers(header, &list, "WORKGROUP", "size", sizes);
    return list;
}

static void gather_offers(Header *header, ReflectedJobs jobs) {
    Map known = {.arena = header->arena}; // jobs with equal reflections share the pointer
    FOR_EACH(const ReflectedJob, job, jobs) {
        const void *key[] = {job->reflection, job->job->group->target};
        MapEntry *entry = map_entry(&known, (Bytes){(const char *)key, sizeof key});
        if (!entry->value) {
            OfferedList list = offers_of(header, job);
            entry->value = arena_copy(header->arena, &list, sizeof list);
        }
        HeaderJob *offering = arena_copy(header->arena, &(HeaderJob){job->job, NULL}, sizeof *offering);
        FOR_EACH(const Offered, offered, *(const OfferedList *)entry->value)
            ARRAY_PUSH(header->arena, offered->declaration->offers, (Offer){offering, offered->text});
    }
}

// As in a bundle, a macro that a line of a ShaderMake file lacks has the value "" there, and the first line has the
// defaults.
static void add_value_of_lack(Header *header, ShaderOption *option, ReflectedJobs jobs) {
    FOR_EACH(const ReflectedJob, job, jobs) {
        const JobGroup *group = job->job->group;
        if (!group->is_imported || option->stages || shader_option_named(group->options, option->name))
            continue;
        Strings values = {0};
        if (job == jobs.items)
            ARRAY_PUSH(header->arena, values, "");
        FOR_EACH(const char *, value, option->values)
            if (**value || job != jobs.items)
                ARRAY_PUSH(header->arena, values, *value);
        strings_add_once(header->arena, &values, "");
        option->values = values;
        return;
    }
}

static void gather_options(Header *header, ReflectedJobs jobs) {
    const JobGroup *group = NULL;
    FOR_EACH(const ReflectedJob, job, jobs) {
        if (job->job->group != group)
            merge_shader_options(header->arena, &header->options, job->job->group->options);
        group = job->job->group;
    }
    FOR_EACH(ShaderOption, option, header->options)
        add_value_of_lack(header, option, jobs);
}

static bool is_option_of_other_stages(const Header *header, const Job *job, uint32_t axis) {
    return !belongs_to_stage(&header->options.items[axis - FIXED_AXIS_COUNT], job->stage) &&
           !shader_option_named(job->group->options, header->options.items[axis - FIXED_AXIS_COUNT].name);
}

static void append_axis(Buffer *suffix, const Header *header, const Job *job, uint32_t axis) {
    switch (axis) {
    case AXIS_TARGET: buffer_format(suffix, " %s", job->group->target->name); break;
    case AXIS_SOURCE: buffer_format(suffix, " %s", job->name); break;
    case AXIS_STAGE: buffer_format(suffix, " %s", job->stage ? stage_names(job->stage)->name : ""); break;
    case AXIS_ENTRY: buffer_format(suffix, " %s", job->entry); break;
    default: {
        const char *name = header->options.items[axis - FIXED_AXIS_COUNT].name;
        if (!is_option_of_other_stages(header, job, axis))
            buffer_format(suffix, " %s %s", name, job_option_value(job, name));
    }
    }
}

static const char **axes_of(Header *header, HeaderJob *job) {
    if (job->axes)
        return job->axes;
    uint32_t count = FIXED_AXIS_COUNT + header->options.count;
    job->axes = NEW_ARRAY(header->arena, const char *, count);
    for (uint32_t axis = 0; axis < count; axis++) {
        header->axis_text.size = 0;
        append_axis(&header->axis_text, header, job->job, axis);
        job->axes[axis] =
            map_entry(&header->texts, (Bytes){buffer_text(&header->axis_text), header->axis_text.size})->key;
    }
    return job->axes;
}

// The result lasts until the next call.
static Strings kept_axes(Header *header, HeaderJob *job, const bool *is_dropped) {
    const char **axes = axes_of(header, job);
    uint32_t count = FIXED_AXIS_COUNT + header->options.count;
    bool needs_stage = false; // in place of an option that the stage lacks
    for (uint32_t axis = FIXED_AXIS_COUNT; axis < count; axis++)
        needs_stage |= !is_dropped[axis] && !*axes[axis];
    header->kept.count = 0;
    for (uint32_t axis = 0; axis < count; axis++)
        if (!is_dropped[axis] || (axis == AXIS_STAGE && needs_stage))
            ARRAY_PUSH(header->arena, header->kept, axes[axis]);
    return header->kept;
}

static Bytes key_of(Strings axes) {
    return (Bytes){axes.count ? (const char *)axes.items : "", axes.count * sizeof *axes.items};
}

static bool tells_apart(Header *header, const HeaderDeclaration *declaration, const bool *is_dropped) {
    arena_reset(&header->scratch);
    Map texts = {.arena = &header->scratch};
    FOR_EACH(const Offer, offered, declaration->offers) {
        MapEntry *entry = map_entry(&texts, key_of(kept_axes(header, offered->job, is_dropped)));
        if (entry->value && entry->value != offered->text)
            return false;
        entry->value = (void *)offered->text;
    }
    return true;
}

// Flags for the axes that are not needed to tell the declaration's versions apart.
static const bool *needless_axes(Header *header, const HeaderDeclaration *declaration) {
    uint32_t count = FIXED_AXIS_COUNT + header->options.count;
    bool *is_dropped = NEW_ARRAY(header->arena, bool, count);
    for (uint32_t axis = count; axis-- > 0;) {
        is_dropped[axis] = true;
        is_dropped[axis] = tells_apart(header, declaration, is_dropped);
    }
    return is_dropped;
}

static Bytes identifier_at(Arena *arena, const char *mark, const char *name) {
    int length = (int)strspn(mark + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return bytes_of(text_format(arena, "%s%.*s", name, length, mark + 1));
}

static bool is_free(Header *header, const char *text, const char *name) {
    for (const char *mark = text; (mark = strchr(mark, *OWN_NAME)); mark++) {
        Bytes identifier = identifier_at(header->arena, mark, name);
        if (map_get(&header->identifiers, identifier) || is_reserved_in_c(identifier.data))
            return false;
    }
    return true;
}

// Returns the name that it got.
static const char *declare(Header *header, const char *text, const char *words) {
    Arena *arena = header->arena;
    const char *wanted = c_word(arena, text_format(arena, "%s %s", header->prefix, words)), *name = wanted;
    for (uint32_t number = 2; !is_free(header, text, name); number++)
        name = text_format(arena, "%s_%u", wanted, number);
    buffer_append_text(&header->text, *text ? "\n" : "");
    for (; *text; text++) {
        if (*text == *OWN_NAME)
            map_entry(&header->identifiers, identifier_at(arena, text, name))->value = header;
        buffer_append(&header->text, *text == *OWN_NAME ? name : text, *text == *OWN_NAME ? strlen(name) : 1);
    }
    return name;
}

static bool has_one_version(const HeaderDeclaration *declaration) {
    FOR_EACH(const Offer, offered, declaration->offers)
        if (offered->text != declaration->offers.items[0].text)
            return false;
    return true;
}

static void declare_versions(Header *header, const HeaderDeclaration *declaration) {
    if (has_one_version(declaration)) {
        declare(header, declaration->offers.items[0].text, declaration->name);
        return;
    }
    const bool *is_dropped = needless_axes(header, declaration);
    Map written = {.arena = &header->scratch};
    FOR_EACH(const Offer, offered, declaration->offers) {
        Strings axes = kept_axes(header, offered->job, is_dropped);
        MapEntry *entry = map_entry(&written, key_of(axes));
        if (entry->value != offered->text)
            declare(header, offered->text,
                    text_format(header->arena, "%s%s", declaration->name, strings_join(header->arena, axes, "")));
        entry->value = (void *)offered->text;
    }
}

static void append_literal(Buffer *text, const char *value) {
    buffer_append_char(text, '"');
    for (; *value; value++) {
        unsigned char character = (unsigned char)*value;
        if (character < ' ' || character > '~' || strchr("\"\\?", character))
            buffer_format(text, "\\%03o", character);
        else
            buffer_append_char(text, *value);
    }
    buffer_append_char(text, '"');
}

static const char *literals_of(Arena *arena, Strings values) {
    Buffer text = {.arena = arena};
    FOR_EACH(const char *, value, values) {
        buffer_append_text(&text, text.size ? ", " : "");
        append_literal(&text, *value);
    }
    return buffer_text(&text);
}

// Returns the enum's name.
static const char *declare_option(Header *header, const ShaderOption *option) {
    Arena *arena = header->arena;
    Buffer text = {.arena = arena};
    Map names = {.arena = arena};
    claim_identifier(&names, OWN_NAME "_text");
    buffer_append_text(&text, "typedef enum " OWN_NAME " {");
    FOR_EACH(const char *, value, option->values) {
        const char *word = c_word(arena, *value), *comma = value == option->values.items ? "" : ",";
        const char *name = text_format(arena, OWN_NAME "_%s%s", **value == '-' ? "minus_" : "", *word ? word : "none");
        buffer_format(&text, "%s\n    %s", comma, claim_identifier(&names, name));
    }
    buffer_format(&text,
                  "\n} " OWN_NAME ";\nstatic inline const char *" OWN_NAME "_text(" OWN_NAME " value) {\n"
                  "    static const char *const texts[] = {%s};\n    return texts[value];\n}\n",
                  literals_of(arena, option->values));
    return declare(header, text.data, option->name);
}

// A program that has only this header must not need the runtime's.
static const char lookup_form[] =
    "#ifdef __has_include\n#if __has_include(<kiln/lookup.h>)\n#include <kiln/lookup.h>\n#endif\n#endif\n"
    "#ifdef KILN_LOOKUP_H\n"
    "typedef struct " OWN_NAME "_Permutation {\n%s} " OWN_NAME "_Permutation;\n"
    "static inline const KilnLookup *" OWN_NAME
    "_lookup(const KilnBundle *bundle, KilnQuery query, KilnError *error) {\n"
    "%s    static const KilnOption options[] = {%s};\n"
    "    query.shader = %s;\n"
    "    return kiln_bundle_lookup(bundle, &query, options, %u, error);\n}\n"
    "static inline KilnJobId " OWN_NAME "_find(const KilnLookup *lookup, " OWN_NAME
    "_Permutation wanted, KilnError *error) {\n"
    "    const uint32_t values[] = {%s};\n"
    "    return kiln_lookup_find(lookup, values, error);\n}\n"
    "#endif\n";

// The members are in lower case, since a game may well define an option's own name as a macro.
static void declare_lookup(Header *header, const char *shader, Strings enums) {
    Arena *arena = header->arena;
    Buffer members = {.arena = arena}, texts = members, options = members, values = members;
    Map names = {.arena = arena};
    for (uint32_t i = 0; i < enums.count; i++) {
        ShaderOption *option = &header->options.items[i];
        const char *member = claim_identifier(&names, c_identifier(arena, text_lower(arena, option->name), "option"));
        buffer_format(&members, "    enum %s %s;\n", enums.items[i], member);
        buffer_format(&texts, "    static const char *const values%u[] = {%s};\n", i,
                      literals_of(arena, option->values));
        buffer_format(&options, "%s{%s, values%u, %u}", i ? ", " : "",
                      literals_of(arena, (Strings){&option->name, 1, 0}), i, option->values.count);
        buffer_format(&values, "%s(uint32_t)wanted.%s", i ? ", " : "", member);
    }
    declare(header,
            text_format(arena, lookup_form, members.data, texts.data, options.data,
                        literals_of(arena, (Strings){&shader, 1, 0}), enums.count, values.data),
            "");
}

static int compare_declarations(const void *a, const void *b) {
    return strcmp((*(HeaderDeclaration *const *)a)->key, (*(HeaderDeclaration *const *)b)->key);
}

static const char prologue[] =
    "#include <stddef.h>\n#include <stdint.h>\n\n"
    "#ifndef KILN_ASSERT_LAYOUT\n"
    "#if defined(__cplusplus)\n"
    "#define KILN_ASSERT_LAYOUT(condition) static_assert(condition, #condition)\n"
    "#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L\n"
    "#define KILN_ASSERT_LAYOUT(condition) _Static_assert(condition, #condition)\n"
    "#else\n"
    "#define KILN_ASSERT_LAYOUT(condition) extern char kiln_layout_holds[(condition) ? 1 : -1]\n"
    "#endif\n#endif\n";

Bytes header_text(Arena *arena, const char *prefix, ReflectedJobs jobs) {
    Header header = {arena,
                     prefix,
                     .text.arena = arena,
                     .by_key.arena = arena,
                     .texts.arena = arena,
                     .identifiers.arena = arena,
                     .axis_text.arena = arena};
    buffer_format(&header.text, HEADER_FIRST_LINE "#ifndef KILN_SHADER_%s_H\n#define KILN_SHADER_%s_H\n\n%s", prefix,
                  prefix, prologue);
    gather_options(&header, jobs);
    gather_offers(&header, jobs);
    if (header.declarations.count)
        qsort(header.declarations.items, header.declarations.count, sizeof(HeaderDeclaration *), compare_declarations);
    Strings enums = {0};
    FOR_EACH(const ShaderOption, option, header.options)
        ARRAY_PUSH(arena, enums, declare_option(&header, option));
    FOR_EACH(HeaderDeclaration *, declaration, header.declarations)
        declare_versions(&header, *declaration);
    if (enums.count)
        declare_lookup(&header, jobs.items[0].job->group->shader, enums);
    buffer_append_text(&header.text, "\n#endif\n");
    arena_free(&header.scratch);
    return buffer_bytes(&header.text);
}
