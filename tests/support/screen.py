"""Drives the chat inside a host page's iframe."""

import os
from pathlib import Path

from playwright.async_api import expect

import fidara_web
from tests.support.servers import eventually

WEB = Path(fidara_web.__file__).parent
AXE = WEB / "frontend/node_modules/axe-core/axe.min.js"
PATIENCE_MS = 20_000
WIDE, NARROW = {"width": 1200, "height": 820}, {"width": 360, "height": 740}
# Preact runs effects in a timeout after the next frame.
AFTER_EFFECTS = (
    "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"
)
DENY_STORAGE = """for (const name of ['localStorage', 'sessionStorage'])
  Object.defineProperty(window, name, {get() { throw new DOMException('Denied', 'SecurityError') }})"""

expect.set_options(timeout=PATIENCE_MS)


class Screen:
    """`complaints` gathers console errors, uncaught exceptions and alerts."""

    def __init__(self, page):
        self.page, self.chat = page, page.frame_locator("iframe")
        self.input = self.chat.get_by_role("textbox", name="Your question")
        self.turns = self.chat.locator(".turn:has(.question)")
        self.answer = self.turns.last
        self.complaints, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: line.type == "error" and self.complaints.append(line.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", lambda dialog: self.complaints.append(f"alert: {dialog.message}"))
        page.on("request", lambda request: self.requests.append(request.url))
        self._in_flight = set()
        page.on("request", lambda request: self._in_flight.add(request))
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda request: self._in_flight.discard(request))

    @property
    def frame(self):
        return self.page.frames[-1]

    def button(self, name, within=None):
        return (within or self.chat).get_by_role("button", name=name, exact=True)

    def allow_failed_requests(self):
        """The browser itself logs each request that fails."""
        self.complaints[:] = [line for line in self.complaints if "Failed to load resource" not in line]

    async def send(self, question):
        await self.input.fill(question)
        await self.input.press("Enter")

    async def answered(self, count):
        await expect(self.turns).to_have_count(count)
        await expect(self.answer).to_have_attribute("aria-busy", "false")

    async def ask(self, question):
        await expect(self.chat.locator(".welcome, .question").first).to_be_visible()
        before = await self.turns.count()
        await self.send(question)
        await self.answered(before + 1)

    async def settled(self):
        """An answer sets off requests of its own, such as for the list of chats. This waits for them all."""

        async def is_quiet():
            await self.frame.evaluate(AFTER_EFFECTS)
            return not self._in_flight

        await eventually(is_quiet)

    async def cells(self):
        """The latest answer's rows, as its table shows them."""
        if await (switch := self.button("Table", self.answer)).count():
            await switch.click()
        await expect(self.answer.locator("table[aria-busy=false]")).to_be_visible()
        return await self.answer.locator("tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.querySelectorAll('bdi')].map(cell => cell.textContent))"
        )

    async def inspect(self, name):
        """Nothing spills over, and axe-core finds nothing serious. SCREENSHOTS keeps a picture."""
        await expect(self.chat.locator(".skeleton, .canvas:not(:has(canvas))")).to_have_count(0)
        if not await self.frame.evaluate("'axe' in window"):
            await self.frame.evaluate(AXE.read_text(encoding="utf-8"))
        faults = await self.frame.evaluate(
            """async () => {
              await Promise.allSettled(document.getAnimations()
                .filter(each => each instanceof CSSTransition).map(each => each.finished));
              const {violations} = await axe.run({resultTypes: ['violations'], preload: false});
              const wide = [...document.querySelectorAll('.thread, .admin, .board, .tile-body, .result, dialog')]
                .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => `wide: ${box.className}`);
              const tall = [...document.querySelectorAll('.result')]
                .filter(box => box.scrollHeight > box.clientHeight + 1).map(() => 'a result spills over');
              return violations.filter(each => ['serious', 'critical'].includes(each.impact))
                .flatMap(each => each.nodes.map(node => `${each.id}: ${node.html}`)).concat(wide, tall);
            }"""
        )
        if folder := os.environ.get("SCREENSHOTS"):
            await self.page.screenshot(path=Path(folder, f"{name}.png"))
        assert not faults, faults
