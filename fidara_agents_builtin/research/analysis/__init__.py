"""Combines fetched results with one SELECT or a short program that a model wrote, far from everything else."""

from fidara_agents_builtin.research.analysis.child import AnalysisFailed, run_in_child
from fidara_agents_builtin.research.analysis.combine import Analysis, ColumnNote, analyse

__all__ = ["Analysis", "AnalysisFailed", "ColumnNote", "analyse", "run_in_child"]
