"""A real Gitea, connected by its own document with no corrections."""

import random
from collections import Counter
from dataclasses import dataclass

import httpx
import pytest

from fidara_core.data.read_log import ReadLog
from fidara_core.errors import NotAvailable
from fidara_core.registry import Registry
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.run import check
from tests.support.gitea import PASSWORD, free_port, running_gitea
from tests.support.rest import COUNT, connected, where

# Each repository's owner, who may read it, and its number of issues. Gitea caps a page at 50.
REPOSITORIES = {
    "vault": ("ada", {"ada"}, 110),
    "joint": ("ada", {"ada", "ben"}, 50),
    "diary": ("ben", {"ben"}, 55),
    "town": ("ben", {"ada", "ben"}, 15),
}


@dataclass
class Issue:
    repository: str
    author: str
    state: str
    bug: bool


async def post(http, user, path, **body):
    return (await http.post(path, json=body, auth=(user, PASSWORD))).raise_for_status().json()


async def fill(http):
    """The tokens, and the issues that were made."""
    dice, issues, tokens = random.Random(3), [], {}
    for user in ("ada", "ben"):
        tokens[user] = (await post(http, user, f"/users/{user}/tokens", name="test", scopes=["all"]))["sha1"]

    async def send(user, method, path, **body):
        reply = await http.request(
            method, path, json=body, headers={"Authorization": f"token {tokens[user]}"}
        )
        return reply.raise_for_status().json() if reply.content else reply.raise_for_status()

    for name, (owner, readers, count) in REPOSITORIES.items():
        await send(owner, "POST", "/user/repos", name=name, private=name != "town", auto_init=name == "town")
        at = f"/repos/{owner}/{name}"
        for other in readers - {owner}:
            await send(owner, "PUT", f"{at}/collaborators/{other}", permission="write")
        label = await send(owner, "POST", f"{at}/labels", name="bug", color="#ff0000")
        await send(owner, "POST", f"{at}/milestones", title="First", state="closed")
        for number in range(count):
            issue = Issue(
                name,
                dice.choice(sorted(readers)),
                dice.choice(["open", "open", "closed"]),
                dice.random() < 0.3,
            )
            body = {
                "title": f"Issue {number}",
                "closed": issue.state == "closed",
                "labels": [label["id"]] * issue.bug,
            }
            await send(issue.author, "POST", f"{at}/issues", **body)
            issues.append(issue)
    await send("ben", "POST", "/repos/ben/town/contents/a.txt", content="YQ==", new_branch="change")
    await send("ben", "POST", "/repos/ben/town/pulls", title="No issue", head="change", base="main")
    return tokens, issues, send


async def test_counts_and_groupings_equal_the_truth_for_each_user():
    async with (
        running_gitea(free_port(), logins=("root", "ada", "ben")) as url,
        httpx.AsyncClient(base_url=f"{url}/api/v1", trust_env=False, timeout=60) as http,
        connected(
            source="openapi",
            app_url=f"{url}/api/v1",
            openapi_url=f"{url}/swagger.v1.json",
            openapi_me_path="/user",
        ) as gitea,
    ):
        tokens, issues, send = await fill(http)
        for user, token in tokens.items():
            await compare(gitea, token, [each for each in issues if user in REPOSITORIES[each.repository][1]])

        report = Report(print)
        await check(report, gitea.settings, Registry(), [tokens["ada"]])
        assert [fault for fault in report.faults if "issues" in fault or "token" in fault] == []

        ben = await gitea.source.verify(tokens["ben"])
        read_log = ReadLog(gitea.source)
        await read_log.tables_for(ben).read("issues", ["title"], (), part=False)
        [note] = read_log.notes()
        assert await ReadLog(gitea.source).confirms(ben, note)
        await send("ada", "DELETE", "/repos/ada/joint/collaborators/ben")
        assert not await ReadLog(gitea.source).confirms(ben, note)


async def compare(gitea, token, seen):
    async def grouped(table, *keys, **more):
        step = {"from": table, "group": list(keys), "select": [*keys, "n"], "measures": [COUNT]} | more
        rows = (await gitea.run(step, token=token)).rows
        return {row[: len(keys)]: row[len(keys)] for row in rows}

    still_open = [each for each in seen if each.state == "open"]
    names = {each.repository for each in seen}
    assert await gitea.count("issues", token=token) == len(still_open)
    assert await gitea.count("issues", where("state", "eq", "closed"), token=token) == len(seen) - len(
        still_open
    )
    for table in ("issues", "repo_issues"):
        assert await grouped(
            table, "repositories.name", "user_login", "state", lift=[f"{table}.state"]
        ) == Counter((each.repository, each.author, each.state) for each in seen)
    assert await grouped("issue_labels", "name") == {("bug",): sum(each.bug for each in still_open)}
    assert await grouped("repositories", "private") == Counter((name != "town",) for name in names)
    assert await gitea.count("milestones", lift=["milestones.state"], token=token) == len(names)
    assert await gitea.count("pull_requests", token=token) == 1
    named = await gitea.count("issues", where("repositories.name", "named", "Joint"), token=token)
    assert named == sum(each.repository == "joint" for each in still_open)
    with pytest.raises(NotAvailable):
        await gitea.count("admin_users", token=token)
