"""Wording that the app or an overlay gives per language."""

import json

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.errors import BadCatalogue, StartupError


def access(locale, *overlays, **table):
    status = {"value": "p", "label": {"en": "Paid", "de": "Bezahlt"}}
    columns = [
        {"name": "label", "type": "string", "label": "Tag", "values": {"kind": "enum", "options": [status]}},
        {"name": "cut", "type": "decimal", "label": {"en": "Cut (%)", "de": "Anteil"}},
    ]
    document = {"db_type": "sqlite", "tables": [{"name": "bills", "columns": columns, **table}]}
    raw = json.dumps(document).encode()
    return read_catalogue(raw, tenant=None, overlay=load_overlay(overlays), locale=locale)


@pytest.mark.parametrize(
    ("locale", "label", "synonyms"),
    [
        ("en-GB", "Invoice", ("bill",)),
        ("de", "Rechnung", ("Beleg", "bill", "Invoice")),
        ("de-AT", "Faktura", ("Beleg", "bill", "Invoice")),
        ("fr", "Invoice", ("bill",)),
    ],
)
def test_a_label_is_in_the_users_language_and_english_is_still_understood(locale, label, synonyms):
    wording = {
        "label": {"en": "Invoice", "de": "Rechnung", "de_AT": "Faktura"},
        "synonyms": {"en": ["bill"], "de": ["Beleg"]},
    }
    for found in (access(locale, **wording), access(locale, {"tables": {"bills": wording}})):
        table = found.catalogue.tables["bills"]
        assert (table.label, table.synonyms) == (label, synonyms)


def test_an_overlay_that_lacks_the_language_leaves_the_apps_label():
    overlay = {"tables": {"bills": {"columns": {"label": {"label": {"de": "Etikett"}}}}}}
    columns = [access(locale, overlay).catalogue.tables["bills"].columns["label"] for locale in ("de", "en")]
    assert [(each.label, each.values.options[0].label) for each in columns] == [
        ("Etikett", "Bezahlt"),
        ("Tag", "Paid"),
    ]


def test_a_language_changes_neither_access_nor_what_adds_up():
    scope = {"row_filter": "cut > 0", "scope_note": {"en": "yours", "de": "Ihre"}}
    english, german = access("en", **scope), access("de", **scope)
    assert (english.tables["bills"].note, german.tables["bills"].note) == ("yours", "Ihre")
    assert english.fingerprint == german.fingerprint
    assert not german.catalogue.tables["bills"].columns["cut"].additive


@pytest.mark.parametrize("label", [{"en": "Invoice", "de": 5}, {"german": "Rechnung"}])
def test_a_malformed_language_is_refused_for_everyone(label):
    with pytest.raises(BadCatalogue, match="label"):
        access("en", label=label)
    with pytest.raises(StartupError, match="label"):
        load_overlay([{"tables": {"bills": {"label": label}}}])
