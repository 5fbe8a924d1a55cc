"""Writes the workbooks here, with openpyxl and XlsxWriter. Run it in this folder."""
from datetime import date, datetime, time

import openpyxl
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

# The values of types.csv.
HEADER: list[object] = ["id", "name", "amount", "day", "moment", "clock", "flag"]
ROWS: list[list[object]] = [
    [1, "Zoë & <b>", 1234.5678, date(2024, 2, 29), datetime(2024, 1, 2, 3, 4, 5), time(13, 0, 1), True],
    [2, " two\nlines", -0.1, date(1999, 12, 31), datetime(2024, 1, 2), time(0), False],
    [3, "007", 1e-7, None, datetime(2024, 1, 2, 23, 59, 59, 500000), None, None],
]


def report() -> None:
    """A second sheet, with a merged title, empty rows, ISO dates and rich text, away from A1."""
    book = openpyxl.Workbook(iso_dates=True)
    book.active.append(["Prepared by Finance"])
    sheet = book.create_sheet("Ledger")
    rows: list[list[object]] = [["Ledger"], ["As of", date(2024, 3, 1)], [], HEADER, ROWS[0], [], *ROWS[1:]]
    for row in rows:
        sheet.append([None, *row])
    sheet.merge_cells("B1:H1")
    sheet["C5"] = CellRichText("Zo", TextBlock(InlineFont(b=True), "ë & <b>"))
    book.save("report.xlsx")


def formatted(name: str, **options: bool) -> None:
    """Formulas with their results, and formats that hide digits, seconds or the century."""
    codes = {0: "0000", 2: '#,##0.00 "days";[Red]-0.0', 3: "d-mmm-yy", 4: "m/d/yyyy h:mm AM/PM", 5: "h:mm"}
    with xlsxwriter.Workbook(name, options) as book:
        sheet = book.add_worksheet()
        formats = {column: book.add_format({"num_format": code}) for column, code in codes.items()}
        sheet.write_row(0, 0, HEADER)
        for number, row in enumerate(ROWS, 1):
            for column, value in enumerate(row):
                if column == 2:
                    sheet.write_formula(number, column, f"={value}", formats[column], value)
                else:
                    sheet.write(number, column, value, formats.get(column))


def placeholder() -> None:
    """A formula whose result was left as 0."""
    with xlsxwriter.Workbook("placeholder.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "amount"])
        sheet.write_row(1, 0, [1, "=1+1"])


report()
formatted("shared-strings.xlsx")
formatted("inline-1904.xlsx", constant_memory=True, date_1904=True)
placeholder()
