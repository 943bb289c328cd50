import csv
import io

import pytest

from bench.harness.students import make_units
from tests.support.clock import DAY
from tests.support.discord import WEBHOOK
from tests.support.tutor import ANA, BEN, chain, flat
from tests.support.web import PASSWORD, hidden_fields, running_site
from tutor_actors.web.graph_map import lay_out


@pytest.fixture
async def site(tmp_path, clock, discord):
    async with running_site(tmp_path / "site.db", clock, discord_api_url=discord.url) as running:
        await running.account()
        await running.sign_in()
        yield running


async def change(site, action, **fields):
    return await site.post("/settings", data=hidden_fields(await site.get("/settings")) | {"action": action} | fields)


@pytest.mark.parametrize("path", ["/", "/settings", "/export.json", "/export.csv"])
async def test_no_learner_sees_anothers_data(site, path):
    await site.tutor.domain(flat("Private"), learner=BEN)
    await site.tutor.answer("Private", learner=BEN)
    response = await site.get(path)
    assert response.status_code == 200 and "Private" not in response.text and BEN not in response.text
    await site.post("/signout", data=hidden_fields(await site.get("/settings")))
    assert (await site.get(path)).headers["location"] == "/signin"


async def test_a_bearer_token_is_no_session_and_a_session_no_token(site):
    assert (await site.call(site.http.cookies["tutor_session"])).status_code == 401
    site.http.cookies.clear()
    assert (await site.get("/", headers={"Cookie": f"tutor_session={await site.token()}"})).status_code == 303


async def test_the_progress_page_shows_each_state_what_is_due_and_how_it_went(site, clock):
    tutor = site.tutor
    await tutor.domain(chain(4))
    await tutor.master("c0")
    clock.advance(9 * DAY)
    await tutor.master("c1", predicted_mastery=1)
    await tutor.answer("c2", False, misconception_type="Off by one")
    await tutor("start", topic="Empty")
    page = (await site.get("/")).text
    for text in (
        "c0: Fading",
        "c1: Mastered",
        "c2: Available",
        "c3: Locked",
        "Due for review: 1",
        "2027-03-12: 1",
        "Off by one",
        "below your results, by 4.0",
        "M0 100H0.0V50.0H90.0V0.0H100",
        "0 of 0 mastered",
    ):
        assert text in page
    await tutor("update_learner_profile", language="fr-CA")
    assert "c3: Verrouillé" in (await site.get("/")).text


@pytest.mark.parametrize(
    "graph",
    [
        {1: ()},
        dict.fromkeys(range(200), ()),
        {n: (n - 1,) if n else () for n in range(2_000)},
        {n: tuple(range(n % 950, n % 950 + 50)) if n >= 1_000 else () for n in range(2_000)},
    ],
    ids=["one", "loose", "chain", "dense"],
)
def test_every_concept_gets_a_place_of_its_own(graph):
    layout = lay_out(tuple(graph.items()))
    assert len(set(layout.places.values())) == len(graph)
    assert all(0 < x < layout.width and 0 < y < layout.height for x, y in layout.places.values())


@pytest.mark.parametrize("size", [700, 1_000, 2_000])
async def test_a_course_in_units_whose_edges_all_cross_is_drawn(site, size):
    await site.tutor.domain(make_units(size))
    assert (await site.get("/")).text.count('<g class="node') == size


def test_a_concept_is_drawn_below_what_it_requires_and_lines_that_need_not_cross_do_not():
    places = lay_out(((1, ()), (2, ()), (3, (2,)), (4, (1,)), (5, (3, 4)))).places
    assert places[1][1] < places[4][1] < places[5][1]
    assert (places[1][0], places[2][0]) == (places[4][0], places[3][0])


async def test_preferences_are_saved_and_a_bad_one_loses_nothing_typed(site):
    window = {"day0": "friday", "start0": "18:00", "end0": "19:00"}
    await change(site, "preferences", language="Español", timezone="Europe/Madrid", do_not_disturb="on", **window)
    saved = await site.tutor("get_availability_model")
    assert (saved["timezone"], saved["do_not_disturb"], saved["preferred_windows"][0]["day"]) == (
        "Europe/Madrid",
        True,
        "friday",
    )
    refused = await change(site, "preferences", language="Deutsch", day0="daily", start0="07:15")
    assert refused.status_code == 400 and all(text in refused.text for text in ("both a start", "Deutsch", "07:15"))
    assert await site.tutor("get_availability_model") == saved


async def test_the_webhook_is_set_tested_and_never_shown(site, discord):
    assert "not a Discord webhook" in (await change(site, "webhook", webhook_url="https://example.org/x")).text
    assert (await change(site, "webhook", webhook_url=WEBHOOK, then="test")).headers["location"].endswith("tested")
    assert discord.titles == ["Test"] and "s3cret" not in (await site.get("/settings")).text
    discord.script = [404]
    assert "Discord refused" in (await change(site, "webhook", then="test")).text
    await change(site, "webhook", then="remove")
    assert not (await site.tutor("get_availability_model"))["webhook_set"]


async def test_a_client_is_revoked_only_by_its_own_learner(site):
    (_, tokens), theirs = await site.connect(), await site.token(BEN)
    assert "Client" in (await site.get("/settings")).text
    for (grant,) in await site.engine.store.query("SELECT id FROM grants"):
        await change(site, "revoke", grant=grant)
    assert [(await site.call(token)).status_code for token in (tokens["access_token"], theirs)] == [401, 200]


async def test_revoking_what_is_not_there_says_so(site):
    response = await change(site, "revoke", grant="gone")
    assert response.status_code == 404 and "Nothing was revoked" in response.text and "Revoked." not in response.text


@pytest.mark.parametrize("path", ["/settings", "/signout"])
async def test_a_form_left_open_does_not_act_on_the_next_account(site, path):
    left_open = hidden_fields(await site.get("/settings")) | {"action": "webhook", "webhook_url": WEBHOOK}
    await site.account(BEN)
    await site.sign_in(BEN)
    response = await site.post(path, data=left_open)
    assert response.status_code == 403 and "another account" in response.text
    assert not (await site.tutor("get_availability_model", learner=BEN))["webhook_set"]
    assert BEN in (await site.get("/settings")).text


async def test_a_new_password_needs_the_old_and_keeps_only_this_session(site):
    token = await site.token()
    assert (await change(site, "password", password="wrong", new_password="a new password")).status_code == 401
    await change(site, "password", password=PASSWORD, new_password="a new password")
    assert [(await site.get("/")).status_code, (await site.call(token)).status_code] == [200, 401]
    await site.sign_in(password="a new password")


async def test_erasing_really_removes_the_data(site):
    await site.tutor.domain(flat("VeryPrivate"))
    await site.tutor.answer("VeryPrivate", times=150, notes="VeryPrivate")
    assert (await change(site, "erase", password=PASSWORD)).status_code == 400
    assert (await change(site, "erase", password="wrong", sure="on")).status_code == 401
    assert (await change(site, "erase", password=PASSWORD, sure="on")).status_code == 303
    await site.engine.supervisor.evict_idle(seconds=0)
    on_disk = b"".join(path.read_bytes() for path in site.tutor.path.parent.glob("site.db*"))
    assert b"VeryPrivate" not in on_disk and ANA.encode() not in on_disk


async def test_exports_hold_no_password_and_no_formula(site):
    await site.tutor.topic([{"name": "=1+1"}])
    drill = await site.tutor("drill", element="=1+1", question='@SUM(A1), "é"\nmore', check="number", key=3)
    await site.tutor("grade", drill_id=drill["drill_id"], answer=" -3")
    await site.tutor("undo_answer")
    (row,) = csv.DictReader(io.StringIO((await site.get("/export.csv")).content.decode("utf-8-sig")))
    assert [row[name] for name in ("concept", "question", "answer", "correct", "undone")] == [
        "'=1+1",
        '\'@SUM(A1), "é"\nmore',
        "' -3",
        "0",
        "1",
    ]
    assert (await site.get("/export.json")).json()["account"]["password_hash"] is None
