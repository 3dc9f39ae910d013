"""Real `fidara serve` processes, nginx in front of them, and a relay that can be cut."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from tempfile import NamedTemporaryFile

from tests.support.cluster import USER
from tests.support.services import require_program

FIDARA = (sys.executable, "-c", "import sys; from fidara_web.cli import main; sys.exit(main())")
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
    gzip on; gzip_types *; gzip_proxied any;
    upstream fidara {{ {servers} }}
    server {{
        listen 127.0.0.1:{port};
        location / {{ proxy_pass http://fidara; add_header X-Upstream $upstream_addr always; }}
    }}
}}
"""
PGBOUNCER = """
[databases]
* = host={store.host} port={store_port} user={store.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@asynccontextmanager
async def fidara_process(folder, **settings):
    """Gives its address and the process. Its log is added to fidara.log in the folder."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FIDARA_")}
    for name, value in ({"port": 0, "data_dir": folder} | settings).items():
        environment[f"FIDARA_{name.upper()}"] = str(value)
    with (folder / "fidara.log").open("a") as log:
        process = await asyncio.create_subprocess_exec(
            *FIDARA, "serve", cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log
        )
    try:
        found = re.search(
            r"http://[\d.:]+", (await asyncio.wait_for(process.stdout.readline(), 300)).decode()
        )
        assert found, (folder / "fidara.log").read_text()
        yield found[0], process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


@asynccontextmanager
async def nginx(folder, *upstreams):
    """It takes the upstreams in turn. Gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    servers = " ".join(f"server {url.removeprefix('http://')};" for url in upstreams)
    (folder / "nginx.conf").write_text(NGINX.format(port=port, servers=servers))
    program = require_program("nginx", "/usr/sbin/nginx")
    with subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            await eventually(lambda: _listens(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@asynccontextmanager
async def pgbouncer(store):
    """In transaction mode, with fewer server connections than Fidara opens. Gives the store's address through it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = require_program("pgbouncer", "/usr/sbin/pgbouncer")
    password = f"password={store.password}" if store.password else ""
    with NamedTemporaryFile("w", suffix=".ini") as config:
        config.write(
            PGBOUNCER.format(store=store, store_port=store.port or 5432, password=password, port=port)
        )
        config.flush()
        if USER:
            shutil.chown(config.name, USER)
        with subprocess.Popen([program, "--quiet", config.name], user=USER) as process:
            try:
                await eventually(lambda: _listens(port))
                yield store.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
            finally:
                process.terminate()


async def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def eventually(look):
    """What `await look()` gives, once that is true."""
    async with asyncio.timeout(60):
        while not (found := await look()):
            await asyncio.sleep(0.05)
    return found


class Relay:
    """Passes TCP on to a server. Cutting it is what a client sees of that server's restart."""

    def __init__(self, host, port):
        self._target, self.port, self._open = (host, port), 0, set()
        self.flowing = asyncio.Event()
        self.flowing.set()

    async def connect(self):
        self._server = await asyncio.start_server(self._join, "127.0.0.1", self.port)
        self.port = self._server.sockets[0].getsockname()[1]

    def cut(self):
        self._server.close()
        while self._open:
            self._open.pop().transport.abort()

    async def _join(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(*self._target)
        self._open |= {writer, far_writer}
        await asyncio.gather(self._pass_on(reader, far_writer), self._pass_on(far_reader, writer))

    async def _pass_on(self, reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                await self.flowing.wait()
                writer.write(data)
        writer.close()
