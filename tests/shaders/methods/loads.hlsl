#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

#define IMAGES(T, name)                    \
    Texture2D<vector<T, 2> > name##_plane; \
    Texture2DMS<T> name##_samples;         \
    Buffer<T> name##_texels;               \
    RWBuffer<T> name##_written;
IMAGES(float, real)
//! image real_plane rg32f 2x1 levels 2 1.0 2.0 3.0 4.0 5.0 6.0
//! image real_samples r32f 2x1 samples 4 7.0
//! buffer real_texels r32f 0.0 8.0
//! buffer real_written r32f 0.0 9.0
IMAGES(int, signed)
//! image signed_plane rg32i 2x1 levels 2 1..6
//! image signed_samples r32i 2x1 samples 4 7
//! buffer signed_texels r32i 0 8
//! buffer signed_written r32i 0 9
IMAGES(uint, unsigned)
//! image unsigned_plane rg32u 2x1 levels 2 1..6
//! image unsigned_samples r32u 2x1 samples 4 7
//! buffer unsigned_texels r32u 0 8
//! buffer unsigned_written r32u 0 9
Texture1D<int> row;               //! image row r32i 2x1 levels 2 -1 -2 -3
Texture1DArray<min16int> rows;    //! image rows r32i 2x1 layers 3 -1 -2 -3 -4
Texture2DArray<uint> stack;       //! image stack r32u 2x1 layers 3 levels 2 1..9
Texture3D<uint> volume;           //! image volume r32u 4x1x2 levels 2 1..10
TextureCube<float> cube;          //! image cube r32f 4x4 layers 6 levels 3
TextureCubeArray<float> cubes;    //! image cubes r32f 2x2 layers 12
Texture2DMSArray<uint> stacked;   //! image stacked r32u 2x1 layers 3 samples 4 7
RWTexture1D<float> written_row;   //! image written_row r32f 2x1 1.0 -inf
RWTexture2D<int2> written_plane;  //! image written_plane rg32i 2x1 1 2 -3 -4
RWTexture3D<uint> written_volume; //! image written_volume r32u 1x3x2 1..6

#define LOADS(name)                                                                                  \
    INTS(int4(name##_plane.Load(int3(one, 0, 0)), name##_plane.Load(int3(0, 0, one))), 3, 4, 5, 6);  \
    INTS(int4(name##_plane.Load(int3(one, 0, 0), int2(-1, 0)).y, name##_samples.Load(int2(one, 0), 3 * one), \
              name##_texels.Load(one), name##_written.Load(one)), 2, 7, 8, 9)

void loads() {
    LOADS(real);
    LOADS(signed);
    LOADS(unsigned);
    INTS(int4(row.Load(int2(0, one)), row.Load(int2(0, 0), 1), rows.Load(int3(one, one, 0)), 0), -3, -2, -4, 0);
    INTS(int4(stack.Load(int4(0, 0, 2, one)), volume.Load(int4(one, 0, 1, 0)), volume.Load(int4(1, 0, 0, one)), 0), 9, 6, 10, 0);
    INTS(int4(stacked.Load(int3(0, 0, 2), one), stacked.sample[2][uint3(1, 0, 0)], written_plane.Load(int2(one, 0))), 7, 7, -3, -4);
    FLOATS(float4(written_row.Load(one), written_volume.Load(int3(0, one, 1)), 0, 0), -INF, 5, 0, 0);
}

#define SIZES(texture, arguments, ...) \
    n = 0;                             \
    texture.GetDimensions arguments;   \
    INTS(n, __VA_ARGS__)

void sizes() {
    uint4 n;
    SIZES(row, (n.x), 2, 0, 0, 0);
    SIZES(row, (one, n.x, n.y), 1, 2, 0, 0);
    SIZES(rows, (n.x, n.y), 2, 3, 0, 0);
    SIZES(real_plane, (n.x, n.y), 2, 1, 0, 0);
    SIZES(stack, (n.x, n.y, n.z), 2, 1, 3, 0);
    SIZES(stack, (one, n.x, n.y, n.z, n.w), 1, 1, 3, 2);
    SIZES(volume, (one, n.x, n.y, n.z, n.w), 2, 1, 1, 2);
    SIZES(cube, (one, n.x, n.y, n.z), 2, 2, 3, 0);
    SIZES(cubes, (n.x, n.y, n.z), 2, 2, 2, 0);
    SIZES(real_samples, (n.x, n.y, n.z), 2, 1, 4, 0);
    SIZES(stacked, (n.x, n.y, n.z, n.w), 2, 1, 3, 4);
    SIZES(real_texels, (n.x), 2, 0, 0, 0);
    SIZES(real_written, (n.x), 2, 0, 0, 0);
    SIZES(written_volume, (n.x, n.y, n.z), 1, 3, 2, 0);
    float width;
    int height;
    written_plane.GetDimensions(width, height);
    FLOATS(float4(width, height, real_samples.GetSamplePosition(one)), 2, 1, 0.375, -0.125);
#ifndef DXC_FOR_VULKAN // DXC reads outside its table
    FLOATS(float4(real_samples.GetSamplePosition(4 * one), real_samples.GetSamplePosition(-one)), 0, 0, 0, 0);
#endif
}

void test() {
    loads();
    sizes();
}
