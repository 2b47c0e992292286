#!/usr/bin/env python3
"""Times cold builds with a shared cache on loopback, and checks that each gives the bytes of a build without one."""

import tempfile
import time
from pathlib import Path

from checkout import Checkout, read_arguments, show
from servers import WRITER, FickleServer, Nginx, free_port


def main(scratch: Path) -> None:
    args = read_arguments(__doc__)

    def builds(url: str, count: int = args.runs, **variables: str) -> list[Checkout]:
        return [Checkout(scratch, args, KILN_SHARED_CACHE=url, **variables).build() for _ in range(count)]

    alone = builds("")
    expected = alone[0].outputs()
    show("no shared cache", alone)
    nginx, fickle = Nginx(scratch / "nginx"), FickleServer()
    try:
        show("empty nginx, reading", builds(nginx.url), expected)
        show("empty nginx, writing", [builds(f"{nginx.url}/{run or ''}", 1, **WRITER)[0] for run in range(args.runs)], expected)
        show("second checkout", builds(nginx.url), expected)
        fickle.store = {f"/{file.relative_to(nginx.store)}": file.read_bytes() for file in nginx.store.glob("[ac]*/*")}
        print(f"{len(fickle.store)} files, {sum(map(len, fickle.store.values())) / 1e6:.1f} MB on the server")
        for fickle.delay in (0.005, 0.05, 0.8):
            show(f"answers after {fickle.delay * 1000:.0f} ms", builds(fickle.url, 1), expected)
        fickle.delay, fickle.misbehave = 0, lambda request: time.sleep(10)
        show("never answers", builds(fickle.url, 1, **WRITER), expected)
        fickle.misbehave = lambda request: "/cas/" in request.path and request.answer(200, b"lies")
        show("sends wrong blobs", builds(fickle.url, 1), expected)
        show("refuses connections", builds(f"http://127.0.0.1:{free_port()}", 1), expected)
        for shard in range(1, 5):
            checkout = Checkout(scratch, args, KILN_SHARED_CACHE=nginx.url + "/shards", **WRITER)
            show(f"shard {shard}/4", [checkout.build("--shard", f"{shard}/4")])
        show("after the shards", builds(nginx.url + "/shards"), expected)
    finally:
        nginx.stop()
        fickle.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="kiln-team-") as folder:
        main(Path(folder))
