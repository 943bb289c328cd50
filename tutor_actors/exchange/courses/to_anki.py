"""Writing a course as text that Anki imports, with a card for each question."""

import csv
import html
import io
from collections.abc import Iterator
from urllib.parse import quote

from tutor_actors.exchange.courses.siblings import TAG
from tutor_actors.marking import choice, keys, templates
from tutor_actors.model.questions import Question
from tutor_actors.teaching.graph.syllabus import Entry, Syllabus

_HEAD = "#separator:tab\n#html:true\n#deck column:3\n"


def _sides(question: Question) -> tuple[str, str]:
    if question.variables:  # a card cannot vary
        question = templates.instance(question, templates.samples(question)[-1])
    options = choice.ordered(question.options, question.text) if question.options else ()
    answer = "\n".join(question.rubric) if not question.key else keys.shown(question)
    prompts = (
        f"{place}. {each.text or ' / '.join(choice.ordered(each.options, question.text))}"
        for place, each in enumerate(question.parts, 1)
        if each.text or each.options
    )
    front = "\n".join([question.text, *prompts, *(f"• {each}" for each in options)])
    return front, f"{answer}\n{question.explanation}".strip()


def cards_of(entry: Entry) -> Iterator[tuple[str, str]]:
    """A concept with no question is asked by its name, if it has a summary to be the answer."""
    yield from map(_sides, entry.questions)
    if entry.summary and not entry.questions:
        yield entry.name, entry.summary


def as_anki_text(syllabus: Syllabus) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n")
    tagged = any(entry.note for entry in syllabus.entries)
    for entry in syllabus.entries:
        tags = [entry.note and TAG + quote(entry.note)] * tagged
        deck = "::".join(filter(None, (syllabus.name, entry.heading)))
        for sides in cards_of(entry):
            writer.writerow([*(html.escape(side, quote=False).replace("\n", "<br>") for side in sides), deck, *tags])
    return _HEAD + "#tags column:4\n" * tagged + text.getvalue()
