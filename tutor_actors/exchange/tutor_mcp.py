"""One learner of Tutor MCP v0.3, as a journal.

Their answers are replayed in order through our own rules, which gives θ, d and the counts. Then v0.3's last word
on mastery and on each schedule is laid over the result.
"""

from collections import Counter
from collections.abc import Callable
from typing import get_args

from msgspec.structs import replace

from tutor_actors.actions import profile
from tutor_actors.algorithms import fsrs, kst
from tutor_actors.exchange.importing import ImportedLearner, Rewrite
from tutor_actors.inputs.parsing import parse
from tutor_actors.inputs.shapes import ProfileFields
from tutor_actors.model import events as ev
from tutor_actors.model.enrolment import Enrolment
from tutor_actors.model.learner import Learner
from tutor_actors.model.names import clean
from tutor_actors.model.progress import Progress, to_record
from tutor_actors.model.records import ActivityType, Affect, Answer, Concept, ErrorType, Intention, Prediction, Transfer
from tutor_actors.refusals import Refused
from tutor_actors.storage.accounts import Account, new_id, stored_login
from tutor_actors.storage.tutor_mcp import Record
from tutor_actors.teaching.context import Context, context_at
from tutor_actors.teaching.graph.draft import Draft, NewConcept
from tutor_actors.teaching.mastery.attempt import NOT_EXERCISES, Attempt
from tutor_actors.teaching.mastery.evidence import assess
from tutor_actors.teaching.reflection.motivation import AXES
from tutor_actors.teaching.rules import Rules

MASTERY = 0.85  # in v0.3, p alone decided it
ORPHANS = "Deleted in Tutor MCP"


class Conversion:
    def __init__(self, row: Record, tables: dict[str, list[Record]], rules: Rules, now: float) -> None:
        self._row, self._tables, self._rules, self._now = row, tables, rules, now
        self._born: float = row["created_at"] or now
        self._learner = Learner(row["id"], self._born)
        self._journal = Rewrite(self._learner)
        self._emit = self._journal.add
        self._notes: Counter[str] = Counter()
        self._practice = Counter(clean(answer["concept"]) for answer in tables["interactions"])
        self._orphans = new_id()

    def _context(self, at: float) -> Context:
        return context_at(at, self._learner, self._rules, new_id)

    def _profile(self) -> None:
        given = {"objective": self._row["objective"], **(self._row["profile_json"] or {})}
        given["webhook_url"] = self._row["webhook_url"]
        for row in self._tables["availability"]:
            given |= {"preferred_windows": row["windows_json"], "do_not_disturb": bool(row["do_not_disturb"])}
        for name, value in given.items():
            try:
                self._emit(
                    *profile.update(self._context(self._now), parse(ProfileFields, {name: value}).change()).events
                )
            except Refused:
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

    def _enrol(self, enrolment_id: str, name: str, at: float, graph: dict[str, list[str]]) -> Enrolment:
        self._emit(ev.Enrolled(at, enrolment_id, clean(name)))
        enrolment = self._learner.enrolments[enrolment_id]
        draft = Draft(self._context(at), enrolment)
        draft.add([NewConcept(concept) for concept in graph])
        draft.require(graph)
        self._emit(*draft.events())
        return enrolment

    def _domains(self) -> None:
        for row in sorted(self._tables["domains"], key=lambda row: row["created_at"] or 0):
            at = row["created_at"] or self._born
            enrolment = self._enrol(row["id"], row["name"], at, self._graph(row))
            framings = {axis: text for axis in AXES if (text := (row["value_framings_json"] or {}).get(axis))}
            self._emit(ev.GoalSet(at, enrolment.id, row["personal_goal"] or "", framings))
            scores, ids = (row["goal_relevance_json"] or {}).get("relevance") or {}, enrolment.course.ids
            if known := {ids[clean(name)]: float(score) for name, score in scores.items() if clean(name) in ids}:
                self._emit(ev.RelevanceSet(at, enrolment.id, known))
        named = [
            *self._practice,
            *(
                clean(row["concept_id"])
                for name in ("calibration_records", "transfer_records")
                for row in self._tables[name]
            ),
        ]
        live = {name for enrolment in self._learner.enrolments.values() for name in enrolment.course.ids}
        if orphans := {name: list[str]() for name in named if name not in live}:
            self._enrol(self._orphans, ORPHANS, self._born, orphans)
            self._notes[f"Concepts of deleted domains: {len(orphans)}, whose history is only in exports"] += 1

    def _locate(self, name: str, at: float, domain_id: str | None = None) -> tuple[Enrolment, Concept]:
        """v0.3 kept progress by name, and its older rows name no domain: take the newest that existed then."""
        holders = [enrolment for enrolment in self._learner.enrolments.values() if clean(name) in enrolment.course.ids]
        enrolment = max(holders, key=lambda each: (each.id == domain_id, each.created_at <= at, each.created_at))
        return enrolment, enrolment.course.concepts[enrolment.course.ids[clean(name)]]

    def _answer(self, row: Record, at: float) -> None:
        if row["activity_type"] in NOT_EXERCISES:
            self._notes["Left out a record that was no exercise"] += 1
            return
        enrolment, concept = self._locate(row["concept"], at, row["domain_id"])
        answer = Answer(
            type=row["activity_type"] if row["activity_type"] in get_args(ActivityType) else "PRACTICE",
            success=bool(row["success"]),
            hints=int(row["hints_requested"] or 0),
            seconds=None if row["response_time"] is None else int(row["response_time"]),
            confidence=row["confidence"],
            error_type=row["error_type"] if row["error_type"] in get_args(ErrorType) else "",
            notes=row["notes"] or "",
            misconception=row["misconception_type"] or "",
            misconception_detail=row["misconception_detail"] or "",
        )
        attempt = Attempt(answer, initiated=bool(row["self_initiated"]) or None)
        self._emit(assess(self._context(at), enrolment, concept, attempt))

    def _affect(self, row: Record, at: float) -> None:
        columns = ("energy", "subject_confidence", "satisfaction", "perceived_difficulty", "next_session_intent")
        energy, confidence, satisfaction, difficulty, intent = (int(row[column] or 0) for column in columns)
        affects, closed = self._learner.affects, satisfaction and difficulty
        affect = Affect(
            id=affects[-1].id + 1 if affects else 1,
            session_id=row["session_id"],
            created_at=at,
            day=self._context(at).day,
            at=at,
            energy=energy,
            confidence=confidence,
            satisfaction=satisfaction,
            difficulty=difficulty,
            intent=intent,
            autonomy=row["autonomy_score"] if closed else None,
        )
        self._emit(ev.AffectRecorded(at, affect))

    def _calibration(self, row: Record, at: float) -> None:
        enrolment, concept = self._locate(row["concept_id"], at)
        self._emit(ev.Predicted(at, row["prediction_id"], Prediction(enrolment.id, concept.id, row["predicted"])))
        if row["actual"] is not None:
            self._emit(ev.PredictionScored(at, row["prediction_id"], self._context(at).day, row["actual"]))

    def _transfer(self, row: Record, at: float) -> None:
        enrolment, concept = self._locate(row["concept_id"], at)
        transfer = Transfer(row["context_type"], row["score"], at)
        self._emit(ev.TransferScored(at, enrolment.id, concept.id, transfer, row["session_id"] or ""))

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
                max(0.1, state["stability"]),
                min(10.0, max(1.0, state["difficulty"])),
                reviewed_at,
                state["next_review"] or reviewed_at,
                state["card_state"] == "relearning",
                int(state["lapses"] or 0),
            )
        if (p >= MASTERY) != replayed.mastered:
            replayed = replace(replayed, mastered=p >= MASTERY, mastery_changed_at=reviewed_at or at, stalled=0)
        return replace(replayed, p=p, card=card or (fsrs.review(None, fsrs.Rating.Good, at) if p >= MASTERY else None))

    def _mastery(self, at: float) -> None:
        states = {clean(row["concept"]): row for row in self._tables["concept_states"]}
        ctx, enrolments = self._context(at), list(self._learner.enrolments.values())
        every = [(name, ctx.progress(each, key)) for each in enrolments for name, key in each.course.ids.items()]
        most_practised = dict(sorted(every, key=lambda pair: pair[1].attempts))  # v0.3 shared it between domains
        for enrolment in enrolments:
            granted = {
                key: to_record(progress)
                for name, key in enrolment.course.ids.items()
                if name in states
                if (progress := self._as_granted(most_practised[name], states[name], at)) != self._rules.untouched
            }
            self._emit(ev.ProgressSet(at, enrolment.id, granted))

    def run(self) -> ImportedLearner:
        row = self._row
        self._profile()
        self._domains()
        ended = self._history()
        self._mastery(ended)
        self._emit(*(ev.Archived(ended, old["id"], True) for old in self._tables["domains"] if old["archived"]))
        if self._orphans in self._learner.enrolments:
            self._emit(ev.Unenrolled(ended, self._orphans))
        for message in self._tables["webhook_message_queue"]:
            self._notes["Left out a queued Discord message"] += message["status"] == "pending"
        origin = f"tutor-mcp:{row['id']}:{row['created_at']}"
        account = Account(row["id"], stored_login(row["email"]), self._born, row["password_hash"] or None, 0, 0, origin)
        notes = [f"{note}." if count == 1 else f"{note} ({count} times)." for note, count in (+self._notes).items()]
        revisions = {version: row.body for version, row in self._journal.courses.items()}
        return ImportedLearner(account, self._journal.events, revisions, notes)
