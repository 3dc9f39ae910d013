"""A PostgreSQL of a test's own, which it may stop."""

import asyncio
import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.services import require_program

# PostgreSQL refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


class Cluster:
    def __init__(self, folder):
        debians = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")), reverse=True)
        self._program, self.folder = require_program("pg_ctl", *debians), folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.address = f"postgresql://fidara@127.0.0.1:{self._port}/postgres"

    async def create(self):
        await self._control("initdb", "-o", "--no-sync --auth=trust --username=fidara --no-locale -E UTF8")

    async def start(self, more=""):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off {more}"
        await self._control("start", "--log=log", "--timeout=300", "-o", options)

    async def stop(self, mode, check=True):
        """`fast` ends the sessions. `immediate` is a crash, from which the next start recovers."""
        await self._control("stop", f"--mode={mode}", check=check)

    async def _control(self, *arguments, check=True):
        command = [self._program, "--pgdata=data", "--silent", *arguments]
        await asyncio.to_thread(subprocess.run, command, cwd=self.folder, user=USER, check=check)


@asynccontextmanager
async def own_cluster(parent=None):
    with TemporaryDirectory(dir=parent) as folder:
        if USER:
            shutil.chown(folder, USER)
        cluster = Cluster(folder)
        try:
            await cluster.create()
            await cluster.start()
            yield cluster
        finally:
            await cluster.stop("immediate", check=False)
