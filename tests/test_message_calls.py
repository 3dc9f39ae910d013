"""A message is looked up only when it is said, so a wrong key or field would otherwise first fail for a user."""

import ast
from importlib import import_module
from pathlib import Path
from string import Formatter

from fidara_core import Messages

ROOT = Path(__file__).parents[1]


def calls_with_a_literal_key():
    for path in sorted(ROOT.glob("fidara_*/**/*.py")):
        if "node_modules" in path.parts or "migrations" in path.parts or path.stem == "__main__":
            continue
        for call in ast.walk(ast.parse(path.read_text())):
            match call:
                case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str(key)), *_]) if (
                    "say" in name
                ):
                    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
                    if isinstance(messages := getattr(module, name, None), Messages):
                        yield f"{path.relative_to(ROOT)}:{call.lineno}", messages, key, call.keywords


def test_every_message_that_is_said_exists_and_gets_its_fields():
    calls, faults = list(calls_with_a_literal_key()), []
    for place, messages, key, keywords in calls:
        given = {each.arg for each in keywords}
        text = messages._texts("en").get(key)
        forms = text.values() if isinstance(text, dict) else [text or ""]
        needed = {field for form in forms for _, field, _, _ in Formatter().parse(form) if field}
        if not text or (needed - given and None not in given):  # None stands for **fields.
            faults.append((place, key, needed - given))
    assert len(calls) > 500 and faults == []
