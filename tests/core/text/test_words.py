import pytest

from fidara_core.text import fold, plural, singular

PAIRS = """status statuses, address addresses, series series, analysis analyses, person people, branch branches,
    tax taxes, leave leaves, staff staff, movie movies, warehouse warehouses, bonus bonuses, cache caches,
    category categories, day days, shelf shelves, valve valves, child children, menu menus, data data,
    quota quotas, business businesses, orderstatus orderstatuses, SKU SKUs, Open PO Open POs"""


@pytest.mark.parametrize("pair", [pair.split() for pair in PAIRS.split(",")], ids=" ".join)
def test_a_table_name_has_one_singular_and_one_plural(pair):
    one, many = " ".join(pair[: len(pair) // 2]), " ".join(pair[len(pair) // 2 :])
    assert (singular(one), singular(many), plural(one), plural(many)) == (one, one, many, many)


@pytest.mark.parametrize(
    ("many", "one"),
    [
        ("Sales branches", "Sales branch"),
        ("sales_people", "sales_person"),
        ("OrderStatuses", "OrderStatus"),
        ("BRANCHES", "BRANCH"),
        ("顧客", "顧客"),
        ("Orders 2024", "Orders 2024"),
        ("", ""),
    ],
)
def test_only_the_last_word_changes_and_it_keeps_its_case(many, one):
    assert (singular(many), plural(one)) == (one, many)


def test_fold_drops_case_and_accents():
    assert [fold(name) for name in ("Émile", "STRAẞE", "Søren", "Łódź", "İzmir", "Ｑ１")] == [
        "emile", "strasse", "soren", "lodz", "izmir", "q1",
    ]  # fmt: skip


def test_fold_keeps_marks_that_make_another_letter():
    assert [fold(word) for word in ("ガス", "カス", "서울", "हिन्दी")] == ["ガス", "カス", "서울", "हिन्दी"]
