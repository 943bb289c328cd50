"""Making and changing prerequisite graphs. A change is checked whole, against the merged graph."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from tutor_actors.algorithms import kst
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.events import CourseRevised
from tutor_actors.model.records import Concept, Edit, Kind, Revision
from tutor_actors.teaching.context import Context
from tutor_actors.teaching.graph.gate import Gate
from tutor_actors.teaching.names import ConceptNames, clean, some
from tutor_actors.teaching.refusals import Refused

MAX_CONCEPTS = 2_000
MAX_PREREQUISITES = 50


class NewConcept(Struct, frozen=True, gc=False):
    name: str
    heading: str = ""
    summary: str = ""
    kind: Kind = "skill"


class Draft:
    """A scratch copy of the graph of an enrolment's course. Nothing happens until its `events` are committed."""

    def __init__(self, ctx: Context, enrolment: Enrolment) -> None:
        self._ctx, self._enrolment, self._old = ctx, enrolment, enrolment.course.concepts
        self._concepts = dict(self._old)
        self._next_id = enrolment.changes.next_concept_id
        self._renames: list[Edit] = []
        self._index()

    def _index(self) -> None:
        self._ids = {concept.name: concept.id for concept in self._concepts.values()}
        self._names = ConceptNames(self._ids)

    def _set_requires(self, concept: Concept, needs: Iterable[int]) -> None:
        self._concepts[concept.id] = replace(concept, requires=tuple(dict.fromkeys(needs)))

    def add(self, concepts: Sequence[NewConcept]) -> None:
        if len(self._concepts) + len(concepts) > MAX_CONCEPTS:
            raise Refused("too_many_concepts", limit=MAX_CONCEPTS)
        for new in concepts:
            name = clean(new.name)
            if name in self._ids:
                raise Refused("concept_exists" if self._ids[name] in self._old else "concept_repeated", name=name)
            if retired := self._enrolment.changes.retired.get(name):
                concept_id = retired.id
            else:
                concept_id, self._next_id = self._next_id, self._next_id + 1
            self._concepts[concept_id] = Concept(
                concept_id, name, (), clean(new.heading), new.summary.strip(), new.kind
            )
            self._ids[name] = concept_id
        self._index()

    def require(self, prerequisites: Mapping[str, Sequence[str]], *, replacing: bool = False) -> None:
        for name, needs in prerequisites.items():
            concept = self._concepts[self._names.find(name, "prerequisites")]
            added = [self._names.find(need, f'prerequisites of "{concept.name}"') for need in needs]
            self._set_requires(concept, added if replacing else (*concept.requires, *added))

    def rename(self, names: Mapping[str, str]) -> None:
        """All at once, so that two concepts can swap names."""
        for key, name in [(self._names.find(old, "rename"), clean(new)) for old, new in names.items()]:
            concept = self._concepts[key]
            if name != concept.name and self._ctx.progress(self._enrolment, key).mastered:
                self._renames.append(Edit("renamed", (concept.name, name)))
            self._concepts[key] = replace(concept, name=name)
        self._index()
        for concept in self._concepts.values():
            if self._ids[concept.name] != concept.id:
                raise Refused("name_clash", name=concept.name)

    def summarise(self, summaries: Mapping[str, str]) -> None:
        for name, summary in summaries.items():
            key = self._names.find(name, "summaries")
            self._concepts[key] = replace(self._concepts[key], summary=summary.strip())

    def remove(self, names: Iterable[str]) -> None:
        """A removed concept's successors inherit its prerequisites."""
        gone = {self._names.find(name, "remove") for name in names}
        if len(gone) == len(self._concepts):
            raise Refused("last_concept")
        for concept_id in kst.topological_order(self._graph()):
            concept = self._concepts[concept_id]
            if not gone.isdisjoint(concept.requires):
                groups = (self._concepts[need].requires if need in gone else (need,) for need in concept.requires)
                self._set_requires(concept, chain.from_iterable(groups))
        self._concepts = {key: concept for key, concept in self._concepts.items() if key not in gone}
        self._index()

    def _graph(self) -> dict[int, tuple[int, ...]]:
        return {concept.id: concept.requires for concept in self._concepts.values()}

    def _check(self) -> None:
        for concept in self._concepts.values():
            if (count := len(concept.requires)) > MAX_PREREQUISITES:
                raise Refused("too_many_prerequisites", name=concept.name, count=count, limit=MAX_PREREQUISITES)
        if cycle := kst.find_cycle(self._graph()):
            names = [self._concepts[concept_id].name for concept_id in cycle]
            raise Refused("cycle", path=names if len(names) <= 40 else [*names[:20], "...", *names[-20:]])

    def _unlocked(self) -> list[str]:
        """The concepts that are locked now, and would not be."""
        gate = Gate(self._enrolment.progress, self._ctx.rules)
        locked = {concept.id: concept.name for concept in self._old.values() if gate.is_locked(concept)}
        names = set(locked.values())  # a name can be moved out from behind its lock, too
        return [
            concept.name
            for concept in self._concepts.values()
            if (concept.id in locked or concept.name in names) and not gate.is_locked(concept)
        ]

    def _is_remade_easier(self, new: Concept) -> bool:
        before = self._enrolment.changes.retired.get(new.name)
        if before is None or (before.progress and before.progress.mastered):
            return False
        return not set(before.requires) <= set(new.requires)

    def _is_cut_loose(self, new: Concept) -> bool:
        """It was placed by a test that stood for prerequisites that it no longer has."""
        placed = self._ctx.progress(self._enrolment, new.id).placed
        return placed and not set(self._old[new.id].requires) <= set(new.requires)

    def events(self) -> list[CourseRevised]:
        """None if the graph is as it was."""
        self._check()
        changed = tuple(new for new in self._concepts.values() if new != self._old.get(new.id))
        removed = tuple(key for key in self._old if key not in self._concepts)
        if not changed and not removed:
            return []
        found = (
            Edit("unlocked", some(self._unlocked())),
            Edit("remade", some(new.name for new in changed if self._is_remade_easier(new))),
            Edit("cut_loose", some(new.name for new in changed if self._is_cut_loose(new))),
        )
        course = self._enrolment.course.revised(Revision(concepts=changed, removed=removed))
        edits = (*self._renames, *(edit for edit in found if edit.names))
        return [CourseRevised(self._ctx.now, self._enrolment.id, course, edits)]
