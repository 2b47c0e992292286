//! fragment
struct Light { float2 place : PLACE; };

float main(Light lights[]) : SV_Target { return lights[1].place.x; } //! error the array 'lights' needs a length
