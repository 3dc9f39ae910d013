"""A card shows real values, and the app is sent stored ones."""

from tests.support.writes import outcomes

# The type, the form, the kind of its values, what is typed, and what the app gets.
FIELDS = {
    "fee": ("decimal", "hundredths", "number", "10", 1000),
    "litres": ("decimal", "thousandths", "number", "-1.005", -1005),
    "seen": ("datetime", "unix_seconds", "date", "2026-03-05T12:00:00+00:00", 1772712000),
    "sent": ("datetime", "unix_millis", "date", "2026-03-05T12:00:00.250+00:00", 1772712000250),
    "born": ("date", "unix_seconds", "date", "2026-03-05", 1772665200),
    "due": ("date", "yyyymmdd", "date", "2026-03-05", 20260305),
    "seats": ("integer", "text", "number", 12, "12"),
    "vip": ("boolean", "y_n", "boolean", "no", "N"),
}


async def test_a_write_is_sent_in_stored_forms_and_read_back(desk):
    for name, (kind, form, domain, _, _) in FIELDS.items():
        desk.sql(f"ALTER TABLE customers ADD {name}")
        desk.app.tables[0]["columns"].append(
            {"name": name, "type": kind, "stored": form, "values": {"kind": domain}}
        )
    desk.sql("UPDATE customers SET fee = 250, vip = 'Y'")
    action = {
        "name": "edit",
        "verb": "update",
        "table": "customers",
        "target_key": "id",
        "fields": list(FIELDS),
    }
    desk.app.users["west"].catalogue |= {"actions": [action], "timezone": "Europe/Berlin"}

    assert "2 decimal places" in (await desk.propose("edit", {"fee": "10.005"}, 1))["error"]["message"]
    held = await desk.propose("edit", {name: field[3] for name, field in FIELDS.items()}, 1)
    [row] = held["proposal"]["rows"]
    assert [(row["old"][name], row["set"][name]) for name in ("fee", "vip")] == [
        ("2.50", "10.00"),
        (True, False),
    ]
    assert outcomes(await desk.apply(held)) == [(True, "read_back", "written")]
    assert desk.app.writes[0]["set"] == {name: field[4] for name, field in FIELDS.items()}
