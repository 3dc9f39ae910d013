"""Fidara over a scratch Arcwell, through real webhooks, for the sheet benchmarks."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from fidara_core import Fidara, Upload
from fidara_core.turn.handles.files import UserFiles
from fidara_sandbox import arcwell
from fidara_sandbox.access import load_access
from fidara_sandbox.engines import parse_address
from fidara_sandbox.sandbox import Sandbox, open_sandbox
from fidara_sandbox.server import serving


@dataclass
class ArcwellDesk:
    fidara: Fidara
    sandbox: Sandbox
    database: Path

    async def visit(self, login="admin"):
        return await self.fidara.visit(
            next(a.token for a in self.sandbox.accounts.values() if a.login == login)
        )

    async def send(self, name, content, message, login="admin"):
        """The file's id, and the answer to a message about it."""
        upload = Upload(name=name, content=content.encode() if isinstance(content, str) else content)
        stored = await self.fidara.upload(await self.visit(login), upload)
        return stored.file_id, await self.fidara.chat(
            await self.visit(login), message, file_ids=[stored.file_id]
        )

    async def download(self, file_id, login="admin"):
        return (await UserFiles(await self.visit(login)).read(file_id)).content

    async def apply(self, proposal, login="admin"):
        shown = await self.fidara.writes.show(await self.visit(login), proposal.id)
        return await self.fidara.writes.apply(await self.visit(login), shown.approval_id)


@asynccontextmanager
async def open_arcwell_desk(**options):
    with TemporaryDirectory() as scratch:
        database = Path(scratch, "arcwell.sqlite")
        url, access = parse_address(str(database)), load_access(arcwell.ACCESS_FILE)
        await arcwell.build(url, date.today(), 2000)
        overlay = Path(__file__).parents[2] / "semantics/arcwell.yaml"
        settings = {
            "data_dir": scratch,
            "database_url": None,
            "semantics_file": overlay,
            "turn_timeout": 1500,
        }
        async with (
            open_sandbox(url, access, Path(scratch), actions=arcwell.ACTIONS) as sandbox,
            serving(sandbox, secret="bench", port=0) as address,
            Fidara.open(app_url=address, webhook_secret="bench", **settings, **options) as fidara,
        ):
            yield ArcwellDesk(fidara, sandbox, database)
