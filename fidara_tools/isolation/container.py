"""The bubblewrap command around a child process, where bubblewrap is installed and allowed to run."""

import logging
import os
import shutil
import subprocess
import sys
from functools import cache

# With these flags Python ignores the environment and the current folder, and runs no package's start-up code.
PYTHON = (os.path.realpath(sys.executable), "-I", "-S", "-B")
SYSTEM = ("/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime", sys.base_prefix)
log = logging.getLogger(__name__)


def container(*visible: str) -> list[str]:
    """Leaves a program no network, and of the disk only these paths, Python and the system's libraries."""
    program = _bubblewrap()
    return _command(program, *visible) if program else []


def _command(program: str, *visible: str) -> list[str]:
    command = [program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--dev", "/dev"]
    command += [word for path in (*SYSTEM, *visible) for word in ("--ro-bind-try", path, path)]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/"]


@cache
def _bubblewrap() -> str | None:
    """Many container runtimes forbid the namespaces that it needs, so it is tried once."""
    if (program := shutil.which("bwrap")) is None:
        return None
    trial = subprocess.run([*_command(program), *PYTHON, "-c", ""], capture_output=True, env={}, cwd="/")
    if trial.returncode:
        reason = trial.stderr.decode().strip()
        log.warning("Child processes run without bubblewrap, which cannot start here: %s", reason)
    return None if trial.returncode else program
