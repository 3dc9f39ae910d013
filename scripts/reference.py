"""Writes docs/reference.md from the signatures and docstrings of the public names.

It reads the source and imports nothing, so that a signature is shown as it was written.
"""

import ast
import copy
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, zip_longest
from pathlib import Path
from textwrap import indent

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "reference.md"
PUBLIC_NAMES = ROOT / "tests" / "plugins" / "public_names.txt"
WIDTH = 110
OPENING = """# Reference

Look up a name that a plug-in may import. [Plug-ins](plugins.md) shows how they fit together.

```python
from fidara_core import Agent, Reply
from fidara_core.ir import parse_plan
```

`make reference` generates this page from the code.
"""
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Definition:
    """The statement that defines a name, or the module of that name, with its docstring."""

    node: ast.stmt | ast.Module
    docstring: str


def public_names() -> list[tuple[str, str]]:
    """Each as its module and its name there."""
    names = [line.rpartition(".")[::2] for line in PUBLIC_NAMES.read_text(encoding="utf-8").split()]
    return sorted(names, key=lambda pair: (pair[0], pair[1].lower(), pair[1]))


@cache
def _parsed(module: str) -> ast.Module:
    path = ROOT.joinpath(*module.split("."))
    return ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes())


def _assigned(node: ast.stmt) -> str | None:
    if isinstance(node, ast.AnnAssign):
        return ast.unparse(node.target)
    return ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else None


def _docstring(node: ast.stmt | None) -> str:
    """The text of a statement that is only a string. After an assignment, it describes the value."""
    return ast.get_docstring(ast.Module([node] if node else [], [])) or ""


def find(module: str, name: str) -> Definition:
    """Follows imports to where the name is defined."""
    if not ROOT.joinpath(*module.split("."), name, "__init__.py").is_file():
        body = _parsed(module).body
        for node, following in zip_longest(body, body[1:]):
            if isinstance(node, ast.ClassDef | Function) and node.name == name:
                return Definition(node, ast.get_docstring(node) or "")
            if _assigned(node) == name:
                return Definition(node, _docstring(following))
        for node in ast.walk(_parsed(module)):
            if isinstance(node, ast.ImportFrom) and node.module:
                for alias in node.names:
                    if (alias.asname or alias.name) == name:
                        return find(node.module, alias.name)
        raise LookupError(f"{module} neither defines nor imports {name}")
    package = _parsed(f"{module}.{name}")
    return Definition(package, ast.get_docstring(package) or "")


def _signature(node: Function, margin: str = "") -> Iterator[str]:
    for decorator in map(ast.unparse, node.decorator_list):
        if not decorator.startswith(("cache", "lru_cache")) or decorator == "cached_property":
            yield f"{margin}@{decorator}"
    keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    yield f"{margin}{keyword} {node.name}({ast.unparse(node.args)}){returns}:"


def _is_public(name: str) -> bool:
    return name in ("__init__", "__call__") or not (name.startswith("_") or name == "model_config")


def _class(node: ast.ClassDef) -> Iterator[str]:
    heading = copy.copy(node)
    heading.body = []
    yield ast.unparse(heading)
    for member in node.body:
        if isinstance(member, Function) and _is_public(member.name):
            yield from _signature(member, "    ")
            text = ast.get_docstring(member)
            yield indent(f'"""{text}"""' if text else "...", " " * 8)
        elif (name := _assigned(member)) and _is_public(name):
            yield f"    {ast.unparse(member)}"


def _declaration(node: ast.stmt | ast.Module) -> Iterator[str]:
    if isinstance(node, ast.ClassDef):
        heading, *members = _class(node)
        yield from (heading, *(members or ["    ..."]))
    elif isinstance(node, Function):
        yield from (*_signature(node), "    ...")
    elif not isinstance(node, ast.Module):
        statement = ast.unparse(node)
        is_short = len(statement) <= WIDTH or "= Literal[" in statement
        yield statement if is_short else f"{statement.partition(' = ')[0]} = ..."


def reference() -> str:
    modules = {
        module: [name for _, name in pairs] for module, pairs in groupby(public_names(), lambda p: p[0])
    }
    blocks = [OPENING, "".join(f"- [`{each}`](#{each.replace('.', '')})\n" for each in modules)]
    for module, names in modules.items():
        summary = (ast.get_docstring(_parsed(module)) or "").partition("\n\n")[0]
        blocks += [f"## {module}\n", f"{summary}\n"]
        for name in names:
            found = find(module, name)
            blocks += [f"### `{name}`\n", f"{found.docstring}\n"]
            if code := "\n".join(_declaration(found.node)):
                blocks.append(f"```python\n{code}\n```\n")
    return _formatted("\n".join(blocks))


def _formatted(page: str) -> str:
    """`make lint` checks the code in Markdown too."""
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(PAGE)]
    return subprocess.check_output(command, input=page, encoding="utf-8")


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
