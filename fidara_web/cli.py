"""The `fidara` command. Each subcommand imports its own parts, so that `--help` is quick."""

import asyncio
import logging
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from fidara_core.api.tool import Command
from fidara_core.errors import FidaraError
from fidara_core.registry import Registry, load_registry
from fidara_core.settings import Settings, read_section, read_values, report_unknown
from fidara_web.commands import plugins, upkeep

SANDBOX_PORT = 8036


def main(argv: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    try:
        # Only this setting is read here, so that a fault in another does not stand in the way of --help.
        chosen = {name: value for name, value in read_values().items() if name == "DISABLED_PLUGINS"}
        parser = _parser(load_registry(read_section(Settings, chosen).disabled_plugins))
        arguments = parser.parse_args(_tokens_attached(sys.argv[1:] if argv is None else argv))
        if arguments.command is None:
            parser.print_help()
            return 2
        code: int = asyncio.run(arguments.command.run(arguments))
        sys.stdout.flush()
    except FidaraError as error:
        print(f"fidara: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would fail again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return code


def _tokens_attached(argv: Sequence[str]) -> list[str]:
    """A token may start with a dash, and would then be taken for an option."""
    words = iter(argv)
    return [f"{word}={next(words, '')}" if word == "--token" else word for word in words]


def _parser(registry: Registry) -> ArgumentParser:
    parser = ArgumentParser(prog="fidara", description="A chat over your app's data.")
    parser.add_argument("--version", action="version", version=f"fidara {version('fidara')}")
    parser.set_defaults(command=None)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (
        Command("serve", "Serve the API and the chat screen.", lambda parser: None, _serve),
        Command("demo", "Try Fidara on a sample company or on your own database.", _demo_arguments, _demo),
        Command("check", "Test the configured app and model.", _check_arguments, partial(_check, registry)),
        Command("draft", "Print a first overlay for the configured app.", _draft_arguments, _draft),
        Command("openapi", "Show the tables inferred from the API's document.", _openapi_arguments, _openapi),
        Command(
            "plugins", "List the installed plug-ins.", plugins.add_arguments, partial(plugins.run, registry)
        ),
        *upkeep.COMMANDS,
        *(installed.item for installed in registry.commands.values()),
    ):
        subparser = subparsers.add_parser(
            command.name, help=command.description, description=command.description
        )
        command.add_arguments(subparser)
        subparser.set_defaults(command=command)
    return parser


async def _serve(arguments: Namespace) -> int:
    from fidara_tools.openapi import SOURCES
    from fidara_web.server import serve

    return await serve(SOURCES)


def _demo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--database", metavar="FILE_OR_URL", help="a SQLite file, or a postgresql:// or mysql:// address"
    )
    parser.add_argument(
        "--sandbox-port",
        type=_port,
        default=SANDBOX_PORT,
        metavar="PORT",
        help="the host page's port (default: %(default)s); FIDARA_PORT sets the chat's",
    )


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError("a port is a number up to 65535")
    return int(text)


async def _demo(arguments: Namespace) -> int:
    from fidara_web.commands.demo import demo

    return await demo(arguments.database, arguments.sandbox_port)


def _check_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--token", action="append", required=True, help="a user's token; give two to compare what they see"
    )


async def _check(registry: Registry, arguments: Namespace) -> int:
    from fidara_web.commands.check.report import Report
    from fidara_web.commands.check.run import check

    values = read_values()
    report_unknown(values, [Settings, *registry.sections])
    _silence_logs()
    return await check(Report(), read_section(Settings, values), registry, arguments.token)


def _draft_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--token", required=True, help="a user's token; only what they may read is looked at")
    add("--accept", action="store_true", help="print the guesses accepted, not commented out")
    add("--values", action="store_true", help="copy the values of columns that have only a few into notes")
    add(
        "--dbt",
        type=Path,
        metavar="PATH",
        help="take descriptions and metrics from dbt's YAML file or folder",
    )


async def _draft(arguments: Namespace) -> int:
    from fidara_tools.openapi import SOURCES
    from fidara_web.commands.draft.run import write_draft

    _silence_logs()
    settings = read_section(Settings, read_values())
    draft = await write_draft(
        settings, SOURCES, arguments.token, with_values=arguments.values, dbt=arguments.dbt
    )
    print(draft.as_yaml(accepted=arguments.accept))
    return 0


def _silence_logs() -> None:
    """For a command whose output says all that the log would."""
    for name in ("fidara_core", "fidara_tools"):
        logging.getLogger(name).setLevel(logging.CRITICAL)


def _openapi_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tables", nargs="*", metavar="TABLE", help="show just these, with their columns")


async def _openapi(arguments: Namespace) -> int:
    from fidara_tools.openapi import describe, read_api

    _silence_logs()
    print(*describe(await read_api(read_section(Settings, read_values())), arguments.tables), sep="\n")
    return 0
