import json
from datetime import date
from types import SimpleNamespace

import pytest

from fidara_core import Earlier, User
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.ir import check, parse_plan
from fidara_tools.planning.amounts import ambiguous_amount
from fidara_tools.planning.coverage import is_timeless, left_out, local_readings
from tests.support.drafts import where

TODAY = date(2026, 5, 14)


def catalogue_with(*amounts, **extra):
    def enum(name, *options):
        return {"name": name, "type": "string", "values": {"kind": "enum", "options": list(options)}}

    key = {"name": "id", "type": "integer"}
    orders = [
        key,
        {"name": "customer_id", "type": "integer", "fk": "customers.id", "label": "Buyer"},
        {"name": "day", "type": "date"},
        {"name": "total", "type": "decimal"},
        {"name": "line_2", "type": "string"},
        enum("status", "open", "shipped", {"value": "x", "label": "Cancelled"}),
        *amounts,
    ]
    customers = [
        key,
        {"name": "name", "type": "string"},
        enum("region", "West", "East", "North West", "Buyer"),
    ]
    tables = [{"name": "orders", "columns": orders}, {"name": "customers", "columns": customers}]
    raw = {"db_type": "sqlite", "tables": [{**table, "primary_key": ["id"]} for table in tables], **extra}
    return read_catalogue(json.dumps(raw).encode(), tenant=None).catalogue


CATALOGUE = catalogue_with({"name": "owed", "type": "decimal", "balance": "current"})


def during(op="in_period", **period):
    return {"ref": "orders.day", "op": op, "period": period}


def plan_of(*conditions, **step):
    return parse_plan({"steps": [{"name": "s", "from": "orders", "where": list(conditions), **step}]})


def judge(test, question, plan, locale="en", earlier=None):
    data = SimpleNamespace(catalogue=CATALOGUE)
    turn = SimpleNamespace(
        question=question, user=User("1", locale=locale), today=TODAY, data=data, earlier=earlier
    )
    return test(turn, plan, check(plan, CATALOGUE, today=TODAY))


# The question, its locale, the words at stake, a condition that has them, and a tempting one that does not.
CASES = [
    ("Aufträge über 1.500", "de-DE", "1.500", where("total", "gt", 1500), where("total", "gt", 1.5)),
    ("Aufträge über 1.500", "de", "1.500", where("total", "gt", "1500"), where("total", "gt", "1.500")),
    ("orders over 1.500", "en", "1.500", where("total", "gt", 1.5), where("total", "gt", 1500)),
    ("über 18500.00", "de", "18500.00", where("total", "gt", 18500), where("total", "gt", 1850000)),
    ("plus de 1 500,5", "fr", "1 500,5", where("total", "gt", 1500.5), where("total", "gt", 500.5)),
    ("orders over $2.5k", "en", "2.5k", where("total", "gt", 2500), where("total", "gt", 2.5)),
    ("totals under 15%", "en", "15%", where("total", "lt", 0.15), where("total", "lt", 1.5)),
    ("ids of at least 3", "en", "3", where("id", "gt", 2), where("id", "gt", 5)),
    ("ids over five", "en", "five", where("id", "gt", 5), where("id", "gt", 9)),
    ("longer than two hours", "en", "two", where("id", "gt", 120), where("id", "gt", 90)),
    ("since 03/04/2025", "en-GB", "03/04/2025", during(start="2025-04-03"), during(start="2025-03-04")),
    ("since 03/04/2025", "en-US", "03/04/2025", during(start="2025-03-04"), during(start="2025-04-03")),
    ("orders in 2024", "en", "2024", during(unit="year", year=2024), during(unit="year", year=2025)),
    ("orders after 2024", "en", "2024", during(start="2025-01-01"), during(start="2023-01-01")),
    ("last month", "en", "last month", during(unit="month", offset=-1), during(unit="month")),
    ("letztes Jahr", "de", "letztes Jahr", during(unit="year", offset=-1), during(unit="month", offset=-1)),
    ("this quarter", "en", "this quarter", during(unit="quarter", to_date=True), during(unit="year")),
    ("yesterday", "en", "yesterday", during(unit="day", offset=-1), during(unit="day")),
    ("last 14 days", "en", "14", during(unit="week", count=2, rolling=True), during(unit="day", count=30)),
    ("orders in March", "en", "March", during(unit="month", number=3), during(unit="month", number=4)),
    ("im März", "de", "März", during(unit="month", number=3), during(unit="year")),
    ("orders in Q3", "en", "Q3", during(unit="quarter", number=3), during(unit="quarter", number=2)),
    ("West", "en", "West", where("customers.region", "eq", "West"), where("customers.region", "eq", "East")),
    ("cancelled orders", "en", "cancelled", where("status", "eq", "x"), where("status", "eq", "open")),
]  # fmt: skip

LAST_MONTH, LAST_YEAR = during(unit="month", offset=-1), during(unit="year", offset=-1)
OVER = [where("total", "gt", value) for value in (1500, 1.5, 2_500_000, 2.5, 0.15, 5000, 5)]
# What a right and a wrong plan hold, and words for the right one in each language.
IN_EACH_LANGUAGE = [
    (LAST_MONTH, during(unit="month"), "letzten Monat | mois dernier | mes pasado | mês passado | الشهر الماضي"),
    (LAST_YEAR, LAST_MONTH, "voriges Jahr | annee derniere | año pasado | ano passado | للعام الماضي"),
    (during(unit="week"), LAST_MONTH, "diese Woche | cette semaine | esta semana | nesta semana | هذا الأسبوع"),
    (during(unit="day", offset=-1), during(unit="day"), "gestern | hier | ayer | ontem | امس"),
    (during(unit="day"), LAST_MONTH, "heute | aujourd’hui | hoy | hoje | اليوم"),
    (during(unit="month", number=2), LAST_MONTH, "Februar | fevrier | febrero | fevereiro | فبراير"),
    (
        during(unit="year", to_date=True), LAST_YEAR,
        "seit Jahresbeginn | début de l'année | lo que va de año | início do ano | بداية العام",
    ),
    (OVER[0], OVER[1], "1.500 | 1 500 | 1.500 | 1.500 | 1500"),
    (OVER[2], OVER[3], "2,5 Mio | 2,5 millions | 2,5 millones | 2,5 milhões | 2.5 مليون"),
    (OVER[5], OVER[6], "5 Tsd | 5 mille | 5 mil | 5 mil | 5 آلاف"),
    (OVER[4], OVER[1], "15 Prozent | 15 pour cent | 15 por ciento | 15 por cento | 15 بالمئة"),
    (OVER[6], OVER[1], "fünf | cinq | cinco | cinco | خمسة"),
]  # fmt: skip
LOCALES = ("de-DE", "fr-FR", "es-ES", "pt-BR", "ar-EG")
CASES += [
    (words, locale, words, right, wrong)
    for right, wrong, said in IN_EACH_LANGUAGE
    for locale, words in zip(LOCALES, said.split(" | "), strict=True)
]
CASES += [
    ("أكثر من ١٬٥٠٠", "ar", "1\u00a0500", OVER[0], OVER[1]),
    ("أكثر من ١٫٥٠٠", "ar-MA", "1,500", OVER[1], OVER[0]),
    ("أقل من ١٥٪", "ar", "15%", OVER[4], OVER[1]),
    ("في عام ٢٠٢٤", "ar", "2024", during(unit="year", year=2024), LAST_YEAR),
    ("منذ ٠٣/٠٤/٢٠٢٥", "ar-EG", "03/04/2025", during(start="2025-04-03"), during(start="2025-03-04")),
    ("في آذار", "ar-SY", "آذار", during(unit="month", number=3), LAST_MONTH),
    ("over 5 mil", "en", "5 mil", where("total", "gt", 5_000_000), OVER[5]),
    ("plus de 1 billion", "fr", "1 billion", where("total", "gt", 10**12), where("total", "gt", 10**9)),
    ("ventes au T3", "fr", "T3", during(unit="quarter", number=3), during(unit="quarter", number=2)),
]


@pytest.mark.parametrize(
    ("locale", "run", "quarter"),
    [
        ("de", "letzten 3 Monate", "dritten Quartal 2025"),
        ("fr", "3 derniers mois", "troisième trimestre 2025"),
        ("es", "últimos tres meses", "tercer trimestre de 2025"),
        ("pt", "últimos 3 meses", "3º trimestre de 2025"),
        ("ar", "آخر ٣ أشهر", "الربع الثالث من عام ٢٠٢٥"),
        ("ar", "الأشهر الثلاثة الماضية", "الربع الثالث 2025"),
    ],
)
def test_a_run_of_months_and_a_quarter_are_checked_in_each_language(locale, run, quarter):
    def missed(question, **period):
        return judge(left_out, question, plan_of(during(**period)), locale)

    assert missed(run, unit="month", offset=-1, count=3) == []
    assert missed(run, unit="week", offset=-1, count=3) == [run]
    assert missed(quarter, unit="quarter", number=3, year=2025) == []
    assert quarter in missed(quarter, unit="quarter", number=2, year=2025)


@pytest.mark.parametrize(
    ("locale", "question", "plan"),
    [
        ("fr", "le dernier trimestre de 2025", plan_of(during(unit="quarter", number=4, year=2025))),
        ("fr", "les vingt-cinq premières commandes", plan_of(limit=25)),
        ("fr", "les 2 dernières années", plan_of(during(unit="month", offset=-1, count=24))),
        ("es", "pedidos de Julio Tres Ríos", plan_of(where("customers.name", "named", "Julio Tres Ríos"))),
        ("es", "treinta y cinco pedidos", plan_of(limit=35)),
        ("pt", "pedidos dos clientes até hoje", plan_of()),
        ("de", "hier die Aufträge", plan_of()),
        ("ar", "أفضل ٥ طلبات حتى اليوم", plan_of(limit=5)),
    ],
)
def test_a_right_plan_raises_no_alarm_in_another_language(locale, question, plan):
    assert judge(left_out, question, plan, locale) == []


@pytest.mark.parametrize(("question", "locale", "words", "right", "wrong"), CASES)
def test_what_the_question_says_must_reach_the_plan(question, locale, words, right, wrong):
    assert judge(left_out, question, plan_of(right), locale) == []
    assert judge(left_out, question, plan_of(wrong), locale) == [words]
    assert judge(left_out, question, plan_of(), locale) == [words]


def test_a_day_that_no_period_ends_on_is_missed():
    plan = plan_of(during(unit="year", year=2022))
    assert judge(left_out, "from January 1st to December 15th, 2022", plan) == ["15th"]


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("top 5 orders", plan_of(limit=5)),
        ("the 2nd largest order", plan_of(limit=1, offset=1)),
        ("May I see which one is the latest order as of today?", plan_of()),
        ("orders of Studio 54 West", plan_of(where("customers.name", "named", "Studio 54 West"))),
        ("orders of April Jones", plan_of(where("customers.name", "named", "April Jones"))),
        ("orders with their buyer", plan_of(select=["orders.id", "customers.name"])),
        ("show line 2", plan_of(select=["line_2"])),
        ("orders not yet shipped", plan_of(where("status", "eq", "open"))),
        ("orders in the North West", plan_of(where("customers.region", "eq", "North West"))),
        ("March last year", plan_of(during(unit="month", year=2025, number=3))),
        ("last 3 months, excluding the current month", plan_of(during(unit="month", offset=-1, count=3))),
        ("from January 1st to December 31st, 2022", plan_of(during(unit="year", year=2022))),
        ("1 March to 31 March 2022", plan_of(during(unit="month", year=2022, number=3))),
        ("ids 1,2,3", plan_of(where("id", "in", 1, 2, 3))),
    ],
)
def test_no_false_alarm(question, plan):
    assert judge(left_out, question, plan) == []


def test_a_run_of_periods_must_be_in_its_own_unit():
    assert judge(left_out, "last 3 months", plan_of(during(unit="year", count=3))) == ["last 3 months"]
    assert judge(left_out, "last 3 months", plan_of(limit=3)) == ["last 3 months"]


def test_a_period_does_not_stand_in_for_a_limit_or_a_threshold():
    assert judge(left_out, "top 3 last quarter", plan_of(during(unit="quarter", offset=-1))) == ["3"]
    assert judge(left_out, "more than 3 in March", plan_of(during(unit="month", number=3))) == ["3"]
    assert judge(left_out, "more than 3 months old", plan_of(during("lt", unit="month", offset=-3))) == []


def test_a_change_may_name_what_it_takes_away():
    earlier = Earlier("orders in 2024", "", plan_of(during(unit="year", year=2024)))
    assert judge(left_out, "not just 2024", plan_of(), earlier=earlier) == []
    assert judge(left_out, "for 2023 instead", plan_of(), earlier=earlier) == ["2023"]


@pytest.mark.parametrize(
    ("question", "condition", "timeless"),
    [
        ("last month", during(unit="month", offset=-1), True),
        ("last month", during(start="2026-04-01", end="2026-04-30"), False),
        ("last month", during(unit="month", number=4), False),
        ("le mois dernier", during(unit="month", year=2026, number=4), False),
        ("le mois dernier", during(start="2026-04-01", end="2026-04-30"), False),
        ("in 2025", during(unit="year", year=2025), True),
        ("Q2 2025", during(unit="quarter", year=2025, number=2), True),
        ("in April", during(unit="month", offset=-1), False),
        ("since March 2026", during(start="2026-03-01"), True),
        ("since March 2026", during(start="2026-03-01", end="2026-05-14"), False),
        ("recent ids", where("id", "gt", 2025), False),
        ("over 1500", where("total", "gt", 1500), True),
        ("over 1,500", where("total", "gt", 1500), False),
    ],
)
def test_only_a_plan_that_holds_on_any_day_and_in_any_locale_may_be_cached(question, condition, timeless):
    assert judge(is_timeless, question, plan_of(condition)) is timeless


def test_the_model_is_told_how_the_locale_reads_a_figure():
    told = local_readings("über 1.500 seit 03.04.2025, Top 5", "de")
    assert told == ["03.04.2025 means 2025-04-03", "1.500 means 1500"]


NET = {"name": "net_amount", "type": "decimal"}
SUM = plan_of(measures=[{"name": "sum", "fn": "sum", "args": [{"ref": "orders.total"}]}])


def test_a_vague_money_word_with_several_amounts_gives_a_plan_for_each():
    choice = ambiguous_amount("total revenue", SUM, catalogue_with(NET))
    assert choice.word == "revenue"
    assert [plan.args()[0].ref for _, plan in choice.plans] == ["orders.total", "orders.net_amount"]
    assert ambiguous_amount("revenue by month instead", SUM, catalogue_with(NET), earlier=SUM) is None


@pytest.mark.parametrize(
    ("question", "catalogue"),
    [
        ("revenue", catalogue_with({"name": "tax_amount", "type": "decimal"})),
        ("revenue", catalogue_with({**NET, "synonyms": ["revenue"]})),
        ("revenue", catalogue_with(NET, app_prompt="Revenue is the order total.")),
        ("net revenue", catalogue_with(NET)),
        ("sum of totals", catalogue_with(NET)),
    ],
)
def test_no_ask_where_something_says_which_amount(question, catalogue):
    assert ambiguous_amount(question, SUM, catalogue) is None


@pytest.mark.parametrize(
    ("question", "fn", "args", "unused"),
    [
        ("orders aged 1-30, 31-60, 61-90 and over 90 days", "age_bucket", ["day", "day"], []),
        ("orders aged 1-15, 16-45 and over 45 days", "age_bucket", ["day", "day", 15, 45], []),
        ("orders aged 1-15, 16-45 and over 45 days", "age_bucket", ["day", "day", 15], ["45"]),
        ("orders of 10-19 and of 20-29", "bucket", ["total", 10, 20, 30], []),
        ("orders of 10-19 and of 20-29", "bucket", ["total", 10, 20], ["29"]),
    ],
)
def test_the_edges_of_bands_account_for_both_ends(question, fn, args, unused):
    band = {"name": "band", "fn": fn, "args": [{"ref" if isinstance(a, str) else "value": a} for a in args]}
    assert judge(left_out, question, plan_of(derive=[band])) == unused


@pytest.mark.parametrize(
    ("question", "unused"), [("orders in Q1 2024", "Q1 2024"), ("in December 2024", "December")]
)
def test_a_whole_year_is_not_its_first_or_last_part(question, unused):
    assert judge(left_out, question, plan_of(during(unit="year", year=2024))) == [unused]


@pytest.mark.parametrize(
    ("unit", "number", "used", "unused"), [("quarter", 3, "Q2", "Q1"), ("month", 1, "December", "October")]
)
def test_a_comparison_uses_the_quarter_or_month_before(unit, number, used, unused):
    change = {"name": "c", "fn": "change", "args": [{"ref": "n"}]}
    plan = plan_of(during(unit=unit, number=number), measures=[{"name": "n", "fn": "count"}], derive=[change])
    assert judge(left_out, f"orders versus {used}", plan) == []
    assert judge(left_out, f"orders versus {unused}", plan) == [unused]


def test_a_comparison_uses_the_year_before():
    change = {"name": "c", "fn": "change", "args": [{"ref": "n"}], "against": "last_year"}
    plan = plan_of(during(unit="year", year=2026), measures=[{"name": "n", "fn": "count"}], derive=[change])
    assert judge(left_out, "change in orders in 2026 from 2025", plan) == []
    assert judge(left_out, "change in orders in 2026 from 2024", plan) == ["2024"]


def test_a_percentage_may_be_a_factor():
    raised = {"name": "raised", "fn": "multiply", "args": [{"ref": "total"}, {"value": 1.1}]}
    assert judge(left_out, "totals if raised by 10%", plan_of(derive=[raised])) == []


@pytest.mark.parametrize(("column", "unused"), [("owed", []), ("total", ["today"])])
def test_a_current_balance_is_as_of_today(column, unused):
    plan = plan_of(measures=[{"name": "n", "fn": "sum", "args": [{"ref": column}]}])
    assert judge(left_out, "how much is it today", plan) == unused
