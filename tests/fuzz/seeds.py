"""Makes the project that the readers run in, and their seeds, out of Kiln's other tests."""

from __future__ import annotations

import ast
import ctypes.util
import itertools
import json
import os
import re
import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
STAGES = "compute|vertex|hull|domain|geometry|fragment|task|mesh|library"
EMPTY_MODULE = ('OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"\n'
                "OpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n"
                "%main = OpFunction %void None %type\n%block = OpLabel\nOpReturn\nOpFunctionEnd\n")
ROOT_SIGNATURE = ("RootFlags(DENY_VERTEX_SHADER_ROOT_ACCESS | ALLOW_STREAM_OUTPUT), CBV(b0, flags = DATA_STATIC), "
                  "RootConstants(num32BitConstants = 4, b1, space = 2), DescriptorTable(SRV(t0, numDescriptors = 4), "
                  "UAV(u2, space = 1, numDescriptors = unbounded, offset = 8), visibility = SHADER_VISIBILITY_ALL), "
                  "DescriptorTable(Sampler(s1)), StaticSampler(s0, filter = FILTER_ANISOTROPIC, mipLODBias = -0.5)")

LSP_METHODS = ["shutdown", "$/cancelRequest", "workspace/symbol", "workspace/executeCommand", "workspace/didChangeWatchedFiles",
               *(f"textDocument/{name}" for name in "didClose didSave codeAction hover definition completion signatureHelp documentSymbol "
                 "semanticTokens/full documentHighlight references prepareRename rename".split())]


def texts_in_scripts(pattern: str) -> list[str]:
    nodes = (node for path in sorted(TESTS.glob("*/*.py")) if path.parent.name != "fuzz"
             for node in ast.walk(ast.parse(path.read_text())))
    return [node.value for node in nodes
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.search(pattern, node.value)]


def hlsl_tests() -> Iterator[str]:
    for path in sorted(TESTS.glob("shaders/*/*.hlsl")):
        text = path.read_text()
        flags = " ".join(re.findall(r"//! flags (.*)", text))
        for stage, entry in re.findall(rf"//! ({STAGES})\b *(\w*)", text) or [("compute", "")]:
            code = re.sub(r" *//.*", "", text)
            yield f"// {stage} {flags}\n#define STAGE_{stage.upper()}\n#define {entry or 'main'} main\n{code}"


def coded_blobs(bundle: bytes) -> Iterator[bytes]:
    """Those that have no base, as docs/bundle-format.md lays them out."""
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
    count, = struct.unpack_from("<I", bundle, 12)
    at = 48 + 24 * count
    for coded_size, stored_size, base in struct.iter_unpack("<12xIIH2x", bundle[48:at]):
        coded = ctypes.create_string_buffer(coded_size)
        zstd.ZSTD_decompress(coded, ctypes.c_size_t(coded_size), bundle[at:], ctypes.c_size_t(stored_size))
        at += (stored_size + 7) // 8 * 8
        if not base:
            yield coded.raw


class Seeds:
    """Each reader has a method of its name."""

    def __init__(self, kiln: Path, project: Path) -> None:
        self.program, self.project = kiln, project
        shutil.copytree(TESTS / "bundles/format-1", project)
        (project / "empty.spvasm").write_text(EMPTY_MODULE)
        (project / "one").mkdir()
        (project / "one/kiln.ini").write_text("[shader one]\nsource = empty.spvasm\nstage = compute\n")
        shutil.copy(project / "empty.spvasm", project / "one")
        self.kiln("build")
        self.kiln("pack", "-C", "one", "-o", str(project / "one.kiln"), cache="one-cache")
        (project / "wide.cfg").write_text("".join(f"sprite.hlsl -T vs -E vs_main -D A=0 -D A2=1 -D M{i}\n" for i in range(64)))
        (project / "many").mkdir()
        (project / "many/kiln.ini").write_text("[shader many]\nimport = ../wide.cfg\n")
        self.kiln("pack", "-C", "many", "-o", str(project / "wide.kiln"), cache="many/cache")
        self.modules: list[bytes] = []

    def kiln(self, *words: str, cache: str = "cache", check: bool = True) -> bytes:
        environment = {**os.environ, "KILN_CACHE_DIR": str(self.project / cache)}
        return subprocess.run([self.program, *words], cwd=self.project, env=environment, capture_output=True,
                              check=check).stdout

    def read(self, pattern: str) -> list[bytes]:
        return [path.read_bytes() for path in sorted(self.project.glob(pattern))]

    def preprocessor(self) -> list[str]:
        code = (TESTS / "unit/preprocess_test.c").read_text()
        literals = [re.sub(r'"\s+"', "", text)[1:-1] for text in re.findall(r'"(?:\\.|"\s+"|[^"\\\n])*"', code)]
        texts = [re.sub(r"\\(.)", lambda match: {"n": "\n", "r": "\r"}.get(match[1], match[1]), text)
                 for text in literals if "#" in text]
        return texts + texts_in_scripts(r"(?s)^(?=.{0,500}$).*# *(include|if|define)")

    def branches(self) -> list[str]:
        return texts_in_scripts(r"# *if")

    def hlsl(self) -> list[str]:
        small = [f"// {'compute' if 'numthreads' in text else 'fragment'}\n{text}"
                 for text in texts_in_scripts(r"numthreads|SV_")]
        varied = [text.replace("\n", flag + "\n", 1) for index, text in enumerate(hlsl_tests())
                  for flag in ("", (" -O0", " -Zi", " -fspv-debug=vulkan-with-source", " -HV 2018")[index % 4])]
        return small + varied

    dxil = hlsl

    def compiled(self, extension: str, text: str, *flags: str) -> bytes:
        """Empty after errors."""
        (self.project / f"seed.{extension}").write_text(text)
        stage_and_flags = text.split("\n")[0].split()[1:] if extension == "hlsl" else ["compute"]
        return self.kiln("compile", f"seed.{extension}", "-o", "-", "--stage", *stage_and_flags, *flags, check=False)

    def spirv(self) -> list[bytes]:
        self.modules = self.modules or [
            *(self.compiled("hlsl", text) for text in hlsl_tests()),
            *(self.compiled("spvasm", text, "--target=spv1.6") for text in texts_in_scripts("OpMemoryModel")),
            *(self.compiled("comp", text) for text in texts_in_scripts(r"(?s)#version.*local_size.*main")),
            *self.read("build/shaders/**/*.spv")]
        return self.modules

    lifter = dxil_from_spirv = spirv

    def root_signature(self) -> list[str]:
        return [ROOT_SIGNATURE, *(text.replace('"', "") for text in texts_in_scripts(r"DescriptorTable|RootFlags"))]

    def container(self) -> list[bytes]:
        signed = f'// compute\n[RootSignature("{ROOT_SIGNATURE}")] [numthreads(1, 1, 1)] void main() {{}}'
        return [self.compiled("hlsl", text, "--target=dxil") for text in [signed, *hlsl_tests()][::3]]

    def bundle(self) -> list[bytes]:
        return self.read("*.kiln")

    def blob(self) -> list[bytes]:
        return [blob for bundle in self.bundle() for blob in coded_blobs(bundle)]

    def reload_client(self) -> list[bytes]:
        one, = self.read("one.kiln")
        messages = [b'{"event":"module","id":%d,"size":%d}\n%s' % (job, len(one), one) for job in (0, 3, 0)]
        return [*messages, b'{"event":"ready"}\n' + b"".join(messages)]

    def reload_server(self) -> list[str]:
        keys = ("shader", "source", "stage", "entry", "target", "options")
        jobs = map(json.loads, self.kiln("list", "--json").splitlines())
        return ['{"events":true,"token":""}\n' + json.dumps({"id": 1, "want": {key: job[key] for key in keys}}) + "\n"
                for job in jobs]

    def manifest(self) -> list[str]:
        files = [path.read_text() for path in sorted(TESTS.glob("**/*.ini"))]
        texts = files + texts_in_scripts(r"(?m)^\[(project|shader|profile|target)|^(exclude|option\.\w+|flags|\w+_name|[\w.]*budget\.\w+|msl_slots) = ")
        return texts + ["[shader first]\n" + re.sub(r"(?m)^source = .*", "source = sprite.hlsl\nvertex = v", text)
                        + "\nsource = *.comp\n" for text in texts]

    def shadermake(self) -> list[str]:
        return [re.sub(r"[\w/]+\.hlsl", "sprite.hlsl", text) for text in texts_in_scripts(r"\.hlsl -T")]

    def permutation_list(self) -> list[str]:
        return texts_in_scripts(r"^\[\w+\]\n\w+=") + ['[sprite]\nA=1 A2="high"\nA=2\n']

    def baseline(self) -> list[str]:
        figures = {"device": "a `GPU`", "driver": "1.0", "registers": 24, "spills": 0, "occupancy": None, "code_size": 1e30}
        lines = [json.dumps({**json.loads(job), **figures}) + "\n" for job in self.kiln("list", "--json").splitlines()]
        return [*lines[::4], "\r\n".join(lines[:6])]

    def cache_entry(self) -> list[bytes]:
        digest = b"\x0a\x40" + b"0123456789abcdef" * 4 + b"\x10\x07"
        action_result = b"\x12\x46\x12\x44" + digest + b"\x4a\x04\x62\x02\x08\x01"
        return [action_result] + [sealed[:-16] for sealed in self.read("*cache/jobs/*/*")]

    def state(self) -> list[bytes]:
        return [file for name in ("state", "finish-log", "claims", "option-uses") for file in self.read(f"**/.kiln/{name}")]

    def glsl_text(self) -> list[str]:
        return ["MaxDrawBuffers 4 MinProgramTexelOffset -16", *texts_in_scripts(r"#version|Max\w+ \d|import |__has_include")]

    def binding_table(self) -> list[str]:
        return ["ResourceName, Binding, Space\na, t2, 0\nb, t4, 1\ns, s1, 0\nu, u0, 0x10\nc, b3, 2\n",
                *texts_in_scripts("(?i)ResourceName")]

    def llvm_ir(self) -> list[str]:
        return [path.read_text() for path in sorted(TESTS.glob("*/modules/*.ll"))] + texts_in_scripts(r"define \w+ @")

    def flags(self, command: str) -> list[str]:
        """Each flag of the command's help with a value or two, and those of the tests."""
        names = re.findall(r"(?<![\w-])--?\w[\w=-]*", self.kiln(command, "--help").decode())
        return [name + value for name in names for value in ("", " 1", " a.txt")] + texts_in_scripts(r"^-\w[^\n/]* ")

    def command_line(self) -> list[str]:
        starts = ("dxc sprite.hlsl -DA=1 -DA2=2 -T vs_6_0 -E vs_main -Fo out.dxil", "glslc -c empty.spvasm -o out.spv", "inspect shaders.kiln",
                  "glslang -V fill.comp -o out.spv", "compile sprite.hlsl -DA=1 -DA2=2 --stage=vertex --entry vs_main -o out.spv")
        return [f"{start}\n{' '.join(flags[at:at + count])}" for start in starts for flags in [self.flags(start.split()[0])]
                for at, count in zip(range(0, len(flags), 7), itertools.cycle((0, 1, 2)))]

    def depfile(self) -> list[str]:
        return ["out.spv: a\\ b.h c$$.h \\\n  C:\\d\\#.h\r\na.h:\n", *texts_in_scripts(r"^\S+\.(spv|dxil): ")]

    def compiler_messages(self) -> list[str]:
        return ["a.h:2:3: warning: text\nint x;\n  ^~\n1 warning generated.\na.h(1,2-4): error X3004: text\n"
                "error[E30015]: text\n --> a.h:1:2\nmore", *texts_in_scripts(r"(error|warning)( X\d+|\[\w+\])?: ")]

    def script(self) -> list[str]:
        return texts_in_scripts(r"^#!|\{output\}")

    def dxc_compile(self) -> list[str]:
        profiles = {"compute": "cs", "vertex": "vs", "fragment": "ps", "hull": "hs", "domain": "ds", "geometry": "gs",
                    "task": "as", "mesh": "ms", "library": "lib"}
        flags = itertools.cycle(["", "-spirv", "-Zi", *self.flags("dxc")[::3]])
        return [f"-T {profiles[text.split()[1]]}_6_6 {next(flags)}\n{text}" for text in list(hlsl_tests())[::2]]

    def dxc_container(self) -> list[bytes]:
        self.kiln("dxc", "sprite.hlsl", "-T", "ps_6_0", "-E", "ps_main", "-DA=0", "-DA2=1", "-Zi", "-Fd", "seed.pdb",
                  "-Fre", "seed.reflection", "-Fo", "seed.dxil")
        return self.container() + self.read("seed.pdb") + self.read("seed.reflection")

    def lsp_document(self) -> list[str]:
        return [text for text in [*hlsl_tests(), *texts_in_scripts(r"SV_|#version|(?m:^\[shader )")] if len(text) < 3000][::3]

    def lsp_messages(self) -> list[str]:
        sessions = []
        for name in "sprite.hlsl", "fill.comp", "kiln.ini":
            document = {"uri": f"@{name}", "version": 2}
            place = {"line": 2, "character": 12}
            change = {"range": {"start": {"line": 0, "character": 6}, "end": {"line": 0, "character": 7}}, "text": " /* \u00e9 */ "}
            start = [("initialize", {"rootUri": "@", "initializationOptions": {"context": True, "flags": "-DX", "profile": "debug"}}),
                     ("textDocument/didOpen", {"textDocument": {**document, "text": (self.project / name).read_text()}}),
                     ("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})]
            parameters = {"textDocument": document, "position": place, "newName": "other", "query": "main", "id": 3,
                          "command": "kiln.useJob", "arguments": [document["uri"], "job"]}
            for method in LSP_METHODS:
                sessions.append("".join(
                    json.dumps({"method": called, **({} if re.search(r"/did|\$", called) else {"id": 3}), "params": given}) + "\n"
                    for called, given in [*start, (method, parameters)]))
        return [*sessions, 'Content-Length: 2\r\nContent-Type: x\r\n\r\n{}content-length: 99999999\r\n\r\n"\\ud800"']
