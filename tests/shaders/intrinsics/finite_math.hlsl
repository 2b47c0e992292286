//! only spirv
//! flags -ffinite-math-only
RWStructuredBuffer<float> numbers; //! buffer numbers -1.5 2.0 0.0 0.0

[numthreads(1, 1, 1)]
void main() {
    numbers[2] = min(numbers[0], numbers[1]);
    numbers[3] = max(numbers[0], numbers[1]);
}

//! code 1 FMin
//! code 1 FMax
//! expect numbers -1.5 2.0 -1.5 2.0
