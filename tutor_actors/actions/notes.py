"""Saving research notes in a course."""

from collections.abc import Sequence

from tutor_actors.actions import lookup
from tutor_actors.actions.change import Change, giving
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import CourseRevised
from tutor_actors.model.records import Revision, Source
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph import notes
from tutor_actors.teaching.refusals import Refused

MAX_CHARACTERS = 100_000
MAX_SOURCES = 200


def save(ctx: Context, enrolment: Enrolment, text: str, sources: Sequence[Source]) -> Change[int]:
    """What the course already holds is skipped. The result is how many passages were added."""
    course, events = enrolment.course, lookup.focus(ctx, enrolment)
    saved = set(course.notes)
    passages = tuple(passage for passage in dict.fromkeys(notes.passages(text)) if passage not in saved)
    tidy = dict.fromkeys(Source(source.title.strip(), source.url.strip()) for source in sources)
    cited = tuple(source for source in tidy if source not in course.sources and (source.title or source.url))
    if sum(map(len, (*saved, *passages))) > MAX_CHARACTERS or len(course.sources) + len(cited) > MAX_SOURCES:
        raise Refused("too_many_notes", characters=MAX_CHARACTERS, sources=MAX_SOURCES)
    if passages or cited:
        events.append(CourseRevised(ctx.now, enrolment.id, course.revised(Revision(notes=passages, sources=cited))))
    return giving(len(passages), events)
