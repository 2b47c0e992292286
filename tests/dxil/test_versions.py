"""What a container looks like for each shader model and validator."""

import struct
import unittest

from containers import DxilTest

FEATURE_UAVS_AT_EVERY_STAGE, FEATURE_64_UAVS, FEATURE_TILED_RESOURCES = 0x4, 0x8, 0x100
FEATURE_BARYCENTRICS, FEATURE_RAY_TRACING_1_1, FEATURE_SAMPLER_FEEDBACK = 0x20000, 0x100000, 0x200000
PIXEL = "Buffer<float> b; float main(float a : AB0, float c : AB1) : SV_Target { return b[a + c]; }"


class Versions(DxilTest):
    def under(self, minor: int, source: str, profile: str):
        return self.compile(source, profile, "-validator-version", f"1.{minor}")

    def test_the_validator_is_1_8_unless_the_job_names_an_older_or_the_model_needs_a_newer(self):
        for profile, flags, minor in [("ps_6_0", (), 8), ("ps_6_0", ("-validator-version", "1.9"), 8),
                                      ("ps_6_0", ("-validator-version", "1.6"), 6), ("ps_6_9", (), 9),
                                      ("ps_6_10", (), 10)]:
            with self.subTest(profile=profile, flags=flags):
                self.assertEqual(self.compile(PIXEL, profile, *flags).metadata("dx.valver"), [[1, minor]])

    def test_a_preview_has_a_mark_in_place_of_the_hash(self):
        self.assertEqual(self.compile(PIXEL, "ps_6_10").whole[4:20], bytes([2] * 16))
        self.assertNotEqual(self.compile(PIXEL, "ps_6_9").whole[4:20], bytes([2] * 16))

    def test_the_pipeline_state_has_grown(self):
        for minor, info_size, binding_size in [(5, 36, 16), (6, 48, 24), (7, 48, 24), (8, 52, 24), (10, 56, 24)]:
            with self.subTest(minor):
                words = self.under(minor, PIXEL, f"ps_6_{minor}").words("PSV0")
                self.assertEqual((words[0], words[info_size // 4 + 2]), (info_size, binding_size))

    def test_signatures_share_names_and_are_padded_from_1_7_on(self):
        self.assertTrue(self.under(6, PIXEL, "ps_6_0").parts["ISG1"].endswith(b"\0AB\0AB\0"))
        self.assertTrue(self.under(7, PIXEL, "ps_6_0").parts["ISG1"].endswith(b"\0\0AB\0\0"))

    def test_a_library_has_shorter_functions_before_1_8(self):
        for minor, size in [(7, 44), (8, 52)]:
            data = self.under(minor, "export void f() {}", "lib_6_3").parts["RDAT"]
            self.assertEqual(struct.unpack_from("<I4xII", data, struct.unpack_from("<I", data, 12)[0]), (4, 1, size))

    def test_each_validator_has_its_own_features(self):
        sampling = "Texture2D t; SamplerState s; FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> f;"
        for source, profile, feature, has, has_not in [
                (sampling + "float4 main(float2 p : P) : SV_Target { return t.Sample(s, p, 0, p.x); }", "ps_6_0",
                 FEATURE_TILED_RESOURCES, 8, 7),
                ("float3 main(float3 b : SV_Barycentrics) : SV_Target { return b; }", "ps_6_1",
                 FEATURE_BARYCENTRICS, 6, 5),
                ("RWBuffer<uint> u[9]; void main(uint i : I) { u[i][0] = 1; }", "ps_6_0", FEATURE_64_UAVS, 6, 5),
                ("RWBuffer<uint> u; export void f() { u[0] = 1; }", "lib_6_3", FEATURE_UAVS_AT_EVERY_STAGE, 7, 8),
                ("RaytracingPipelineConfig1 c = {1, 0}; export void f() {}", "lib_6_5", FEATURE_RAY_TRACING_1_1, 7, 8)]:
            with self.subTest(source):
                self.assertTrue(self.under(has, source, profile).words("SFI0")[0] & feature)
                self.assertFalse(self.under(has_not, source, profile).words("SFI0")[0] & feature)
        source = sampling + "void main(float2 p : P) { f.WriteSamplerFeedback(t, s, p); }"
        self.assertTrue(self.compile(source, "ps_6_9").words("SFI0")[0] & FEATURE_SAMPLER_FEEDBACK)
        self.assertFalse(self.compile(source, "ps_6_8").words("SFI0")[0] & FEATURE_SAMPLER_FEEDBACK)

    def test_reflection_can_stay_in_the_code(self):
        source = "float tint; float main() : SV_Target { return tint; }"
        self.assertIn('!"tint"', self.compile(source, "ps_6_0", "-Qkeep_reflect_in_dxil").text)
        self.assertNotIn('!"tint"', self.compile(source, "ps_6_0").text)

    def test_unused_resources_can_keep_their_registers(self):
        source = ("Buffer<float> unused[2] : register(t0); struct Pair { Buffer<float> a, b; } pair : register(t2);"
                  + PIXEL)
        for flags, register in [((), "0"), (("-flegacy-resource-reservation",), "2")]:
            self.assertEqual(self.compile(source, "ps_6_0", *flags).calls("createHandle")[0][3], register)


if __name__ == "__main__":
    unittest.main()
