"""The core goes by what an agent declares, and never by its name."""

from types import SimpleNamespace

import pytest

from fidara_core import FileTypes, Reply, StartupError, Switch
from fidara_core.registry import load_registry
from fidara_core.testing import Harness, ScriptedModel, plugin_of, sample_app
from tests.support.api import open_api
from tests.support.contracts_plugin import PDF, Contracts
from tests.support.drafts import revenue
from tests.support.research import researcher, until
from tests.support.sheets import operations, scripted
from tests.support.turns import agent

CSV = b"Product,Sales\nDrill,900\nSaw,250\n"
CONTRACTS = {"contracts": plugin_of(Contracts())}


async def upload(api, name, content):
    return await api.send("admin", "POST /files", files={"file": (name, content)})


async def file_id(api, name, content):
    return (await upload(api, name, content)).json()["file_id"]


async def test_every_built_in_works_under_another_name(monkeypatch):
    names = {name: f"agent{number}" for number, name in enumerate(load_registry().agents)}
    for name, entry in load_registry().agents.items():
        monkeypatch.setattr(type(entry.item), "name", names[name])
    heard, model = set(), researcher()

    async def ask(message, routed_to="nobody", **more):
        model.says("triage", {"kind": "route", "target": names.get(routed_to, routed_to)})
        answer = await api.ask("admin", message, **more)
        heard.add(answer["agent"])
        return SimpleNamespace(**answer)

    async with open_api(sample_app(writable=True), model=model) as api:
        first = await ask("revenue overall, as the board would have it")
        assert first.agent == names["retrieval"]
        assert (await ask("what can I ask?")).agent == names["help"]

        model.says("resolve", {"kind": "new", "question": "revenue by region"})
        first = await ask("revenue by region")
        model.says("resolve", {"kind": "change", "question": "the best region by revenue"})
        model.says("refine", {"outcome": "rewrite"})
        model.says(
            "builder", revenue(group=["customers.region"], order=[{"ref": "revenue", "desc": True}], limit=1)
        )
        changed = await ask("only the best", conversation_id=first.conversation_id)
        assert (changed.agent, changed.rows) == (names["refine"], first.rows[:1])

        model.says("records", operations({"op": "total_row"}))
        totalled = await ask("add a total", file_ids=[await file_id(api, "sales.csv", CSV)])
        assert (totalled.agent, totalled.file["version"]) == (names["records"], 2)
        model.says("resolve", {"kind": "new", "question": "a rewrite with 999 in it"})
        model.says("records", {"outcome": "describe"})
        again = await ask("what is in it?", "records", conversation_id=totalled.conversation_id)
        assert (again.agent, again.status) == (names["records"], "success")
        assert "This chat has a file attached." in model.sent("triage") and "999" not in model.sent("records")

        model.says("write", {"outcome": "approve"})
        assert (await ask("yes, do it", "write")).status == "success"
        assert (await ask("the screen for invoices, please", "guide")).agent == names["guide"]
        assert (await ask("email me revenue by region every Monday")).agent == names["watch"]
        assert (await ask("make a dashboard of revenue by region")).agent == names["dashboards"]
        assert (await ask("why did revenue change last month")).agent == names["why"]

        model.says("builder", revenue(), revenue(group=["customers.name"]))
        me = await api.ok("admin", "GET /me")
        assert [taker["agent"] for taker in me["file_takers"]] == [names["records"]]
        [switch] = me["switches"]
        begun = await ask("What drove revenue?", agent=switch["agent"])
        assert (await until(api, "admin", begun.message_id)).report.title == "What drove revenue"
    assert heard == set(names.values())


async def test_a_third_partys_agent_takes_pdf_files_and_gets_a_switch():
    model = scripted()
    async with open_api(plugins=CONTRACTS, model=model) as api:
        me = await api.ok("admin", "PATCH /me/preferences", {"locale": "de"})
        taker = {
            "agent": "contracts",
            "label": "Attach a contract",
            "extensions": [".pdf"],
            "sheet_panel": False,
        }
        assert me["file_takers"][1] == taker
        assert [switch["label"] for switch in me["switches"]] == ["Recherche", "Verträge"]

        refused = await upload(api, "lease.pdf", CSV)
        assert (refused.status_code, refused.json()["error"]["message"]) == (422, "This is not a PDF.")
        lease, sheet = await file_id(api, "Lease.PDF", PDF), await file_id(api, "no extension", CSV)
        answer = await api.ask("admin", "how long is it?", file_ids=[lease])
        assert (answer["agent"], answer["text"]) == ("contracts", "Lease.PDF has 2 pages.")
        assert (await api.send("admin", f"GET /files/{lease}/download")).content == PDF
        assert (await api.fails("west", f"GET /files/{lease}/download"))[0] == 404

        # Each agent is given only its own files, in a chat that has both kinds.
        chat = {"conversation_id": answer["conversation_id"]}
        model.says("records", {"outcome": "describe"})
        described = await api.ask("admin", "and this?", file_ids=[sheet], **chat)
        assert (described["agent"], described["status"]) == ("records", "success")
        model.says("triage", {"kind": "route", "target": "contracts"})
        assert (await api.ask("admin", "and the lease again?", **chat))["text"] == "Lease.PDF has 2 pages."
        both = {"message": "compare them", "file_ids": [lease, sheet]}
        assert "verschiedene Typen" in (await api.fails("admin", "POST /chat", both))[2]

        model.says("triage", {"kind": "decline"})
        switched = await api.ask("admin", "anything", agent="contracts")
        rerun = await api.ok("admin", f"POST /messages/{switched['message_id']}/rerun")
        assert switched["text"] == rerun["text"] == "No contract is attached."


@pytest.mark.parametrize(
    ("plugins", "message"),
    [({}, "This chat takes no files."), (CONTRACTS, "This chat takes only these kinds of file: .pdf.")],
)
async def test_a_file_that_no_agent_takes_is_refused(plugins, message):
    async with open_api(plugins=plugins, disabled_plugins=["records"]) as api:
        me = await api.ok("admin", "GET /me")
        assert [each["agent"] for each in me["file_takers"] + me["switches"]] == [*plugins, *plugins]
        refused = await upload(api, "sales.csv", CSV)
    assert (refused.status_code, refused.json()["error"]["message"]) == (422, message)


def claiming(name, **declared):
    async def run(turn):
        return Reply(f"{name} answers.")

    made = agent(name, ["files"], None, run=run)
    for key, value in declared.items():
        setattr(type(made), key, value)
    return plugin_of(made)


async def test_a_built_in_gives_way_to_a_plug_in():
    notes = claiming("notes", roles={"default"}, file_types=FileTypes("Attach notes", [".txt"]))
    async with open_api(plugins={"notes": notes}, model=ScriptedModel(triage={"kind": "route"})) as api:
        assert (await api.ask("admin", "Whom is it that we deal with?"))["agent"] == "notes"
        assert (await api.ask("admin", "read", file_ids=[await file_id(api, "a.txt", CSV)]))[
            "agent"
        ] == "notes"
        sheets, _ = (await api.ok("admin", "GET /me"))["file_takers"]
    assert ".csv" in sheets["extensions"] and ".txt" not in sheets["extensions"]


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"roles": {"changes"}}, "it claims 'changes', and so does the plug-in one"),
        ({"file_types": FileTypes("", [".pdf"])}, "it claims '.pdf', and so does the plug-in one"),
        ({"roles": {"boss"}}, "the roles are default, changes"),
        ({"file_types": FileTypes("", ["PDF"])}, "write extensions like"),
        ({"file_types": FileTypes("", [".doc"]), "capabilities": ()}, "must declare the capability 'files'"),
        ({"switch": Switch(lambda locale: None)}, "must be text"),
        ({"switch": "Go"}, "must be a Switch"),
        ({"switch": Switch("Go", icon="rocket")}, "the icons are"),
    ],
)
async def test_a_claim_that_is_taken_or_malformed_stops_the_start(declared, cause):
    one = claiming("one", roles={"changes"}, file_types=FileTypes("", [".pdf"]))
    with pytest.raises(StartupError, match=f"plug-in two cannot start: .*{cause}"):
        async with Harness.open(plugins={"one": one, "two": claiming("two", **declared)}):
            pass
