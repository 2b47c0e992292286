// Without conservative rasterization, Direct3D gives 0.
//! fragment
//! target colour r32u 1x1
uint main(uint is_covered : SV_InnerCoverage) : SV_Target { return is_covered + 4; }

//! expect colour _|4
//! code 1 BuiltIn FullyCoveredEXT
