from tests.support.sheets import workbook

BUDGET = workbook(
    [["Region", "Budget (net.)"], ["west", 20000], ["EAST", 8000.5], ["Mars", 777], ["Total", 28777.5]]
)
BUDGETED = "Budget (net )"
STEPS = [
    {
        "name": "actual",
        "from": "orders",
        "group": ["customers.region"],
        "measures": [{"name": "sales", "fn": "sum", "args": [{"ref": "orders.total"}]}],
    },
    {
        "name": "both",
        "from": "file_plan",
        "join": [{"table": "actual", "on": [{"left": "file_plan.Region", "right": "actual.region"}]}],
        "derive": [
            {
                "name": "gap",
                "fn": "subtract",
                "args": [{"ref": "actual.sales"}, {"ref": f"file_plan.{BUDGETED}"}],
            }
        ],
        "select": ["file_plan.Region", f"file_plan.{BUDGETED}", "actual.sales", "gap"],
        "order": [{"ref": "file_plan.Region"}],
    },
]
ASKING = {"outcome": "answer", "steps": STEPS, "links": [{"column": "Region", "ref": "customers.region"}]}
ROWS = [["East", 8000.5, 8200.5, 200], ["Mars", 777, None, None], ["West", 20000, 18500, -1500]]


def figures(answer):
    return [[row[0], *(cell and float(cell) for cell in row[1:])] for row in answer["rows"]]


async def asked(desk):
    await desk.upload(BUDGET)
    return await desk.say("my budget against actual sales by region", ASKING)


async def test_a_sheet_joins_the_apps_data_and_its_rows_never_go_to_the_app(desk):
    answer = await asked(desk)
    assert figures(answer) == ROWS
    assert "“Mars”" in answer["text"]
    assert not [text for text in ("Mars", "777", "20000", "EAST") if text in str(desk.api.app.queries)]


async def test_the_answer_reruns_on_the_latest_version_and_exports_and_lifts(desk):
    message = (await asked(desk))["message_id"]
    assert "West,20000" in (await desk.api.send("admin", f"GET /export/{message}.csv")).text
    await desk.api.ok("admin", f"GET /messages/{message}/follow-ups")
    await desk.ok("PUT", "/cell", {"row": 2, "column": "Budget (net.)", "text": "18000"})
    assert figures(await desk.api.ok("admin", f"POST /messages/{message}/rerun"))[2] == [
        "West",
        18000,
        18500,
        500,
    ]
    lifted = await desk.api.ok("admin", f"POST /messages/{message}/lift", {"lift": "orders.status"})
    assert figures(lifted)[2][2] == 19400


async def test_a_share_never_carries_the_file_even_to_a_namesake_of_it(desk):
    share = await desk.api.ok("admin", "POST /shares", {"message_id": (await asked(desk))["message_id"]})
    desk.token = "west"
    await desk.upload(BUDGET)
    opened = await desk.api.ok("west", f"POST /shares/{share['token']}/open")
    assert (opened["status"], opened["rows"]) == ("unsure", [])
    assert "a file that you do not have" in opened["text"]


async def test_a_follow_up_changes_the_answer_and_other_questions_go_on_as_ever(desk):
    await asked(desk)
    desk.model.says("triage", {"kind": "route", "target": "retrieval"})
    desk.model.says("resolve", {"kind": "change", "earlier": 1, "question": "only the first"})
    only_first = {"outcome": "plan", "steps": [STEPS[0], STEPS[1] | {"limit": 1}]}
    desk.model.says("refine", {"outcome": "rewrite"}).says("builder", only_first)
    assert figures(await desk.say("just the first row"))[:2] == ROWS[:1]
    desk.model.says("resolve", {"kind": "new", "question": "revenue by region"})
    plain = await desk.say("revenue by region")
    share = await desk.api.ok("admin", "POST /shares", {"message_id": plain["message_id"]})
    assert len((await desk.api.ok("west", f"POST /shares/{share['token']}/open"))["rows"]) == 1


async def test_a_cell_that_is_no_number_is_pointed_out(desk):
    await desk.upload("Item,Cost\na,1.25\nb,2\nc,about 3\n", "plan.csv")
    total = {"name": "cost", "fn": "sum", "args": [{"ref": "file_plan.Cost"}]}
    answer = await desk.say(
        "total cost",
        {"outcome": "answer", "steps": [{"name": "all", "from": "file_plan", "measures": [total]}]},
    )
    assert answer["rows"] == [["3.25"]] and "B4" in answer["text"] and not desk.api.app.queries


async def test_a_share_never_carries_a_cell_that_the_model_copied_into_its_plan(desk):
    await desk.upload("Customer\nHarbor Supply\n", "mine.csv")
    named = {"ref": "customers.name", "op": "eq", "args": [{"value": "Harbor Supply"}]}
    steps = [{"name": "theirs", "from": "orders", "where": [named], "measures": STEPS[0]["measures"]}]
    answer = await desk.say("sales to the one in my sheet", {"outcome": "answer", "steps": steps})
    assert answer["rows"] == [["8200.50"]]
    share = await desk.api.ok("admin", "POST /shares", {"message_id": answer["message_id"]})
    opened = await desk.api.ok("west", f"POST /shares/{share['token']}/open")
    assert opened["status"] == "unavailable" and "Harbor" not in str(opened)
