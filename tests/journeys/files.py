"""A course as the file that its author would upload."""

import csv
import io
import json


def _question(question):
    written = {"question": question.text, "check": question.check}
    written |= {"rubric": [question.key]} if question.check == "rubric" else {"key": question.key}
    written |= {"options": question.options} if question.options else {}
    return written | ({"variables": {"a": "12..49", "b": "3..9"}} if question.is_template else {})


def _questions(concept):
    return [_question(each) for each in concept.questions if each.in_file]


def _json(name, concepts):
    elements = [
        {"name": each.name, "kind": each.kind, "summary": each.summary, "notes": each.notes}
        | {"requires": [one.name for one in each.requires], "questions": _questions(each)}
        for each in concepts
    ]
    return json.dumps({"name": name, "elements": [{k: v for k, v in each.items() if v} for each in elements]})


def _markdown(name, concepts):
    lines = [f"# {name}"]
    for each in concepts:
        settings = {"Kind": each.kind, "Summary": each.summary, "Requires": ", ".join(x.name for x in each.requires)}
        lines += ["", f"## {each.name}", *(f"{key}: {value}" for key, value in settings.items() if value)]
        lines += ["", each.notes, "", "```tutor", json.dumps({"questions": _questions(each)}), "```"]
    return "\n".join(lines)


def _spreadsheet(name, concepts):
    rows = [(each.questions[0].text, each.questions[0].key, each.heading) for each in concepts]
    csv.writer(content := io.StringIO()).writerows([("question", "answer", "heading"), *rows])
    return content.getvalue()


def _anki_text(name, concepts):
    notes = (each.note or ("Basic", each.heading, each.name, each.questions[0].key) for each in concepts)
    head = ["#separator:tab", "#html:false", "#notetype column:1", "#deck column:2"]
    return "\n".join([*head, *map("\t".join, dict.fromkeys(notes))])


_WRITERS = {".json": _json, ".md": _markdown, ".csv": _spreadsheet, ".txt": _anki_text}


def file_of(course):
    """Its name and its content."""
    listed = [each for each in course.concepts if each.in_file]
    return course.name + course.suffix, course.content or _WRITERS[course.suffix](course.name, listed).encode()
