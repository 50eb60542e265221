"""A report as an Excel workbook."""

import io

from xlsxwriter import Workbook

from attrmatch_shared.protocol.reports import Report
from attrmatch_shared.records.spreadsheet import rows_of


def xlsx_of(report: Report) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Report")
        sheet.set_row(0, 48, workbook.add_format({"bold": True, "text_wrap": True}))
        sheet.set_column(0, 0, 26)
        sheet.freeze_panes(1, 1)
        for row, cells in enumerate(rows_of(report)):
            for column, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(row, column, cell)
                elif cell and cell.startswith("<r>"):  # The library would take it for its own XML.
                    sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
                elif cell:
                    sheet.write_string(row, column, cell)
    return file.getvalue()
