#include "preprocess/built_in_headers.h"

#include "base/text.h"

// They declare what DXC's headers of the same names declare.
static const struct {
    const char *name, *text;
} headers[] = {
    {"enable_if", "#pragma once\n"
                  "#if __HLSL_VERSION >= 2021\n"
                  "namespace hlsl {\n"
                  "template <bool Holds, typename Result> struct enable_if;\n"
                  "template <typename Result> struct enable_if<false, Result> {};\n"
                  "template <typename Result> struct enable_if<true, Result> { using type = Result; };\n"
                  "}\n"
                  "#endif\n"},
    {"type_traits",
     "#pragma once\n"
     "#if __HLSL_VERSION >= 2021\n"
     "#define SIZE_TYPE int\n"
     "namespace hlsl {\n"
     "template <bool Answer> struct __answer { static const bool value = Answer; };\n"
     "template <typename A, typename B> struct is_same : __answer<false> {};\n"
     "template <typename A> struct is_same<A, A> : __answer<true> {};\n"
     "template <typename T, typename A, typename B, typename C = void>\n"
     "struct __is_among : __answer<is_same<T, A>::value || is_same<T, B>::value ||\n"
     "                             (is_same<T, C>::value && !is_same<T, void>::value)> {};\n"
     "#ifdef __HLSL_ENABLE_16_BIT\n"
     "template <typename T> struct is_signed : __answer<!__is_among<T, uint, uint64_t, uint16_t>::value> {};\n"
     "template <typename T> struct __is_signed_integer : __is_among<T, int, int64_t, int16_t> {};\n"
     "#else\n"
     "template <typename T> struct is_signed : __answer<!__is_among<T, uint, uint64_t>::value> {};\n"
     "template <typename T> struct __is_signed_integer : __is_among<T, int, int64_t> {};\n"
     "#endif\n"
     "template <typename T> struct is_arithmetic\n"
     "    : __answer<!is_signed<T>::value || __is_signed_integer<T>::value || __is_among<T, half, float, "
     "double>::value> {};\n"
     "template <typename T> struct strip_vector_type { using type = T; };\n"
     "template <typename T, int Size> struct strip_vector_type<vector<T, Size> > { using type = T; };\n"
     "template <typename T> struct is_vector : __answer<!is_same<T, typename strip_vector_type<T>::type>::value> {};\n"
     "template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};\n"
     "}\n"
     "#endif\n"},
    {"vector_utils",
     "#pragma once\n"
     "#include <enable_if>\n"
     "#if __HLSL_VERSION >= 2021\n"
     "namespace hlsl {\n"
     "template <int First, int Count, typename T, int Size>\n"
     "typename enable_if<(First + Count <= Size), vector<T, Count> >::type slice(vector<T, Size> whole) {\n"
     "    vector<T, Count> part = 0;\n"
     "    [unroll] for (int i = First; i < First + Count; i++) part[i - First] = whole[i];\n"
     "    return part;\n"
     "}\n"
     "template <int Count, typename T, int Size> vector<T, Count> slice(vector<T, Size> whole) {\n"
     "    return slice<0, Count, T, Size>(whole);\n"
     "}\n"
     "}\n"
     "#endif\n"},
    {"vk/spirv.h",
     "#pragma once\n"
     "namespace vk {\n"
     "enum Scope { ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,\n"
     "    ScopeQueueFamilyKHR = ScopeQueueFamily, ScopeShaderCallKHR, ScopeMax = 0x7fffffff };\n"
     "enum StorageClass { StorageClassWorkgroup = 4 };\n"
     "enum MemoryAccessMask { MemoryAccessMaskNone, MemoryAccessVolatileMask, MemoryAccessAlignedMask,\n"
     "    MemoryAccessNontemporalMask = 1 << 2,\n"
     "    MemoryAccessMakePointerAvailableMask = 1 << 3, MemoryAccessMakePointerAvailableKHRMask = 1 << 3,\n"
     "    MemoryAccessMakePointerVisibleMask = 1 << 4, MemoryAccessMakePointerVisibleKHRMask = 1 << 4,\n"
     "    MemoryAccessNonPrivatePointerMask = 1 << 5, MemoryAccessNonPrivatePointerKHRMask = 1 << 5,\n"
     "    MemoryAccessAliasScopeINTELMaskMask = 1 << 16, MemoryAccessNoAliasINTELMaskMask = 1 << 17 };\n"
     "enum CooperativeMatrixUse { CooperativeMatrixUseMatrixAKHR, CooperativeMatrixUseMatrixBKHR,\n"
     "    CooperativeMatrixUseMatrixAccumulatorKHR, CooperativeMatrixUseMax = 0x7fffffff };\n"
     "enum CooperativeMatrixLayout { CooperativeMatrixLayoutRowMajorKHR, CooperativeMatrixLayoutColumnMajorKHR,\n"
     "    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202, CooperativeMatrixLayoutColumnBlockedInterleavedARM,\n"
     "    CooperativeMatrixLayoutMax = 0x7fffffff };\n"
     "enum CooperativeMatrixOperandsMask { CooperativeMatrixOperandsMaskNone,\n"
     "    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask,\n"
     "    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask,\n"
     "    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,\n"
     "    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,\n"
     "    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4 };\n"
     "// Instruction 32 is OpTypePointer, and 83 is OpCopyObject.\n"
     "template <typename T>\n"
     "using WorkgroupSpirvPointer = const vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, "
     "StorageClassWorkgroup> "
     ">, T>;\n"
     "template <typename T>\n"
     "[[vk::ext_instruction(83)]] WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T variable);\n"
     "}\n"},
    {"vk/opcode_selector.h",
     "#pragma once\n"
     "namespace vk { namespace util {\n"
     "template <class Scalar> struct ArithmeticSelector {\n"
     "    template <class T> static T Negate(T value) { return -value; }\n"
     "    template <class T> static T Add(T left, T right) { return left + right; }\n"
     "    template <class T> static T Sub(T left, T right) { return left - right; }\n"
     "    template <class T> static T Mul(T left, T right) { return left * right; }\n"
     "    template <class T> static T Div(T left, T right) { return left / right; }\n"
     "};\n"
     "template <class From, class To> struct ConversionSelector {\n"
     "    template <class T, class S> static T Convert(S value) { return (T)value; }\n"
     "};\n"
     "#define KILN_WIDEN(From, Other, To) template <> struct ConversionSelector<From, To> { \\\n"
     "    template <class T> static T Convert(From value) { return (T)(Other)value; } \\\n"
     "    template <class T, int N> static T Convert(vector<From, N> value) { return (T)(vector<Other, N>)value; } };\n"
     "KILN_WIDEN(int, uint, uint64_t) KILN_WIDEN(uint, int, int64_t)\n"
     "#if __HLSL_ENABLE_16_BIT\n"
     "KILN_WIDEN(int16_t, uint16_t, uint) KILN_WIDEN(int16_t, uint16_t, uint64_t)\n"
     "KILN_WIDEN(uint16_t, int16_t, int) KILN_WIDEN(uint16_t, int16_t, int64_t)\n"
     "#endif\n"
     "#undef KILN_WIDEN\n"
     "} }\n"},
};

const char *built_in_header(const char *name) {
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (text_equal(headers[i].name, name))
            return headers[i].text;
    }
    return NULL;
}
