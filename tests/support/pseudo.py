"""Drives the screen in a pseudo-locale, where a word in ASCII letters is either data or was not translated."""

import re

from playwright.async_api import expect

from tests.support.screen import Screen

MARKED = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "åƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ",
        strict=True,
    )
)
# Keeps the values that the server sends, since the app's names and labels are not the screen's to translate.
OVERHEAR = r"""
window.overheard = [];
const plainFetch = window.fetch;
window.fetch = async (...request) => {
  const response = await plainFetch(...request);
  const place = overheard.push('') - 1;
  const note = new WritableStream({write(text) { overheard[place] += text }});
  response.clone().body?.pipeThrough(new TextDecoderStream()).pipeTo(note).catch(() => {});
  return response;
};
"""
FAULTS = r"""typed => {
  const wordsOf = text => text.match(/[A-Za-z]{2,}/g) ?? [];
  const values = overheard.join(' ').replace(/"\w+": ?/g, ' ').replace(/\\(u\w{4}|n)/g, ' ');
  const dates = [...Array(12).keys()].flatMap(month => ['long', 'short'].map(width =>
    new Date(2024, month, month + 1 + month % 7).toLocaleString('en', {month: width})));
  const days = [...Array(7).keys()].flatMap(day => ['long', 'short'].map(width =>
    new Date(2024, 0, day).toLocaleString('en', {weekday: width})));
  const known = new Set(wordsOf([values, ...typed, ...dates, ...days, 'AM PM at and US'].join(' ')));
  // Code, and the names of languages and time zones, are the same in every language.
  const exempt = 'pre, code, textarea, select[name=locale], select[name*=zone]';
  const faults = [];
  for (const element of document.body.querySelectorAll('*')) {
    const own = [...element.childNodes].filter(node => node instanceof Text).map(node => node.data);
    const said = ['aria-label', 'title', 'placeholder', 'alt'].map(name => element.getAttribute(name) ?? '');
    for (const text of element.parentElement.closest(exempt) ? [] : element.matches(exempt) ? said : [...own, ...said])
      if (wordsOf(text).some(word => !known.has(word))) faults.push(`untranslated: ${text}`);

    const box = element.getBoundingClientRect();
    if (!own.join('').trim() || box.width <= 1 || element.closest('[inert], .unseen, option')) continue;
    const scrolls = at => at && (at.scrollWidth > at.clientWidth && !at.matches('.thread, .admin, dialog')
      && /auto|scroll/.test(getComputedStyle(at).overflowX) || scrolls(at.parentElement));
    const cut = at => at && (getComputedStyle(at).textOverflow === 'ellipsis' || cut(at.parentElement));
    const spills = element.clientWidth && element.scrollWidth > element.clientWidth + 1
      || element.matches('button') && element.scrollHeight > element.clientHeight + 3
      || box.left < -1 || box.right > innerWidth + 1;
    if (spills && !scrolls(element) && !cut(element)) faults.push(`no room: ${own.join('')}`);
  }
  return faults;
}"""


def pseudo(english):
    """Matches a text as the pseudo-locale writes it. `*` stands for a value."""
    parts = (
        ".*" if each == "*" else f"{MARKED[each]}+" if each in MARKED else re.escape(each) for each in english
    )
    return re.compile(f"^{''.join(parts)}$")


class Translated:
    """A screen whose controls are named here in English. `faults` gathers what `check` finds."""

    def __init__(self, screen: Screen, locale: str):
        self.screen, self.chat, self.locale = screen, screen.chat, locale
        self.typed, self.faults = [], []

    async def switch(self):
        """Saves the locale as the user's preference, and loads the page afresh."""
        page = self.screen.page
        await page.add_init_script(OVERHEAR)
        await self.screen.settled()
        async with page.expect_request("**/me") as asking:
            await page.reload()
        request = await asking.value
        saved = await page.request.patch(
            f"{request.url}/preferences",
            data={"locale": self.locale},
            headers={"Authorization": request.headers["authorization"]},
        )
        assert saved.ok, await saved.text()
        await page.reload()
        await expect(self.chat.locator("html")).to_have_attribute("lang", self.locale, ignore_case=True)
        self.screen.input = self.chat.get_by_role("textbox", name=pseudo("Your question"))
        return self

    async def press(self, name, role="button"):
        await self.chat.get_by_role(role, name=pseudo(name)).last.click()

    async def ask(self, question):
        self.typed.append(question)
        await self.screen.ask(question)

    async def check(self, name):
        await self.screen.settled()
        await self.screen.inspect(f"{self.locale}-{name}".replace(" ", "-"))
        self.faults += [f"{name}: {fault}" for fault in await self.screen.frame.evaluate(FAULTS, self.typed)]

    async def visit(self, name, role="button"):
        """Checks the dialog or menu that a button opens."""
        await self.press(name, role)
        opened = self.chat.locator("dialog, [role=menu]")
        await expect(opened).to_be_visible()
        await self.check(name.strip("* "))
        await self.screen.page.keyboard.press("Escape")
        await expect(opened).to_have_count(0)
