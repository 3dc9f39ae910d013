import pytest

from fidara_core import Messages, StartupError
from fidara_core.text import parse_yaml, read_yaml


def test_codes_and_dates_stay_text():
    raw = b"{no: NO, on: 0100, 5: 2024-01-01, at: 12:30, code: 12E3, typed: [1, -.5, True, ~, '1', !!str 1]}"
    assert parse_yaml(raw) == {
        "no": "NO", "on": "0100", "5": "2024-01-01", "at": "12:30", "code": "12E3",
        "typed": [1, -0.5, True, None, "1", "1"],
    }  # fmt: skip


def test_a_mapping_beats_what_it_merges_and_the_first_merged_beats_the_second():
    raw = b"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}"
    assert parse_yaml(raw)["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a: 1\na: 2", "line 2: a is given twice"),
        ("a: *b", r"line 1: \*b is recursive, or has no &b"),
        ("a:\n\tb: 1", "line 2: found a tab"),
        ("a: 1\n---\nb: 2", "line 3: a second document"),
        ("a: !important x", "line 1: the tag !important"),
        ("a: {{name}}", "line 1: a key must be text"),
        ("a: {<<: 1}", "line 1: << takes a mapping"),
        ("[" * 5000, "(nesting|is not YAML text)"),
    ],
    ids=lambda text: text[:12],
)
def test_a_slip_is_refused_with_its_line(tmp_path, text, said):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(StartupError, match=f"a.yaml.*{said}"):
        read_yaml(tmp_path / "a.yaml")


def test_a_document_from_elsewhere_may_give_a_key_twice():
    assert parse_yaml(b"a: 1\na: 2", strict=False) == {"a": 2}


def test_a_message_may_be_called_no_and_may_say_no(tmp_path):
    (tmp_path / "en.yaml").write_text("no: No\nyes: Yes\ntrue: True\n404: 404")
    (tmp_path / "de.yaml").write_text("")
    say = Messages(tmp_path)
    assert [say(key, "de") for key in ("no", "yes", "true", "404")] == ["No", "Yes", "True", "404"]


def test_a_name_that_ends_in_a_full_stop_gets_no_second_one(tmp_path):
    (tmp_path / "en.yaml").write_text('took: "I took {name}. Next is {name}."')
    say = Messages(tmp_path)
    assert say("took", name="Acme Inc.") == "I took Acme Inc. Next is Acme Inc."
    assert say("took", name="Acme") == "I took Acme. Next is Acme."
