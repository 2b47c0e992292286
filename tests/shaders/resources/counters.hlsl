ConsumeStructuredBuffer<int> source; //! buffer source 10 20 30
//! buffer source.counter 3
AppendStructuredBuffer<int> target;  //! buffer target 0*3
RWStructuredBuffer<int> counted;     //! buffer counted 0*3
RWStructuredBuffer<int> drained;     //! buffer drained 0
//! buffer drained.counter 2

void mark(RWStructuredBuffer<int> buffer, int value) { buffer[buffer.IncrementCounter()] = value; }

[numthreads(1, 1, 1)]
void main() {
    target.Append(source.Consume());
    target.Append(source.Consume());
    uint count, stride;
    counted.GetDimensions(count, stride);
    mark(counted, count);
    mark(counted, stride);
    counted[2] = drained.DecrementCounter();
}

//! expect target 30 20 0
//! expect target.counter 2
//! expect source.counter 1
//! expect counted 3 4 1
//! expect counted.counter 2
//! expect drained.counter 1
