//! only spirv
//! library
RasterizerOrderedBuffer<uint> counts;

[shader("pixel")] void by_pixel() { counts[0] += 1; }
[shader("pixel")] void by_sample(uint index : SV_SampleIndex) { counts[index] += 1; }
[shader("pixel")] void by_rate(uint rate : SV_ShadingRate) { counts[rate] += 1; }

//! code 1 %by_pixel PixelInterlockOrderedEXT
//! code 1 %by_sample SampleInterlockOrderedEXT
//! code 1 %by_rate ShadingRateInterlockOrderedEXT
//! code 3 OpBeginInvocationInterlockEXT
//! code 3 OpEndInvocationInterlockEXT OpReturn
