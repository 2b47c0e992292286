"""What the tests of leaks share: a project that reaches outside its folder, and a search of all that it ships."""

from harness import ProjectTest, glsl, hlsl

SECRET = "private note 4711"
DEBUG_SETS = ("NonSemantic.Shader.DebugInfo.100", "OpenCL.DebugInfo.100")


def holds(data: bytes, text: str) -> bool:
    """At any bit, as bitcode has it."""
    number = int.from_bytes(data, "little")
    return any(text.encode() in (number >> shift).to_bytes(len(data), "little") for shift in range(8))


def given_module(path: str, debug_set: str = DEBUG_SETS[0]) -> str:
    """With source text and a path in each place that compilers put them."""
    more = "%continued = OpExtInst %void %debug DebugSourceContinued %rest\n" if debug_set == DEBUG_SETS[0] else ""
    return f'''OpCapability Shader
OpExtension "SPV_KHR_non_semantic_info"
%debug = OpExtInstImport "{debug_set}"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "{path}"
%text = OpString "// {SECRET}"
%rest = OpString "// {SECRET}, continued"
%idle = OpString "// {SECRET}, left over"
OpSource HLSL 600 %file "// {SECRET}"
OpSourceContinued "// {SECRET}"
OpName %main "main"
OpModuleProcessed "dxc-cl-option: -I{path}"
OpModuleProcessed "define-macro KEY={SECRET}"
%void = OpTypeVoid
%type = OpTypeFunction %void
%source = OpExtInst %void %debug DebugSource %file %text
{more}%main = OpFunction %void None %type
%block = OpLabel
OpLine %file 7 1
OpReturn
OpFunctionEnd
'''


class LeakTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.outside = self.scratch / "private-home"
        self.outside.mkdir()
        (self.outside / "sdk.h").write_text(f"// {SECRET}\nuint f(uint x) {{ return x * 3u; }}\n")
        head = f'// {SECRET}\n#include "sdk.h"'
        self.write("own.comp", glsl("f(result)", head))
        self.write("own_cs.hlsl", hlsl("f(results[1])", head))
        self.write("given.spvasm", given_module(f"{self.outside}/given.hlsl"))

    def project(self, targets: str, sources: str, more: str = "") -> None:
        self.write("kiln.ini", f"[project]\ntargets = {targets}\ninclude = {self.outside}\nheaders = on\n{more}\n"
                               f"[profile mine]\n[shader s]\nsource = {sources}\n")

    def pack(self, *words: str) -> dict[str, bytes]:
        """All that the bundle holds."""
        folder = f"extracted{len(list(self.root.glob('extracted*')))}"
        self.kiln("pack", "-o", "game.kiln", *words)
        self.kiln("inspect", "game.kiln", "--extract", folder)
        return {**self.outputs(folder), "catalog": self.kiln("inspect", "game.kiln", "--json").encode()}

    def leaks(self, files: dict[str, bytes]) -> list[str]:
        self.assertTrue(files)
        return [name for name, data in files.items()
                if holds(data, SECRET) or holds(data, self.outside.name) or self.outside.name in name]

    def check_nothing_ships(self) -> None:
        for profile in ("debug", "release", "mine"):
            with self.subTest(profile=profile):
                self.assertEqual(self.leaks({**self.pack("--profile", profile), **self.outputs()}), [])

    def check_split(self, module_count: int) -> None:
        """The project embeds its source."""
        self.assertEqual(self.leaks(self.pack("--split-debug", "home.kiln")), [])
        self.kiln("inspect", "home.kiln", "--extract", "home")
        self.assertEqual(sum(holds(data, SECRET) for data in self.outputs("home").values()), module_count)
