// MSL is C++ with `using namespace metal`, so a name of the source can be a keyword there, or hide or clash with a part
// of Metal's library. SPIRV-Cross knows few of them. Each gets a 0 at its end, as `main` does.
#include "cross/cross_compiler.h"
#include "spirv/raw.h"

#include <ctype.h>

// Each list has a space before and after every word. These words cannot be used even as a member's name.
static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t class compl const const_cast"
    " constexpr continue decltype default delete do dynamic_cast else enum explicit export extern false final for"
    " friend goto if inline mutable namespace new noexcept not not_eq nullptr operator or or_eq override private"
    " protected public register reinterpret_cast return signed sizeof static static_assert static_cast struct switch"
    " template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq"
    " compute constant device fragment kernel object_data ray_data thread threadgroup threadgroup_imageblock vertex"
    " NULL INFINITY NAN MAXFLOAT MAXHALF assert offsetof"
    " array array_ref atomic matrix metal ptrdiff_t sampler size_t vec ";

// The rest of the library's types, and its functions.
static const char library[] =
    " access address bias border_color compare_func component coord filter gradient2d gradient3d gradientcube"
    " imageblock interpolant interpolation level mag_filter mem_flags mesh min_filter min_lod_clamp mip_filter ray"
    " raytracing intersector intersection_params intersection_query intersection_type fast precise numeric_limits"
    " patch_control_point sparse_color uniform"
    " abs absdiff acos acosh addsat all any as_type asin asinh atan atan2 atanh ceil clamp clz copysign cos cosh cospi"
    " cross ctz determinant dfdx dfdy discard_fragment distance distance_squared divide dot exp exp10 exp2 extract_bits"
    " fabs faceforward fdim floor fma fmax fmax3 fmedian3 fmin fmin3 fmod fract frexp fwidth get_num_samples"
    " get_sample_position hadd ilogb insert_bits is_function_constant_defined isfinite isinf isnan isnormal isordered"
    " isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat max max3 median3 min min3 mix mod modf"
    " mul24 mulhi nextafter normalize popcount pow powr reflect refract reverse_bits rhadd rint rotate round rsqrt"
    " saturate select sign signbit sin sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi transpose trunc"
    " degrees radians threadgroup_barrier main ";

// Prefixes of Metal's macros and types; `library_prefixes` has those of its functions.
static const char *const keyword_prefixes[] = {
    "METAL_",    "M_",        "FLT_",      "HALF_",       "DBL_",           "HUGE_VAL", "FP_",      "CHAR_",
    "SCHAR_",    "UCHAR_",    "SHRT_",     "USHRT_",      "INT_",           "UINT_",    "LONG_",    "ULONG_",
    "texture1d", "texture2d", "texture3d", "texturecube", "texture_buffer", "depth2d",  "depthcube"};
static const char *const library_prefixes[] = {
    "simd_",        "simdgroup_",  "quad_",      "atomic_",      "memory_order", "memory_scope",
    "thread_scope", "pack_float_", "pack_half_", "unpack_snorm", "unpack_unorm", "acceleration_structure"};

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name)) {
        if (at > list && at[-1] == ' ' && at[length] == ' ')
            return true;
    }
    return false;
}

static bool starts_with_any(const char *name, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text_starts_with(name, prefixes[i]))
            return true;
    }
    return false;
}

// As in uchar, packed_half3, float4x4 and int16_t.
static bool is_numeric_type(const char *name) {
    static const char *const scalars[] = {"bool", "char", "short", "int", "long", "half", "bfloat", "float", "double"};
    name += text_starts_with(name, "packed_") ? strlen("packed_") : 0;
    name += *name == 'u';
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (!text_starts_with(name, scalars[i]))
            continue;
        const char *rest = name + strlen(scalars[i]);
        rest += isdigit((unsigned char)*rest) ? strspn(rest, "0123456789x") : 0;
        return !*rest || text_equal(rest, "_t");
    }
    return false;
}

static bool is_keyword(const char *name) {
    return is_listed(keywords, name) || is_numeric_type(name) ||
           starts_with_any(name, keyword_prefixes, COUNT_OF(keyword_prefixes));
}

static bool is_reserved(const char *name) {
    return is_keyword(name) || is_listed(library, name) ||
           starts_with_any(name, library_prefixes, COUNT_OF(library_prefixes));
}

// glslang puts a function's parameters after its name.
static const char *plain_name(const CrossCompiler *cross, const uint32_t *words) {
    const char *name = (const char *)words;
    return text_from_bytes(cross->arena, (Bytes){name, strcspn(name, "(")});
}

static void rename_member(const CrossCompiler *cross, const uint32_t *instruction) {
    const char *name = plain_name(cross, instruction + 3);
    if (*name && is_keyword(name))
        spvc_compiler_set_member_name(cross->compiler, instruction[1], instruction[2],
                                      text_format(cross->arena, "%s0", name));
}

// SPIRV-Cross makes names with these endings from the names of resources, and does not check that they are free.
static bool may_be_generated(const char *name) {
    return text_ends_with(name, "Smplr") || text_ends_with(name, "_atomic") || text_ends_with(name, "BufferSize");
}

static void rename_id(const CrossCompiler *cross, const uint32_t *instruction) {
    const char *name = plain_name(cross, instruction + 2);
    if (*name && (is_reserved(name) || may_be_generated(name) || text_equal(name, cross->job->reflection->entry.name)))
        spvc_compiler_set_name(cross->compiler, instruction[1], text_format(cross->arena, "%s0", name));
}

static void rename_entry_point(const CrossCompiler *cross) {
    ReflectedEntry *entry = &cross->job->reflection->entry;
    const char *name = text_format(cross->arena, "%s0", entry->name);
    spvc_compiler_rename_entry_point(cross->compiler, entry->name, name,
                                     spvc_compiler_get_execution_model(cross->compiler));
    entry->name = name;
}

void avoid_metal_names(const CrossCompiler *cross) {
    if (is_reserved(cross->job->reflection->entry.name))
        rename_entry_point(cross);
    FOR_EACH_RAW(instruction, cross->job->binary) {
        if (raw_opcode(instruction) == SpvOpName)
            rename_id(cross, instruction);
        else if (raw_opcode(instruction) == SpvOpMemberName)
            rename_member(cross, instruction);
        else if (raw_opcode(instruction) == SpvOpFunction)
            break;
    }
}
