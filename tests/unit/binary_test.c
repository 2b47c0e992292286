#include "check.h"
#include "spirv/binary.h"
#include "spirv/tools.h"

static const char kernel[] = "OpCapability Addresses\n OpCapability Kernel\n OpCapability Linkage\n"
                             "%cl = OpExtInstImport \"OpenCL.std\"\n"
                             "OpMemoryModel Physical32 OpenCL\n"
                             "%file = OpString \"list.cl\"\n"
                             "OpSource OpenCL_C 120 %file \"first \"\n OpSourceContinued \"second\"\n"
                             "OpName %node \"Node\"\n OpMemberName %node 1 \"weight\"\n OpName %sum \"sum\"\n"
                             "OpDecorate %group Restrict\n %group = OpDecorationGroup\n OpGroupDecorate %group %input\n"
                             "OpDecorate %sum NoContraction\n"
                             "OpTypeForwardPointer %link CrossWorkgroup\n"
                             "%float = OpTypeFloat 32\n %int = OpTypeInt 32 0\n %pair = OpTypeVector %float 2\n"
                             "%node = OpTypeStruct %link %float\n %link = OpTypePointer CrossWorkgroup %node\n"
                             "%floats = OpTypePointer CrossWorkgroup %float\n %zero = OpConstant %int 0\n"
                             "%signature = OpTypeFunction %pair %floats\n"
                             "%function = OpFunction %pair None %signature\n %input = OpFunctionParameter %floats\n"
                             "%start = OpLabel\n %loaded = OpExtInst %pair %cl vloadn %zero %input 2\n"
                             "OpLine %file 7 3\n %sum = OpFAdd %pair %loaded %loaded\n"
                             "OpReturnValue %sum\n OpFunctionEnd\n";

static const WriteOptions everything = {.names = true, .lines = true};

static Module *read_module(Arena *arena, Bytes binary) {
    Diagnostics diagnostics = {.arena = arena};
    Module *module = module_read(arena, binary, "test.spv", &diagnostics);
    CHECK((module == NULL) == (diagnostics.error_count == 1));
    return module;
}

static void annotations_hang_on_their_ids(Arena *arena, Bytes binary) {
    const Module *module = read_module(arena, binary);
    const Function *function = module->first_function;
    const Instruction *sum = function->first_block->code.last->previous;
    CHECK(sum->opcode == SpvOpFAdd && sum->flags == VALUE_PRECISE);
    CHECK_TEXT(module_id(module, sum->result)->name, "sum");
    CHECK_TEXT(module_location(module, sum->line).file, "list.cl");
    CHECK(module_location(module, sum->line).line == 7 && !sum->previous->line);
    CHECK(bytes_equal(module->files.items[0].text, bytes_of("first second")));
    CHECK(module_find_decoration(module, function->parameters.first->result, NO_MEMBER, SpvDecorationRestrict));
}

static void writing_loses_nothing(const SpirvTools *tools, Bytes binary) {
    Bytes written = module_write(read_module(tools->arena, binary), everything);
    annotations_hang_on_their_ids(tools->arena, written);
    const char *text = text_from_bytes(tools->arena, spirv_disassemble(tools, written));
    CHECK(strstr(text, "OpMemberName %Node 1 \"weight\"") && strstr(text, "OpTypeForwardPointer"));
    CHECK(strstr(strstr(text, "vloadn"), " 2\n") == strchr(strstr(text, "vloadn"), '\n') - 2);
}

static void byte_order_makes_no_difference(Arena *arena, Bytes binary) {
    uint32_t *swapped = arena_copy(arena, binary.data, binary.size);
    for (size_t i = 0; i < binary.size / sizeof *swapped; i++)
        swapped[i] = __builtin_bswap32(swapped[i]);
    CHECK(bytes_equal(module_write(read_module(arena, (Bytes){(const char *)swapped, binary.size}), everything),
                      module_write(read_module(arena, binary), everything)));
}

// Each is either read or refused with one error; the sanitizers judge the rest.
static void damage_is_survived(Bytes binary) {
    Arena arena = {0};
    const uint32_t replacements[] = {0, 1, 5, 0x10000, 0x20000, 0xFFFF, UINT32_MAX};
    for (size_t size = 0; size < binary.size; size++) {
        CHECK(!read_module(&arena, (Bytes){binary.data, size}) || size % sizeof(uint32_t) == 0);
        for (size_t i = 0; i < COUNT_OF(replacements) && size % sizeof(uint32_t) == 0; i++) {
            uint32_t *words = arena_copy(&arena, binary.data, binary.size);
            words[size / sizeof *words] =
                replacements[i] | (i == 3 || i == 4 ? words[size / sizeof *words] & 0xFFFF : 0);
            read_module(&arena, (Bytes){(const char *)words, binary.size});
        }
        arena_reset(&arena);
    }
    CHECK(!read_module(&arena, (Bytes){binary.data, binary.size - sizeof(uint32_t)}));
    arena_free(&arena);
}

int main(void) {
    Arena arena = {0};
    SpirvTools tools = {&arena, &(Diagnostics){.arena = &arena}, "kernel.spvasm", 0};
    CHECK(spirv_choose_environment(&tools, "spv1.3", 0));
    Bytes binary = spirv_assemble(&tools, bytes_of(kernel));
    CHECK(binary.data);
    annotations_hang_on_their_ids(&arena, binary);
    writing_loses_nothing(&tools, binary);
    byte_order_makes_no_difference(&arena, binary);
    damage_is_survived(binary);
    arena_free(&arena);
    return 0;
}
