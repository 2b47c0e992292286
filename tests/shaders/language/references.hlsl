//! flags --beyond-dxc
struct Data { int value; };
[[vk::push_constant]] ConstantBuffer<Data> pushed; //! push 9
RWStructuredBuffer<int> result;                    //! buffer result 0*5

void count(inout int counter) { InterlockedAdd(counter, 1); }
void count_twice(inout int counter) {
    count(counter);
    count(counter);
}

int value_of(ConstantBuffer<Data> data) { return data.value; }

int changed_sum(int numbers[], int last) {
    numbers[0] = 10;
    return numbers[0] + numbers[last];
}

[numthreads(8, 1, 1)]
void main() {
    count_twice(result[0]);
    result[1] = value_of(pushed);
    int numbers[3] = {1, 2, 3};
    result[2] = changed_sum(numbers, pushed.value - 7);
    result[3] = numbers[0];
    result[4] = IsHelperLane() ? 1 : 2;
}

//! expect result 16 9 13 1 2
