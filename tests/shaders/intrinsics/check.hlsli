// A test that includes this defines test(), and has its answers beside its calls. Each thread reports the line of the
// last check that failed, or 0:
//
//     buffer ones 1      buffer report -1      expect report 0
//
// test() runs twice: once with inputs that depend on a buffer, and once with constants, which the passes may fold.
cbuffer ones { int buffered_one; };
RWStructuredBuffer<uint> report;

#ifndef THREADS
#define THREADS 1
#endif
#ifndef TOLERANCE
#define TOLERANCE 1e-3
#endif
// Around what DXC lacks or gets wrong on one target.
#if defined(REFERENCE_COMPILER) && defined(__spirv__)
#define DXC_FOR_VULKAN
#elif defined(REFERENCE_COMPILER)
#define DXC_FOR_DIRECT3D
#endif
#define INF asfloat(0x7f800000)
#define NAN asfloat(0x7fc00000)

static int one;
static uint failed_line, thread;

template <typename T> T given(T value) { return value * (T)one; }

// `want` has four components or one. `got` may also be a 2x2 matrix, or a scalar that has the first of four.
template <typename Got, typename Want> void exact(uint line_number, Got got, Want want) {
    failed_line = all((Want)got == (Want)(Got)want) ? failed_line : line_number;
}

template <typename Got> void near(uint line_number, Got got, float4 want) {
    want = (float4)(Got)want;
    float4 error = (float4)got - want;
    failed_line = all(error * error <= TOLERANCE * TOLERANCE * (1 + want * want)) ? failed_line : line_number;
}

#define EXACT(got, want) exact(__LINE__, got, want)
#define FLOATS(got, ...) EXACT(got, float4(__VA_ARGS__))
#define INTS(got, ...) EXACT(got, int4(__VA_ARGS__))
#define UINTS(got, ...) EXACT(got, uint4(__VA_ARGS__))
#define NEAR(got, ...) near(__LINE__, got, float4(__VA_ARGS__))

void test();

void run(uint index) {
    thread = index;
    one = buffered_one;
    test();
#ifndef NOTHING_FOLDS
    one = 1;
    test();
#endif
    report[thread] = failed_line;
}

#ifdef STAGE_FRAGMENT // over a target of 2x2 pixels, which are one quad
float4 main(float4 position : SV_Position) : SV_Target {
    run((uint)position.x + 2 * (uint)position.y);
    return 0;
}
#elif defined(STAGE_COMPUTE)
[numthreads(THREADS, 1, 1)]
void main(uint index : SV_GroupIndex) { run(index); }
#endif
