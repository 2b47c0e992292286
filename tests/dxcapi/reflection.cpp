// Prints Direct3D's reflection. Each struct's run of numbers is an array here, whose names are given where it is
// printed.
#include "interfaces.h"

#include <sstream>

struct TypeDesc {
    Number numbers[7];
    const char *name;
};

struct VariableDesc {
    const char *name;
    Number numbers[3];
    void *default_value;
    Number slots[4];
};

struct BufferDesc {
    const char *name;
    Number numbers[4];
};

struct BindingDesc {
    const char *name;
    Number numbers[9];
};

struct ParameterDesc {
    const char *name;
    Number numbers[4];
    uint8_t mask, usage;
    Number rest[2];
};

struct ShaderDesc {
    Number version;
    const char *creator;
    Number flags, buffers, bindings, inputs, outputs, counts[19], geometry[3], patch_constants, stage[5],
        more_counts[3];
};

struct LibraryDesc {
    const char *creator;
    Number flags, functions;
};

struct FunctionDesc {
    Number version;
    const char *creator;
    Number flags, buffers, bindings, counts[21], level;
    uint64_t features;
    const char *name;
    int parameters;
    Bool has[3];
};

struct Type {
    virtual Result GetDesc(TypeDesc *) = 0;
    virtual Type *GetMemberTypeByIndex(Number) = 0;
    virtual Type *GetMemberTypeByName(const char *) = 0;
    virtual const char *GetMemberTypeName(Number) = 0;
    virtual Result IsEqual(Type *) = 0;
    virtual Type *GetSubType() = 0;
    virtual Type *GetBaseClass() = 0;
    virtual Number GetNumInterfaces() = 0;
    virtual Type *GetInterfaceByIndex(Number) = 0;
    virtual Result IsOfType(Type *) = 0;
    virtual Result ImplementsInterface(Type *) = 0;
};

struct ConstantBuffer;

struct Variable {
    virtual Result GetDesc(VariableDesc *) = 0;
    virtual Type *GetType() = 0;
    virtual ConstantBuffer *GetBuffer() = 0;
    virtual Number GetInterfaceSlot(Number) = 0;
};

struct ConstantBuffer {
    virtual Result GetDesc(BufferDesc *) = 0;
    virtual Variable *GetVariableByIndex(Number) = 0;
    virtual Variable *GetVariableByName(const char *) = 0;
};

struct ShaderReflection : Unknown {
    ID("5A58797D-A72C-478D-8BA2-EFC6B0EFE88E");
    virtual Result GetDesc(ShaderDesc *) = 0;
    virtual ConstantBuffer *GetConstantBufferByIndex(Number) = 0;
    virtual ConstantBuffer *GetConstantBufferByName(const char *) = 0;
    virtual Result GetResourceBindingDesc(Number, BindingDesc *) = 0;
    virtual Result GetInputParameterDesc(Number, ParameterDesc *) = 0;
    virtual Result GetOutputParameterDesc(Number, ParameterDesc *) = 0;
    virtual Result GetPatchConstantParameterDesc(Number, ParameterDesc *) = 0;
    virtual Variable *GetVariableByName(const char *) = 0;
    virtual Result GetResourceBindingDescByName(const char *, BindingDesc *) = 0;
    virtual Number GetMovInstructionCount() = 0;
    virtual Number GetMovcInstructionCount() = 0;
    virtual Number GetConversionInstructionCount() = 0;
    virtual Number GetBitwiseInstructionCount() = 0;
    virtual Number GetGSInputPrimitive() = 0;
    virtual Bool IsSampleFrequencyShader() = 0;
    virtual Number GetNumInterfaceSlots() = 0;
    virtual Result GetMinFeatureLevel(Number *) = 0;
    virtual Number GetThreadGroupSize(Number *, Number *, Number *) = 0;
    virtual uint64_t GetRequiresFlags() = 0;
};

struct FunctionParameter {
    virtual Result GetDesc(void *) = 0;
};

struct Function {
    virtual Result GetDesc(FunctionDesc *) = 0;
    virtual ConstantBuffer *GetConstantBufferByIndex(Number) = 0;
    virtual ConstantBuffer *GetConstantBufferByName(const char *) = 0;
    virtual Result GetResourceBindingDesc(Number, BindingDesc *) = 0;
    virtual Variable *GetVariableByName(const char *) = 0;
    virtual Result GetResourceBindingDescByName(const char *, BindingDesc *) = 0;
    virtual FunctionParameter *GetFunctionParameter(int) = 0;
};

struct LibraryReflection : Unknown {
    ID("8E349D19-54DB-4A56-9DC9-119D87BDB804");
    virtual Result GetDesc(LibraryDesc *) = 0;
    virtual Function *GetFunctionByIndex(int) = 0;
};

static std::string fields(const char *names, const Number *numbers) {
    std::istringstream words(names);
    std::string text;
    for (std::string name; words >> name; numbers++)
        text += " " + name + "=" + std::to_string(int32_t(*numbers));
    return text;
}

static std::string fields(const char *names, const std::vector<Number> &numbers) {
    return fields(names, numbers.data());
}

static std::string readable(const char *text) {
    return !text ? "(null)" : *text == '\1' ? text + 1 : text;
}

static void print_type(std::ostream &out, const std::string &path, Type *type) {
    TypeDesc desc{};
    type->GetDesc(&desc);
    out << "type " << path << ": name=" << readable(desc.name)
        << fields("class type rows columns elements members offset", desc.numbers) << "\n";
    for (Number i = 0; i < desc.numbers[5]; i++)
        print_type(out, path + "." + type->GetMemberTypeName(i), type->GetMemberTypeByIndex(i));
    if (desc.numbers[5] && type->GetMemberTypeByName(type->GetMemberTypeName(0)) != type->GetMemberTypeByIndex(0))
        out << "wrong " << path << ": a member is not found by its name\n";
    if (type->IsEqual(type) != 1 || type->GetSubType() || type->GetBaseClass() || type->GetNumInterfaces() ||
        type->GetInterfaceByIndex(0) || type->IsOfType(type) != 1 || type->ImplementsInterface(type) != 1 ||
        type->GetMemberTypeByIndex(desc.numbers[5])->GetDesc(&desc) != FAILURE)
        out << "wrong " << path << ": it has relatives\n";
}

static std::string print_buffer(std::ostream &out, const std::string &prefix, ConstantBuffer *buffer) {
    BufferDesc desc{};
    buffer->GetDesc(&desc);
    out << "buffer " << prefix << desc.name << ":" << fields("type variables size flags", desc.numbers) << "\n";
    VariableDesc its{};
    for (Number i = 0; buffer->GetVariableByIndex(i)->GetDesc(&its) == 0; i++) {
        Variable *variable = buffer->GetVariableByIndex(i);
        std::string path = prefix + desc.name + "." + its.name;
        out << "variable " << path << ":" << fields("offset size flags", its.numbers)
            << fields("texture textures sampler samplers", its.slots) << "\n";
        if (its.default_value || variable->GetBuffer() != buffer || variable->GetInterfaceSlot(0) != UINT32_MAX ||
            (*its.name && buffer->GetVariableByName(its.name) != variable))
            out << "wrong " << path << ": it is not its buffer's\n";
        print_type(out, path, variable->GetType());
    }
    return desc.name;
}

// Of a shader or a function. The loops end at the first index that fails.
template <typename Owner> static void print_resources(std::ostream &out, const std::string &prefix, Owner *owner) {
    BindingDesc binding{}, named{};
    for (Number i = 0; owner->GetResourceBindingDesc(i, &binding) == 0; i++) {
        out << "binding " << prefix << binding.name << ":"
            << fields("type point count flags return dimension samples space id", binding.numbers) << " index=" << i
            << "\n";
        if (owner->GetResourceBindingDescByName(binding.name, &named) != 0 || std::string(named.name) != binding.name)
            out << "wrong " << binding.name << ": it is not found by its name\n";
    }
    BufferDesc buffer{};
    VariableDesc variable{};
    for (Number i = 0; owner->GetConstantBufferByIndex(i)->GetDesc(&buffer) == 0; i++) {
        std::string name = print_buffer(out, prefix, owner->GetConstantBufferByIndex(i));
        bool has_variable = owner->GetConstantBufferByIndex(i)->GetVariableByIndex(0)->GetDesc(&variable) == 0;
        if (owner->GetConstantBufferByName(name.c_str())->GetDesc(&buffer) != 0 ||
            (has_variable && owner->GetVariableByName(variable.name)->GetDesc(&variable) != 0))
            out << "wrong " << name << ": it is not found by its name\n";
    }
    if (owner->GetResourceBindingDescByName("?", &named) >= 0 ||
        owner->GetConstantBufferByName("?")->GetDesc(&buffer) >= 0 ||
        owner->GetVariableByName("?")->GetDesc(&variable) >= 0)
        out << "wrong " << prefix << ": an unknown name is found\n";
}

static void print_signature(std::ostream &out, const char *kind, ShaderReflection *shader,
                            Result (ShaderReflection::*get)(Number, ParameterDesc *)) {
    ParameterDesc desc{};
    for (Number i = 0; (shader->*get)(i, &desc) == 0; i++)
        out << kind << " " << i << ": name=" << desc.name << fields("index register system type", desc.numbers)
            << fields("mask usage stream precision", {desc.mask, desc.usage, desc.rest[0], desc.rest[1]}) << "\n";
}

static void print_shader(std::ostream &out, ShaderReflection *shader) {
    ShaderDesc desc{};
    shader->GetDesc(&desc);
    Number x = 9, y = 9, z = 9, level = 0, threads = shader->GetThreadGroupSize(&x, &y, &z);
    shader->GetMinFeatureLevel(&level);
    out << "shader:"
        << fields(
               "version flags buffers bindings inputs outputs patch_constants",
               {desc.version, desc.flags, desc.buffers, desc.bindings, desc.inputs, desc.outputs, desc.patch_constants})
        << fields("topology vertices primitive", desc.geometry)
        << fields("instances points tessellated partitioning domain", desc.stage)
        << fields("x y z threads level input per_sample slots",
                  {x, y, z, threads, level, shader->GetGSInputPrimitive(), Number(shader->IsSampleFrequencyShader()),
                   shader->GetNumInterfaceSlots()})
        << " requires=" << shader->GetRequiresFlags() << "\n";
    out << "creator: " << readable(desc.creator) << "\n";
    out << "counts:"
        << fields("all registers array_bytes definitions declarations samples loads comparisons biases gradients "
                  "floats ints uints static dynamic macros arrays cuts emits",
                  desc.counts)
        << fields("barriers atomics stores", desc.more_counts)
        << fields("moves selections conversions bitwise",
                  {shader->GetMovInstructionCount(), shader->GetMovcInstructionCount(),
                   shader->GetConversionInstructionCount(), shader->GetBitwiseInstructionCount()})
        << "\n";
    print_signature(out, "input", shader, &ShaderReflection::GetInputParameterDesc);
    print_signature(out, "output", shader, &ShaderReflection::GetOutputParameterDesc);
    print_signature(out, "patch", shader, &ShaderReflection::GetPatchConstantParameterDesc);
    print_resources(out, "", shader);
}

static void print_library(std::ostream &out, LibraryReflection *library) {
    LibraryDesc whole{};
    library->GetDesc(&whole);
    out << "library: creator=" << readable(whole.creator) << fields("flags functions", &whole.flags) << "\n";
    FunctionDesc desc{};
    for (int i = 0; library->GetFunctionByIndex(i)->GetDesc(&desc) == 0; i++) {
        Function *function = library->GetFunctionByIndex(i);
        out << "function " << readable(desc.name) << ":"
            << fields("index version flags buffers bindings instructions level parameters returns parameter",
                      {Number(i), desc.version, desc.flags, desc.buffers, desc.bindings, desc.counts[0], desc.level,
                       Number(desc.parameters), Number(desc.has[0]),
                       Number(function->GetFunctionParameter(0)->GetDesc(&whole))})
            << " requires=" << desc.features << "\n";
        print_resources(out, std::to_string(i) + "/", function);
    }
}

std::string Library::reflect(const std::string &bytes) const {
    Buffer buffer{bytes.data(), bytes.size(), 0};
    Owned<ShaderReflection> shader;
    Owned<LibraryReflection> library;
    std::ostringstream out;
    if (create<Utils>()->CreateReflection(&buffer, ShaderReflection::id, shader.place()) == 0)
        print_shader(out, shader);
    else if (create<Utils>()->CreateReflection(&buffer, LibraryReflection::id, library.place()) == 0)
        print_library(out, library);
    return out.str();
}
