"""Finds the first line of a generated shader, of one program, whose value depends on how it is compiled."""

import argparse
import pathlib
import re
import subprocess
import tempfile

from statements import THREADS

LOGGER = (f"RWStructuredBuffer<uint> logged; void log_line(uint number, uint value) {{ number = number * {THREADS}u"
          " + thread; logged[number] = logged[number] * 31u + value; }")
NUMERIC_LOCAL = re.compile(r" +(?:u?int(?:16_t|64_t)?|float|half|double|bool)(\d?) (v\d+) = .*;$")


def logging_line(number, line, logs_locals):
    if line.startswith("void note("):
        return LOGGER
    local = logs_locals and NUMERIC_LOCAL.match(line)
    if local:
        lanes = [f"{local[2]}.{lane}" for lane in "xyzw"[: int(local[1] or 1)]]
        line += "".join(f" note((uint)(int){lane});" for lane in lanes)
    return "" if " agree " in line else line.replace("note(", f"log_line({number}, ")


def differences(command, lines, logs_locals):
    is_portable = not any(line.startswith("    target_output[") for line in lines)
    checks = ["agree logged"] if is_portable else ["spirv: agree logged", "dxil: agree logged"]
    logging = [logging_line(number, line, logs_locals) for number, line in enumerate(lines)]
    logging += [f"//! {directive}" for directive in (f"buffer logged 0*{THREADS * len(lines)}", *checks)]
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "logging.hlsl")
        path.write_text("\n".join(logging))
        output = subprocess.run([*command, path], capture_output=True, text=True, errors="replace").stdout
    return re.findall(r"\.hlsl: (.*)line \d+: logged: value (\d+) (.*)", output)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=pathlib.Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="run_shaders and its options")
    options = parser.parse_args()
    lines = options.shader.read_text().splitlines()
    # Logging the locals comes nearer to the cause, but it can hide a fault in an optimisation.
    found = differences(options.command, lines, True) or differences(options.command, lines, False)
    for way, position, values in found:
        number, thread = divmod(int(position), THREADS)
        print(f"{options.shader}:{number + 1}: {way}in thread {thread}, the hash {values}\n{lines[number].strip()}")
    if not found:
        print(f"{options.shader}: no line's value differs once all are logged")


if __name__ == "__main__":
    main()
