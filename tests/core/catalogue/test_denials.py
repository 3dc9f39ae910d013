import pytest

from fidara_core.catalogue.model import Action, Default, ForeignKey, Rule
from tests.support.catalogues import access, table

PRODUCTS = {"id": "integer", "name": "string", "unit_cost": {"type": "decimal", "label": "Buying price"}}


def test_a_denied_column_is_mentioned_nowhere():
    price = {
        "type": "decimal",
        "label": "Price over unit cost",
        "note": "List price. Never below UNIT_COST.",
        "synonyms": ["tag", "UnitCost plus"],
        "base": "unit_cost",
        "unit": {"column": "unit_cost"},
    }
    default = {"column": "id", "op": "gt", "value": 0, "note": "no unit_cost", "same_fact_as": ["unit_cost"]}
    products = table(
        "products",
        PRODUCTS | {"price": price},
        denied_columns=["Unit_Cost"],
        description="What we sell. Sort by buying price!\nOne row each",
        display_column="unit_cost",
        primary_key=["id", "unit_cost"],
        semantic_filters=[default],
    )
    read = access(
        products,
        table("quotes", {"amount": {"type": "decimal", "fk": "products.unit_cost"}}),
        app_prompt="Active means sold. Margin is price - products.unit_cost. Unit costs vary. Be brief.",
        overlay={
            "app_prompt": "Use unit_cost.",
            "tables": {"products": {"columns": {"unit_cost": {"label": "C"}}}},
        },
    ).catalogue
    assert not any(word in repr(read).lower() for word in ("cost", "buying"))
    assert read.app_prompt == "Active means sold. Be brief."
    seen = read.tables["products"]
    assert (seen.description, seen.name_columns, seen.primary_key) == (
        "What we sell. One row each",
        ("name",),
        (),
    )
    price = seen.columns["price"]
    assert (price.label, price.note, price.synonyms, price.mixed_units) == (
        "Price",
        "List price.",
        ("tag",),
        True,
    )


@pytest.mark.parametrize(
    ("name", "said"), [("salary", "Salaries"), ("tax", "Taxes"), ("photo_uri", "Photo URIs")]
)
def test_a_plural_mentions_a_denied_column(name, said):
    read = access(table("t", {}, denied_columns=[name]), app_prompt=f"{said} are private. We sell plants.")
    assert read.catalogue.app_prompt == "We sell plants."


def test_a_denied_column_looks_like_one_that_does_not_exist():
    denied = access(table("products", PRODUCTS, denied_columns=["unit_cost"]))
    absent = access(table("products", {"id": "integer", "name": "string"}))
    assert denied.catalogue.fingerprint == absent.catalogue.fingerprint


@pytest.mark.parametrize(
    ("name", "prompt", "left"),
    [
        ("cost", "Costume sales count. Cost does not.", "Costume sales count."),
        ("成本", "只算已付订单。利润是价格减成本。", "只算已付订单。"),
        ("unit_cost", "Mind the unit\ncost", ""),
    ],
)
def test_a_mention_is_a_whole_name_in_any_script(name, prompt, left):
    assert access(table("t", {}, denied_columns=[name]), app_prompt=prompt).catalogue.app_prompt == left


def test_another_table_may_still_speak_of_its_own_column_of_that_name():
    read = access(
        table("employees", {"phone": "string"}, denied_columns=["phone"], description="Has a phone."),
        table("customers", {"phone": "string"}, description="Has a phone."),
        app_prompt="A customer's phone may be blank. Each employee has a phone.",
    ).catalogue
    assert [seen.description for seen in read.tables.values()] == ["", "Has a phone."]
    assert read.app_prompt == "A customer's phone may be blank."


def test_scope_defaults_and_ownership_on_denied_columns_still_apply_unnamed():
    default = {"column": "void", "op": "eq", "value": False, "note": "voided lines are left out"}
    lines = table(
        "lines",
        {"order_id": {"type": "integer", "fk": "orders.id"}, "void": "boolean", "test": "boolean"},
        denied_columns=["ORDER_ID", "void", "test"],
        part_of="order_id",
        scope_via="order_id",
        semantic_filters=[default],
    )
    overlay = {"tables": {"lines": {"semantic_filters": [{"column": "test", "op": "is_null"}]}}}
    read = access(table("orders", {"id": "integer"}), lines, overlay=overlay)
    seen, unseen = read.catalogue.tables["lines"], read.tables["lines"]
    assert (seen.defaults, seen.part_of, seen.foreign_keys) == ((), None, ())
    assert unseen.via == unseen.unnamed_part_of == ForeignKey(("order_id",), "orders", ("id",))
    assert unseen.unnamed_defaults == (
        Default(Rule("void", "eq", (False,), "boolean")),
        Default(Rule("test", "is_null", (), "boolean")),
    )


def test_no_other_date_stands_in_for_a_denied_primary_date():
    dates = {"posted": "date", "printed": "date"}
    read = access(table("t", dates, primary_date="posted", denied_columns=["posted"]))
    assert read.catalogue.tables["t"].primary_date is None


def test_an_action_loses_denied_fields_and_goes_if_it_needs_one():
    def action(name, fields, **more):
        return {
            "name": name,
            "verb": "update",
            "table": "products",
            "fields": fields,
            "target_key": "id",
        } | more

    actions = [
        action("edit", ["name", "UNIT_COST"]),
        action("reprice", ["unit_cost"]),
        action("add", ["name", "unit_cost"], required=["unit_cost"]),
        action("set_unit_cost", ["name", "unit_cost"]),
        action("elsewhere", ["name"], table="suppliers"),
    ]
    read = access(table("products", PRODUCTS, denied_columns=["unit_cost"]), actions=actions)
    assert read.catalogue.actions == (Action("edit", "update", "products", ("name",), (), "id"),)


def test_a_denied_twin_is_still_lifted_with_the_default_that_names_it():
    defaults = [
        {"column": "status", "op": "neq", "value": "void", "same_fact_as": "voided_on"},
        {"column": "voided_on", "op": "is_null"},
    ]
    read = access(table("t", {"status": "string"}, semantic_filters=defaults, denied_columns=["voided_on"]))
    assert read.catalogue.tables["t"].defaults[0].same_fact_as == ()
    assert read.tables["t"].unnamed_defaults[0].same_fact_as == ("status",)
