"""A report's files, as LibreOffice reads them."""

import asyncio
import shutil
from xml.etree import ElementTree

from attrmatch_shared.engine.timing import SECOND
from tests.support.service import Service

NAMES = ["Jan", "Jan", "May 5", "3 März", "=1+1", "007", "TRUE", "<r>&</r>", 'a;"b",c', "نور 7B"]
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
# The separator, quotes, UTF-8, the first line, no formats, the language, and then as Excel does:
# quotes do not make text, and dates are guessed.
CSV = "--infilter=CSV:{},34,76,1,,{},false,true"


async def opened(path, data, *options):
    """Its rows by their headings, with text as `str` and numbers as `float`."""
    program = shutil.which("soffice")
    assert program, "LibreOffice was not found. Put soffice on PATH."
    path.write_bytes(data)
    process = await asyncio.create_subprocess_exec(
        *(program, f"-env:UserInstallation={(path.parent / 'profile').as_uri()}", "--headless"),
        *(*options, "--convert-to", "fods", "--outdir", path.parent, path),
    )
    assert await process.wait() == 0
    rows = ElementTree.parse(path.with_suffix(".fods")).iter(f"{TABLE}table-row")
    heading, *rows = (list(cells_of(row)) for row in rows)
    return [dict(zip(heading, row, strict=False)) for row in rows if row[0]]


def cells_of(row):
    for cell in row:
        assert cell.get(f"{TABLE}formula") is None
        kind = cell.get(f"{OFFICE}value-type")
        assert kind in ("string", "float", None), kind
        text = "".join(cell.itertext()).strip()
        value = float(cell.get(f"{OFFICE}value")) if kind == "float" else text
        yield from [value] * int(cell.get(f"{TABLE}number-columns-repeated", 1))


async def test_names_stay_text_and_figures_are_numbers_in_each_file(tmp_path):
    async with Service(tmp_path) as service:
        host, *others = racers = await service.room(len(NAMES), mode="starter", goal=1)
        for racer, name in zip(racers, NAMES, strict=True):
            await racer.rename(name)
        await service.start_race(*racers)
        for racer in racers:
            service.skip(1300)
            await service.claim(racer)
        service.skip(SECOND)
        await host.until(lambda s: s.over)
        id_ = host.state.match.id
        paces = [round(each.tally.pace / 1000, 1) for each in (await host.report(id_)).racers]
        workbook, own = await host.report_xlsx(id_), await others[-1].report_xlsx(id_)
        files = {
            CSV.format(44, 1033): await host.report_csv(id_),
            CSV.format(59, 1031): await host.report_csv(id_, decimal_comma=True),
            CSV.format(59, 2055): await host.report_csv(id_, semicolons=True),  # de-CH
        }

    names = ["Jan", "Jan (2)", *NAMES[2:]]
    rows = await opened(tmp_path / "all.xlsx", workbook)
    assert [(row["Name"], row["Place"], row["Seconds a set"]) for row in rows] == list(
        zip(names, range(1, 11), paces, strict=True)
    )
    (row,) = await opened(tmp_path / "own.xlsx", own)
    assert (row["Name"], row["Place"], row["Sets"]) == (names[-1], "", 1)
    for options, data in files.items():
        read = await opened(tmp_path / "all.csv", data, options)
        assert [row | {"Name": row["Name"].removeprefix("'")} for row in read] == [
            {heading: row[heading] for heading in read[0]} for row in rows
        ]
