"""A third party's agent, which takes PDF files and has a switch. It uses only public names."""

import re

from fidara_core import Agent, FileTypes, Invalid, Reply, Switch


class Contracts(Agent):
    name = "contracts"
    capabilities = frozenset({"files"})
    route = "Questions about an attached contract."
    file_types = FileTypes("Attach a contract", [".pdf"])
    switch = Switch(
        lambda locale: "Verträge" if locale.startswith("de") else "Contracts",
        hint="Ask about a contract",
        placeholder="Which clause?",
        icon="file",
    )

    async def check_upload(self, context, upload):
        if not upload.content.startswith(b"%PDF-"):
            raise Invalid("This is not a PDF.")

    async def run(self, turn):
        counts = []
        for file in await turn.files.in_chat():
            pages = re.findall(rb"/Type /Page\b", (await turn.files.read(file.file_id)).content)
            counts.append(f"{file.name} has {len(pages)} pages.")
        return Reply(" ".join(counts) or "No contract is attached.")


PDF = b"%PDF-1.4\n1 0 obj <</Type /Page>> endobj\n2 0 obj <</Type /Page>> endobj\n%%EOF\n"
