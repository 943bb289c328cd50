"""A course as its author sees it, by names and not ids, and how that becomes a version of one learner's course."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

from tutor_actors.model.course import KEEP_FORMER_NAMES, SLICE, Course, version_of
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.names import fold
from tutor_actors.model.questions import StockQuestion
from tutor_actors.model.records import Concept, Kind, Revision, Source
from tutor_actors.model.stored import revisions
from tutor_actors.teaching.mastery.review_logs import Review


class Entry(Struct, frozen=True, gc=False):
    """One concept. `requires` holds the exact names of other entries."""

    name: str
    requires: tuple[str, ...] = ()
    heading: str = ""
    summary: str = ""
    kind: Kind = "skill"
    questions: tuple[StockQuestion, ...] = ()
    notes: tuple[str, ...] = ()  # passages, without the heading that names the concept
    formerly: tuple[str, ...] = ()
    reviews: Sequence[Review] = ()


class Syllabus(Struct, frozen=True):
    """Whoever makes one has checked it: its names are distinct, it has no cycle, and it is within the limits."""

    name: str
    entries: tuple[Entry, ...]
    goal: str = ""
    framings: dict[str, str] = {}
    notes: tuple[str, ...] = ()  # the passages that belong to no concept
    sources: tuple[Source, ...] = ()

    def passages(self) -> tuple[str, ...]:
        """All its notes, as a course keeps them."""
        return (*self.notes, *(f"## {entry.name}\n{passage}" for entry in self.entries for passage in entry.notes))


def syllabus_of(enrolment: Enrolment) -> Syllabus:
    course, general = enrolment.course, []
    notes: dict[int, list[str]] = {}
    for passage in course.notes:
        heading, _, text = passage.partition("\n")
        name = heading.removeprefix("## ")
        owner = course.ids.get(name) or course.former_names.get(name, 0)
        if text and name != heading and owner in course.concepts:
            notes.setdefault(owner, []).append(text)
        else:
            general.append(passage)
    entries = tuple(
        Entry(
            each.name,
            tuple(course.names(each.requires)),
            each.heading,
            each.summary,
            each.kind,
            course.questions.get(key, ()),
            tuple(notes.get(key, ())),
        )
        for key, each in course.concepts.items()
    )
    goal = enrolment.goal
    return Syllabus(enrolment.name, entries, goal.text, dict(goal.framings), tuple(general), course.sources)


def _claims(enrolment: Enrolment, entries: Sequence[Entry]) -> Iterator[tuple[str, int]]:
    """Each name with an id that it may have had, the surest first."""
    course, retired = enrolment.course, enrolment.changes.retired
    yield from ((entry.name, course.ids[entry.name]) for entry in entries if entry.name in course.ids)
    unknown = [entry for entry in entries if entry.name not in course.ids]
    yield from ((entry.name, retired[entry.name].id) for entry in unknown if entry.name in retired)
    for entry in unknown:
        for name in (*entry.formerly, entry.name):
            spellings = (name,) if name in course.ids else course.ids.folded.get(fold(name), ())
            yield from ((entry.name, course.ids[each]) for each in spellings)
            if course.former_names.get(name) in course.concepts:
                yield entry.name, course.former_names[name]


def building(enrolment: Enrolment, syllabus: Syllabus) -> Iterator[Course]:
    """`course_for`, with a pause after each slice of the work. Only the last course that it yields is the new one.

    Progress goes by id, so giving each concept the id that it had is what keeps progress through an update.
    """
    old, entries = enrolment.course, syllabus.entries
    ids: dict[str, int] = {}
    taken: set[int] = set()
    claims = _claims(enrolment, entries) if old.concepts or enrolment.changes.retired else ()
    for place, (name, key) in enumerate(claims, 1):
        if name not in ids and key not in taken:
            ids[name] = key
            taken.add(key)
        if place % SLICE == 0:
            yield old
    ids.update(zip([e.name for e in entries if e.name not in ids], count(enrolment.changes.next_concept_id)))
    concepts, questions = [], {}
    for place, e in enumerate(entries, 1):
        requires = tuple([ids[need] for need in e.requires])
        concepts.append(Concept(ids[e.name], e.name, requires, e.heading, e.summary, e.kind))
        if e.questions:
            questions[ids[e.name]] = e.questions
        if place % SLICE == 0:
            yield old
    renamed = {was.name: new.id for new in concepts if (was := old.concepts.get(new.id)) and was.name != new.name}
    whole = Revision(
        concepts=tuple(concepts),
        notes=syllabus.passages() or old.notes,
        sources=syllabus.sources or old.sources,
        former_names=tuple((old.former_names | renamed).items())[-KEEP_FORMER_NAMES:],
        questions=questions,
    )
    if whole == old.whole():
        yield old
        return
    for body in revisions.encoding(whole):  # noqa: B007
        yield old
    yield from Course().building(version_of(body), whole)


def course_for(enrolment: Enrolment, syllabus: Syllabus) -> Course:
    """The enrolment's own notes and sources are kept only if the syllabus has none."""
    *_, course = building(enrolment, syllabus)
    return course
