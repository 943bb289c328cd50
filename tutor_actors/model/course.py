"""A course: a prerequisite graph with its summaries, notes and questions. It knows no learner, and never changes.

An edit makes a new version, which is stored as a revision of the one before. A version is named by the digest of its
revision, so learners who were given the same course have the same version, and share it.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256

from msgspec import json
from msgspec.structs import replace

from tutor_actors.algorithms import kst
from tutor_actors.model.anki import NoteType
from tutor_actors.model.names import NameIndex
from tutor_actors.model.questions import Question, identified
from tutor_actors.model.records import Concept, Revision, Source

MAX_LINEAGE = 32  # a version that would need more revisions than this to rebuild is stored whole
KEEP_FORMER_NAMES = 2_000
SLICE = 500  # concepts, which take about a millisecond to read or index

encode_revision = json.Encoder().encode
decode_revision = json.Decoder(Revision).decode
MAX_SAME_FRONT = 6  # any more cards with one front are told apart by something else


def version_of(body: bytes) -> str:
    return sha256(body).hexdigest()[:32]


def _bulk(revision: Revision) -> int:
    return len(revision.concepts) + len(revision.questions)


def _shows_media(question: Question) -> bool:
    """So that its words are not all of its front."""
    return question.card is not None and any("<img" in each or "[sound:" in each for each in question.card.fields)


class Course:
    """`Course()` is the empty course. Every other one comes from `revised` or `after`."""

    def __init__(self) -> None:
        self.version = ""
        self.lineage: dict[str, Revision] = {}  # the revisions that rebuild it, by version, oldest first
        self.concepts: dict[int, Concept] = {}  # in declared order
        self.ids = NameIndex()  # in declared order too
        self.questions: dict[int, tuple[Question, ...]] = {}  # by concept, for those that have any
        self.note_types: dict[str, NoteType] = {}  # of its Anki cards
        self.notes: tuple[str, ...] = ()
        self.sources: tuple[Source, ...] = ()
        self.media = ""  # the album that lists its pictures, sound and other files, if it has any
        self.former_names: dict[str, int] = {}  # so that notes on a renamed concept stay behind its lock

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Course) and other.version == self.version

    def __hash__(self) -> int:
        return hash(self.version)

    def __repr__(self) -> str:
        return f"<Course {self.version!r} of {len(self.concepts)} concepts>"

    def building(self, version: str, revision: Revision) -> Iterator["Course"]:
        """`after`, with a pause after each slice of the work. The course that it yields is whole only at the end."""
        new, former_names = Course(), self.former_names | dict(revision.former_names)
        new.version, new.lineage = version, self.lineage | {version: revision}
        dropped = set(revision.dropped_notes)
        new.notes = (*(note for place, note in enumerate(self.notes) if place not in dropped), *revision.notes)
        new.note_types = self.note_types | revision.note_types
        new.sources, new.media = self.sources + revision.sources, revision.media or self.media
        new.concepts, new.ids = self.concepts.copy(), self.ids.copy()
        new.questions = self.questions.copy()
        for count, (concept_id, stock) in enumerate(revision.questions.items(), 1):
            new.questions[concept_id] = stock if all(each.id for each in stock) else identified(concept_id, stock)
            if not stock:
                del new.questions[concept_id]
            if count % SLICE == 0:
                yield new
        for concept_id in revision.removed:
            new.questions.pop(concept_id, None)
            new.ids.discard(new.concepts.pop(concept_id).name)
        kept = ((self.concepts[each.id], each) for each in revision.concepts if each.id in self.concepts)
        renamed = {old.name: old.id for old, each in kept if old.name != each.name}
        for name in renamed:
            new.ids.discard(name)
        new.former_names = dict(list((former_names | renamed).items())[-KEEP_FORMER_NAMES:])
        for count, concept in enumerate(revision.concepts, 1):
            new.concepts[concept.id] = concept
            new.ids.add(concept.name, concept.id)
            if count % SLICE == 0:
                yield new
        if renamed:
            new.ids.reorder({concept.name: key for key, concept in new.concepts.items()})
        yield new

    def after(self, version: str, revision: Revision) -> "Course":
        """The course that a stored revision of this one gives."""
        *_, new = self.building(version, revision)
        return new

    def revised(self, change: Revision) -> "Course":
        """The next version."""
        change = replace(change, base=self.version)
        new = self.after(version_of(encode_revision(change)), change)
        to_read, size = sum(map(_bulk, new.lineage.values())), len(new.concepts) + len(new.questions)
        if len(new.lineage) > MAX_LINEAGE or to_read > 2 * size + MAX_LINEAGE:
            whole = new.whole()
            new.version = version_of(encode_revision(whole))
            new.lineage = {new.version: whole}
        return new

    def whole(self) -> Revision:
        """All that it holds, as a revision of the empty course."""
        return Revision(
            concepts=tuple(self.concepts.values()),
            notes=self.notes,
            sources=self.sources,
            former_names=tuple(self.former_names.items()),
            questions=self.questions,
            note_types=self.note_types,
            media=self.media,
        )

    @cached_property
    def positions(self) -> dict[int, int]:
        return {concept_id: position for position, concept_id in enumerate(self.concepts)}

    @cached_property
    def successors(self) -> dict[int, list[int]]:
        return kst.successors(self.graph())

    @cached_property
    def roots(self) -> list[Concept]:
        """The concepts that require nothing, in declared order."""
        return [each for each in self.concepts.values() if not each.requires]

    @cached_property
    def linked(self) -> set[int]:
        """The concepts that require another, or that another requires."""
        return {key for each in self.concepts.values() if each.requires for key in (each.id, *each.requires)}

    @cached_property
    def same_front(self) -> dict[int, list[Question]]:
        """For a card whose front others under its heading have too, the questions of all of them."""
        first: dict[str, int] = {}
        shared: dict[str, list[int]] = {}
        for key, stock in self.questions.items():
            if stock and (earliest := first.setdefault(stock[0].text, key)) != key:
                shared.setdefault(stock[0].text, [earliest]).append(key)
        return {
            key: [self.questions[each][0] for each in keys if self.concepts[each].heading == self.concepts[key].heading]
            for keys in shared.values()
            if len(keys) <= MAX_SAME_FRONT and not any(_shows_media(self.questions[each][0]) for each in keys)
            for key in keys
        }

    @cached_property
    def siblings(self) -> dict[str, list[int]]:
        """The cards of each note."""
        cards: dict[str, list[int]] = {}
        for each in self.concepts.values():
            if each.note:
                cards.setdefault(each.note, []).append(each.id)
        return cards

    @cached_property
    def suspended(self) -> frozenset[int]:
        """The cards that came so from Anki."""
        stocks = self.questions.items() if self.note_types else ()
        return frozenset(key for key, (first, *_) in stocks if first.card and first.card.suspended)

    def graph(self) -> dict[int, tuple[int, ...]]:
        return {concept.id: concept.requires for concept in self.concepts.values()}

    def changes_from(self, old: "Course") -> dict[str, list[str]]:
        """The names of the concepts that were added, renamed and changed."""
        kept = [(old.concepts[key], new) for key, new in self.concepts.items() if key in old.concepts]
        return {
            "added": [new.name for key, new in self.concepts.items() if key not in old.concepts],
            "renamed": [new.name for was, new in kept if was.name != new.name],
            "changed": [
                new.name
                for was, new in kept
                if (was.requires, was.heading, was.summary, was.kind, old.questions.get(was.id))
                != (new.requires, new.heading, new.summary, new.kind, self.questions.get(new.id))
            ],
        }

    def names(self, concept_ids: Iterable[int]) -> list[str]:
        """Of those that it still has."""
        return [self.concepts[key].name for key in concept_ids if key in self.concepts]


EMPTY = Course()
