// The STAT part: the module without its code, and with the names and types that the code does not need.
#include "dxil/bitcode/bitcode.h"
#include "dxil/resource/access.h"

enum { NAME_ITEM = 2, STRUCT_ANNOTATIONS = 0 };

static void remove_code(LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef last; (last = LLVMGetLastInstruction(block));) {
            if (LLVMGetFirstUse(last))
                LLVMReplaceAllUsesWith(last, LLVMGetPoison(LLVMTypeOf(last)));
            LLVMInstructionEraseFromParent(last);
        }
    }
    while (LLVMGetFirstBasicBlock(function))
        LLVMDeleteBasicBlock(LLVMGetFirstBasicBlock(function));
    LLVMGlobalClearMetadata(function);
}

void add_reflection(Shader *shader) {
    Ir *ir = shader->ir;
    const Resources *resources = shader->resources;
    FOR_EACH(const Resource, resource, resources->table)
        if (resource->node)
            LLVMReplaceMDNodeOperandWith(resource->node, NAME_ITEM,
                                         LLVMValueAsMetadata(ir_text_node(ir, resource->name)));
    Values items = {0};
    append(shader, &items, ir_number(ir, STRUCT_ANNOTATIONS));
    FOR_EACH(LLVMValueRef, item, resources->annotations)
        append(shader, &items, *item);
    if (resources->annotations.count)
        LLVMAddNamedMetadataOperand(ir->module, "dx.typeAnnotations", ir_node(ir, items.items, items.count));
}

Bytes reflection_bitcode(const Shader *shader) {
    Ir *ir = shader->ir;
    add_statistics(ir);
    FOR_EACH_FUNCTION(function, ir)
        remove_code(function);
    return write_bitcode(ir);
}
