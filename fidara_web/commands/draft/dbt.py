"""Descriptions and metrics from a dbt project's YAML. What cannot be carried over whole is skipped, and noted."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from fidara_core.catalogue.model import Catalogue
from fidara_core.errors import StartupError
from fidara_core.ir.lookup import spelt
from fidara_core.text import read_yaml
from fidara_web.commands.draft.document import Draft

AGGREGATES = {
    "sum": "SUM({})",
    "min": "MIN({})",
    "max": "MAX({})",
    "average": "AVG({})",
    "median": "MEDIAN({})",
    "count": "COUNT({})",
    "count_distinct": "COUNT(DISTINCT {})",
    "sum_boolean": "SUM(CASE WHEN {} THEN 1 ELSE 0 END)",
}
# Other people's packages, and what dbt has built.
NOT_SOURCES = {"dbt_packages", "target", ".venv", "venv"}
EVIDENCE = "from dbt"


class Named(BaseModel):
    """A column, a dimension or a measure."""

    name: str
    description: str | None = None
    expr: str | int | None = None
    agg: str = ""
    agg_time_dimension: str | None = None
    non_additive_dimension: Any = None


class Model(Named):
    """A model or a semantic model."""

    model: str = ""
    defaults: dict[str, Any] | None = None
    columns: list[Named] | None = None
    dimensions: list[Named] | None = None
    measures: list[Named] | None = None
    metrics: Any = None


class Metric(Named):
    label: str | None = None
    type: str = ""
    type_params: dict[str, Any] = {}
    filter: Any = None


class Project(BaseModel):
    models: list[Model] = []
    semantic_models: list[Model] = []
    metrics: list[Metric] = []


class Skipped(Exception):
    """The reason why a metric is not carried over."""


def read_project(path: Path, draft: Draft) -> Project:
    """`path` is one YAML file, or a folder of them."""
    inside = (file for file in path.rglob("*.y*ml") if NOT_SOURCES.isdisjoint(file.relative_to(path).parts))
    project, files = Project(), sorted(inside) if path.is_dir() else [path]
    if not files or not path.exists():
        raise StartupError(f"--dbt: there is no YAML at {path}.")
    for file in (file for file in files if file.name != "dbt_project.yml"):
        try:
            part = Project.model_validate(read_yaml(file) or {})
        except (StartupError, ValidationError):
            draft.notes.append(f"Skipped {file.name}: it cannot be read as dbt's YAML.")
            continue
        project.models += part.models
        project.semantic_models += part.semantic_models
        project.metrics += part.metrics
    return project


def take_project(draft: Draft, project: Project, catalogue: Catalogue) -> None:
    measures: dict[str, tuple[str, Model, Named]] = {}
    for model in (*project.models, *project.semantic_models):
        name = ref[1] if (ref := re.search(r"""['"]([^'"]+)['"]\s*\)""", model.model)) else model.name
        if (table := spelt(catalogue.tables, name)) is None:
            draft.notes.append(f"Skipped dbt's model {model.name}: the catalogue has no table {name}.")
            continue
        if model.metrics:
            draft.notes.append(
                f"Skipped the metrics inside dbt's model {model.name}: only top-level ones are read."
            )
        if model.description:
            draft.guess(("tables", table, "description"), " ".join(model.description.split()), EVIDENCE)
        for each in (model.columns or []) + (model.dimensions or []):
            if each.description and (column := spelt(catalogue.tables[table].columns, _expr(each))):
                draft.guess(
                    ("tables", table, "columns", column), {"note": each.description.strip()}, EVIDENCE
                )
        measures |= {measure.name: (table, model, measure) for measure in model.measures or ()}
    metrics = {metric.name: metric for metric in project.metrics}
    for metric in metrics.values():
        try:
            definition = _definition(metric, metrics, measures, ())
        except Skipped as reason:
            draft.notes.append(f"Skipped dbt's metric {metric.name}: {reason}.")
            continue
        wording = {"label": metric.label, "description": metric.description}
        draft.guesses.pop(("metrics", metric.name), None)
        draft.guess(("metrics", metric.name), definition | {k: v for k, v in wording.items() if v}, EVIDENCE)


def _expr(named: Named) -> str:
    return named.name if named.expr is None else str(named.expr)


def _plain_name(given: Any) -> str:
    """Of a measure or a metric that another one uses."""
    if isinstance(given, dict) and (
        more := sorted(given.keys() - {"name", "fill_nulls_with", "join_to_timespine"})
    ):
        raise Skipped(f"it uses {', '.join(more)}")
    return str(given.get("name") if isinstance(given, dict) else given)


def _definition(
    metric: Metric,
    metrics: dict[str, Metric],
    measures: dict[str, tuple[str, Model, Named]],
    users: tuple[str, ...],
) -> dict[str, Any]:
    params = metric.type_params
    if metric.filter:
        raise Skipped(f"{metric.name} has a filter")
    if metric.type == "simple":
        if (name := _plain_name(params.get("measure"))) not in measures:
            raise Skipped(f"its measure {name} is on no table of the catalogue")
        return _aggregate(*measures[name])
    if metric.type not in ("ratio", "derived"):
        raise Skipped(f"{metric.name} is of the type {metric.type or 'none'}")
    used = params.get("metrics") or [params.get("numerator"), params.get("denominator")]
    names = [_plain_name(each) for each in used]
    if missing := [name for name in names if name not in metrics or name in users]:
        raise Skipped(f"it is built on {missing[0]}, which is no metric, or is built on it")
    first, *_ = [_definition(metrics[name], metrics, measures, (*users, metric.name)) for name in names]
    return {
        "table": first["table"],
        "sql": " / ".join(names) if metric.type == "ratio" else str(params.get("expr")),
    }


def _aggregate(table: str, model: Model, measure: Named) -> dict[str, Any]:
    if measure.non_additive_dimension or measure.agg.lower() not in AGGREGATES:
        raise Skipped(f"its measure {measure.name} is no plain aggregate")
    dated_by = measure.agg_time_dimension or (model.defaults or {}).get("agg_time_dimension")
    dates = [_expr(dimension) for dimension in model.dimensions or () if dimension.name == dated_by]
    sql = AGGREGATES[measure.agg.lower()].format(_expr(measure))
    return {"table": table, "sql": sql} | ({"date": dates[0]} if dates else {})
