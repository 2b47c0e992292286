#include "lsp/placements.h"

#include "base/pointer_map.h"
#include "bundle/reflection_encode.h"
#include "lsp/descriptions.h"

typedef struct PlacedName {
    Arena *arena;
    const char *name;
    const char *owner; // the struct or the cbuffer of a member; NULL for a resource
    Strings found;
} PlacedName;

static void find_member(PlacedName *wanted, const char *buffer, const char *name, const KilnType *type) {
    bool is_owner = text_equal(name, wanted->owner) || text_equal(type->name, wanted->owner);
    for (uint32_t i = 0; i < type->member_count; i++) {
        const KilnMember *member = &type->members[i];
        if (is_owner && text_equal(member->name, wanted->name)) {
            const char *place = text_format(wanted->arena, "offset %u, size %u", member->offset, member->size);
            bool is_known = false;
            FOR_EACH(const char *, known, wanted->found)
                is_known |= text_starts_with(*known, text_format(wanted->arena, "%s in", place));
            if (!is_known)
                ARRAY_PUSH(wanted->arena, wanted->found, text_format(wanted->arena, "%s in `%s`", place, buffer));
        }
        find_member(wanted, buffer, "", &member->type);
    }
}

static void find_binding(PlacedName *wanted, const KilnResource *resource, bool has_registers) {
    if (!text_equal(resource->name, wanted->name))
        return;
    if (has_registers && resource->register_index != KILN_NOT_GIVEN)
        ARRAY_PUSH(wanted->arena, wanted->found,
                   text_format(wanted->arena, "register %c%u, space %u", (char)resource->register_class,
                               resource->register_index, resource->register_space));
    else if (!has_registers && resource->binding != KILN_NOT_GIVEN)
        ARRAY_PUSH(wanted->arena, wanted->found,
                   text_format(wanted->arena, "set %u, binding %u", resource->set, resource->binding));
}

static void find_in_blocks(PlacedName *wanted, const KilnBlock *blocks, uint32_t count, const char *what) {
    for (uint32_t i = 0; i < count; i++) {
        if (wanted->owner)
            find_member(wanted, blocks[i].name, blocks[i].name, &blocks[i].type);
        else if (text_equal(blocks[i].name, wanted->name))
            ARRAY_PUSH(wanted->arena, wanted->found, text_format(wanted->arena, "%s, %u bytes", what, blocks[i].size));
    }
}

// NULL if the job does not compile.
static const char *placement_in(Editor *editor, OpenProject *project, uint32_t job, PlacedName wanted) {
    Compilation *compilation = start_job(editor, project, job);
    if (!compilation)
        return NULL;
    compilation->wants_reflection = true;
    Bytes stored = compile_job(compilation).reflection;
    const KilnReflection *reflection = stored.size ? reflection_decode(wanted.arena, stored) : NULL;
    if (!reflection)
        return NULL;
    for (uint32_t i = 0; i < reflection->resource_count; i++) {
        const KilnResource *resource = &reflection->resources[i];
        if (wanted.owner)
            find_member(&wanted, resource->name, resource->name, &resource->type);
        else
            find_binding(&wanted, resource, is_dxil(compilation->options));
    }
    find_in_blocks(&wanted, reflection->push_constants, reflection->push_constant_count, "push constants");
    find_in_blocks(&wanted, reflection->shader_records, reflection->shader_record_count, "shader record");
    return wanted.found.count ? strings_join(wanted.arena, wanted.found, "; ")
                              : text_format(wanted.arena, "not used by `%s`", compilation->options->entry);
}

static bool holds_type(PointerMap *seen, const Type *type, const Type *wanted) {
    if (!type || type == wanted || pointer_map_get(seen, type))
        return type == wanted;
    pointer_map_set(seen, type, seen);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++)
        if (holds_type(seen, type->record->fields.items[i]->declared.type, wanted))
            return true;
    return holds_type(seen, type->element, wanted);
}

static bool is_bound(const Variable *variable) {
    return variable->kind >= VARIABLE_RESOURCE && variable->kind <= VARIABLE_SHADER_RECORD;
}

// Returns false if no reflection could have it.
static bool name_placed(const Program *program, const NameMention *mention, PlacedName *wanted) {
    if (!mention_declared(mention))
        return false;
    wanted->name = text_copy(wanted->arena, mention->name->text);
    if (mention->kind == MENTION_VARIABLE || mention->binding->kind == BINDING_VARIABLE)
        return is_bound(mention->kind == MENTION_VARIABLE ? mention->variable : mention->binding->variable);
    const Type *owner = mention->binding->field->owner;
    wanted->owner = text_copy(wanted->arena, owner->record->name);
    PointerMap seen = {.arena = wanted->arena};
    FOR_EACH(Variable *const, global, program->globals)
        if (is_bound(*global) && holds_type(&seen, (*global)->declared.type, owner))
            return true;
    return false;
}

static bool differ_only_in_target(const Job *a, const Job *b) {
    if (a->group->shader != b->group->shader || a->stage != b->stage || !text_equal(a->source, b->source) ||
        !text_equal(a->entry, b->entry))
        return false;
    FOR_EACH(const ShaderOption, option, a->group->options)
        if (*job_option_value(b, option->name) &&
            !text_equal(job_option_value(a, option->name), job_option_value(b, option->name)))
            return false;
    return true;
}

const char *describe_placements(Arena *arena, const FileAnalysis *analysis, const NameMention *mention) {
    PlacedName wanted = {.arena = arena};
    if (!analysis->program->is_sound || !name_placed(analysis->program, mention, &wanted))
        return "";
    OpenProject *project = analysis->project;
    const Job *jobs = project->plan.jobs.items, *own = &jobs[analysis->document->job];
    Buffer text = {.arena = arena};
    Strings targets = {0};
    for (uint32_t job = 0; job < project->plan.jobs.count; job++) {
        const Target *target = jobs[job].group->target;
        bool is_own_kind = target->family == TARGET_VULKAN || target->family == TARGET_SPIRV ||
                           target->family == TARGET_OPENGL || target->family == TARGET_DXIL;
        if (!is_own_kind || !differ_only_in_target(own, &jobs[job]) || !strings_add_once(arena, &targets, target->name))
            continue;
        const char *placement = placement_in(analysis->editor, project, job, wanted);
        if (placement)
            buffer_format(&text, "\n- %s: %s", target->name, placement);
    }
    return buffer_text(&text);
}
