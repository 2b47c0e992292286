"""Servers on loopback: a real nginx, a cache that can be told to misbehave, and a proxy."""

from __future__ import annotations

import http.server
import select
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

from harness import wait_until

NGINX_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path temporary; proxy_temp_path temporary; fastcgi_temp_path temporary;
    uwsgi_temp_path temporary; scgi_temp_path temporary;
    server {{
        listen 127.0.0.1:{port} {tls}
        location /kiln/ {{
            root .;
            dav_methods PUT;
            create_full_put_path on;
            client_max_body_size 256m;
            limit_except GET {{
                auth_basic kiln;
                auth_basic_user_file writers;
            }}
        }}
    }}
}}
"""
WRITER = {"KILN_SHARED_CACHE_WRITE": "1", "KILN_SHARED_CACHE_USER": "ci", "KILN_SHARED_CACHE_PASSWORD": "hunter/2@x"}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Nginx:
    """Anyone may read, and WRITER may write. With `tls`, its certificate is in `certificate`."""

    def __init__(self, folder: Path, tls: bool = False):
        folder.mkdir()
        port = free_port()
        self.url = f"http{'s' * tls}://127.0.0.1:{port}/kiln"
        self.store, self.log, self.certificate = folder / "kiln", folder / "access.log", folder / "certificate.pem"
        if tls:
            subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
                           f"-out certificate.pem -subj /CN={port} -addext subjectAltName=IP:127.0.0.1".split(),
                           cwd=folder, check=True, capture_output=True)
        (folder / "writers").write_text("ci:{PLAIN}" + WRITER["KILN_SHARED_CACHE_PASSWORD"] + "\n")
        (folder / "nginx.conf").write_text(NGINX_CONFIG.format(
            port=port, tls="ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem;" if tls else ";"))
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        self.process = subprocess.Popen([program, "-p", f"{folder}/", "-c", "nginx.conf", "-e", "error.log"])
        assert wait_until(lambda: self.process.poll() is not None or is_listening(port)) and self.process.poll() is None

    def rewrite_results(self, change) -> None:
        for file in self.store.glob("ac/*"):
            file.write_bytes(change(file.read_bytes()))

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class FickleServer(http.server.ThreadingHTTPServer):
    """Stores what it is sent. Each answer waits for `delay`, and `misbehave(request)` may return True to replace it."""

    request_queue_size = 64

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or FickleHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.store, self.requests, self.delay, self.misbehave = {}, [], 0.0, lambda request: False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address) -> None:
        """A client that gives up is what is being tested."""

    def rewrite_results(self, change) -> None:
        self.store.update({path: change(result) for path, result in self.store.items() if path.startswith("/ac/")})

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class FickleHandler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self, status: int, body: bytes = b"", **headers: str) -> bool:
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))
        return True

    def serve(self) -> None:
        self.body, store = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.server.store
        self.server.requests.append((self.command, self.path, self.headers.get("Authorization")))
        time.sleep(self.server.delay)
        if self.server.misbehave(self):
            return
        if self.command == "PUT":
            store[self.path] = self.body
        self.answer(200 if self.path in store else 404, store.get(self.path, b"") * (self.command != "PUT"))

    do_GET = do_HEAD = do_PUT = serve

    def log_message(self, *words) -> None:
        pass


class ProxyHandler(FickleHandler):
    """Makes a FickleServer a proxy. It tunnels to ports of this machine, and serves plain requests from its store."""

    def do_CONNECT(self) -> None:
        self.server.requests.append((self.command, self.path, self.headers.get("Authorization")))
        if self.server.misbehave(self):
            return
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as far:
            self.answer(200)
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        self.close_connection = True
