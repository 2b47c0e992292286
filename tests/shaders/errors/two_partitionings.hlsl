//! library
//! flags --beyond-dxc
struct Point { float4 position : SV_Position; };
struct Factors { float edges[2] : SV_TessFactor; };

Factors fit() {
    Factors factors;
    ProcessIsolineTessFactors(1.5, 2.5, factors.edges[0], factors.edges[1]); //! error differ in [partitioning]
    return factors;
}

#define HULL(spacing) [shader("hull")] [outputtopology("line")] [partitioning(spacing)] [outputcontrolpoints(1)] [patchconstantfunc("fit")]
HULL("integer") Point whole() { return (Point)0; }
HULL("fractional_odd") Point odd() { return (Point)0; }
//! only spirv
