"""A small school's first weeks, which end with work left open, and the calls that take it up again.

Every id is repeatable, so the story is the same on either store.
"""

import base64
import json

from tests.releases.commands import command
from tests.releases.driver.caller import Learner, Topic, iso
from tests.releases.driver.visits import Driver
from tests.releases.player import repeatable_ids
from tests.support.clock import DAY, HOUR
from tests.support.web import PASSWORD, returned, running_site

SEED = 1
ORIGIN = "http://localhost:3000"  # only a name in tokens: the site listens on a port of its own
SIGNING_KEY = base64.b64encode(b"Signs the fixtures of a release, and nothing else.").decode()
BEFORE = [(0.7, {}, False), (0.3, {}, True)]
AFTER = [(0.4, {}, True), (0.6, {}, False)]
COURSE = {
    "goal": "Pass the spring test",
    "concepts": ["Points", "Lines", "Angles", "Triangles", "Circles", "Proofs"],
    "prerequisites": {
        "Lines": ["Points"],
        "Angles": ["Lines"],
        "Triangles": ["Angles"],
        "Circles": ["Lines"],
        "Proofs": ["Triangles", "Circles"],
    },
}
REMINDER = "Bring your compass"


class Story(Driver):
    def __init__(self, player):
        super().__init__(player, SEED)
        self.place = {"db_path": player.path, "database_url": player.database_url}
        if player.database_url:
            self.place["jwt_secret"] = SIGNING_KEY
        else:
            player.path.with_name(f"{player.path.name}.secret").write_text(SIGNING_KEY)
        # These three follow a script until the story ends.
        self.gus, self.hana, self.ivo = (Learner(f"{name}@example.org", 1, 0.5, 0) for name in ("gus", "hana", "ivo"))
        self.left = {}  # what a test needs to take up the open work

    async def command(self, *arguments, stdin=None):
        await self.player.stop()
        with repeatable_ids(self.fresh("command")):
            return await command(*arguments, at=self.now, stdin=stdin, **self.place)

    async def must(self, learner, tool, /, **arguments):
        self.learner = learner
        result = await self.call(tool, **arguments)
        assert result, self.steps[-1]
        return result

    async def tell(self, calls):
        """The tutor is still running at the end."""
        await self.lose_a_webhook()
        await self.run(calls, BEFORE)
        self.learners += [self.gus, self.hana, self.ivo]
        await self.manage_accounts()
        await self.teach_a_course("Geometry", [*self.learners[:3], self.hana], guided=False)
        await self.teach_a_course("Shapes", [self.learners[1], self.gus, self.ivo], guided=True)
        await self.restart()
        await self.hand_out_credentials()
        await self._play({"at": self.now, "open": {}, "alarms": True})  # at once: an access token lasts an hour
        await self.leave_work_open()
        self.left["at"] = self.now

    async def lose_a_webhook(self):
        """First, while no other learner's post can meet the 404."""
        await self.restart(alarms=True)
        await self.must(self.ivo, "update_learner_profile", webhook_url="https://discord.com/api/webhooks/99/made-up")
        await self.must(
            self.ivo, "queue_webhook_message", kind="reminder", scheduled_for=iso(self.now + HOUR), content="Lost"
        )
        self.player.discord.script.append(404)
        self.now += 2 * HOUR
        await self.must(self.ivo, "get_availability_model")

    async def manage_accounts(self):
        for email in (self.gus.email, self.hana.email, "disabled@example.org", "erased@example.org"):
            await self.command("user", "add", email, "--password-stdin", stdin=PASSWORD)
        disabled = (await self.command("token", "disabled@example.org")).strip()
        await self.command("user", "disable", "disabled@example.org")
        await self.command("user", "erase", "erased@example.org", "--yes")
        self.left |= {"password": PASSWORD, "disabled": {"email": "disabled@example.org", "token": disabled}}
        moved = self.player.path.with_name("moved.json")
        await self.command("export", self.ivo.email, "--output", moved)
        await self.command("user", "erase", self.ivo.email, "--yes")
        await self.command("import", moved)

    async def teach_a_course(self, name, learners, *, guided):
        file = self.player.path.with_name(f"{name}.json")
        file.write_text(json.dumps(COURSE))
        await self.command("assign", file, *(learner.email for learner in learners), *["--guided"] * guided)
        for learner in learners:
            topics = json.loads(await self.command("topics", "--json", "--learner", learner.email))["topics"]
            (key,) = (topic["topic_id"] for topic in topics if topic["topic"] == name)
            learner.topics.append(Topic(key, name, guided, list(COURSE["concepts"])))
        await self.restart(alarms=True)
        for learner in learners:
            self.learner = learner
            await (self.drills if guided else self.exercises)(learner.topics[-1], 4)
        # One learner's copy of the course parts from the others'.
        topic = learners[-1].topics[-1]
        await self.must(learners[-1], "edit_graph", domain_id=topic.id, rename={"Points": "Dots"})
        topic.concepts[0] = "Dots"

    async def leave_work_open(self):
        self.probe = (await self.must(self.ivo, "placement"))["element"]
        await self.must(self.hana, "record_affect", session_id="open", energy=2, confidence=3)
        made = await self.must(self.hana, "calibration_check", concept_id="Dots", predicted_mastery=2)
        await self.must(self.hana, "record_calibration_result", prediction_id=made["prediction_id"], actual_score=0.4)
        self.prediction = await self.must(self.hana, "calibration_check", concept_id="Dots", predicted_mastery=4)
        await self.must(self.hana, "record_interaction", concept="Dots", success=False)
        await self.must(self.hana, "undo_answer")
        issued = await self.must(self.hana, "get_next_activity")
        self.last = {"concept": issued["activity"]["concept"], "attempt_id": issued["attempt_id"], "success": False}
        await self.must(self.hana, "record_interaction", **self.last)

        self.learner, due = self.gus, self.now + 5 * HOUR
        webhook = self.webhook()
        await self.must(self.gus, "update_learner_profile", webhook_url=webhook)
        for kind, at, text in (("reminder", due, REMINDER), ("daily_motivation", due + DAY, "Nearly there")):
            await self.must(self.gus, "queue_webhook_message", kind=kind, scheduled_for=iso(at), content=text)
        element = (await self.must(self.gus, "next_step"))["element"]["name"]
        terms = {"check": "number", "key": "180", "question": "How many degrees has a triangle?"}
        drill = await self.must(self.gus, "drill", element=element, **terms)
        self.left |= {
            "learner": self.gus.email,
            "drill": {"drill_id": drill["drill_id"], "answer": "180"},
            "nudge": {"due": int(due), "text": REMINDER, "webhook": webhook.partition("/api")[2]},
        }

    async def hand_out_credentials(self):
        self.left["token"] = (await self.command("token", self.gus.email)).strip()
        self.left["invitation"] = (await self.command("invite")).strip()
        settings = {name: value for name, value in self.place.items() if name != "db_path"}
        async with running_site(self.player.path, self.player.clock, base_url=ORIGIN, **settings) as site:
            with repeatable_ids("site"):
                public = await self.connect(site, "none")
                rotated = await site.refresh(public["client"], public["refresh_token"])
                public["refresh_token"] = rotated.json()["refresh_token"]
                confidential = await self.connect(site, "client_secret_post")
                revoked = await self.connect(site, "none")
                form = {"token": revoked["refresh_token"], "client_id": revoked["client"]["client_id"]}
                assert (await site.post("/revoke", data=form)).is_success
                await site.sign_in(self.gus.email)
            self.left |= {
                "origin": ORIGIN,
                "signing_key": SIGNING_KEY,
                "grants": [public, confidential],
                "revoked": revoked,
                "cookies": dict(site.http.cookies),
            }

    async def connect(self, site, method):
        registered = await site.register(token_endpoint_auth_method=method)
        code = returned(await site.submit(await site.authorize(registered), email=self.gus.email))["code"]
        client = {name: registered[name] for name in ("client_id", "client_secret") if registered.get(name)}
        tokens = (await site.redeem(registered, code, **client)).json()
        return {"client": client, "access_token": tokens["access_token"], "refresh_token": tokens["refresh_token"]}

    async def go_on(self, calls):
        """The steps of the continuation."""
        self.steps = []
        await self.restart(alarms=True)
        await self.must(self.gus, "grade", **self.left["drill"])
        assert (await self.must(self.hana, "record_interaction", **self.last))["duplicate"]
        await self.must(self.hana, "undo_answer")
        await self.must(
            self.hana, "record_calibration_result", prediction_id=self.prediction["prediction_id"], actual_score=1
        )
        await self.must(self.hana, "record_affect", session_id="open", satisfaction=4)
        self.learner = self.ivo
        await self.drill(self.ivo.topics[-1], self.probe)
        for learner in self.learners:
            await self.look_at_everything(learner)
        await self.run(calls, AFTER)
        return self.steps

    async def look_at_everything(self, learner):
        self.learner = learner
        for tool in ("get_learner_context", "get_pending_alerts", "get_autonomy_metrics", "get_availability_model"):
            await self.call(tool)
        await self.call("get_dashboard_state", include_archived=True)
        for topic in learner.topics:
            for tool in ("get_misconceptions", "get_goal_relevance", "research", "review"):
                await self.call(tool, domain_id=topic.id)
