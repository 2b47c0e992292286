#!/usr/bin/env python3
"""Builds through srun on a Slurm cluster of two nodes on this machine, and checks for the bytes of a local build, also
when a node dies. Needs root and Debian's slurm-wlm and iproute2. The cluster lives in namespaces of its own, so it can
reach no network and ends with the script."""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from checkout import Checkout, read_arguments, show
from harness import wait_until

NODES = ("one", "two")
LAUNCHER = "srun --quiet --exact --ntasks=1"
CONFIG = """
ClusterName=kiln
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmctldPidFile={folder}/controller.pid
SlurmctldLogFile={folder}/controller.log
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid
SlurmdLogFile={folder}/%n.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SlurmdTimeout=10
MailProg=/bin/true
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=1
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=1
PartitionName=shaders Nodes=ALL Default=YES
"""


def output_of(command: str) -> str:
    return subprocess.run(command.split(), capture_output=True, text=True).stdout


def start(daemons: ExitStack, command: str) -> subprocess.Popen:
    daemon = subprocess.Popen(command.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    daemons.enter_context(daemon)
    daemons.callback(daemon.kill)
    return daemon


def start_cluster(daemons: ExitStack, folder: Path) -> dict[str, subprocess.Popen]:
    # Slurm's look-ups fail on a machine whose only address is 127.0.0.1.
    subprocess.run("ip link set lo up && ip address add 127.0.0.2/8 dev lo", shell=True, check=True)
    (folder / "slurm.conf").write_text(CONFIG.format(host=os.uname().nodename.split(".")[0], folder=folder))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    subprocess.run(["mungekey", f"--keyfile={folder}/munge.key"], check=True)
    start(daemons, f"munged --foreground --force --key-file={folder}/munge.key --socket={folder}/munge.socket "
                   f"--pid-file={folder}/munge.pid --seed-file={folder}/munge.seed")
    wait_until((folder / "munge.socket").exists)
    start(daemons, "slurmctld -D")
    nodes = {node: start(daemons, f"slurmd -D -N {node}") for node in NODES}
    if not wait_until(lambda: output_of("sinfo --noheader --Node --format=%T").split() == ["idle"] * len(NODES)):
        sys.exit("The cluster did not start:\n" + "".join(log.read_text() for log in folder.glob("*.log")))
    return nodes


def processes_on(node: str) -> list[int]:
    """Its running batch, and the slurmstepd above that."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"SLURMD_NODENAME={node}".encode() in (process / "environ").read_bytes().split(b"\0"):
                return [int((process / "stat").read_text().rpartition(")")[2].split()[1]), int(process.name)]
        except OSError:
            continue
    return []


def kill_in_mid_batch(node: str, daemon: subprocess.Popen) -> None:
    doomed = []
    if not wait_until(lambda: doomed.extend(processes_on(node)) or doomed):
        sys.exit(f"No batch ran on the node {node}")
    for process in [daemon.pid, *doomed]:
        os.kill(process, signal.SIGKILL)


def show_cost_of_a_batch(scratch: Path, args) -> None:
    """One trivial job, so that the batch's time is all overhead."""
    for launcher in ("env", LAUNCHER):
        checkout, times = Checkout(scratch, args), []
        (checkout.root / "kiln.ini").write_text("[shader tiny]\nsource = tiny_cs.hlsl\n")
        for size in range(1, 21):
            (checkout.root / "tiny_cs.hlsl").write_text(f"[numthreads({size}, 1, 1)] void main() {{}}\n")
            checkout.build("--launcher", launcher, "--trace", str(checkout.root / "trace.json"))
            events = json.loads((checkout.root / "trace.json").read_text())["traceEvents"]
            times += [event["dur"] for event in events if event.get("cat") == "batch"]
        print(f"{'a batch through ' + launcher.split()[0]:32}{statistics.median(times) / 1000:8.1f} ms")


def main(daemons: ExitStack, scratch: Path) -> None:
    args = read_arguments(__doc__)
    nodes = start_cluster(daemons, scratch)

    def on_farm(**options) -> Checkout:
        checkout = Checkout(scratch, args)
        with (checkout.root / "kiln.ini").open("a") as manifest:
            manifest.write(f"[project]\nlauncher = {LAUNCHER}\nlauncher_jobs = {len(NODES)}\n")
        checkout.build(**options)
        if " compiled," in checkout.text or "from the farm" not in checkout.text:
            sys.exit(f"The farm did not do it all: {checkout.text}")
        return checkout

    local = [Checkout(scratch, args).build() for _ in range(args.runs)]
    expected = local[0].outputs()
    show("local", local)
    show("two nodes", [on_farm() for _ in range(args.runs)], expected)
    show_cost_of_a_batch(scratch, args)
    survivor = on_farm(meanwhile=lambda: kill_in_mid_batch("two", nodes["two"]))
    show("a node dies", [survivor], expected)
    if "warning" not in survivor.text:
        sys.exit("The node's death cost no batch, so it proves nothing")


if __name__ == "__main__":
    if os.getpid() != 1:
        os.execvp("unshare", ["unshare", "--net", "--pid", "--kill-child", "--mount-proc", sys.executable, "-B", *sys.argv])
    with tempfile.TemporaryDirectory(prefix="kiln-slurm-") as folder, ExitStack() as stack:
        main(stack, Path(folder))
