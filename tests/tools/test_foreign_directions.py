from decimal import Decimal

import pytest

from fidara_agents_builtin.research.typed import figures_in
from fidara_tools.quoting import Quoted, with_true_directions

LOW, HIGH = Quoted("10", amount=Decimal(10)), Quoted("15", amount=Decimal(15))
UP, DOWN = Quoted("5", rise=Decimal(5)), Quoted("-5", rise=Decimal(-5))


def sentence(text, *figures):
    first, *rest = text.split("#")
    return with_true_directions(
        [first, *(piece for pair in zip(figures, rest, strict=True) for piece in pair)]
    )


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("Der Umsatz ist um # gestiegen.", [UP], [DOWN]),
        ("Der Umsatz sank um #.", [DOWN], [UP]),
        ("Der Umsatz ist von # auf # gesunken.", [HIGH, LOW], [LOW, HIGH]),
        ("Der Umsatz stieg um #, während die Marge um # fiel.", [UP, DOWN], [UP, UP]),
        ("La marge a baissé de # à #.", [HIGH, LOW], [LOW, HIGH]),
        ("Une hausse de # et un recul de #.", [UP, DOWN], [DOWN, UP]),
        ("Las ventas subieron a # desde #.", [HIGH, LOW], [LOW, HIGH]),
        ("El margen disminuyó #.", [DOWN], [UP]),
        ("A receita teve uma queda de #.", [DOWN], [UP]),
        ("A receita cresceu de # para #.", [LOW, HIGH], [HIGH, LOW]),
        ("ارتفعت الإيرادات من # إلى #.", [LOW, HIGH], [HIGH, LOW]),
        ("انخفض الهامش بمقدار #.", [DOWN], [UP]),
    ],
)
def test_a_direction_must_agree_with_its_figures(text, true, false):
    assert sentence(text, *true) == text.replace("#", "{}").format(*(each.text for each in true))
    with pytest.raises(ValueError, match="it says"):
        sentence(text, *false)


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        ("Der Umsatz lag um # höher als 2024.", "Der Umsatz lag um # niedriger als 2024."),
        ("Das sind # mehr als im Mai.", "Das sind # weniger als im Mai."),
        ("Der Umsatz lag # über dem Vorjahr.", "Der Umsatz lag # unter dem Vorjahr."),
        ("La marge est supérieure de # à celle de 2024.", "La marge est inférieure à celle de 2024 de #."),
        ("La marge est plus élevée de #.", "La marge est plus faible de #."),
        ("Cela fait # de plus qu'en mai.", "Cela fait # de moins qu'en mai."),
        ("El margen fue un # mayor.", "El margen fue un # más bajo."),
        ("Vendimos # más que en mayo.", "Vendimos # menos que en mayo."),
        ("El margen fue superior al de mayo en #.", "El margen fue menor que en mayo en un #."),
        ("Vendemos # a mais.", "Vendemos # a menos."),
        ("A receita foi # mais alta.", "A receita foi mais baixa em #."),
        ("كانت الإيرادات أعلى بمقدار #.", "كانت الإيرادات أقل من العام الماضي بنسبة #."),
    ],
)
def test_higher_and_lower_must_agree_with_the_difference(higher, lower):
    down = Quoted("-5", rise=Decimal(-5), unsigned="5")
    for text, true, false in ((higher, UP, down), (lower, down, UP)):
        assert sentence(text, true) == text.replace("#", "5")
        with pytest.raises(ValueError, match="it says"):
            sentence(text, false)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("West lag um # höher als Ost.", "Ost lag um # höher als West."),
        ("Gegenüber West lag Ost um # niedriger.", "Gegenüber Ost lag West um # niedriger."),
        ("Ost est inférieur à West de #.", "West est inférieur à Ost de #."),
    ],
)
def test_a_comparison_of_two_rows_is_about_its_subject(true, false):
    gap = Quoted("5", rise=Decimal(-5), lead=Decimal(5), rows=("West", "Ost"))
    assert sentence(true, gap) == true.replace("#", "5")
    with pytest.raises(ValueError, match="it says"):
        sentence(false, gap)


@pytest.mark.parametrize(
    "text",
    [
        "Höhere Kosten drückten die Marge um #.",
        "L'écart est de plus de #.",
        "El mayor cambio fue de #.",
        "La diferencia es de # más impuestos.",
    ],
)
def test_a_comparative_that_is_not_about_the_figure_is_left_alone(text):
    assert all(sentence(text, change) == text.replace("#", change.text) for change in (UP, DOWN))


@pytest.mark.parametrize(
    "text", ["Der Anstieg der Kosten verringerte die Marge um #.", "Queda un saldo de #."]
)
def test_a_clause_with_both_directions_or_none_is_left_alone(text):
    assert all(sentence(text, change) == text.replace("#", change.text) for change in (UP, DOWN))


def test_a_proportion_in_words_is_a_typed_figure_but_half_a_year_is_not():
    text = (
        "Verdoppelt in der ersten Hälfte. Plus de la moitié. Se triplicó en la segunda mitad. Uma das lojas."
    )
    assert figures_in(text) == ["verdoppelt", "moitié", "triplicó"]
