"""Who may send a step of practice, and what a bad one gets."""

from tests.support.clock import DAY
from tests.support.stock import answer_rows, deck, give
from tests.support.tutor import ANA, BEN
from tests.support.web import hidden_fields, running_site, text_of
from tutor_actors.web.study.forms import MAX_BYTES


async def opened(site):
    await site.account()
    await give(site.tutor, ".csv", deck(3))
    await site.sign_in()
    fields = hidden_fields(await site.get("/study"))
    site.http.headers["X-CSRF"] = fields.pop("csrf")
    return fields


async def test_a_step_needs_the_learners_own_page_and_a_session_that_stands(site):
    answer = await opened(site) | {"answer": "SEALED0"}
    assert "SEALED" not in (await site.post("/study/step", json={})).text
    for headers in ({"X-CSRF": ""}, {"Origin": "https://elsewhere.example"}, {"Cookie": ""}):
        assert (await site.post("/study/step", json=answer, headers=headers)).status_code == 403
    assert "word 0" in text_of(await site.get("/study", params=answer))  # an address answers nothing

    copied = {"Cookie": (await site.post("/study/step", json={})).request.headers["cookie"]}
    await site.post("/signout", data={"csrf": site.http.headers["X-CSRF"]})
    assert (await site.post("/study/step", json=answer, headers=copied)).status_code == 403
    await site.account(BEN)
    await site.sign_in(BEN)
    assert (await site.post("/study/step", json=answer)).status_code == 403
    bens = {"X-CSRF": hidden_fields(await site.get("/upload"))["csrf"]}
    assert "no longer open" in (await site.post("/study/step", json=answer, headers=bens)).text
    site.tutor.clock.advance(15 * DAY)
    assert (await site.post("/study/step", json={}, headers=bens)).status_code == 403
    assert await answer_rows(site.tutor) == []


async def test_an_answer_sent_twice_counts_once_and_brings_no_other_key(site, cli):
    answer = await opened(site) | {"answer": "wrong"}
    first, second = [(await site.post("/study/step", json=answer)).json() for _ in range(2)]
    assert first == second and "SEALED0" in first["screen"] and "SEALED" not in first["following"]
    assert len(await answer_rows(site.tutor)) == 1
    await site.post("/study/step", json=answer | {"do": "dispute", "reason": "It is right"})
    assert "Marks disputed: 1" in await cli("status", "--learner", ANA, DB_PATH=site.tutor.path)


async def test_a_bad_step_is_refused_or_explained_and_records_nothing(site):
    fields = await opened(site)
    for body, status in {b"[": 400, b'{"answer": 1}': 400, b'{"a": "\xff"}': 400, b" " * (MAX_BYTES + 1): 413}.items():
        assert (await site.post("/study/step", content=body)).status_code == status
    for odd, words in [
        (fields | {"answer": "  "}, "Type an answer"),
        (fields | {"answer": "x" * 4_097}, "at most 4,096"),
        (fields | {"do": "knew"}, "Type an answer"),
        (fields | {"do": "dispute"}, "too late"),
        (fields | {"answer": "SEALED0", "course": "none"}, "no such course"),
        ({"concept": "none\x00"}, "no concept of that name"),
        ({"left": "² x:y 9:9 " * 9_000, "new": "9" * 5_000, "mode": "missed"}, "no more questions"),
        ({"do": "hand_in", "paper": "none"}, "no longer kept"),
    ]:
        assert words in (await site.post("/study/step", json=odd)).text, odd
    assert await answer_rows(site.tutor) == []


async def test_one_learners_steps_are_rationed(tmp_path, clock):
    async with running_site(tmp_path / "site.db", clock, mcp_rate_limit=1) as site:
        await opened(site)
        assert [(await site.post("/study/step", json={})).status_code for _ in range(6)] == [200] * 5 + [429]
