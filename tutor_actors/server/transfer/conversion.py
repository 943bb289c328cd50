"""One learner of Tutor MCP v0.3, as a journal.

Their answers are replayed in order through our own rules, which gives θ, d and the counts. Then v0.3's last word
on mastery and on each schedule is laid over the result.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from tutor_actors.algorithms import bkt, fsrs, kst
from tutor_actors.errors import Refusal
from tutor_actors.model import events as ev
from tutor_actors.model.apply import apply
from tutor_actors.model.calendar import learner_day
from tutor_actors.model.codec import encode_event
from tutor_actors.model.concept import UNTOUCHED, Concept, ErrorType, Progress, Transfer
from tutor_actors.model.domain import Domain
from tutor_actors.model.learner import ActivityType, Affect, Intention, Learner, Prediction
from tutor_actors.pedagogy.evidence import Attempt, weigh
from tutor_actors.pedagogy.graph import Draft
from tutor_actors.pedagogy.motivation import AXES
from tutor_actors.pedagogy.names import clean
from tutor_actors.pedagogy.rules import MASTERY, Rules
from tutor_actors.pedagogy.turn import Turn, Write
from tutor_actors.server.tools.arguments import parse
from tutor_actors.server.tools.registry import TOOLS
from tutor_actors.server.tools.study import NOT_EXERCISES
from tutor_actors.server.transfer.arrivals import Arrival
from tutor_actors.storage.accounts import Account, new_id, normal_email

Record = dict[str, Any]
ORPHANS = "Deleted in Tutor MCP"


class Conversion:
    def __init__(self, row: Record, tables: dict[str, list[Record]], rules: Rules, now: float) -> None:
        self._row, self._tables, self._rules, self._now = row, tables, rules, now
        self._born: float = row["created_at"] or now
        self._learner = Learner(row["id"], self._born)
        self._events: list[bytes] = []
        self._notes: Counter[str] = Counter()
        self._practice = Counter(clean(answer["concept"]) for answer in tables["interactions"])
        self._orphans = new_id()

    def _turn(self, at: float) -> Turn:
        return Turn(self._learner, at, learner_day(at, "UTC"), self._rules, new_id)

    def _emit(self, *events: ev.Event) -> None:
        for event in events:
            apply(self._learner, event)
            self._events.append(encode_event(event))

    def _profile(self) -> None:
        given = {"objective": self._row["objective"], **(self._row["profile_json"] or {})}
        given["webhook_url"] = self._row["webhook_url"]
        for row in self._tables["availability"]:
            given |= {"preferred_windows": row["windows_json"], "do_not_disturb": bool(row["do_not_disturb"])}
        tool = TOOLS["update_learner_profile"]
        for name, value in given.items():
            try:
                outcome = tool.decide(self._turn(self._now), parse(tool.arguments, tool.schema, {name: value}))
                self._emit(*(outcome.events if isinstance(outcome, Write) else ()))
            except Refusal:
                self._notes[f"Left out the profile's {name}, which is not valid here"] += 1

    def _graph(self, row: Record) -> dict[str, list[str]]:
        stored = row["graph_json"] or {}
        graph: dict[str, list[str]] = {clean(name): [] for name in stored.get("concepts") or () if clean(name)}
        for name, needs in (stored.get("prerequisites") or {}).items():
            for need in dict.fromkeys(map(clean, needs or ())):
                if clean(name) in graph and need in graph:
                    graph[clean(name)].append(need)
                else:
                    self._notes[f'{row["name"]}: dropped an edge that names no concept ("{need}" to "{name}")'] += 1
        while cycle := kst.find_cycle(graph):
            at = max(range(len(cycle) - 1), key=lambda index: self._practice[cycle[index]])
            graph[cycle[at]].remove(cycle[at + 1])
            self._notes[f'{row["name"]}: cut a cycle, so "{cycle[at]}" no longer requires "{cycle[at + 1]}"'] += 1
        return graph

    def _domain(self, domain_id: str, name: str, at: float, graph: dict[str, list[str]]) -> Domain:
        self._emit(ev.DomainCreated(at, domain_id, clean(name), entry_entropy=bkt.entropy(bkt.PRIOR)))
        domain = self._learner.domains[domain_id]
        draft = Draft(self._turn(at), domain)
        draft.add([(concept, "", "") for concept in graph])
        for concept, needs in graph.items():
            draft.require(concept, needs)
        self._emit(draft.event())
        return domain

    def _domains(self) -> None:
        for row in sorted(self._tables["domains"], key=lambda row: row["created_at"] or 0):
            at = row["created_at"] or self._born
            domain = self._domain(row["id"], row["name"], at, self._graph(row))
            framings = {axis: text for axis in AXES if (text := (row["value_framings_json"] or {}).get(axis))}
            self._emit(ev.DomainDescribed(at, domain.id, row["personal_goal"] or "", framings))
            scores, ids = (row["goal_relevance_json"] or {}).get("relevance") or {}, domain.derived.ids
            if known := {ids[clean(name)]: float(score) for name, score in scores.items() if clean(name) in ids}:
                self._emit(ev.RelevanceSet(at, domain.id, known))
        named = [
            *self._practice,
            *(
                clean(row["concept_id"])
                for name in ("calibration_records", "transfer_records")
                for row in self._tables[name]
            ),
        ]
        live = {name for domain in self._learner.domains.values() for name in domain.derived.ids}
        if orphans := {name: list[str]() for name in named if name not in live}:
            self._domain(self._orphans, ORPHANS, self._born, orphans)
            self._notes[f"Concepts of deleted domains: {len(orphans)}, whose history is only in exports"] += 1

    def _locate(self, name: str, at: float, domain_id: str | None = None) -> tuple[Domain, Concept]:
        """v0.3 kept progress by name, and its older rows name no domain: take the newest that existed then."""
        holders = [domain for domain in self._learner.domains.values() if clean(name) in domain.derived.ids]
        domain = max(holders, key=lambda each: (each.id == domain_id, each.created_at <= at, each.created_at))
        return domain, domain.concepts[domain.derived.ids[clean(name)]]

    def _answer(self, row: Record, at: float) -> None:
        if row["activity_type"] in NOT_EXERCISES:
            self._notes["Left out a record that was no exercise"] += 1
            return
        domain, concept = self._locate(row["concept"], at, row["domain_id"])
        attempt = Attempt(
            row["activity_type"] if row["activity_type"] in get_args(ActivityType) else "PRACTICE",
            bool(row["success"]),
            hints=int(row["hints_requested"] or 0),
            seconds=None if row["response_time"] is None else int(row["response_time"]),
            confidence=row["confidence"],
            error_type=row["error_type"] if row["error_type"] in get_args(ErrorType) else "",
            notes=row["notes"] or "",
            misconception=row["misconception_type"] or "",
            misconception_detail=row["misconception_detail"] or "",
            initiated=bool(row["self_initiated"]) or None,
        )
        self._emit(weigh(self._turn(at), domain, concept, attempt))

    def _affect(self, row: Record, at: float) -> None:
        columns = ("energy", "subject_confidence", "satisfaction", "perceived_difficulty", "next_session_intent")
        energy, confidence, satisfaction, difficulty, intent = (int(row[column] or 0) for column in columns)
        affects, closed = self._learner.affects, satisfaction and difficulty
        affect = Affect(
            affects[-1].id + 1 if affects else 1, row["session_id"], at, self._turn(at).day, at, energy, confidence,
            satisfaction, difficulty, intent, row["autonomy_score"] if closed else None,
        )  # fmt: skip
        self._emit(ev.AffectRecorded(at, affect))

    def _calibration(self, row: Record, at: float) -> None:
        domain, concept = self._locate(row["concept_id"], at)
        self._emit(ev.Predicted(at, row["prediction_id"], Prediction(domain.id, concept.id, row["predicted"])))
        if row["actual"] is not None:
            self._emit(ev.PredictionScored(at, row["prediction_id"], self._turn(at).day, row["actual"]))

    def _transfer(self, row: Record, at: float) -> None:
        domain, concept = self._locate(row["concept_id"], at)
        transfer = Transfer(row["context_type"], row["score"], at)
        self._emit(ev.TransferScored(at, domain.id, concept.id, transfer, row["session_id"] or ""))

    def _intention(self, row: Record, at: float) -> None:
        intention = Intention(at, row["domain_id"] or "", row["trigger_text"], row["action_text"], row["scheduled_for"])
        self._emit(ev.IntentionSet(at, intention))

    def _history(self) -> float:
        """Returns when it ended."""
        handlers: dict[str, Callable[[Record, float], None]] = {
            "interactions": self._answer,
            "affect_states": self._affect,
            "calibration_records": self._calibration,
            "transfer_records": self._transfer,
            "implementation_intentions": self._intention,
        }
        timeline = [(row, handle) for table, handle in handlers.items() for row in self._tables[table]]
        at = self._born
        for row, handle in sorted(timeline, key=lambda pair: pair[0]["created_at"] or 0):
            if row["created_at"] is None:
                self._notes["Dated a record with an unreadable time to the sign-up"] += 1
            at = row["created_at"] or self._born
            handle(row, at)
        return at

    def _as_granted(self, replayed: Progress, state: Record, at: float) -> Progress:
        p, card, reviewed_at = float(state["p_mastery"]), replayed.card, state["last_review"]
        if reviewed_at and state["stability"]:
            card = fsrs.Card(
                max(0.1, state["stability"]), min(10.0, max(1.0, state["difficulty"])), reviewed_at,
                state["next_review"] or reviewed_at, state["card_state"] == "relearning", int(state["lapses"] or 0),
            )  # fmt: skip
        if (p >= MASTERY) != replayed.mastered:
            replayed = replace(replayed, mastered=p >= MASTERY, mastery_changed_at=reviewed_at or at, stalled=0)
        return replace(replayed, p=p, card=card or (fsrs.review(None, fsrs.Rating.Good, at) if p >= MASTERY else None))

    def _mastery(self, at: float) -> None:
        states = {clean(row["concept"]): row for row in self._tables["concept_states"]}
        domains = list(self._learner.domains.values())
        concepts = sorted(
            (c for domain in domains for c in domain.concepts.values()), key=lambda c: c.progress.attempts
        )
        most_practised = {concept.name: concept.progress for concept in concepts}  # v0.3 shared it between domains
        for domain in domains:
            granted = {
                concept.id: self._as_granted(most_practised[concept.name], states[concept.name], at)
                for concept in domain.concepts.values()
                if concept.name in states
            }
            self._emit(ev.ProgressSet(at, domain.id, {key: new for key, new in granted.items() if new != UNTOUCHED}))

    def run(self) -> Arrival:
        row = self._row
        self._profile()
        self._domains()
        ended = self._history()
        self._mastery(ended)
        self._emit(*(ev.DomainArchived(ended, old["id"], True) for old in self._tables["domains"] if old["archived"]))
        if self._orphans in self._learner.domains:
            self._emit(ev.DomainDeleted(ended, self._orphans))
        for message in self._tables["webhook_message_queue"]:
            self._notes["Left out a queued Discord message"] += message["status"] == "pending"
        origin = f"tutor-mcp:{row['id']}:{row['created_at']}"
        account = Account(row["id"], normal_email(row["email"]), self._born, row["password_hash"] or None, 0, 0, origin)
        notes = [f"{note}." if count == 1 else f"{note} ({count} times)." for note, count in (+self._notes).items()]
        return Arrival(account, self._events, notes)
