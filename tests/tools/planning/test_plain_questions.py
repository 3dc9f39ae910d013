import pytest

from fidara_core.testing import Harness
from fidara_tools.planning import is_plain_question


@pytest.mark.parametrize(
    ("message", "plain"),
    [
        ("10 largest orders", True),
        ("the 5 newest customers", True),
        ("In the West, how many orders are open?", True),
        ("New order for Pioneer Foods: 2 Bolt, 1 Nut and 3 Cog", False),
        ("New customer Acme, 12 Harbor Road", False),
        ("Order 7 came back. 2 were broken", False),
    ],
)
async def test_a_number_in_mid_message_does_not_make_it_a_question(message, plain):
    async with Harness.open() as chat:
        data = await (await chat.fidara.visit("admin")).data()
        assert is_plain_question(message, data.catalogue) is plain
