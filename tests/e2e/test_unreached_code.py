"""Code that an entry point does not reach leaves its bytes as they are."""

import unittest

from harness import ProjectTest, hlsl

HEAD = "struct P { uint x; };\ngroupshared P shared_value;\nRWStructuredBuffer<uint> other;\n"
UNREACHED = ["[numthreads(1, 1, 1)] void task() { DispatchMesh(1, 1, 1, shared_value); }",
             "void unused() { globallycoherent RWStructuredBuffer<uint> alias = other; }",
             "void unused() { other.IncrementCounter(); }"]


class UnreachedCode(ProjectTest):
    def module(self, target: str, entry: str, stage: str, text: str) -> bytes:
        self.write("a.hlsl", text)
        self.kiln("compile", "a.hlsl", "--target", target, "--entry", entry, "--stage", stage, "--debug-info", "none",
                  "-o", "a.out")
        return self.read("a.out")

    def test_a_compute_shader(self):
        source = hlsl("other[shared_value.x++]", HEAD)
        for target in "vulkan1.2", "dxil":
            alone = self.module(target, "main", "compute", source)
            for code in UNREACHED:
                with self.subTest(target=target, code=code):
                    self.assertEqual(self.module(target, "main", "compute", source + code), alone)

    def test_a_task_shader_that_uses_the_payload_of_another(self):
        source = (HEAD + "groupshared P sent;\nvoid send() { DispatchMesh(1, 1, 1, sent); }\n"
                  "[numthreads(2, 1, 1)] void main() { InterlockedAdd(shared_value.x, 1, sent.x); send(); }\n")
        for target in "vulkan1.2", "dxil":
            self.assertEqual(self.module(target, "main", "task", source + UNREACHED[0]),
                             self.module(target, "main", "task", source))


if __name__ == "__main__":
    unittest.main()
