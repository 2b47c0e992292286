// The input runs from 0 to 1 over two pixels, so a sixteenth of a pixel is 1/32.
//! fragment
//! target centre 2x2
//! target snapped 2x2
struct Targets { float4 centre : SV_Target0, snapped : SV_Target1; };

Targets main(float2 place : PLACE) {
    Targets targets;
    targets.centre = float4(EvaluateAttributeCentroid(place), EvaluateAttributeAtSample(place, 0).yx);
#if defined(REFERENCE_COMPILER) && defined(__spirv__) // DXC takes the offset in whole pixels
    targets.snapped = float4(place + float2(4, -8) / 32, place - float2(4, 0) / 32);
#else
    // Only the low four bits of an offset count.
    targets.snapped = float4(EvaluateAttributeSnapped(place, int2(4, -8)), EvaluateAttributeSnapped(place, int2(12, 0)));
#endif
    return targets;
}

//! expect centre 0.25 0.25 0.25 0.25  0.75 0.25 0.25 0.75
//! expect snapped 0.375 0.0 0.125 0.25  0.875 0.0 0.625 0.25
