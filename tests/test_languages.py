"""The gettext catalogues: those that ship are whole, and a new one works."""

import gettext
import subprocess
import sys

import pytest
from babel import Locale
from babel.messages import Catalog

from fidara_core.ir.wording import say as reading
from fidara_core.text import listed, many, translations
from fidara_core.text.messages import Messages, say
from scripts.languages.catalogues import faults, read, updated, write
from scripts.languages.template import FRONTEND, template

GREETING, FIGURE, SKIPPING = "fidara_core.text:greeting", "fidara_core.text:figure", "fidara_core.ir:skipping"


@pytest.fixture(scope="module")
def english():
    return template(screen=(FRONTEND / "node_modules").exists())


@pytest.fixture
def ship(tmp_path, monkeypatch, english):
    """Ships a language that has only the given translations, by context."""

    def forget():
        for cached in (translations.shipped, translations.language_of, translations._catalogue):
            cached.cache_clear()
        say._find.cache_clear()
        reading._find.cache_clear()

    def ship(language, texts):
        catalogue = updated(Catalog(), english, language)
        for entry in catalogue:
            entry.string = texts.get(entry.context, entry.string)
        write(catalogue, tmp_path / f"{language}.po")
        forget()
        return read(tmp_path / f"{language}.po")

    monkeypatch.setattr(translations, "FOLDER", tmp_path)
    yield ship
    forget()


@pytest.mark.parametrize("language", sorted({"de", "fr", "es", "pt", "ar", *translations.shipped()}))
def test_a_shipped_language_is_whole(english, language):
    """`make languages` brings a catalogue up to date, and any gettext editor then shows what to translate."""
    assert language in translations.shipped()
    path = translations.shipped()[language]
    assert list(faults(read(path), english, path.stem))[:20] == []


def test_a_user_is_answered_from_the_catalogue_of_their_language(ship):
    ship("it", {GREETING: "Ciao!"})
    assert (say("greeting", "it_CH"), say("stopped", "it")) == ("Ciao!", "Stopped.")
    assert (listed(["a", "b", "c"], "it"), many("Fattura", "it")) == ("a, b e c", "Fattura")
    assert (listed(["a", "b", "c"], "nl"), many("Invoice", "nl")) == ("a, b and c", "Invoice")


def test_arabic_has_six_plural_forms(ship):
    ship("ar", {SKIPPING: ("0", "1", "2", "few {count}", "many {count}", "other {count}")})
    found = [reading("skipping", "ar-EG", count=count) for count in (0, 1, 2, 3, 11, 100, 1000)]
    assert found == ["0", "1", "2", "few 3", "many 11", "other 100", "other 1,000"]


def test_a_latin_name_stays_whole_in_an_arabic_sentence(ship):
    ship("ar", {FIGURE: "{label}: {value}."})
    assert say("figure", "ar", label="Acme Inc.", value="خمسة") == "\u200f\u200eAcme Inc.\u200e\u200f: خمسة."


@pytest.mark.parametrize("language", ["de", "fr", "es", "pt", "ar", "pl", "ja"])
def test_other_tools_pick_the_same_plural_form(ship, language):
    pick, categories = gettext.c2py(ship(language, {}).plural_expr), translations.plural_categories(language)
    for count in (*range(120), 10**6):
        assert categories[pick(count)] == Locale(language).plural_form(count)


@pytest.mark.parametrize(
    ("context", "text", "fault"),
    [
        (FIGURE, "", "is not translated"),
        (FIGURE, "{label}: {wert}", "differs from the English in {value}, {wert}"),
        (FIGURE, "{label}: {value}}", "has a stray brace"),
        (SKIPPING, ("eine", "viele"), "differs from the English in {count}"),
        (SKIPPING, ("eine", "{count}"), None),
    ],
)
def test_a_faulty_translation_is_found(ship, english, context, text, fault):
    found = [line for line in faults(ship("de", {context: text}), english, "de") if f"{context} " in line]
    assert [line.rpartition("”: ")[2] for line in found] == ([fault] if fault else [])


def test_a_translation_of_other_english_is_kept_for_review_but_not_shown(ship, english, tmp_path):
    ship("de", {})
    old = Catalog("de")
    old.add("Hi!", "Hallo!", context=GREETING)
    assert f"{GREETING} “Hi!”: is no longer in use" in faults(old, english, "de")
    write(updated(old, english, "de"), tmp_path / "de.po")
    new = read(tmp_path / "de.po")
    assert new.get(say("greeting"), GREETING).string == "Hallo!"
    assert f"{GREETING} “{say('greeting')}”: was translated from other English" in faults(new, english, "de")
    assert say("greeting", "de") == say("greeting")


def test_the_pseudo_locale_accents_all_but_the_fields(tmp_path):
    (tmp_path / "en.yaml").write_text("hi: Hi {name}")
    assert Messages(tmp_path)("hi", "en-XA", name="Ann") == "Ĥî Ann"


def test_a_plugin_keeps_its_own_folder_of_languages(tmp_path):
    (tmp_path / "en.yaml").write_text("hi: Hi {name}\ngreeting: Hello")
    (tmp_path / "de.yaml").write_text("hi: Hallo {name}")
    own = Messages(tmp_path)
    assert [own("hi", locale, name="Ann") for locale in ("de-AT", "fr", "ar")] == [
        "Hallo Ann",
        "Hi Ann",
        "Hi Ann",
    ]
    assert own("greeting", "de") == "Hello"


def test_english_reads_no_catalogue():
    code = "import sys; from fidara_core.text.messages import say; say('greeting'); print(*sys.modules)"
    assert "babel.messages" not in subprocess.check_output([sys.executable, "-c", code], text=True)
