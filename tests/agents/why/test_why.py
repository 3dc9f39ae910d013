"""Change analysis, through whole turns. Each figure is checked against SQL written here."""

from decimal import Decimal

import pytest

from fidara_core import Invalid
from fidara_core.testing import ScriptedModel
from fidara_core.turn import history
from tests.support.planted import drivers_named, make_case, open_shop
from tests.support.research import research, topics

Q1, Q2 = "day < '2025-04-01'", "day >= '2025-04-01'"
JOINED = """FROM lines JOIN orders ON orders.id = order_id JOIN customers ON customers.id = customer_id
    JOIN products ON products.id = product_id"""


def shop(change):
    """Each day, each of five customers buys each of four products. `change` gives a line of the second quarter."""
    rows = {
        "regions": [(1, "North"), (2, "South"), (3, "East"), (4, "West")],
        "suppliers": [(1, "Acme"), (2, "Bolt"), (3, "Cog")],
        "categories": [(1, "Tools")],
        "customers": [(n, f"Buyer {n}", min(n, 4), "trade") for n in range(1, 6)],
        "products": [(n, f"Part {n}", min(n, 3), 1) for n in range(1, 5)],
        "orders": [],
        "lines": [],
    }
    for month in (3, 4):
        for day in range(1, 17):
            for customer in range(1, 6):
                order = len(rows["orders"]) + 1
                rows["orders"].append((order, customer, f"2025-0{month}-{day:02}", "web"))
                for product in range(1, 5):
                    line = (2, 20 * product, 12 * product)
                    line = change(customer, product, *line) if month == 4 else line
                    rows["lines"].append((len(rows["lines"]) + 1, order, product, *line))
    return rows


def dearer_cog(customer, product, quantity, amount, cost):
    return quantity, amount, cost * (1.25 if product >= 3 else 1)


def weaker_west(customer, product, quantity, amount, cost):
    return (1, amount / 2, cost / 2) if customer >= 4 else (quantity, amount, cost)


def sql(chat, select, where):
    return chat.app.database.execute(f"SELECT {select} {JOINED} WHERE {where}").fetchone()[0]


def effects(part):
    """The parts between the two ends, which must lead from one to the other exactly."""
    first, *steps, last = part.rows
    assert part.component.kind == "waterfall"
    assert Decimal(first[2]) + sum(Decimal(step[1]) for step in steps) == Decimal(last[2])
    return {step[0]: float(step[1]) for step in steps}


async def test_a_ratio_names_its_driver_and_splits_into_rate_and_mix():
    async with open_shop(shop(dearer_cog)) as chat:
        answer = await chat.ask("admin", "Why did margin rate fall last quarter?")
        old, new = (sql(chat, "SUM(amount - cost) / SUM(amount)", each) for each in (Q1, Q2))
    assert (old, new) == (0.4, 0.295)
    assert answer.text == (
        "Margin rate fell by 10.5 percentage points, from 40% in Q1 2025 to 29.5% in Q2 2025. "
        "What drove it most: supplier Cog (-10.50\N{NO-BREAK SPACE}points). "
        "Split another way, the change comes from cost per unit (-10.50\N{NO-BREAK SPACE}points)."
    )
    assert effects(answer.parts[0]) == {"Supplier: Cog": -0.105, "Everything else": 0}
    assert effects(answer.parts[1]) == {"Rate": -0.105, "Mix": 0}
    assert answer.model_calls == 0


async def test_a_shift_towards_a_poorer_product_is_mix():
    rows = shop(lambda customer, product, *line: [each * (3 if product == 1 else 1) for each in line])
    rows["lines"] = [
        (*line[:5], line[4] if line[2] == 1 else line[5]) for line in rows["lines"]
    ]  # sold at cost
    async with open_shop(rows) as chat:
        answer = await chat.ask("admin", "why did margin rate fall last quarter")
    assert next(iter(effects(answer.parts[0]))) in ("Product: Part 1", "Supplier: Acme")
    assert effects(answer.parts[1]) == {"Rate": 0, "Mix": -0.06}


async def test_an_amount_splits_into_volume_and_price_and_an_even_change_says_so():
    rows = shop(lambda customer, product, quantity, amount, cost: (3, amount * 1.5 * 1.1, cost))
    async with open_shop(rows) as chat:
        answer = await chat.ask("admin", "why did revenue drop last quarter")
    assert answer.text.startswith("Revenue did not fall: it rose by $10,400.00, from $16,000.00 in Q1 2025")
    assert "spread evenly" in answer.text
    assert effects(answer.parts[0]) == {"Part 4": 4160, "Part 3": 3120, "Part 2": 2080, "Part 1": 1040}
    assert effects(answer.parts[1]) == {"Volume": 8000, "Price": 2400, "Mix": 0}


def discounted_and_dearer(customer, product, quantity, amount, cost):
    return 3, amount * 1.5 * 0.8, cost * 1.5 * 1.1


async def test_a_change_in_every_group_is_put_down_to_its_inputs():
    async with open_shop(shop(discounted_and_dearer)) as chat:
        margin = await chat.ask("admin", "why did margin fall last quarter")
        rate = await chat.ask("admin", "why did margin rate fall last quarter")
    # Half as many again are sold: 24,000 at the old prices, less 20%, and 14,400 at the old costs, plus 10%.
    assert (
        "The change comes from revenue per unit (-$4,800.00), cost per unit (-$1,440.00) and volume (+$3,200.00). "
        "The change is spread evenly: no single product, "
    ) in margin.text
    assert effects(margin.parts[1]) == {
        "Volume": 3200,
        "Revenue per unit": -4800,
        "Cost per unit": -1440,
        "Mix": 0,
    }
    # From 40% to 17.5%. Prices take 15 points if they move first and 16.5 if last.
    assert effects(rate.parts[2]) == {"Revenue per unit": -0.1575, "Cost per unit": -0.0675, "Mix": 0}
    assert "The change comes from revenue per unit (-15.75" in rate.text


async def test_inputs_that_do_not_make_up_the_figure_are_not_named():
    rows = shop(discounted_and_dearer)
    rows["lines"][-1] = (*rows["lines"][-1][:5], None)
    async with open_shop(rows) as chat:
        answer = await chat.ask("admin", "why did margin fall last quarter")
    assert list(effects(answer.parts[1])) == ["Volume", "Amount per unit", "Mix"]
    assert "The change comes from amount per unit (-$" in answer.text


async def test_each_part_lists_its_own_records():
    def both(customer, product, quantity, amount, cost):
        return dearer_cog(customer, product, quantity, amount * (0.8 if customer >= 4 else 1), cost)

    async with open_shop(shop(both)) as chat:
        answer = await chat.ask("admin", "why did margin rate fall last quarter")
        session, labels = await chat.fidara.visit("admin"), [row[0] for row in answer.parts[0].rows]
        lists = [await chat.fidara.drill(session, answer.message_id, row) for row in range(len(labels))]
        asked = (await history.exchange(session, lists[1].message_id)).question
        rest = sql(chat, "COUNT(*)", "supplier_id <> 3 AND region_id <> 4")
    assert set(labels[1:3]) == {"Supplier: Cog", "Region: West"}
    before, *parts, after = [each.row_count for each in lists]
    assert (before, after, sum(parts), parts[-1]) == (320, 320, 640, rest)
    assert asked == f"Show the records behind {labels[1]}"


@pytest.mark.parametrize(
    ("thread", "said"),
    [
        (
            ["what caused the drop in revenue last quarter"],
            "from $16,000.00 in Q1 2025 to $12,800.00 in Q2 2025",
        ),
        (["why was revenue lower in April than in March"], "in March 2025 to $12,800.00 in April 2025"),
        (
            ["why did revenue change from March 2025 to April 2025"],
            "in March 2025 to $12,800.00 in April 2025",
        ),
        (["revenue last quarter", "why?"], "region West (-$3,200.00)"),
        (["revenue by quarter", "why did it drop?"], "in Q1 2025 to $12,800.00 in Q2 2025"),
        (["revenue by region", "why did it fall in April 2025"], "in March 2025 to $12,800.00 in April 2025"),
        (["why did revenue drop", "last quarter (Q2 2025)"], "Revenue fell by $3,200.00"),
        (["why did average amount fall last quarter"], "from $50.00 in Q1 2025 to $40.00 in Q2 2025"),
        (["why did buyers change last quarter"], "Buyers was 5 in both Q1 2025 and Q2 2025"),
        (["why did markup change last quarter"], "Markup was 66.67 in both"),
        (["why did median amount fall last quarter"], "cannot be split into parts"),
        (["why did revenue fall in Q2 2025 compared with March 2025"], "not equally long"),
        (["why did revenue fall since March"], "a period with a start and an end"),
        (["why did revenue fall last month"], "no records"),
        (["why?"], "Which figure do you mean?"),
    ],
)
async def test_wordings(thread, said):
    async with open_shop(shop(weaker_west)) as chat:
        answer = None
        for message in thread:
            answer = await chat.ask("admin", message, after=answer)
    assert said in answer.text


@pytest.mark.parametrize(
    ("periods", "before", "after"),
    [
        ("in Q2 2023 versus Q1", "Q1 2023", "Q2 2023"),
        ("in Q2 2023 vs. Q1", "Q1 2023", "Q2 2023"),
        ("in Q2 vs Q1 2023", "Q1 2023", "Q2 2023"),
        ("in Q2 2023, as compared with Q1", "Q1 2023", "Q2 2023"),
        ("in Q1 2023 compared with Q2", "Q1 2023", "Q2 2023"),
        ("in April 2023 than it was in March", "March 2023", "April 2023"),
        ("from Q1 to Q2 2023", "Q1 2023", "Q2 2023"),
        ("from Q1 2023 to Q2", "Q1 2023", "Q2 2023"),
        ("from April to March 2024", "April 2023", "March 2024"),
        ("from April 2023 to March", "April 2023", "March 2024"),
        ("in Q1 2024 versus Q4", "Q4 2023", "Q1 2024"),
        ("from Q3 to Q4", "Q3 2024", "Q4 2024"),
        ("in Q2 2024 versus the same quarter last year", "Q2 2023", "Q2 2024"),
        ("in Q2 2024 versus Q1 2023", "Q1 2023", "Q2 2024"),
    ],
)
async def test_a_period_with_no_year_is_the_one_beside_the_other(periods, before, after):
    rows = shop(weaker_west)
    days = [f"{year}-{month:02}-10" for year in (2023, 2024) for month in (3, 4, 8, 11)]
    rows["orders"] = [(*each[:2], days[each[0] ** 3 % 11 % 8], "web") for each in rows["orders"]]
    async with open_shop(rows) as chat:
        answer = await chat.ask("admin", f"Why did revenue change {periods}?")
    assert answer.agent == "why"
    assert f"{after} against {before}" in (answer.parts or [answer])[0].reading


async def test_a_true_claim_about_the_earlier_period_is_not_denied():
    async with open_shop(shop(weaker_west)) as chat:
        answer = await chat.ask("admin", "why was revenue higher in March than in April")
    assert answer.text.startswith("Revenue fell by $3,200.00, from $16,000.00 in March 2025")


async def test_a_group_that_moved_against_the_change_does_not_lead():
    rows = shop(lambda customer, product, *line: [each * (0 if product == 1 else 1.5) for each in line])
    async with open_shop(rows) as chat:
        answer = await chat.ask("admin", "why did revenue rise last quarter")
    assert effects(answer.parts[0]) == {"Part 4": 3200, "Part 3": 2400, "Part 2": 1600, "Part 1": -1600}
    assert answer.parts[0].rows[-2][0] == "Part 1"
    assert answer.text.index("stands out as its cause") < answer.text.index("What pulled the other way")


async def test_one_day_names_no_driver():
    async with open_shop(shop(weaker_west)) as chat:
        answer = await chat.ask("admin", "why did revenue fall from 2025-03-03 to 2025-04-03")
    assert "from $1,000.00" in answer.text and "too few days" in answer.text


async def test_a_running_period_meets_the_same_days_of_the_one_before():
    rows = shop(weaker_west)
    rows["orders"] = [
        (*each[:2], each[2].replace("-04-", "-07-").replace("-03-", "-06-"), "web") for each in rows["orders"]
    ]
    async with open_shop(rows) as chat:
        answer = await chat.ask("admin", "why is revenue down this month")
    assert "from $10,000.00 in Jun 1, 2025 to Jun 10, 2025 to $8,000.00" in answer.text
    assert "still running" in answer.text


async def test_a_waterfall_is_exported_with_its_parts():
    async with open_shop(shop(dearer_cog)) as chat:
        answer = await chat.ask("admin", "why did margin rate fall last quarter")
        tools, session = chat.fidara.registry.tools, await chat.fidara.visit("admin")
        exports = {each.item.http.path: name for name, each in tools.items() if each.item.http}
        files = {
            kind: await chat.fidara.call_tool(
                session, exports["/export/{message_id}." + kind], {"message_id": answer.message_id}
            )
            for kind in ("csv", "xlsx", "docx")
        }
    assert all(file.content.startswith(b"PK") for file in (files["xlsx"], files["docx"]))
    assert b"Supplier: Cog,-10.50" in files["csv"].content


async def test_other_questions_that_open_with_why_are_left_alone():
    async with open_shop(shop(weaker_west)) as chat:
        for question in ("why can't I see costs", "why is the sky so low", "explain revenue"):
            assert (await chat.ask("admin", question)).agent != "why"


async def test_a_click_explains_its_own_row_and_is_not_shared():
    async with open_shop(shop(weaker_west)) as chat:
        answer, session = (
            await chat.ask("admin", "revenue by region last quarter"),
            await chat.fidara.visit("admin"),
        )
        west = [row[0] for row in answer.rows].index("West")
        of_row, of_all = [await chat.fidara.explain(session, answer.message_id, row) for row in (west, None)]
        listed = await chat.ask("admin", "list customers")
        with pytest.raises(Invalid):
            await chat.fidara.explain(session, listed.message_id)
    assert answer.component.explainable
    assert "from $6,400.00 in Q1 2025 to $3,200.00 in Q2 2025" in of_row.text
    assert "from $16,000.00 in Q1 2025 to $12,800.00" in of_all.text
    assert (of_row.replayable, of_all.replayable) == (False, True)


async def test_a_rep_gets_only_their_own_rows_even_from_a_share():
    async with open_shop(shop(weaker_west)) as chat:
        admin, rep, opened = await chat.fidara.visit("admin"), await chat.fidara.visit("rep"), []
        for figure in ("revenue", "margin rate"):
            shared = await chat.ask("admin", f"why did {figure} fall last quarter")
            opened.append(await chat.fidara.replay(rep, await history.recipe(admin, shared.message_id)))
    revenue, margin = opened
    assert revenue.text.startswith("Revenue was $3,200.00 in both")
    assert revenue.access_notes
    assert "West" not in revenue.model_dump_json()
    assert margin.status == "unavailable"


@pytest.mark.parametrize("budget", [4, 24])
async def test_the_budget_is_kept_and_stated(budget):
    async with open_shop(shop(dearer_cog), why_queries=budget) as chat:
        answer = await chat.ask("admin", "why did revenue change last quarter")
        used = len(chat.app.queries)
    notes = " ".join((answer.parts or [answer])[0].notes)
    assert used <= budget
    assert f"Queries used: {used} of at most {budget}." in notes
    assert ("Not looked at" in notes) == (budget == 4)


async def test_research_gets_the_waterfall_with_no_planner_call():
    report = {"title": "Margin", "summary": ["{R1.2.part} took {abs R1.2.effect}."], "sections": []}
    outline = topics("why did margin rate change in Q2 2025")
    model = ScriptedModel(research_outline=outline, research_review={}, research_write=report)
    async with open_shop(shop(dearer_cog), model=model) as chat:
        answer = await research(chat)
    assert "Supplier: Cog took 10.5 percentage points" in answer.model_dump_json()
    assert "Queries used" not in answer.model_dump_json() + model.sent("research_write")
    assert effects(answer.parts[0])["Supplier: Cog"] == -0.105


@pytest.mark.parametrize("planted", [True, False])
async def test_seeded_shops(planted):
    """A few of the benchmark's cases."""
    cases = [make_case(2 * seed + planted, planted) for seed in range(5)]
    right = [(await drivers_named(case))[:1] == ([case.cause] if planted else []) for case in cases]
    assert sum(right) >= 4
