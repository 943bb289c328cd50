"""How a syllabus becomes the next version of a course, and what of the old version it lacks."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.model.course import EMPTY, KEEP_FORMER_NAMES, SLICE, Course, version_of
from tutor_actors.model.enrolment import Enrolment, Retired
from tutor_actors.model.names import fold
from tutor_actors.model.questions import MAX_QUESTIONS, identified
from tutor_actors.model.records import Concept, Revision
from tutor_actors.model.stored import revisions
from tutor_actors.refusals import Refused
from tutor_actors.teaching.graph.draft import check_size
from tutor_actors.teaching.graph.pairing import MAX_COMPARISONS, are_close, pairing, words
from tutor_actors.teaching.graph.passages import MAX_CHARACTERS, MAX_SOURCES, parts
from tutor_actors.teaching.graph.syllabus import Entry, Syllabus, syllabus_of


class Basis(Struct, frozen=True):
    """All that the next version depends on, so that it can be built outside the actor."""

    course: Course = EMPTY
    next_id: int = 1
    retired: dict[str, Retired] = {}
    studied: frozenset[int] = frozenset()  # the retired concepts that have progress

    @classmethod
    def of(cls, enrolment: Enrolment) -> Self:
        retired = dict(enrolment.changes.retired)
        studied = frozenset(each.id for each in retired.values() if each.progress)
        return cls(enrolment.course, enrolment.changes.next_concept_id, retired, studied)

    def is_of(self, enrolment: Enrolment) -> bool:
        return (self.course, self.next_id) == (enrolment.course, enrolment.changes.next_concept_id)


class Version(Struct):
    basis: Basis
    course: Course
    ids: dict[str, int] = {}  # by the names of the syllabus's entries
    # What the old version has and the syllabus lacks, in words: "concepts", "questions" of those that stay, "notes".
    lacking: dict[str, list[str]] = {}


def _claims(basis: Basis, entries: Sequence[Entry]) -> Iterator[tuple[str, int]]:
    """Each name with an id that it may have had, the surest first."""
    course, retired = basis.course, basis.retired
    yield from ((entry.name, course.ids[entry.name]) for entry in entries if entry.name in course.ids)
    unknown = [entry for entry in entries if entry.name not in course.ids]
    yield from ((entry.name, retired[entry.name].id) for entry in unknown if entry.name in retired)
    for entry in unknown:
        for name in (*entry.formerly, entry.name):
            spellings = (name,) if name in course.ids else course.ids.folded.get(fold(name), ())
            yield from ((entry.name, course.ids[each]) for each in spellings)
            if course.former_names.get(name) in course.concepts:
                yield entry.name, course.former_names[name]


def _lacking_notes(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """A passage that has only moved or been corrected is still there."""
    before, after = ({parts(each)[1] or each: each for each in side} for side in (old, new))
    gone, fresh = [text for text in before if text not in after], [words(text) for text in after if text not in before]
    if len(gone) * len(fresh) <= MAX_COMPARISONS:
        gone = [text for text in gone for said in [words(text)] if not any(are_close(said, each) for each in fresh)]
    return [before[text] for text in gone]


def _check_limits(merged: Revision) -> None:
    check_size([each.kind for each in merged.concepts])
    if sum(map(len, merged.questions.values())) > MAX_QUESTIONS:
        raise Refused("too_many_questions", each=MAX_QUESTIONS, limit=MAX_QUESTIONS)
    if sum(map(len, merged.notes)) > MAX_CHARACTERS or len(merged.sources) > MAX_SOURCES:
        raise Refused("too_many_notes", characters=MAX_CHARACTERS, sources=MAX_SOURCES)


def building(basis: Basis, syllabus: Syllabus, *, keep: bool = False) -> Iterator[Version]:
    """It pauses after each slice of the work, and the version is whole only at the end.

    Progress goes by id, so giving each concept the id that it had is what keeps progress through an update. What the
    syllabus lacks stays with `keep`, and so do the notes and the sources if it has none.
    """
    old, entries = basis.course, syllabus.entries
    version = Version(basis, old)
    ids = version.ids
    taken: set[int] = set()
    claims = _claims(basis, entries) if old.concepts or basis.retired else ()
    for place, (name, key) in enumerate(claims, 1):
        if name not in ids and key not in taken:
            ids[name] = key
            taken.add(key)
        if place % SLICE == 0:
            yield version
    ids.update(zip([e.name for e in entries if e.name not in ids], count(basis.next_id)))
    concepts, questions, unasked, unsaid = {}, {}, [], []
    for place, e in enumerate(entries, 1):
        key, asked, summary = ids[e.name], identified(ids[e.name], e.questions), e.summary
        if (before := old.questions.get(key)) and before != asked:
            for pairs in pairing(before, asked):  # noqa: B007
                yield version
            dropped = [before[at] for at in sorted(set(range(len(before))).difference(pairs.values()))]
            unasked += [each.text for each in dropped]
            asked = (*asked, *dropped) if keep else asked
        if not summary and (was := old.concepts.get(key)) and was.summary:
            unsaid.append(was.summary)
            summary = was.summary if keep else ""
        concepts[key] = Concept(key, e.name, tuple([ids[need] for need in e.requires]), e.heading, summary, e.kind)
        if asked:
            questions[key] = asked
        if place % SLICE == 0:
            yield version
    notes, sources = syllabus.passages() or old.notes, syllabus.sources or old.sources
    gone = [key for key in old.concepts if key not in concepts]
    unnoted, uncited = _lacking_notes(old.notes, notes), [each for each in old.sources if each not in sources]
    unsaid += [*unnoted, *(each.title or each.url for each in uncited)]
    lacking = {"concepts": old.names(gone), "questions": unasked, "notes": unsaid}
    version.lacking = {kind: texts for kind, texts in lacking.items() if texts}
    yield version
    renamed = {
        was.name: key for key, new in concepts.items() if (was := old.concepts.get(key)) and was.name != new.name
    }
    former_names = tuple((old.former_names | renamed).items())[-KEEP_FORMER_NAMES:]
    whole = Revision(
        concepts=tuple(concepts.values()), notes=notes, sources=sources, former_names=former_names, questions=questions
    )
    if keep and version.lacking:
        whole = replace(
            whole,
            concepts=tuple((old.concepts | concepts if gone else concepts).values()),
            notes=(*notes, *unnoted),
            sources=(*sources, *uncited),
            questions=old.questions | questions,
        )
        _check_limits(whole)
    yield version
    if whole != old.whole():
        for body in revisions.encoding(whole):  # noqa: B007
            yield version
        for version.course in Course().building(version_of(body), whole):
            yield version


def version_for(basis: Basis, syllabus: Syllabus, *, keep: bool = False) -> Version:
    *_, version = building(basis, syllabus, keep=keep)
    return version


def lacking(new: Course, old: Course) -> dict[str, list[str]]:
    """For a version that was built earlier."""
    formerly = {each.name: was.name for key, each in new.concepts.items() if (was := old.concepts.get(key))}
    syllabus = syllabus_of(Enrolment("", "", 0.0, new))
    entries = tuple(replace(each, formerly=(formerly.get(each.name, ""),)) for each in syllabus.entries)
    basis = Basis(old, max(old.concepts, default=0) + 1)
    return version_for(basis, replace(syllabus, entries=entries)).lacking if old.concepts and new != old else {}
