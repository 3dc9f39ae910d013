from scripts.reference import PAGE, find, public_names, reference


def test_every_public_name_has_a_docstring():
    """A constant's or a type alias's is a string on the line after it."""
    assert [f"{module}.{name}" for module, name in public_names() if not find(module, name).docstring] == []


def test_the_reference_is_up_to_date():
    is_current = PAGE.read_text(encoding="utf-8") == reference()
    assert is_current, "docs/reference.md is stale: run `make reference`"
