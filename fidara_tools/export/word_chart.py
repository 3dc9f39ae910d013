"""A chart of Word's own, which holds its values itself. python-docx has no call for one."""

from collections.abc import Sequence
from xml.sax.saxutils import escape, quoteattr

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm

from fidara_tools.export.charts import Chart, Series
from fidara_tools.export.excel_formats import number_format

_FONT = '<a:defRPr sz="850"><a:latin typeface="Calibri"/></a:defRPr>'
_TEXT = f"<c:txPr><a:bodyPr/><a:p><a:pPr>{_FONT}</a:pPr></a:p></c:txPr>"


def add_chart(document: Document, chart: Chart, width_in_twips: int) -> None:
    package = document.part.package
    assert package is not None
    name = package.next_partname("/word/charts/chart%d.xml")
    part = Part(name, CONTENT_TYPE.DML_CHART, _chart_space(chart).encode(), package)
    link, id = document.part.relate_to(part, RELATIONSHIP_TYPE.CHART), document.part.next_id
    tall = 2.2 + len(chart.labels) * (0.3 + 0.2 * len(chart.series)) if chart.sideways else 6.5
    drawing = (
        f"<w:drawing {nsdecls('w', 'wp', 'a', 'c', 'r')}><wp:inline>"
        f'<wp:extent cx="{width_in_twips * 635}" cy="{Cm(min(tall, 20))}"/><wp:docPr id="{id}" name="Chart {id}"/>'
        '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
        f'<c:chart r:id="{link}"/></a:graphicData></a:graphic></wp:inline></w:drawing>'
    )
    document.add_paragraph().add_run()._r.append(parse_xml(drawing))


def _chart_space(chart: Chart) -> str:
    lying = chart.sideways
    series = "".join(_series(chart, number, each) for number, each in enumerate(chart.series))
    axes = '<c:axId val="1"/><c:axId val="2"/>'
    if chart.as_lines:
        plot = f'<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>{series}{axes}</c:lineChart>'
    else:
        grouping, overlap = ("stacked", 100) if chart.stacked else ("clustered", 0)
        plot = (
            f'<c:barChart><c:barDir val="{"bar" if lying else "col"}"/><c:grouping val="{grouping}"/>'
            f'<c:varyColors val="0"/>{series}<c:gapWidth val="70"/><c:overlap val="{overlap}"/>{axes}</c:barChart>'
        )
    pattern = quoteattr(number_format(chart.tick_style, chart.table.locale))
    return (
        f'<c:chartSpace {nsdecls("c", "a")}><c:roundedCorners val="0"/><c:chart><c:autoTitleDeleted val="1"/>'
        f'<c:plotArea>{plot}<c:catAx><c:axId val="1"/>'
        f'<c:scaling><c:orientation val="{"maxMin" if lying else "minMax"}"/></c:scaling><c:delete val="0"/>'
        f'<c:axPos val="{"l" if lying else "b"}"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/>'
        '<c:tickLblPos val="low"/><c:crossAx val="2"/></c:catAx>'
        f'<c:valAx><c:axId val="2"/><c:scaling/><c:delete val="0"/><c:axPos val="{"b" if lying else "l"}"/>'
        f"<c:majorGridlines><c:spPr><a:ln>{_fill('E5E7EB')}</a:ln></c:spPr></c:majorGridlines>"
        f'<c:numFmt formatCode={pattern} sourceLinked="0"/><c:majorTickMark val="none"/>'
        '<c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/><c:crossAx val="1"/>'
        '<c:crossBetween val="between"/></c:valAx></c:plotArea>'
        '<c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend><c:dispBlanksAs val="gap"/></c:chart>'
        f"<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{_TEXT}</c:chartSpace>"
    )


def _series(chart: Chart, number: int, series: Series) -> str:
    label, values, fill = series.name, series.values, _fill(series.colour)
    look, end = f'<c:spPr>{fill}</c:spPr><c:invertIfNegative val="0"/>', ""
    if chart.as_lines:
        look = f'<c:spPr><a:ln w="22225">{fill}</a:ln></c:spPr><c:marker><c:symbol val="none"/></c:marker>'
        end = '<c:smooth val="0"/>'
    return (
        f'<c:ser><c:idx val="{number}"/><c:order val="{number}"/><c:tx><c:v>{escape(label)}</c:v></c:tx>{look}'
        f"<c:cat><c:strLit>{_points(chart.labels)}</c:strLit></c:cat>"
        f"<c:val><c:numLit>{_points(values)}</c:numLit></c:val>{end}</c:ser>"
    )


def _points(values: Sequence[object]) -> str:
    return f'<c:ptCount val="{len(values)}"/>' + "".join(
        f'<c:pt idx="{place}"><c:v>{escape(str(value))}</c:v></c:pt>'
        for place, value in enumerate(values)
        if value is not None
    )


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'
