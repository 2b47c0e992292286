// Source lines ride through LLVM's passes as debug locations. The bitcode writer takes only the file from a scope and
// makes its own for each function, so all functions share these.
#include "dxil/shader.h"

#include <llvm-c/DebugInfo.h>

static LLVMMetadataRef file_node(LLVMDIBuilderRef builder, const char *path) {
    return LLVMDIBuilderCreateFile(builder, path, strlen(path), "", 0);
}

void start_lines(Shader *shader) {
    Ir *ir = shader->ir;
    const Module *module = shader->module;
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    if (!shader->request->keeps_lines)
        return;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(ir->module);
    LLVMMetadataRef file = file_node(builder, ir->path);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC, file, "", 0, false, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef code =
        LLVMDIBuilderCreateFunction(builder, file, "", 0, "", 0, file, 0, type, true, true, 0, LLVMDIFlagZero, false);
    shader->locations = NEW_ARRAY(ir->arena, LLVMMetadataRef, module->lines.count);
    shader->line_scopes = NEW_ARRAY(ir->arena, LLVMMetadataRef, module->files.count);
    for (uint32_t i = 0; i < module->files.count; i++)
        shader->line_scopes[i] =
            LLVMDIBuilderCreateLexicalBlockFile(builder, code, file_node(builder, module->files.items[i].path), 0);
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
}

void use_debug_line(Shader *shader, uint32_t line) {
    if (!shader->line_scopes || !line)
        return;
    SourceLine place = shader->module->lines.items[line];
    if (!shader->locations[line])
        shader->locations[line] = LLVMDIBuilderCreateDebugLocation(shader->ir->context, place.line, place.column,
                                                                   shader->line_scopes[place.file], NULL);
    LLVMSetCurrentDebugLocation2(shader->ir->builder, shader->locations[line]);
}

uint32_t debug_line_of(const Shader *shader, LLVMValueRef instruction) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    for (uint32_t line = 1; location && line < shader->module->lines.count; line++)
        if (shader->locations[line] == location)
            return line;
    return 0;
}

// In the lists that DXC has for them.
void embed_source_files(const Shader *shader) {
    Ir *ir = shader->ir;
    bool any = false;
    FOR_EACH(const SourceFile, file, shader->module->files) {
        if (!file->text.size || !shader->line_scopes)
            continue;
        LLVMValueRef text =
            LLVMMetadataAsValue(ir->context, LLVMMDStringInContext2(ir->context, file->text.data, file->text.size));
        LLVMAddNamedMetadataOperand(ir->module, "dx.source.contents",
                                    ir_node(ir, VALUES(ir_text_node(ir, file->path), text)));
        any = true;
    }
    if (!any)
        return;
    LLVMAddNamedMetadataOperand(ir->module, "dx.source.mainFileName", ir_node(ir, VALUES(ir_text_node(ir, ir->path))));
    LLVMAddNamedMetadataOperand(ir->module, "dx.source.defines", ir_node(ir, NULL, 0));
    LLVMAddNamedMetadataOperand(ir->module, "dx.source.args", ir_node(ir, NULL, 0));
}
