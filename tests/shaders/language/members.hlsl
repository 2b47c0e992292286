RWStructuredBuffer<int> result; //! buffer result 0*8

struct Shape {
    int sides;
    static const int most = 12;
    int doubled() { return twice(sides); }
    static int twice(int value) { return 2 * value; }
    void grow(int by);
};

void Shape::grow(int by) { this.sides = min(sides + by, most); }

struct Solid : Shape {
    int height;
    int doubled() { return Shape::doubled() + height; }
    Solid operator+(Solid other) { Solid sum = {sides + other.sides, height + other.height}; return sum; }
    int operator[](int index) { return index ? height : sides; }
    int operator()(int scale) { return sides * scale; }
};

RWStructuredBuffer<Solid> solids; //! buffer solids 3 5

int sides_of(Shape shape) { return shape.sides; }

[numthreads(1, 1, 1)]
void main() {
    Solid solid = solids[0];
    result[0] = solid.doubled();
    solid.grow(100);
    result[1] = sides_of(solid);
    solids[0].grow(1);
    result[2] = (solid + solids[0])[0];
    result[3] = solid[1];
    result[4] = solid(3);
    result[5] = ((Shape)solid).doubled();
    result[6] = Shape::twice(Solid::most);
    result[7] = solids[0].doubled();
}

//! expect result 11 12 16 5 36 24 24 13
//! expect solids 4 5
