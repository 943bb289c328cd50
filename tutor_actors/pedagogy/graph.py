"""Making and changing prerequisite graphs. A change is checked whole, against the merged graph."""

from collections.abc import Iterable, Sequence
from itertools import chain

from tutor_actors.algorithms import bkt, kst
from tutor_actors.errors import Refusal
from tutor_actors.model.concept import Concept
from tutor_actors.model.domain import Domain, Scheduler
from tutor_actors.model.events import DomainCreated, GraphChanged
from tutor_actors.pedagogy.frontier import is_met
from tutor_actors.pedagogy.names import Names, clean, fold, quoted
from tutor_actors.pedagogy.turn import Turn

MAX_DOMAINS = 200
MAX_CONCEPTS = 2_000
MAX_PREREQUISITES = 50


def new_domain(
    turn: Turn, name: str, *, guided: bool = False, scheduler: Scheduler = "fsrs"
) -> tuple[DomainCreated, Domain]:
    """The event, and an empty stand-in for the domain on which to draft its graph."""
    if len(turn.learner.domains) >= MAX_DOMAINS:
        raise Refusal(f"A learner has at most {MAX_DOMAINS} domains. Call delete_domain on one first.")
    event = DomainCreated(turn.now, turn.new_id(), clean(name), guided, scheduler, "", bkt.entropy(bkt.PRIOR))
    domain = Domain(event.domain, event.name, turn.now)
    for old in reversed(turn.learner.deleted.values()):
        if old.guided == guided and fold(old.name) == fold(name):
            event.inherits = old.id
            domain.dormant = old.dormant | {concept.name: concept for concept in old.concepts.values()}
            domain.next_concept_id = old.next_concept_id
            if old.concepts:
                entropies = [bkt.entropy(concept.progress.p) for concept in old.concepts.values()]
                event.entry_entropy = sum(entropies) / len(entropies)
            break
    return event, domain


def _shape(concept: Concept) -> Concept:
    return Concept(concept.id, concept.name, concept.requires, concept.heading, concept.summary)


class Draft:
    """A scratch copy of a domain's graph. Nothing happens to the domain until `event` is committed."""

    def __init__(self, turn: Turn, domain: Domain) -> None:
        self._turn, self._domain = turn, domain
        self._concepts = {concept.id: _shape(concept) for concept in domain.concepts.values()}
        self._next_id = domain.next_concept_id
        self._reports: list[str] = []
        self._index()

    def _index(self) -> None:
        self._ids = {concept.name: concept.id for concept in self._concepts.values()}
        self._names = Names(self._ids)

    def _find(self, name: str, where: str) -> Concept:
        return self._concepts[self._names.find(name, where)]

    def _needs(self, names: Iterable[str], of: Concept) -> list[int]:
        return [self._names.find(name, f'prerequisites of "{of.name}"') for name in names]

    def add(self, elements: Sequence[tuple[str, str, str]]) -> None:
        """Add concepts, each a name, a heading and a summary."""
        if len(self._concepts) + len(elements) > MAX_CONCEPTS:
            raise Refusal(f"A domain has at most {MAX_CONCEPTS} concepts. Split the subject into several domains.")
        for raw_name, heading, summary in elements:
            name = clean(raw_name)
            if name in self._ids:
                problem = "already exists" if self._ids[name] in self._domain.concepts else "is listed twice"
                raise Refusal(f'The concept "{name}" {problem}. Send each new name once, and no existing one.')
            if dormant := self._domain.dormant.get(name):
                concept_id = dormant.id
            else:
                concept_id, self._next_id = self._next_id, self._next_id + 1
            self._concepts[concept_id] = Concept(concept_id, name, (), clean(heading), summary.strip())
            self._ids[name] = concept_id
        self._index()

    def require(self, name: str, needs: Iterable[str], *, replacing: bool = False) -> None:
        concept = self._find(name, "prerequisites")
        kept = () if replacing else concept.requires
        concept.requires = tuple(dict.fromkeys([*kept, *self._needs(needs, concept)]))

    def rename(self, names: dict[str, str]) -> None:
        """All at once, so that two concepts can swap names."""
        for concept, name in [(self._find(old, "rename"), clean(new)) for old, new in names.items()]:
            if name != concept.name and self._domain.concepts[concept.id].progress.mastered:
                self._reports.append(f'Renamed the mastered "{concept.name}" to "{name}".')
            concept.name = name
        self._index()
        for concept in self._concepts.values():
            if self._ids[concept.name] != concept.id:
                raise Refusal(f'rename: two concepts would be called "{concept.name}". Choose another name.')

    def remove(self, names: Iterable[str]) -> None:
        """A removed concept's successors inherit its prerequisites."""
        gone = {self._find(name, "remove").id for name in names}
        if len(gone) == len(self._concepts):
            raise Refusal("remove: a domain needs at least one concept. Keep one, or call delete_domain.")
        for concept_id in kst.topological_order(self._graph()):
            concept = self._concepts[concept_id]
            if not gone.isdisjoint(concept.requires):
                groups = (self._concepts[need].requires if need in gone else (need,) for need in concept.requires)
                concept.requires = tuple(dict.fromkeys(chain.from_iterable(groups)))
        self._concepts = {key: concept for key, concept in self._concepts.items() if key not in gone}
        self._index()

    def _graph(self) -> dict[int, tuple[int, ...]]:
        return {concept.id: concept.requires for concept in self._concepts.values()}

    def _check(self) -> None:
        for concept in self._concepts.values():
            if len(concept.requires) > MAX_PREREQUISITES:
                raise Refusal(
                    f'"{concept.name}" would have {len(concept.requires)} prerequisites, and the limit is '
                    f"{MAX_PREREQUISITES}. List only its direct ones."
                )
        if cycle := kst.find_cycle(self._graph()):
            names = [self._concepts[concept_id].name for concept_id in cycle]
            path = " -> ".join(names if len(names) <= 40 else [*names[:20], "...", *names[-20:]])
            raise Refusal(f"The prerequisites form a cycle, each requiring the next: {path}. Drop one of them.")

    def _opened(self) -> list[str]:
        """The concepts that are locked now, and would not be."""
        old, rules = self._domain.concepts, self._turn.rules

        def is_locked(concept: Concept) -> bool:
            mastered = concept.id in old and old[concept.id].progress.mastered
            return not mastered and not all(key in old and is_met(old[key].progress, rules) for key in concept.requires)

        locked = {concept.id: concept.name for concept in old.values() if is_locked(concept)}
        names = set(locked.values())  # a name can be moved out from behind its lock, too
        return [
            concept.name
            for concept in self._concepts.values()
            if (concept.id in locked or concept.name in names) and not is_locked(concept)
        ]

    def event(self) -> GraphChanged:
        self._check()
        old, dormant = self._domain.concepts, self._domain.dormant
        changed = [new for new in self._concepts.values() if new.id not in old or new != _shape(old[new.id])]
        removed = [key for key in old if key not in self._concepts]
        reports = list(self._reports)
        if opened := self._opened():
            reports.append(f"Unlocked by an edit, not by study: {quoted(opened)}.")
        if returned := [new.name for new in changed if new.name in dormant and self._lost_a_lock(new)]:
            reports.append(f"Remade with fewer prerequisites: {quoted(returned)}.")
        placed = [(new, old[new.id]) for new in changed if new.id in old and old[new.id].progress.placed]
        if cut_loose := [new.name for new, before in placed if not set(before.requires) <= set(new.requires)]:
            reports.append(f"Dropped prerequisites of what was placed by a test: {quoted(cut_loose)}.")
        return GraphChanged(self._turn.now, self._domain.id, tuple(changed), tuple(removed), tuple(reports))

    def _lost_a_lock(self, new: Concept) -> bool:
        before = self._domain.dormant[new.name]
        return not before.progress.mastered and not set(before.requires) <= set(new.requires)
