struct Cell { int value; void bump() { value += 5; } };
RWStructuredBuffer<int> output; //! buffer output 0*5

int digits(Cell tens, Cell units) { return tens.value * 10 + units.value; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    Cell target = {1}, two = {2}, three = {3}, row[2], others[2] = {6, 7};
    output[0] = digits(target = two, target = three);
    (target = two).bump();
    output[1] = target.value;
    (output[2] = 9, target = three).bump();
    output[3] = target.value;
    (row = others)[zero].bump();
    output[4] = row[0].value;
}
//! expect output 23 2 9 3 6
