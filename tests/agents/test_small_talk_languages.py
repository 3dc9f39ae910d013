"""Small talk, "why" and messages that are no name, typed in other languages with no model."""

from datetime import UTC, datetime

import pytest
import pytest_asyncio

from fidara_core import Upload
from fidara_tools.planning import talk_in_english, unknown_words
from tests.support.arcwell import fidara_on_arcwell

pytestmark = pytest.mark.asyncio(loop_scope="module")

NOW = datetime(2026, 8, 20, 12, tzinfo=UTC)
LANGUAGES = ["de", "fr", "es", "pt", "ar"]
SMALL_TALK = {
    "hello": ["Guten Morgen!", "Bonjour", "¡Hola!", "Bom dia", "مَرْحَبًا"],
    "thanks": ["Super, danke", "Merci beaucoup !", "Muchas gracias", "Obrigada", "شكراً"],
    "help": ["Hilfe", "Qu’est-ce que je peux demander ?", "ayuda por favor", "O que posso perguntar?", "مساعدة"],
    "what does margin mean": [
        "Was bedeutet Marge?", "Qu'est-ce que la marge ?", "¿Qué significa el margen?",
        "O que significa margin?", "ما معنى margin؟",
    ],
}  # fmt: skip


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def arcwell(tmp_path_factory):
    async with fidara_on_arcwell("sqlite", tmp_path_factory.mktemp("arcwell"), NOW, 1500) as (fidara, app, _):
        yield fidara, app.tokens["admin"]


async def visit(arcwell, locale):
    session = await arcwell[0].visit(arcwell[1])
    session.prefer(locale=locale)
    return session


async def ask(arcwell, locale, chat):
    conversation = None
    for message in chat.split(" >> "):
        session = await visit(arcwell, locale)
        answer = await arcwell[0].chat(session, message, conversation_id=conversation)
        conversation = answer.conversation_id
    return answer


@pytest.mark.parametrize("english", SMALL_TALK)
async def test_small_talk_is_answered_as_its_english_is(arcwell, english):
    for locale, message in zip(LANGUAGES, SMALL_TALK[english], strict=True):
        answer, twin = await ask(arcwell, locale, message), await ask(arcwell, locale, english)
        assert (answer.agent, answer.status, answer.text) == ("help", "success", twin.text), message


@pytest.mark.parametrize(
    ("locale", "chat", "english"),
    [
        ("de", "Warum ist der Umsatz im letzten Monat gesunken?", "why did revenue fall last month"),
        ("de", "Umsatz im Mai 2026 >> Und warum?", "revenue in May 2026 >> why?"),
        ("fr", "Pourquoi les ventes ont-elles augmenté en mai 2026 ?", "why did revenue rise in May 2026"),
        ("fr", "ventes en mai 2026 >> pourquoi ?", "revenue in May 2026 >> why?"),
        ("es", "¿Por qué bajaron las ventas el mes pasado?", "why did revenue fall last month"),
        ("es", "ventas en mayo de 2026 >> ¿por qué?", "revenue in May 2026 >> why?"),
        ("pt", "Por que Revenue mudou no mês passado?", "why did revenue change last month"),
    ],
)
async def test_why_is_answered_as_its_english_is(arcwell, locale, chat, english):
    answer, twin = await ask(arcwell, locale, chat), await ask(arcwell, locale, english)
    assert (answer.agent, answer.status, answer.text) == ("why", "success", twin.text)


@pytest.mark.parametrize("locale", LANGUAGES)
async def test_a_suggested_why_is_in_the_language_and_is_answered(arcwell, locale):
    for question in ("why?", "why did margin change last month"):
        suggested = (await ask(arcwell, locale, question)).suggestions[0]
        answer = await ask(arcwell, locale, suggested)
        assert not suggested.startswith("Why") and (answer.agent, answer.status) == ("why", "success")


@pytest.mark.parametrize("message", ["Hallo, Umsatz nach Region", "Danke, und jetzt pro Monat", "Hilfe GmbH"])
async def test_a_courtesy_beside_other_words_is_no_small_talk(message):
    assert talk_in_english(message, "de") == message


async def test_a_why_with_a_word_left_over_is_not_answered(arcwell):
    assert (await ask(arcwell, "de", "Warum ist der Umsatz 2025 nicht gesunken?")).status == "unsure"


@pytest.mark.parametrize(
    ("locale", "message"),
    [
        ("de", "jeden Montag um 9"),
        ("de", "Jeden Montag um 9"),
        ("en", "Warum ist der Umsatz gesunken?"),
        ("en", "Por que Revenue mudou no mês passado?"),
        ("de", "SO-999999"),
    ],
)
async def test_what_is_no_name_is_no_missing_customer(arcwell, locale, message):
    answer = await ask(arcwell, locale, message)
    assert answer.status == "unsure" and "Kunde" not in answer.text and "ustomer" not in answer.text


async def test_a_missing_name_is_still_reported(arcwell):
    assert (
        "customer matches “Zyxwv Holdings”" in (await ask(arcwell, "en", "revenue for Zyxwv Holdings")).text
    )


@pytest.mark.parametrize(
    ("question", "english"),
    [
        ("Umsatz Region West", "revenue for region West"),
        ("Umsatz 2025 Region West", "revenue for region West in 2025"),
    ],
)
async def test_a_kind_and_a_name_need_no_word_before_them(arcwell, question, english):
    answer, twin = await ask(arcwell, "de", question), await ask(arcwell, "en", english)
    assert (answer.status, answer.rows) == ("success", twin.rows)


async def test_an_arabic_word_is_not_cut_at_its_vowel_marks(arcwell):
    catalogue = (await (await visit(arcwell, "ar")).data()).catalogue
    assert unknown_words("المُبِيعَات", catalogue, "ar") == ["المبيعات"]


@pytest.mark.parametrize("locale", ["de", "fr", "es"])
async def test_a_reading_defines_no_label_as_itself(arcwell, locale):
    assert "=" not in (await ask(arcwell, locale, "number of orders")).reading


async def test_a_german_dashboard_has_a_german_title_ranks_no_orders_and_opens_beside_a_file(arcwell):
    made = await ask(arcwell, "de", "make a sales dashboard")
    titles = [part.title for part in made.parts]
    assert "Vertrieb" in made.text and "Umsatz nach Kunde" in titles and "Umsatz nach Auftrag" not in titles
    file = await arcwell[0].upload(
        await visit(arcwell, "de"), Upload(name="a.csv", content=b"name,amount\nAda,1\n")
    )
    session = await visit(arcwell, "de")
    menu = await arcwell[0].chat(session, "hier", file_ids=[file.file_id])
    for message in ("open the sales dashboard", "open my sales dashboard"):
        opened = await arcwell[0].chat(session, message, conversation_id=menu.conversation_id)
        assert opened.card == made.card
    assert (await ask(arcwell, "de", "open the zoo dashboard")).agent != "dashboards"
