"""A course as its author sees it, by names and not ids, and how that becomes a version of one learner's course."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

from tutor_actors.model.course import KEEP_FORMER_NAMES, Course
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.names import fold
from tutor_actors.model.questions import StockQuestion
from tutor_actors.model.records import Concept, Kind, Revision, Source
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


def _ids(enrolment: Enrolment, entries: Sequence[Entry]) -> dict[str, int]:
    """Progress goes by id, so this is what keeps it through an update."""
    known: dict[str, int] = {}
    taken: set[int] = set()
    for name, key in _claims(enrolment, entries):
        if name not in known and key not in taken:
            known[name] = key
            taken.add(key)
    fresh = count(enrolment.changes.next_concept_id)
    return {entry.name: known.get(entry.name) or next(fresh) for entry in entries}


def course_for(enrolment: Enrolment, syllabus: Syllabus) -> Course:
    """The enrolment's own notes and sources are kept only if the syllabus has none."""
    old, entries = enrolment.course, syllabus.entries
    ids = _ids(enrolment, entries)
    concepts = tuple(
        Concept(ids[e.name], e.name, tuple(ids[need] for need in e.requires), e.heading, e.summary, e.kind)
        for e in entries
    )
    renamed = {was.name: new.id for new in concepts if (was := old.concepts.get(new.id)) and was.name != new.name}
    whole = Revision(
        concepts=concepts,
        notes=syllabus.passages() or old.notes,
        sources=syllabus.sources or old.sources,
        former_names=tuple((old.former_names | renamed).items())[-KEEP_FORMER_NAMES:],
        questions={ids[entry.name]: entry.questions for entry in entries if entry.questions},
    )
    return old if whole == old.whole() else Course().revised(whole)
