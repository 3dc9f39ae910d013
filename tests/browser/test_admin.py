import pytest
from playwright.async_api import expect

from tests.support.screen import NARROW
from tests.support.showroom import revenue_in

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def open_form(screen, tab, button):
    await screen.button(tab).click()
    await screen.button(button).click()
    return screen.chat.get_by_role("dialog")


async def save(screen):
    await screen.button("Save").click()
    await expect(screen.chat.get_by_role("dialog")).to_have_count(0)


async def test_a_metric_and_its_prediction_are_defined_then_asked_for(site):
    screen = await site.framed()
    await screen.button("Admin").click()
    await screen.chat.locator("summary", has_text="orders").click()
    await expect(screen.chat.get_by_role("cell", name="purchase_cost")).to_be_visible()
    await screen.inspect("admin-catalogue")

    form = await open_form(screen, "Metrics", "New metric")
    await form.get_by_label("Name").fill("takings")
    await form.get_by_label("Table").select_option("orders")
    await form.get_by_label("Formula").fill("SUM(no_such_column)")
    await screen.button("Save").click()
    await expect(form.get_by_role("alert")).to_contain_text("no_such_column")
    await screen.inspect("admin-metric")
    await form.get_by_label("Formula").fill("SUM(total)")
    await save(screen)

    form = await open_form(screen, "Predictions", "New prediction")
    await form.get_by_label("Name").fill("outlook")
    await form.get_by_label("Metric").select_option("takings")
    await save(screen)
    await expect(screen.chat.locator(".item")).to_contain_text("takings, 3 months ahead")
    await screen.inspect("admin-predictions")

    await screen.button("Back to the chat").click()
    await screen.ask("takings")
    await expect(screen.answer.locator(".value")).to_have_text(revenue_in())
    screen.allow_failed_requests()


async def test_a_funnel_is_defined_edited_and_deleted_on_a_phone(site):
    screen = await site.framed(viewport=NARROW, color_scheme="dark")
    await screen.button("Chats and settings").click()
    await screen.button("Admin").click()
    form = await open_form(screen, "Funnels", "New funnel")
    await form.get_by_label("Name").fill("shipping")
    for number, label in enumerate(["Ordered", "Shipped"], 1):
        step = form.get_by_role("group", name=f"Step {number}")
        await step.get_by_label("Label").fill(label)
        await step.get_by_label("Table").select_option("orders")
        await step.get_by_label("Who takes the step").select_option("id")
    await step.get_by_label("Condition").fill("status = 'shipped'")
    await screen.inspect("admin-funnel")
    await save(screen)
    await screen.button("Edit shipping").click()
    await step.get_by_label("Label").fill("Sent")
    await save(screen)
    await expect(screen.chat.locator(".item").first).to_contain_text("Ordered › Sent")
    await screen.inspect("admin-funnels")
    await screen.button("Delete shipping").click()
    await screen.button("Delete").click()
    await expect(screen.chat.get_by_text("No funnels yet")).to_be_visible()


async def test_a_thumbs_down_reaches_the_admin_who_can_verify_questions(site):
    rep = await site.framed("#token=rep-token")
    await rep.ask("bars")
    await expect(rep.button("Admin")).to_have_count(0)
    await rep.button("Bad answer").click()
    await rep.chat.get_by_label("Comment").fill("Freight is missing")
    await rep.button("Send feedback").click()
    await expect(rep.chat.get_by_text("Thank you")).to_be_visible()

    screen = await site.framed()
    await screen.ask("bars")
    await screen.button("Mark as verified").click()
    await screen.chat.get_by_role("dialog").get_by_label("Question").fill("the usual")
    await save(screen)
    await screen.button("Admin").click()
    await screen.button("Needs review").click()
    await expect(screen.chat.locator(".item")).to_contain_text("Freight is missing")
    await screen.inspect("admin-review")
    form = await open_form(screen, "Verified", "New verified question")
    await form.get_by_label("Question").fill("head count")
    await form.get_by_label("SQL that answers it").fill("SELECT COUNT(*) AS n FROM customers")
    await save(screen)
    await expect(screen.chat.locator(".item")).to_have_count(2)
    await screen.button("Back to the chat").click()
    await screen.ask("head count")
    await expect(screen.answer.locator(".value")).to_have_text("10")


@pytest.mark.parametrize(
    ("word", "look"), [("punters", {}), ("patrons", {"viewport": NARROW, "color_scheme": "dark"})]
)
async def test_an_admin_takes_a_failed_question_to_a_right_answer_for_a_rep(site, word, look):
    question, rep = f"how many {word}", await site.framed("#token=rep-token")
    await rep.ask("how many customers")
    right = await rep.answer.locator(".value").inner_text()
    await rep.ask(question)
    await expect(rep.answer.locator(".value")).to_have_count(0)

    screen = await site.framed(**look)
    if look:
        await screen.button("Chats and settings").click()
    await screen.button("Admin").click()
    await screen.button("Needs review").click()
    item = screen.chat.locator(".item", has_text=question)
    await expect(item).to_be_visible()
    await screen.inspect(f"admin-review-{word}")
    await screen.button("Teach", item).click()
    form = screen.chat.get_by_role("dialog")
    await form.get_by_label("The word").fill(word)
    await form.get_by_label("Means").select_option("table:customers")
    await screen.button("Preview the answer").click()
    await expect(form.locator(".preview")).to_contain_text("10")
    await screen.inspect(f"admin-teach-{word}")
    await save(screen)
    await expect(item).to_have_count(0)
    await rep.ask(question)
    await expect(rep.answer.locator(".value")).to_have_text(right)

    await screen.button("Catalogue").click()
    await screen.chat.locator("summary", has_text="customers").click()
    await expect(screen.chat.get_by_text(word)).to_be_visible()
    await screen.inspect(f"admin-wording-{word}")
    await screen.button("Edit Customers: Region").click()
    await form.get_by_label("Label").fill("Territory")
    await screen.inspect(f"admin-column-{word}")
    await save(screen)
    await expect(screen.button("Edit Customers: Territory")).to_be_visible()


async def test_a_name_that_is_taken_is_warned_of_and_the_old_definition_restored(site):
    screen = await site.framed()
    await screen.button("Admin").click()
    for condition in ("total > 5000", "total > 9000"):
        form = await open_form(screen, "Filters", "New filter")
        await form.get_by_label("Name").fill("chunky")
        await form.get_by_label("Table").select_option("orders")
        await form.get_by_label("Condition").fill(condition)
        await screen.button("Save").click()
        await expect(screen.chat.locator(".item")).to_contain_text("total > 5000")
    await expect(form.get_by_role("alert")).to_contain_text("This replaces the filter")
    await screen.inspect("admin-warning")
    await screen.button("Save anyway").click()
    await screen.chat.locator("summary", has_text="Earlier versions").click()
    await screen.inspect("admin-versions")
    await screen.button("Restore orders.chunky").click()
    await screen.button("Restore").click()
    await screen.button("Restore anyway").click()
    await expect(screen.chat.locator(".item").first).to_contain_text("total > 5000")
    screen.allow_failed_requests()
