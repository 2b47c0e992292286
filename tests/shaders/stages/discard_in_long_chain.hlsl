//! fragment main
//! spirv: flags --target=vulkan1.1
//! target colour r32f 3x1
#define ARM(n) else if (x == n) colour = n;
#define NINE(n) ARM(n##1) ARM(n##2) ARM(n##3) ARM(n##4) ARM(n##5) ARM(n##6) ARM(n##7) ARM(n##8) ARM(n##9)

float main(float4 position : SV_Position) : SV_Target {
    int x = 39 + int(position.x);
    float colour;
    if (x == 0) colour = 0;
    NINE() NINE(1) NINE(2) NINE(3)
    else if (x == 40) discard;
    else colour = -1;
    return colour;
}

//! expect colour 39.0 0.0 -1.0
