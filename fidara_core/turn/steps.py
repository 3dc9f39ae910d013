"""What a turn is doing, told to whoever listens as it happens."""

import asyncio
from collections.abc import AsyncIterator

MOST_STEPS = 200


class Steps:
    """The progress lines of one turn.

    It refers to nothing of its turn. A cycle there would keep the turn's rows until a full collection.
    """

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._news = asyncio.Event()
        self._ended = False

    def add(self, text: str) -> None:
        if self._texts[-1:] != [text] and len(self._texts) < MOST_STEPS:
            self._texts.append(text)
            self._news.set()

    def end(self) -> None:
        self._ended = True
        self._news.set()

    async def follow(self) -> AsyncIterator[str]:
        """All of them from the first, until the turn ends."""
        told = 0
        while told < len(self._texts) or not self._ended:
            if told < len(self._texts):
                told += 1
                yield self._texts[told - 1]
            else:
                self._news.clear()
                await self._news.wait()
