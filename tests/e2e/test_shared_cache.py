"""The cache that a team shares, on good servers and bad ones, and builds that are split into shards."""

import collections
import hashlib
import hmac
import re
import shutil
import subprocess
import time
import unittest

from harness import KILN, ProjectTest, assembly, hlsl
from servers import WRITER, FickleServer, Nginx, ProxyHandler, free_port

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


def with_a_long_compile(result: bytes) -> bytes:
    """An action result with its file, and a minute as its duration."""
    file = fields(result)[2]
    return bytes([2 << 3 | 2, len(file)]) + file + bytes([9 << 3 | 2, 4, 12 << 3 | 2, 2, 1 << 3, 60])


class Team(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[project]\ninclude = common\n[shader all]\nsource = *_cs.hlsl\n"
                               "option.A = 0, 1\noption.UNUSED = 0, 1\n")
        self.write("common/v.h", "#define V 1\n")
        for index in range(3):
            self.write(f"{index}_cs.hlsl", hlsl(f"heavy({index} + A + V)", '#include "v.h"\n#if UNUSED\n#endif')
                       .replace("[numthreads", HEAVY + "[numthreads"))

    def use(self, server):
        self.server = server
        self.addCleanup(server.stop)
        self.environment.update(KILN_SHARED_CACHE=server.url, KILN_SHARED_CACHE_TIMEOUT="100")  # for a busy machine
        return server

    def build_as_writer(self, *words, keeps_times=False):
        """Kiln does not fetch what compiles faster than the server answers, so the real times would leave hits to chance."""
        reader = self.environment
        self.environment = {**reader, **WRITER}
        text = self.kiln("build", *words)
        self.environment = reader
        if not keeps_times:
            self.server.rewrite_results(with_a_long_compile)
        return text

    def check_one_warning(self, text, cause):
        self.assertRegex(text, "kiln: warning: the shared cache at 127.0.0.1.*" + cause)
        self.assertEqual(text.count("warning"), 1, text)


class OnNginx(Team):
    def setUp(self):
        super().setUp()
        self.use(Nginx(self.scratch / "nginx"))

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

    def test_a_file_of_certificates_replaces_the_systems(self):
        server, other = self.use(Nginx(self.scratch / "nginx", tls=True)), Nginx(self.scratch / "other", tls=True)
        other.stop()
        system = self.scratch / "system"
        system.mkdir()
        shutil.copy(server.certificate, system / "ca-certificates.crt")
        subprocess.run(["openssl", "rehash", system], check=True)
        on_that_system = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /etc/ssl/certs && exec "$@"', str(system)]
        if subprocess.run([*on_that_system, "true"], capture_output=True).returncode:
            self.skipTest("this machine gives a user no mounts of their own")
        self.assertNotIn("warning", self.run_program(*on_that_system, KILN, "build"))
        self.start_afresh()
        self.environment["KILN_SHARED_CACHE_CA"] = str(other.certificate)
        self.check_one_warning(self.run_program(*on_that_system, KILN, "build"), "certificate")


class ThroughAProxy(Team):
    def setUp(self):
        super().setUp()
        self.proxy = FickleServer(ProxyHandler)
        self.addCleanup(self.proxy.stop)
        self.environment = {name: value for name, value in self.environment.items() if "_proxy" not in name.lower()}

    def test_a_plain_address(self):
        server = self.use(FickleServer())
        self.environment["http_proxy"] = self.proxy.url
        self.assertIn("6 uploaded", self.build_as_writer())
        self.assertEqual((len(self.proxy.store), server.requests), (12, []))
        self.start_afresh()
        self.proxy.misbehave = lambda request: request.answer(407)
        self.check_one_warning(self.kiln("build"), "the proxy gave status 407")
        self.start_afresh()
        self.environment["no_proxy"] = "127.0.0.1"
        self.assertIn("6 uploaded", self.build_as_writer())
        self.assertEqual(len(server.store), 12)

    def test_a_tunnel(self):
        server = self.use(Nginx(self.scratch / "nginx", tls=True))
        self.environment.update(https_proxy=self.proxy.url, KILN_SHARED_CACHE_CA=str(server.certificate))
        self.assertIn("6 uploaded", self.build_as_writer())
        self.assertEqual({(method, secret) for method, _, secret in self.proxy.requests}, {("CONNECT", None)})
        self.start_afresh()
        self.proxy.misbehave = lambda request: request.answer(407)
        self.check_one_warning(self.kiln("build"), "the proxy gave status 407")


def is_signed(request, secret: str) -> bool:
    """By AWS's Signature Version 4."""
    parts = dict(re.findall(r"(\w+)=([^,]+)", request.headers["Authorization"]))
    scope, content = parts["Credential"].partition("/")[2], hashlib.sha256(request.body).hexdigest()
    headers = [f"{name}:{request.headers[name]}" for name in parts["SignedHeaders"].split(";")]
    canonical = "\n".join([request.command, request.path, "", *headers, "", parts["SignedHeaders"], content])
    signed = f"AWS4-HMAC-SHA256\n{request.headers['X-Amz-Date']}\n{scope}\n"
    key = b"AWS4" + secret.encode()
    for text in (*scope.split("/"), signed + hashlib.sha256(canonical.encode()).hexdigest()):
        key = hmac.digest(key, text.encode(), "sha256")
    return key.hex() == parts["Signature"] and request.headers["x-amz-content-sha256"] == content


class OnStrictServers(Team):
    def setUp(self):
        super().setUp()
        self.use(FickleServer())

    def write_quick_jobs(self, count):
        self.write("kiln.ini", "[shader all]\nsource = *.spvasm\n")
        for index in range(1, count + 1):
            self.write(f"{index}.spvasm", assembly(index))

    def test_403_for_a_miss(self):
        for value, page in enumerate((b"<Error><Code>AccessDenied</Code></Error>", b"")):
            self.server.misbehave = lambda request: (request.command != "PUT" and request.path not in self.server.store
                                                     and request.answer(403, page))
            self.write("common/v.h", f"#define V {value}\n")
            self.start_afresh()
            text = self.build_as_writer("--shard", "3/3")
            self.start_afresh()
            text += self.kiln("build", "-j1")
            self.assertNotIn("warning", text)
            self.assertEqual((self.count(text, "uploaded"), self.count(text, "from the shared cache")), (2, 2), text)

    def test_signed_requests(self):
        def check(request):
            is_right = is_signed(request, WRITER["KILN_SHARED_CACHE_PASSWORD"]) and re.search(
                "=ci/.*/eu-west-1/s3/.*x-amz-security-token", request.headers["Authorization"])
            return not is_right and request.answer(400)

        self.server.misbehave = check
        self.environment.update(KILN_SHARED_CACHE_S3_REGION="eu-west-1", KILN_SHARED_CACHE_TOKEN="session")
        self.assertIn("needs the key", self.kiln("build", status=2))
        self.assertIn("6 uploaded", self.build_as_writer())
        self.start_afresh()
        self.assertIn("6 from the shared cache", self.build_as_writer())

    def test_slow_answers_are_worth_a_long_compile(self):
        self.build_as_writer()
        self.start_afresh()
        self.server.delay = 0.05
        self.assertIn("6 from the shared cache", self.kiln("build", "-j1"))

    def test_one_refused_upload_costs_one_entry(self):
        def refuse_the_first(request):
            if request.command != "PUT" or refused.setdefault("path", request.path) != request.path:
                return False
            request.close_connection = not status
            return not status or request.answer(status)

        self.write_quick_jobs(30)
        for status in (400, 403, 413, 500, 507, None):
            self.start_afresh()
            self.server.store, self.server.misbehave, refused = {}, refuse_the_first, {}
            text = self.build_as_writer()
            self.check_one_warning(text, "an upload.*without that")
            self.assertEqual(self.count(text, "uploaded"), 29, text)

    def test_nor_does_it_stop_the_other_edges_of_a_bare_ninja(self):
        self.kiln("build")
        self.write("common/v.h", "#define V 2\n")
        self.environment.update(WRITER)
        self.server.misbehave, refused = lambda request: (
            request.command == "PUT" and refused.setdefault("path", request.path) == request.path
            and request.answer(413)), {}
        self.check_one_warning(self.run_program("ninja", "-j1", "-C", "build/shaders"), "status 413")
        self.assertEqual(sum(path.startswith("/ac/") for path in self.server.store), 5)

    def test_uploading_stops_unless_the_refusals_are_for_size(self):
        self.write_quick_jobs(60)
        for status, are_all_tried in ((403, False), (413, True)):
            self.start_afresh()
            self.server.requests = []
            self.server.misbehave = lambda request: request.command == "PUT" and request.answer(status)
            self.check_one_warning(self.build_as_writer(), f"status {status}")
            self.assertEqual(sum(method == "PUT" for method, _, _ in self.server.requests) == 60, are_all_tried)

    def test_a_busy_one_is_asked_again(self):
        def refuse_each_once(request):
            tries[request.command, request.path] += 1
            return tries[request.command, request.path] == 1 and request.answer(
                507 if request.command == "PUT" else 503, b"busy " * 10000)

        self.server.misbehave, tries = refuse_each_once, collections.Counter()
        text = self.build_as_writer()
        self.start_afresh()
        text += self.kiln("build")
        self.assertNotIn("warning", text)
        self.assertEqual((self.count(text, "uploaded"), self.count(text, "from the shared cache")), (6, 6), text)

    def test_but_not_for_ever(self):
        for headers, tries in (({}, 4), ({"Retry-After": "3600"}, 1)):
            self.start_afresh()
            self.server.misbehave, self.server.requests = lambda request: request.answer(503, **headers), []
            self.check_one_warning(self.kiln("build", "-j1"), "status 503")
            self.assertEqual(len(self.server.requests), tries)


class OnBadServers(Team):
    def setUp(self):
        super().setUp()
        self.use(FickleServer())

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
        self.assertIn("40 uploaded", self.build_as_writer(keeps_times=True))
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
