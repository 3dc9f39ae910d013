"""The public API is what `public_names.txt` lists, and plug-ins use nothing else."""

import ast
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PUBLIC = (
    "fidara_core",
    "fidara_core.catalogue",
    "fidara_core.catalogue.sql",
    "fidara_core.ir",
    "fidara_core.sources",
    "fidara_core.testing",
    "fidara_core.text",
)
TOOLS = (
    "fidara_tools.editing",
    "fidara_tools.export",
    "fidara_tools.followups",
    "fidara_tools.from_sql",
    "fidara_tools.isolation",
    "fidara_tools.offered",
    "fidara_tools.openapi",
    "fidara_tools.periods",
    "fidara_tools.planning",
    "fidara_tools.quoting",
    "fidara_tools.suggestions",
)
PINNED = Path(__file__).with_name("public_names.txt").read_text(encoding="utf-8").split()


def imported(path, packages):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (name for name in names if name.partition(".")[0] in packages)


def test_the_public_names_are_the_pinned_ones():
    """Adding a name is a promise. Taking one away needs a new `API_VERSION`."""
    exported = [f"{module}.{name}" for module in (*PUBLIC, *TOOLS) for name in import_module(module).__all__]
    assert set(exported) == set(PINNED)
    for name in exported:
        module, _, attribute = name.rpartition(".")
        assert hasattr(import_module(module), attribute), name


def test_the_package_says_that_it_is_typed():
    assert (files("fidara_core") / "py.typed").is_file()


@pytest.mark.parametrize("folder", ["fidara_agents_builtin", "fidara_tools", "plugins_example"])
def test_plug_ins_import_only_public_names(folder):
    packages = {"fidara_core", "fidara_tools", "fidara_web"} - {folder}
    used = {
        (str(path.relative_to(ROOT)), name)
        for path in (ROOT / folder).rglob("*.py")
        for name in imported(path, packages)
    }
    assert used
    assert sorted(use for use in used if use[1] not in (*PINNED, *PUBLIC)) == []
