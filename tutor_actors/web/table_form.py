"""The form in a preview with which a learner says how to read a table. `templates/uploads.html` has its fields."""

from msgspec.structs import replace

from tutor_actors.exchange.courses.table_options import TableOptions, TableReport
from tutor_actors.web.pages import Form

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "pipe"}
MAX_SEPARATOR = 20


def shown(report: TableReport) -> dict[str, str]:
    chosen = report.chosen
    front, back, *extras = *chosen.columns, 0, 0
    fields = {"front": str(front), "back": str(back), "separator": SEPARATORS.get(chosen.separator, "other")}
    fields["other"] = chosen.separator if fields["separator"] == "other" else ""
    ticked = {"header": chosen.header, "both": chosen.both_directions} | {f"extra{each}": each for each in extras}
    return fields | {name: "on" for name, is_on in ticked.items() if is_on}


def _columns(form: Form, report: TableReport) -> tuple[int, ...]:
    numbers = {str(each): each for each in range(1, len(report.titles) + 1)}
    sides = [numbers.get(form.get(side, ""), 0) for side in ("front", "back")]
    return (*sides, *(each for each in numbers.values() if form.get(f"extra{each}") and each not in sides))


def _separator(form: Form, before: Form) -> str:
    other, named = form.get("other", "")[:MAX_SEPARATOR], {name: text for text, name in SEPARATORS.items()}
    return other if other and other != before["other"] else named.get(form.get("separator", ""), other)


def options_from(form: Form, report: TableReport, said: TableOptions) -> TableOptions:
    """What they left as it was stays as it was `said`, so the reader may choose it afresh."""
    if "front" not in form:
        return said
    before, options = shown(report), replace(said, both_directions=bool(form.get("both")))
    if bool(form.get("header")) != bool(report.chosen.header):
        options = replace(options, header=bool(form.get("header")))
    if "separator" in form and (separator := _separator(form, before)) != report.chosen.separator:
        return replace(options, separator=separator, columns=())
    if (columns := _columns(form, report)) != _columns(before, report):
        options = replace(options, columns=columns)
    return options
