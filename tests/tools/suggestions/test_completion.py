from tests.support.api import open_api


async def complete(api, token, q, **more):
    reply = await api.send(token, "GET /suggestions", params={"q": q, **more})
    assert reply.is_success, reply.text
    return reply.json()["questions"]


async def test_words_and_names_are_completed_within_the_users_access():
    async with open_api() as api:
        assert (await complete(api, "admin", "Revenue by reg"))[0] == "Revenue by region"
        assert "how many orders" in await complete(api, "admin", "how m")
        assert await complete(api, "admin", "revenue for harb") == ["revenue for Harbor Supply"]
        assert await complete(api, "west", "revenue for harb") == []
        assert await complete(api, "west", "revenue for Harbor Supply la") == []
        for odd in ("%%%", "___", "'\"", "x" * 5000, "revenue for \0ab", "revenue for ???", "by", "the the "):
            assert await complete(api, "admin", odd) == []


async def test_follow_ups_are_offered_only_after_an_answer_of_ones_own():
    async with open_api() as api:
        after = (await api.ask("admin", "revenue by region last quarter"))["message_id"]
        assert await complete(api, "admin", "by mo", after=after) == ["by month"]
        assert await complete(api, "admin", "only wes", after=after) == ["only West"]
        assert await complete(api, "west", "by mo", after=after) == []


async def test_the_app_is_asked_only_for_names_and_then_for_a_few_rows():
    async with open_api() as api:
        for typed in ("r", "revenue by ", "revenue by reg", "top 5 cu", "how many orders la"):
            assert await complete(api, "admin", typed)
        assert api.app.queries == []
        await complete(api, "admin", "revenue for harb")
        assert 0 < len(api.app.queries) <= 4
        assert all("LIMIT" in sql and "ORDER BY" not in sql for sql, _ in api.app.queries)
