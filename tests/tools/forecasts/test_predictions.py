import pytest

from tests.support.api import open_api


def monthly(api, first, last, customer=1, amount=100):
    """One order in each month, counted from May 2025, which is the current one."""
    for month in range(first, last + 1):
        year, number = divmod(2025 * 12 + 4 + month, 12)
        api.app.insert("orders", [(None, customer, f"{year}-{number + 1:02}-10", "open", amount, 1)])


async def define(api, sql="SUM(total)"):
    api.app.database.execute("DELETE FROM orders")
    await api.ok("admin", "PUT /admin/metrics/takings", {"table": "orders", "sql": sql})
    await api.ok("admin", "PUT /admin/predictions/Takings", {"metric": "takings", "horizon": 2})


@pytest.fixture
async def api():
    async with open_api() as opened:
        await define(opened)
        yield opened


async def test_the_forecast_is_in_the_askers_scope_and_leaves_out_the_unfinished_month(api):
    monthly(api, -14, -1)
    monthly(api, -14, -1, customer=3, amount=700)
    monthly(api, 0, 0, amount=3)
    west = await api.ask("west", "takings forecast")
    assert west["rows"][-3:] == [
        ["2025-04-01", "100.00", None, None, None],
        ["2025-05-01", None, "100.00", "100.00", "100.00"],
        ["2025-06-01", None, "100.00", "100.00", "100.00"],
    ]
    assert "repeating the last period was off by $0.00" in west["text"]
    longer = await api.ask("admin", "forecast takings for the next 3 months")
    assert longer["rows"][-1][:3] == ["2025-08-01", None, "800.00"]


async def test_its_name_alone_still_means_the_metric(api):
    monthly(api, -14, -1)
    assert (await api.ask("west", "takings"))["rows"] == [["1400.00"]]


async def test_an_empty_month_is_zero_for_a_sum_and_stops_an_average(api):
    for sql, status in (("SUM(total)", "success"), ("AVG(total)", "unsure")):
        await define(api, sql)
        monthly(api, -14, -3)
        monthly(api, -1, -1)
        answer = await api.ask("west", "takings forecast")
        assert answer["status"] == status
        assert status == "unsure" or answer["rows"][-4][:2] == ["2025-03-01", "0"]


@pytest.mark.parametrize(
    ("first", "last", "said"),
    [(-11, 0, "needs 12 finished months, and has 11"), (-30, -9, "since Aug 1, 2024")],
)
async def test_too_little_or_stale_history_is_refused(api, first, last, said):
    monthly(api, first, last)
    answer = await api.ask("west", "takings forecast")
    assert (answer["status"], answer["rows"]) == ("unsure", [])
    assert said in answer["text"]


async def test_a_cut_history_gives_no_forecast():
    async with open_api(row_cap=13) as api:
        await define(api)
        monthly(api, -20, -1)
        answer = await api.ask("west", "takings forecast")
        assert (answer["status"], answer["rows"]) == ("unsure", [])


async def test_a_prediction_needs_a_metric_with_a_date(api):
    await api.ok("admin", "PUT /admin/metrics/clients", {"table": "customers", "sql": "COUNT(*)"})
    assert "no date" in (await api.fails("admin", "PUT /admin/predictions/x", {"metric": "clients"}))[2]
    assert "takings" in (await api.fails("admin", "PUT /admin/predictions/x", {"metric": "nothing"}))[2]


@pytest.mark.parametrize(
    "name", ["Takings outlook", "Takings forecast 2026", "Forecast of takings", "Forecast", "takings-ahead"]
)
async def test_it_is_reached_by_its_name(api, name):
    monthly(api, -14, -1)
    await api.ok("admin", f"PUT /admin/predictions/{name}", {"metric": "takings", "horizon": 4})
    assert (await api.ask("west", name))["rows"][-1][:3] == ["2025-08-01", None, "100.00"]
