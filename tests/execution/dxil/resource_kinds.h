// What a DXIL resource can be. The numbers are those of DXIL.rst.
#pragma once

typedef enum ResourceClass { CLASS_SRV, CLASS_UAV, CLASS_CONSTANTS, CLASS_SAMPLER, CLASS_COUNT } ResourceClass;

typedef enum ResourceKind {
    KIND_NONE,
    KIND_1D,
    KIND_2D,
    KIND_2D_MULTISAMPLED,
    KIND_3D,
    KIND_CUBE,
    KIND_1D_ARRAY,
    KIND_2D_ARRAY,
    KIND_2D_MULTISAMPLED_ARRAY,
    KIND_CUBE_ARRAY,
    KIND_TYPED_BUFFER,
    KIND_RAW_BUFFER,
    KIND_STRUCTURED_BUFFER,
    KIND_CONSTANT_BUFFER,
    KIND_SAMPLER,
    KIND_TEXTURE_BUFFER,
    KIND_SCENE,
} ResourceKind;
