"""release_digest.py HEADER FACTS FILE...: writes a digest of the facts, and of the files' names and lines."""

import hashlib
import sys
from pathlib import Path


def main(header: str, facts: str, *files: str) -> None:
    digest = hashlib.sha256(facts.encode())
    for file in sorted(map(Path, files)):
        name = file.resolve().relative_to(Path.cwd()).as_posix()
        digest.update(name.encode() + hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    Path(header).write_text(f'#define KILN_RELEASE_DIGEST "{digest.hexdigest()}"\n')


if __name__ == "__main__":
    main(*sys.argv[1:])
