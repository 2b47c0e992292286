#include "llvm/request.h"

#include "ir/direct3d/extensions.h"

void put_llvm_request(Buffer *record, const LlvmRequest *request) {
    put_bytes(record, request->input);
    put_number(record, request->input_is_spirv);
    put_number(record, request->product);
    put_text(record, request->path);
    put_text(record, request->entry);
    put_number(record, request->stage);
    put_number(record, request->spirv_version);
}

LlvmRequest take_llvm_request(RecordReader *reader) {
    LlvmRequest request = {.input = take_bytes(reader)};
    request.input_is_spirv = take_number(reader);
    request.product = take_number(reader);
    request.path = take_text(reader);
    request.entry = take_text(reader);
    request.stage = take_number(reader);
    request.spirv_version = take_number(reader);
    return request;
}

enum { FACTS_NUMBERS = DIRECT3D_FACTS, FACTS_TEXTS };

void facts_to_decorations(Module *module) {
    FOR_EACH_INSTRUCTION(global, module->globals) {
        const HlslFacts *facts = global->opcode == SpvOpVariable ? module_id(module, global->result)->facts : NULL;
        if (!facts)
            continue;
        module_decorate(module, global->result, NO_MEMBER, (SpvDecoration)FACTS_NUMBERS,
                        OPERANDS(facts->semantic_index, (uint32_t)facts->register_class, facts->has_register,
                                 facts->register_index, facts->register_space));
        const char *texts[] = {facts->name, facts->type_name, facts->semantic};
        for (uint32_t i = 0; i < COUNT_OF(texts); i++)
            if (texts[i])
                module_decorate_with_text(module, global->result, NO_MEMBER, (SpvDecoration)(FACTS_TEXTS + i),
                                          texts[i]);
    }
}

static void take_fact(HlslFacts *facts, const Decoration *decoration) {
    const char **texts[] = {&facts->name, &facts->type_name, &facts->semantic};
    const uint32_t *values = decoration->values;
    if ((uint32_t)decoration->kind != FACTS_NUMBERS) {
        *texts[(decoration->kind - FACTS_TEXTS) % COUNT_OF(texts)] = (const char *)values;
        return;
    }
    facts->semantic_index = values[0];
    facts->register_class = (char)values[1];
    facts->has_register = values[2];
    facts->register_index = values[3];
    facts->register_space = values[4];
}

void facts_from_decorations(Module *module) {
    FOR_EACH_INSTRUCTION(global, module->globals) {
        IdInfo *info = module_id(module, global->result);
        for (Decoration **link = &info->decorations; global->opcode == SpvOpVariable && *link;) {
            if ((uint32_t)(*link)->kind < FACTS_NUMBERS || (uint32_t)(*link)->kind >= DIRECT3D_STAGE_FACTS) {
                link = &(*link)->next;
                continue;
            }
            info->facts = info->facts ? info->facts : NEW(module->arena, HlslFacts);
            take_fact(info->facts, *link);
            *link = (*link)->next;
        }
    }
}
