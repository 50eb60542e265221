"""Rows as a download: an Excel workbook, or CSV."""

import asyncio
import io
from collections.abc import Iterable

from xlsxwriter import Workbook

from attrmatch_shared.protocol.progress import GetProgressCsv, GetProgressXlsx
from attrmatch_shared.protocol.reports import GetReportCsv, GetReportXlsx, ReportCsv, ReportXlsx
from attrmatch_shared.records.spreadsheet import Cell, csv_lines


async def spreadsheet(
    query: GetReportCsv | GetReportXlsx | GetProgressCsv | GetProgressXlsx,
    title: str,
    rows: Iterable[list[Cell]],
) -> ReportCsv | ReportXlsx:
    if isinstance(query, GetReportXlsx | GetProgressXlsx):
        return ReportXlsx(query.seq, await asyncio.to_thread(_xlsx_of, title, rows))
    lines = []
    for line in csv_lines(rows, decimal_comma=query.decimal_comma, semicolons=query.semicolons):
        lines.append(line)
        await asyncio.sleep(0)
    return ReportCsv(query.seq, "".join(lines))


def _xlsx_of(title: str, rows: Iterable[list[Cell]]) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(title)
        sheet.set_row(0, 48, workbook.add_format({"bold": True, "text_wrap": True}))
        sheet.set_column(0, 0, 26)
        sheet.freeze_panes(1, 1)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(row, column, cell)
                elif cell and cell.startswith("<r>"):  # The library would take it for its own XML.
                    sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
                elif cell:
                    sheet.write_string(row, column, cell)
    return file.getvalue()
