#include "llvm/request.h"

#include "base/files.h"

void put_llvm_request(Buffer *record, const LlvmRequest *request) {
    put_bytes(record, request->input);
    put_number(record, request->input_is_spirv);
    put_number(record, request->product);
    put_text(record, request->path);
    put_text(record, request->entry);
    put_number(record, request->stage);
    put_number(record, request->spirv_version);
    put_number(record, request->shader_model);
}

LlvmRequest take_llvm_request(RecordReader *reader) {
    LlvmRequest request = {.input = take_bytes(reader)};
    request.input_is_spirv = take_number(reader);
    request.product = take_number(reader);
    request.path = take_text(reader);
    request.entry = take_text(reader);
    request.stage = take_number(reader);
    request.spirv_version = take_number(reader);
    request.shader_model = take_number(reader);
    return request;
}

bool send_message(uv_file file, const Buffer *record) {
    uint32_t size = (uint32_t)record->size;
    Buffer message = {.arena = record->arena};
    buffer_append(&message, &size, sizeof size);
    buffer_append(&message, record->data, size);
    return descriptor_write(file, buffer_bytes(&message)) == 0;
}

static bool read_exactly(uv_file file, void *data, uint32_t size) {
    for (uint32_t done = 0; done < size;) {
        uv_fs_t request;
        uv_buf_t room = uv_buf_init((char *)data + done, size - done);
        int count = uv_fs_read(NULL, &request, file, &room, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (count <= 0 && count != UV_EINTR)
            return false;
        done += (uint32_t)MAX(count, 0);
    }
    return true;
}

RecordReader receive_message(Arena *arena, uv_file file) {
    uint32_t size;
    if (!read_exactly(file, &size, sizeof size))
        return (RecordReader){.failed = true};
    char *data = arena_allocate_raw(arena, size);
    return read_exactly(file, data, size) ? (RecordReader){.rest = {data, size}} : (RecordReader){.failed = true};
}

enum { FACTS_NUMBERS = 0x4B490000, FACTS_TEXTS };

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
            if ((uint32_t)(*link)->kind < FACTS_NUMBERS) {
                link = &(*link)->next;
                continue;
            }
            info->facts = info->facts ? info->facts : NEW(module->arena, HlslFacts);
            take_fact(info->facts, *link);
            *link = (*link)->next;
        }
    }
}
