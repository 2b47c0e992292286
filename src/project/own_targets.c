#include "project/own_targets.h"

#include "compile/external/command.h"

#define MISTAKE(location, ...) diagnose(diagnostics, KILN_SEVERITY_ERROR, location, __VA_ARGS__)
#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-."

enum { OWN_TARGET_LIMIT = 64 };

const Target *manifest_target(const Manifest *manifest, const char *name) {
    FOR_EACH(const Target *const, target, manifest->own_targets)
        if (target_is_named(*target, name))
            return *target;
    return target_find(name);
}

typedef struct OwnTargetKeys {
    const Section *section;
    const ManifestEntry *compiler, *extension, *input;
    Strings flags;
    Target *target;
} OwnTargetKeys;

static OwnTargetKeys gather_keys(Arena *arena, const Manifest *manifest, const Section *first) {
    OwnTargetKeys keys = {.section = first};
    FOR_EACH(Section *const, section, manifest->sections) {
        if ((*section)->kind != SECTION_TARGET || !text_equal_ignoring_case((*section)->name, first->name))
            continue;
        FOR_EACH(const ManifestEntry, entry, (*section)->entries) {
            if (entry->kind != ENTRY_OWN_TARGET)
                continue;
            if (text_equal(entry->name, "compiler"))
                keys.compiler = entry;
            else if (text_equal(entry->name, "extension"))
                keys.extension = entry;
            else if (text_equal(entry->name, "input"))
                keys.input = entry;
            else
                ARRAY_PUSH(arena, keys.flags, entry->value);
        }
    }
    return keys;
}

static bool is_plain_name(const char *text) {
    return *text && *text != '.' && !text[strspn(text, PLAIN_CHARACTERS)] && is_section_name(text);
}

static const char *command_mistake(Arena *arena, const char *command, bool has_input) {
    Strings words = {0};
    if (!split_words(arena, command, &words) || !words.count)
        return "expected a command, with each quote closed";
    CompilerFamily family = compiler_family(arena, &(CompileOptions){.compiler = command});
    if (family == FAMILY_UNKNOWN || (has_input && family != FAMILY_TEMPLATE))
        return "this must be a command with {source} and {output} in it";
    return has_input && strings_find(words, "{defines}") >= 0
               ? "a target with an 'input' gets no {defines}, since its input's compiler has used them"
               : NULL;
}

static const char *unknown_target(Arena *arena, const Manifest *manifest, const char *name) {
    Strings names = target_names(arena);
    FOR_EACH(const Target *const, target, manifest->own_targets)
        ARRAY_PUSH(arena, names, (*target)->name);
    return text_format(arena, "target cannot be '%s': expected one of %s", name, strings_join(arena, names, ", "));
}

// A target with a mistake is made too, so that its uses add no errors.
static Target *create_target(Arena *arena, const Manifest *manifest, OwnTargetKeys keys, Diagnostics *diagnostics) {
    const Section *section = keys.section;
    if (!keys.compiler || !keys.extension) {
        MISTAKE(section->location, "%s; a target of your own needs 'compiler' and 'extension'",
                unknown_target(arena, manifest, section->name));
        return target_create_own(arena, section->name, "", "");
    }
    const char *extension = keys.extension->items.items[0];
    extension += *extension == '.';
    const char *command = text_format(arena, "%s%s%s", keys.compiler->value, keys.flags.count ? " " : "",
                                      strings_join(arena, keys.flags, " "));
    const char *mistake = command_mistake(arena, command, keys.input);
    if (mistake)
        MISTAKE(keys.compiler->location, "%s", mistake);
    if (!is_plain_name(section->name) || text_equal_ignoring_case(section->name, "include"))
        MISTAKE(section->location, "a target's name is a folder's: use letters, digits and _+-. and not 'include'");
    if (!is_plain_name(extension) || keys.extension->items.count > 1)
        MISTAKE(keys.extension->location, "expected one extension of letters, digits and _+-. as in '.bin'");
    return target_create_own(arena, section->name, text_format(arena, ".%s", extension), command);
}

static void link_input(Arena *arena, const Manifest *manifest, OwnTargetKeys keys, Diagnostics *diagnostics) {
    const Target *input = manifest_target(manifest, keys.input->value), *earlier = input;
    while (earlier && earlier != keys.target)
        earlier = earlier->input;
    if (!input)
        MISTAKE(keys.input->location, "%s", unknown_target(arena, manifest, keys.input->value));
    else if (earlier)
        MISTAKE(keys.input->location, "with this, the target '%s' would take its own output", keys.target->name);
    else
        keys.target->input = input;
}

static void check_target_names(Arena *arena, const Manifest *manifest, Diagnostics *diagnostics) {
    FOR_EACH(Section *const, section, manifest->sections) {
        FOR_EACH(const ManifestEntry, entry, (*section)->entries) {
            const char *extension =
                (*section)->kind == SECTION_TARGET ? settings_find(entry->settings, "extension") : NULL;
            if (extension && *extension == '.')
                MISTAKE(entry->location,
                        "only a target of your own has an extension; name these files with 'output_name'");
            for (uint32_t i = 0; entry->kind == ENTRY_TARGETS && i < entry->items.count; i++)
                if (!manifest_target(manifest, entry->items.items[i]))
                    MISTAKE(entry->location, "%s", unknown_target(arena, manifest, entry->items.items[i]));
        }
    }
}

bool define_own_targets(Arena *arena, Manifest *manifest, Diagnostics *diagnostics) {
    ARRAY(OwnTargetKeys) all = {0};
    FOR_EACH(Section *const, section, manifest->sections) {
        if ((*section)->kind != SECTION_TARGET || manifest_target(manifest, (*section)->name))
            continue;
        if (all.count == OWN_TARGET_LIMIT) {
            MISTAKE((*section)->location, "with this there are more than the limit of %d targets of your own",
                    OWN_TARGET_LIMIT);
            return false;
        }
        OwnTargetKeys keys = gather_keys(arena, manifest, *section);
        keys.target = create_target(arena, manifest, keys, diagnostics);
        ARRAY_PUSH(arena, manifest->own_targets, keys.target);
        ARRAY_PUSH(arena, all, keys);
    }
    FOR_EACH(const OwnTargetKeys, keys, all)
        if (keys->input)
            link_input(arena, manifest, *keys, diagnostics);
    check_target_names(arena, manifest, diagnostics);
    return !diagnostics->error_count;
}

// Another section's compiler, and its flags, are for Kiln's targets.
Settings with_target_commands(Arena *arena, Settings settings, const Target *target) {
    if (target->family != TARGET_OWN)
        return settings;
    if (target->input) {
        settings = with_target_commands(arena, settings, target->input);
        ARRAY_PUSH(arena, settings, compile_setting("next_target", target_spell_own(arena, target)));
        return settings;
    }
    Settings own = {0};
    FOR_EACH(const Setting, setting, settings)
        if (!text_starts_with(setting->option->key, "compiler"))
            ARRAY_PUSH(arena, own, *setting);
    ARRAY_PUSH(arena, own, compile_setting("compiler", target->command));
    return own;
}

Setting target_setting(Arena *arena, const Target *target) {
    target = first_target(target);
    return target->family == TARGET_OWN ? compile_setting("own_target", target_spell_own(arena, target))
                                        : compile_setting("target", target->name);
}
