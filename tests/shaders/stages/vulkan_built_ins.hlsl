//! only spirv
//! vertex vertex_main
//! fragment pixel_main
//! draw 1 points
//! target colour rgba32u 3x1
struct Draw {
    [[vk::builtin("BaseVertex")]] int vertex : A;
    [[vk::builtin("BaseInstance")]] uint instance : B;
    [[vk::builtin("DrawIndex")]] uint number : C;
    [[vk::builtin("DeviceIndex")]] uint device : D;
};

struct Point { float4 position : SV_Position; [[vk::builtin("PointSize")]] float size : SIZE; uint3 numbers : N; };

// The point is three pixels wide.
Point vertex_main(Draw draw) {
    Point result = {0, 0, 0, 1, 3, draw.vertex + 1, draw.instance + 2, draw.number + draw.device + 3};
    return result;
}

// The size takes no location here either.
uint4 pixel_main(Point input, [[vk::builtin("HelperInvocation")]] bool is_helper : H) : SV_Target {
    return uint4(input.numbers, is_helper ? 9 : 4);
}

//! expect colour 1 2 3 4  1 2 3 4  1 2 3 4
//! code 1 BuiltIn DrawIndex
//! code 1 BuiltIn DeviceIndex
