// A local that a later case uses, and an in parameter that is changed although its argument lies in a buffer.
struct Row { uint cells[3]; };
StructuredBuffer<Row> rows;      //! buffer rows 1 2 3
RWStructuredBuffer<uint> result; //! buffer result 1 0 0

uint changed(Row row, uint index) {
    row.cells[index] += 10;
    return row.cells[1] + rows[0].cells[1];
}

[numthreads(1, 1, 1)]
void main() {
    uint index = result[0];
    switch (index) {
    case 0:
        uint kept;
        kept = 4;
        result[1] = kept;
        break;
    case 1:
        kept = 5;
        result[1] = kept;
        break;
    }
    result[2] = changed(rows[0], index);
}

//! expect result 1 5 14
