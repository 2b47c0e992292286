//! flags -fspv-debug=vulkan
struct Span { float from, to; };
StructuredBuffer<float> given;    //! buffer given 2.0 6.0
RWStructuredBuffer<float> result; //! buffer result 0

float middle(Span span) { return (span.from + span.to) / 2; }
float halve(Span span) { return middle(span) / 2; }

[numthreads(1, 1, 1)]
void main() {
    Span whole = {given[0], 0};
    if (whole.from > 0) {
        float end = given[1];
        whole.to = end;
    }
    result[0] = halve(whole) + middle(whole);
}

//! expect result 6.0
//! code 1 DebugFunctionDefinition
//! code 3 DebugInlinedAt
//! code 4 DebugLocalVariable
//! code 1 DebugLexicalBlock
//! code 2 DebugGlobalVariable
//! code 6 DebugValue
