"""A course: a prerequisite graph with its summaries and notes. It knows nothing of any learner, and never changes.

An edit makes a new version, which is stored as a revision of the one before. A version is named by the digest of its
revision, so learners who were given the same course have the same version, and share it.
"""

from functools import cached_property
from hashlib import sha256

from msgspec import json
from msgspec.structs import replace

from tutor_actors.algorithms import kst
from tutor_actors.model.records import Concept, Revision, Source

MAX_LINEAGE = 32  # a version that would need more revisions than this to rebuild is stored whole
KEEP_FORMER_NAMES = 2_000

encode_revision = json.Encoder().encode
decode_revision = json.Decoder(Revision).decode


def version_of(body: bytes) -> str:
    return sha256(body).hexdigest()[:32]


class Course:
    """`Course()` is the empty course. Every other one comes from `revised` or `after`."""

    def __init__(self) -> None:
        self.version = ""
        self.lineage: dict[str, Revision] = {}  # the revisions that rebuild it, by version, oldest first
        self.concepts: dict[int, Concept] = {}  # in declared order
        self.notes: tuple[str, ...] = ()
        self.sources: tuple[Source, ...] = ()
        self.former_names: dict[str, int] = {}  # so that notes on a renamed concept stay behind its lock

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Course) and other.version == self.version

    def __hash__(self) -> int:
        return hash(self.version)

    def __repr__(self) -> str:
        return f"<Course {self.version!r} of {len(self.concepts)} concepts>"

    def after(self, version: str, revision: Revision) -> "Course":
        """The course that a stored revision of this one gives."""
        new, former_names = Course(), self.former_names | dict(revision.former_names)
        new.version, new.lineage = version, self.lineage | {version: revision}
        dropped = set(revision.dropped_notes)
        new.notes = (*(note for place, note in enumerate(self.notes) if place not in dropped), *revision.notes)
        new.sources = self.sources + revision.sources
        new.concepts = dict(self.concepts)
        for concept_id in revision.removed:
            del new.concepts[concept_id]
        for concept in revision.concepts:
            if (old := self.concepts.get(concept.id)) and old.name != concept.name:
                former_names[old.name] = concept.id
            new.concepts[concept.id] = concept
        new.former_names = dict(list(former_names.items())[-KEEP_FORMER_NAMES:])
        return new

    def revised(self, change: Revision) -> "Course":
        """The next version."""
        change = replace(change, base=self.version)
        new = self.after(version_of(encode_revision(change)), change)
        to_read = sum(len(revision.concepts) for revision in new.lineage.values())
        if len(new.lineage) <= MAX_LINEAGE and to_read <= 2 * len(new.concepts) + MAX_LINEAGE:
            return new
        whole = Revision(
            concepts=tuple(new.concepts.values()),
            notes=new.notes,
            sources=new.sources,
            former_names=tuple(new.former_names.items()),
        )
        return Course().after(version_of(encode_revision(whole)), whole)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {concept.name: concept.id for concept in self.concepts.values()}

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

    def graph(self) -> dict[int, tuple[int, ...]]:
        return {concept.id: concept.requires for concept in self.concepts.values()}

    def names(self, concept_ids: tuple[int, ...]) -> list[str]:
        """Of those that it still has."""
        return [self.concepts[key].name for key in concept_ids if key in self.concepts]


EMPTY = Course()
