"""The smallest workbooks that Excel and LibreOffice open. Each takes its sheets' rows by name."""

import io
import zipfile
from html import escape

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LIST = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx_parts(sheets):
    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' * bool(value)
        return f'<c r="{address}"><v>{value}</v></c>'

    parts, names, links = {}, "", ""
    for number, (name, rows) in enumerate(sheets.items(), 1):
        cells = (
            "".join(cell(f"{chr(65 + at)}{line}", each) for at, each in enumerate(row))
            for line, row in enumerate(rows, 1)
        )
        data = "".join(f'<row r="{line}">{row}</row>' for line, row in enumerate(cells, 1))
        parts[f"xl/worksheets/sheet{number}.xml"] = f"<worksheet {MAIN}><sheetData>{data}</sheetData></worksheet>"
        names += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
        links += f'<Relationship Id="r{number}" Type="{LINKS}/worksheet" Target="worksheets/sheet{number}.xml"/>'
    return parts | {
        "_rels/.rels": LIST.format(f'<Relationship Id="r" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{LINKS}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": LIST.format(links),
    }  # fmt: skip


def ods_parts(sheets):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        filled = f"<table:table-cell office:value-type={kind}><text:p>{escape(str(value))}</text:p></table:table-cell>"
        return filled if value != "" else "<table:table-cell/>"

    rest = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    tables = ""
    for name, rows in sheets.items():
        data = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        tables += f'<table:table table:name="{name}">{data}{rest}</table:table>'
    spaces = " ".join(f'xmlns:{each}="{ODF}:{each}:1.0"' for each in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{ODF}:manifest:1.0"/>',
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }


PARTS = {".xlsx": xlsx_parts, ".ods": ods_parts}
