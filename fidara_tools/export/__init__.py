"""Exports of a stored answer, with every row."""

from fidara_tools.export.cells import Exported
from fidara_tools.export.page import print_page
from fidara_tools.export.report_parts import Printed, printed
from fidara_tools.export.svg import chart_svg
from fidara_tools.export.tools import excel_file

__all__ = ["Exported", "Printed", "chart_svg", "excel_file", "print_page", "printed"]
