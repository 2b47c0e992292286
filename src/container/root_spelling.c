// A root signature as text again, for messages and for `kiln inspect`.
#include "base/numbers.h"
#include "base/strings.h"
#include "container/root_clauses.h"

static const char *spell_value(Arena *arena, const RootFieldForm *form, uint32_t value) {
    if (root_word_for(form, value))
        return root_word_for(form, value);
    Strings flags = {0};
    for (const RootWord *word = form->words; form->kind == ROOT_VALUE_FLAGS && word->name; word++)
        if (value & word->value)
            ARRAY_PUSH(arena, flags, word->name);
    return flags.count ? strings_join(arena, flags, " | ") : text_format(arena, "%u", value);
}

const char *spell_clause(Arena *arena, const Clause *clause) {
    const ClauseForm *form = &clause_forms[clause->kind];
    Strings arguments = {0};
    if (form->register_class)
        ARRAY_PUSH(arena, arguments, text_format(arena, "%c%u", form->register_class, clause->fields[ROOT_REGISTER]));
    FOR_EACH(const Clause, range, clause->ranges)
        ARRAY_PUSH(arena, arguments, spell_clause(arena, range));
    for (RootField field = 0; field < ROOT_FIELD_COUNT; field++) {
        const RootFieldForm *field_form = &root_field_forms[field];
        if (!field_form->name || !clause_has_field(clause->kind, field) ||
            (clause->fields[field] == field_form->initial && field != ROOT_CONSTANT_COUNT))
            continue;
        const char *value = field_form->kind == ROOT_VALUE_FLOAT
                                ? number_to_text(arena, 9, float_field(clause, field))
                                : spell_value(arena, field_form, clause->fields[field]);
        ARRAY_PUSH(arena, arguments, text_format(arena, "%s=%s", field_form->name, value));
    }
    return text_format(arena, "%s(%s)", form->name, strings_join(arena, arguments, ", "));
}

bool root_signature_spell(Arena *arena, Bytes compiled, Strings *clauses) {
    RootSignature signature;
    if (!read_root_signature(arena, compiled, &signature))
        return false;
    if (signature.flags)
        ARRAY_PUSH(arena, *clauses,
                   text_format(arena, "RootFlags(%s)", spell_value(arena, &root_flags_form, signature.flags)));
    FOR_EACH(const Clause, parameter, signature.parameters)
        ARRAY_PUSH(arena, *clauses, spell_clause(arena, parameter));
    FOR_EACH(const Clause, sampler, signature.samplers)
        ARRAY_PUSH(arena, *clauses, spell_clause(arena, sampler));
    return true;
}
