"""A real Slurm on this machine, as a fixture."""

import os
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import wait_for


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def slurm():
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        os.chmod(home, 0o755)
        for folder in ("munge", "state", "spool"):
            Path(home, folder).mkdir()
        Path(home, "slurm.conf").write_text(
            f"""
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={home}/munge/socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/node.pid
ProctrackType=proctrack/linuxproc
SchedulerParameters=batch_sched_delay=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=short Nodes=localhost Default=YES
PartitionName=secret Nodes=localhost Hidden=YES
"""
        )
        patch.setenv("SLURM_CONF", f"{home}/slurm.conf")
        subprocess.run(["mungekey", "--create", "--keyfile", f"{home}/munge/key"], check=True)
        munge = [
            f"--{name}={home}/munge/{name.split('-')[0]}" for name in ("key-file", "socket", "pid-file", "seed-file")
        ]
        daemons = [subprocess.Popen(["munged", "-F", *munge], stderr=subprocess.DEVNULL)]
        try:
            wait_for(Path(home, "munge/socket").exists)
            for command in (["slurmctld", "-D", "-c"], ["slurmd", "-D", "-N", "localhost"]):
                daemons.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
            wait_for(lambda: "idle" in output("sinfo", "-h"))
            yield
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait(60)
