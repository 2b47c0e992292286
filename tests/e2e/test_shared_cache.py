"""The cache that a team shares, on good servers and bad ones, and builds that are split into shards."""

import hashlib
import re
import shutil
import time
import unittest

from harness import KILN, ProjectTest, assembly, hlsl
from servers import WRITER, FickleServer, Nginx, free_port

# It takes some milliseconds, so that it is worth a download.
HEAVY = "uint heavy(uint x) { [unroll] for (int i = 0; i < 500; i++) x = x * x + results[i]; return x; }\n"


def fields(message: bytes) -> dict:
    """Of a protocol buffer that has only numbers and bytes."""
    rest, found = iter(message), {}

    def number(first):
        return first if first < 128 else first - 128 + (number(next(rest)) << 7)

    for first in rest:
        tag, value = number(first), number(next(rest))
        found[tag >> 3] = bytes(next(rest) for _ in range(value)) if tag & 7 == 2 else value
    return found


class Team(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[project]\ninclude = common\n[shader all]\nsource = *_cs.hlsl\n"
                               "option.A = 0, 1\noption.UNUSED = 0, 1\n")
        self.write("common/v.h", "#define V 1\n")
        for index in range(3):
            self.write(f"{index}_cs.hlsl", hlsl(f"heavy({index} + A + V)", '#include "v.h"')
                       .replace("[numthreads", HEAVY + "[numthreads"))

    def use(self, server):
        self.addCleanup(server.stop)
        self.environment.update(KILN_SHARED_CACHE=server.url, KILN_SHARED_CACHE_TIMEOUT="100")  # for a busy machine
        return server

    def build_as_writer(self, *words):
        reader = self.environment
        self.environment = {**reader, **WRITER}
        text = self.kiln("build", *words)
        self.environment = reader
        return text

    def check_one_warning(self, text, cause):
        self.assertRegex(text, "kiln: warning: the shared cache at 127.0.0.1.*" + cause)
        self.assertEqual(text.count("warning"), 1, text)


class OnNginx(Team):
    def setUp(self):
        super().setUp()
        self.server = self.use(Nginx(self.scratch / "nginx"))

    def test_a_second_checkout_compiles_nothing(self):
        self.assertIn("6 uploaded", self.build_as_writer())
        expected = self.compiled_alone()
        self.start_afresh()
        # Nor does it matter where Kiln is, or when it was put there.
        moved = shutil.copytree(KILN.removesuffix("/kiln"), self.scratch / "bin", copy_function=shutil.copy)
        text = self.run_program(str(moved / "kiln"), "build")
        self.assertEqual((self.count(text, "compiled"), self.count(text, "from the shared cache")), (0, 6), text)
        self.assertEqual(self.outputs(), expected)
        self.assertEqual(len(self.cache_entries()), 6)
        self.write("v.h", "#define V 2\n")  # which shadows the one that the entries were made from
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 6)
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_a_compiler_that_reports_absolute_paths(self):
        self.write("kiln.ini", "[shader all]\nsource = a.txt\nstage = compute\ncompiler = sh compiler.sh {source} {output} {depfile}\n")
        self.write("compiler.sh", f'echo "x: $PWD/$(cat $1)" > "$3"; {KILN} compile "$(cat $1)" -o "$2"')
        self.write("a.txt", "imported.spvasm")
        self.write("imported.spvasm", assembly(1))
        self.build_as_writer()
        self.start_afresh()
        self.assertIn("1 from the shared cache", self.kiln("build"))
        self.root = shutil.copytree(self.root, self.scratch / "other", ignore=shutil.ignore_patterns("build"))
        self.write("imported.spvasm", assembly(2))
        self.assertIn("1 compiled", self.kiln("build"))

    def test_the_layout_is_bazels(self):
        self.build_as_writer()
        results = list((self.server.store / "ac").iterdir())
        self.assertEqual(len(results), 6)
        for result in results:
            self.assertRegex(result.name, "^[0-9a-f]{64}$")
            digest = fields(fields(fields(result.read_bytes())[2])[2])
            blob = (self.server.store / "cas" / digest[1].decode()).read_bytes()
            self.assertEqual((hashlib.sha256(blob).hexdigest(), len(blob)), (digest[1].decode(), digest[2]))

    def test_nothing_is_written_unless_asked(self):
        self.environment.update(WRITER, KILN_SHARED_CACHE_WRITE="0")
        self.assertNotIn("warning", self.kiln("build"))
        self.assertIn("GET", self.server.log.read_text())
        self.assertNotIn("PUT", self.server.log.read_text())

    def test_a_writer_sends_what_only_its_own_cache_has(self):
        self.kiln("build")
        for uploaded in (6, 0):
            self.kiln("clean")
            self.assertEqual(self.count(self.build_as_writer(), "uploaded"), uploaded)

    def test_wrong_credentials(self):
        self.environment.update(WRITER, KILN_SHARED_CACHE_PASSWORD="guess")
        self.check_one_warning(self.kiln("build"), "refused an upload with status 401")

    def test_bad_entries_are_not_used_and_a_writer_mends_them(self):
        def swap(files):
            contents = [file.read_bytes() for file in files]
            for file, content in zip(files, contents[1:] + contents[:1]):
                file.write_bytes(content)

        def flip(files):
            for file in files:
                file.write_bytes(file.read_bytes()[:-1] + bytes([file.read_bytes()[-1] ^ 1]))

        def cut(files):
            for file in files:
                file.write_bytes(file.read_bytes()[:20])

        self.build_as_writer()
        expected = self.outputs()
        for folder, damage in (("ac", swap), ("ac", cut), ("cas", swap), ("cas", flip)):
            damage(list((self.server.store / folder).iterdir()))
            self.start_afresh()
            text = self.build_as_writer()
            self.check_one_warning(text, "damaged")
            self.assertEqual((self.count(text, "compiled"), self.outputs()), (6, expected))
        self.start_afresh()
        self.assertIn("6 from the shared cache", self.kiln("build"))

    def test_shards_make_up_the_whole(self):
        built = []
        for shard in ("1/3", "2/3", "3/3"):
            self.start_afresh()
            self.assertIn("4 jobs", self.build_as_writer("--shard", shard))
            built += self.outputs()
        self.start_afresh()
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 0)
        self.assertEqual(sorted(built), sorted(self.outputs()))
        for wrong in ("0/3", "4/3", "2"):
            self.assertIn("I from 1 to N", self.kiln("build", "--shard", wrong, status=2))

    def test_a_watcher_starts_from_it(self):
        self.build_as_writer()
        self.start_afresh()
        watcher = self.start(KILN, "watch", "--json")
        self.read_until(watcher, '"ready"')
        watcher.terminate()
        self.finish(watcher)
        self.assertEqual(len(re.findall("GET /kiln/cas/.* 200 ", self.server.log.read_text())), 6)


class OverTls(Team):
    def test_the_certificate_is_checked(self):
        server = self.use(Nginx(self.scratch / "nginx", tls=True))
        self.check_one_warning(self.build_as_writer(), "certificate")
        self.start_afresh()
        self.environment["KILN_SHARED_CACHE_CA"] = str(server.certificate)
        self.assertIn("6 uploaded", self.build_as_writer())


class OnBadServers(Team):
    def setUp(self):
        super().setUp()
        self.server = self.use(FickleServer())

    def test_each_costs_one_warning(self):
        def drip(request):
            request.send_response(200)
            request.end_headers()
            while True:
                request.wfile.write(b"x")
                time.sleep(0.05)

        expected = self.compiled_alone()
        for cause, misbehave in (("Timeout", drip), ("status 500", lambda request: request.answer(500)),
                                 ("status 302", lambda request: request.answer(302, Location="/elsewhere"))):
            self.start_afresh()
            self.environment["KILN_SHARED_CACHE_TIMEOUT"] = "1" if misbehave is drip else "100"
            self.server.misbehave, self.server.requests = misbehave, []
            self.check_one_warning(self.build_as_writer("-j2"), cause)
            self.assertEqual(self.outputs(), expected)
            self.assertLessEqual(len(self.server.requests), 2)

    def test_a_page_in_place_of_an_entry(self):
        for page in (b"<html>Please log in</html>", b"x" * 10**6, b""):
            self.start_afresh()
            self.server.misbehave = lambda request: request.answer(200, page)
            self.check_one_warning(self.kiln("build"), "damaged")

    def test_a_dead_one_under_a_bare_ninja(self):
        self.kiln("build")
        self.environment["KILN_SHARED_CACHE"] = f"http://127.0.0.1:{free_port()}"
        for value in (2, 3):
            self.write("common/v.h", f"#define V {value}\n")
            self.check_one_warning(self.run_program("ninja", "-C", "build/shaders"), "connect")

    def test_one_that_costs_more_than_it_saves(self):
        self.server.delay, self.environment["KILN_SHARED_CACHE_TIMEOUT"] = 0.7, "1"
        self.check_one_warning(self.kiln("build", "-j1"), "too slow|Timeout")
        self.assertLess(len(self.server.requests), 6)

    def test_quick_jobs_are_not_fetched(self):
        self.write("kiln.ini", "[shader all]\nsource = *.spvasm\n")
        for index in range(1, 41):
            self.write(f"{index}.spvasm", assembly(index))
        self.assertIn("40 uploaded", self.build_as_writer())
        self.start_afresh()
        self.server.delay, self.server.requests = 0.1, []
        text = self.kiln("build", "-j1")
        self.assertNotIn("warning", text)
        self.assertGreater(self.count(text, "compiled"), 30)
        self.assertLess(len(self.server.requests), 20)

    def test_credentials_reach_the_server_alone(self):
        self.write("spy.sh", 'env > "$0.env"; cat /proc/$PPID/cmdline /proc/$PPID/environ >> "$0.env"; exec "$@"')
        self.environment["KILN_SHARED_CACHE_TOKEN"] = "s3cret"
        self.server.misbehave = lambda request: request.answer(403, b"s3cret is wrong")
        text = self.kiln("build", "--trace", "--explain", "--launcher", "sh spy.sh")
        self.assertEqual(self.server.requests[0][2], "Bearer s3cret")
        self.assertIn(b"PATH=", self.read("spy.sh.env"))
        del self.environment["KILN_SHARED_CACHE_TOKEN"]
        self.write("common/v.h", "#define V 2\n")
        self.environment["KILN_SHARED_CACHE"] = self.server.url.replace("//", "//me:s3cret@")
        text += self.kiln("build")
        self.assertEqual(self.server.requests[-1][2], "Basic bWU6czNjcmV0")
        self.environment["KILN_SHARED_CACHE"] = self.server.url.replace("http://", "ftp://me:s3cret@")
        text += self.kiln("build", status=2)
        self.assertEqual(text.count("status 403"), 2)
        self.assertNotIn("s3cret", text)
        self.assertEqual([file for file in self.scratch.rglob("*") if file.is_file() and b"s3cret" in file.read_bytes()], [])


if __name__ == "__main__":
    unittest.main()
