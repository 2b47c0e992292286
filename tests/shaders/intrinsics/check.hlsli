// A test that includes this defines test(), and has its answers beside its calls. Each thread reports the line of the
// last check that failed, or 0:
//
//     buffer ones 1      buffer report -1      expect report 0
//
// test() runs twice: once with inputs that depend on a buffer, and once with constants, which the passes may fold.
StructuredBuffer<int> ones;
RWStructuredBuffer<uint> report;

#ifndef THREADS
#define THREADS 1
#endif
#ifndef TOLERANCE
#define TOLERANCE 1e-3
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

#ifndef OWN_MAIN
[numthreads(THREADS, 1, 1)]
void main(uint index : SV_GroupIndex) {
    thread = index;
    one = ones[0];
    test();
#ifndef NOTHING_FOLDS
    one = 1;
    test();
#endif
    report[thread] = failed_line;
}
#endif
