"""German, French and Spanish questions, asked through whole turns with no model and set against English ones."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
import pytest_asyncio

from fidara_core.text import parse_yaml
from fidara_tools.planning.direct import read_question, unknown_words
from fidara_tools.planning.direct.languages import translated
from fidara_tools.planning.direct.languages.word_list import word_lists
from fidara_tools.planning.direct.lexicon import lexicon_of
from tests.support.arcwell import fidara_on_arcwell

pytestmark = pytest.mark.asyncio(loop_scope="module")

NOW = datetime(2026, 8, 20, 12, tzinfo=UTC)
LINES = Path(__file__).with_name("other_languages.txt").read_text(encoding="utf-8").splitlines()[1:]
TWINS = [tuple(line.split(" | ")) for line in LINES]
TWINS += [
    ("de", "Umsatz nach Region letztes Quartal >> nur West", "revenue by region last quarter >> only West"),
    ("fr", "top 5 clients par chiffre d'affaires l'année dernière", "top 5 customers by revenue last year"),
    ("fr", "ventes en 2025 >> et par mois ?", "revenue in 2025 >> and by month?"),
    ("es", "ventas por mes en 2026", "revenue by month in 2026"),
    # A verb picks its own date, and a status does not.
    ("de", "Wie viele Aufträge wurden 2025 storniert?", "how many orders were cancelled in 2025"),
    ("de", "Aufträge versandt 2025", "orders shipped 2025"),
    ("fr", "commandes expédiées le mois dernier", "orders shipped last month"),
    ("es", "pedidos cancelados el año pasado", "orders cancelled last year"),
    # Numbers, and words that differ only in an ending.
    ("de-AT", "Aufträge über 1.500 im März 2026", "orders over 1,500 in March 2026"),
    ("es-MX", "pedidos de más de 1,500 en 2026", "orders over 1,500 in 2026"),
    ("es", "pedidos de más de 2 mil", "orders over 2,000"),
    ("es", "número de pedidos por canal", "number of orders by channel"),
    ("de", "Gesamtumsatz der Region West", "total revenue for region West"),
]
PASSED = [
    # A word that would be dropped, or taken for a name.
    ("de", "Umsatz ohne Steuern"), ("de", "Umsatz im Sommer"), ("de", "Umsatz nach Industrie"),
    ("de", "Umsatz vorletztes Jahr"), ("fr", "nombre de produits vendus"), ("es", "ventas de Julio"),
    # A period that is not the one it looks like.
    ("de", "Umsatz der letzten Monate"), ("de", "Umsatz nach 2024"), ("de", "Umsatz vor 3 Monaten"),
    ("de", "Umsatz letztes Quartal 2025"), ("fr", "ventes dès mars 2026"), ("fr", "ventes au 31 mars 2026"),
    ("fr", "ventes du dernier trimestre de 2025"), ("es", "ventas del último año"),
    ("es", "facturas pagadas en marzo de 2026"),
    # A false friend, and a number in doubt.
    ("fr", "ventes de ce quartier"), ("fr", "les 3 premiers clients"), ("de", "Aufträge über 1 Billion"),
    ("es", "pedidos de más de 1 billón"), ("fr", "commandes de plus de 1.500"), ("fr", "orders over 1.500"),
]  # fmt: skip


class Asker:
    def __init__(self, fidara, token):
        self.fidara, self.token = fidara, token

    async def visit(self, locale):
        session = await self.fidara.visit(self.token)
        session.prefer(locale=locale)
        return session

    async def catalogue(self, locale):
        return (await (await self.visit(locale)).data()).catalogue

    async def __call__(self, locale, chat):
        conversation = None
        for message in chat.split(" >> "):
            answer = await self.fidara.chat(await self.visit(locale), message, conversation_id=conversation)
            conversation = answer.conversation_id
        return answer


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def ask(tmp_path_factory):
    async with fidara_on_arcwell("sqlite", tmp_path_factory.mktemp("arcwell"), NOW, 1500) as (fidara, app, _):
        yield Asker(fidara, app.tokens["admin"])


@pytest.mark.parametrize(("locale", "question", "english"), TWINS)
async def test_a_question_gets_the_rows_of_its_english_twin(ask, locale, question, english):
    answer, twin = await ask(locale, question), await ask("en-US", english)
    assert (answer.status, twin.status, answer.rows) == ("success", "success", twin.rows)


@pytest.mark.parametrize(("locale", "question"), PASSED)
async def test_a_doubtful_question_is_passed(ask, locale, question):
    assert (await ask(locale, question)).status == "unsure"


@pytest.mark.parametrize("language", ["de", "fr", "es"])
async def test_english_is_read_as_before_and_a_translation_is_not_translated_again(ask, language):
    catalogue = await ask.catalogue(language)
    for locale, question, english in TWINS:
        if locale == language:
            once = translated(question.split(" >> ")[-1], lexicon_of(catalogue), language)
            assert translated(once, lexicon_of(catalogue), language) == once
            assert translated(english, lexicon_of(catalogue), language) == english


@pytest.mark.parametrize(
    ("locale", "question", "name"),
    [
        ("de", "Umsatz für Die Letzte Woche Verlag GmbH im März 2026", "Die Letzte Woche Verlag GmbH"),
        ("de", "Umsatz von August Meier", "August Meier"),
        ("de", "Umsatz vom Kunden Müller Lager & Söhne", "Müller Lager & Söhne"),
        ("fr", "ventes de L'Oréal cette année", "L'Oréal"),
        ("fr", "le CA de Pioneer Machine", "Pioneer Machine"),
        ("fr", "ventes de Banque de France", "Banque de France"),
        ("fr", "ventes pour « par mois »", "par mois"),
        ("es", "ventas de Casa del Mes Pasado", "Casa del Mes Pasado"),
        ("es", "ventas de Los Productos Ruiz S.A. en 2025", "Los Productos Ruiz S.A."),
    ],
)
async def test_a_name_is_not_translated(ask, locale, question, name):
    assert f'"{name}"' in translated(question, lexicon_of(await ask.catalogue(locale)), locale)


@pytest.mark.parametrize("locale", ["de", "fr", "es", "pt", "ar"])
async def test_each_suggested_question_is_answered(ask, locale):
    questions = (await ask.fidara.call_tool(await ask.visit(locale), "starter_questions", {})).questions
    assert [(await ask(locale, each)).status for each in questions] == ["success"] * 6


async def test_a_label_is_not_read_by_its_last_word(ask):
    """A "punto de pedido" is no kind of "pedido", as a "list price" is a kind of price."""
    plan = read_question("total de pedidos", await ask.catalogue("es"), today=NOW.date(), locale="es")
    assert plan is None or plan.steps[-1].from_ == "orders"


async def test_the_words_that_a_list_lacks_are_named(ask):
    assert unknown_words("ventes par région dès lundi", await ask.catalogue("fr"), "fr") == ["dès", "lundi"]


async def test_a_country_is_found_by_its_english_name(ask):
    answer = await ask("de", "Umsatz in Deutschland")
    assert "Germany" in answer.text
    assert answer.rows == (await ask("en", "revenue in Germany")).rows


@pytest.mark.parametrize("language", word_lists())
async def test_no_english_is_listed_twice(language):
    """YAML would keep only the last."""
    text = word_lists()[language].read_text(encoding="utf-8")
    entries = [line for line in text.partition("\nwords:")[2].splitlines() if line[2:3] not in " #"]
    assert len(entries) == len(parse_yaml(text.encode(), as_text=True)["words"])
