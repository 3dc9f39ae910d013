"""`fidara plugins`: what is installed, and how messages reach it."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from fidara_core.api.agent import Agent
from fidara_core.api.tool import Tool
from fidara_core.registry import Registry
from fidara_core.session.routing import Installed


def describe(registry: Registry) -> dict[str, Any]:
    def entry(installed: Installed[Agent] | Installed[Tool]) -> dict[str, Any]:
        return {
            "name": installed.item.name,
            "plugin": installed.plugin,
            "package": installed.package,
            "capabilities": sorted(installed.item.capabilities),
        }

    def reached_by(agent: Agent) -> dict[str, Any]:
        return {
            "route": agent.route,
            "roles": registry.roles_of(agent),
            "extensions": registry.extensions_of(agent),
            "switch": agent.switch is not None,
        }

    return {
        "agents": [entry(agent) | reached_by(agent.item) for agent in registry.agents.values()],
        "tools": [entry(tool) | {"callers": tool.item.callers} for tool in registry.tools.values()],
        "commands": [{"name": name, "package": each.package} for name, each in registry.commands.items()],
    }


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


async def run(registry: Registry, arguments: Namespace) -> int:
    described = describe(registry)
    if arguments.json:
        print(json.dumps(described, indent=2))
        return 0
    for kind, entries in described.items():
        rows = [[each["name"], each["package"], ", ".join(each.get("capabilities", ()))] for each in entries]
        _print_table(kind.capitalize(), rows)
    roles = {
        each["name"]: " ".join([*each["roles"], *each["extensions"], *["switch"] * each["switch"]])
        for each in described["agents"]
    }
    _print_table("Roles", [[name, held] for name, held in roles.items() if held])
    _print_table("Routing table", [[name, line] for name, line in registry.routes.items()])
    return 0


def _print_table(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    print(title, *(f"  {line}" for line in lines or ["none"]), "", sep="\n")
