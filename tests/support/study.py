"""A learner with one review of each kind, and their keys as they answer on the page or in the app."""

import json

from tests.support.browser import look
from tests.support.clock import DAY
from tests.support.stock import PRODUCT, give, product, stock

SCREENS = ("number", "formula", "mark", "choice", "code", "thinking", "rating", "end")
LONG = "SEALED Plants turn light, water and carbon dioxide into sugar and oxygen."
QUESTIONS = {
    "Products": PRODUCT,
    "Expanding": {"question": "Expand $(x + 3)^2$.", "check": "math", "form": "expanded", "key": "x^2 + 6x + 9"}
    | {"explanation": "SEALED Each term meets each: $x \\cdot x + 3x + 3x + 9$."},
    "Halves": {"question": "Which is $\\frac{1}{2}$?", "check": "choice", "options": ["0.2", "0.5", "1.2"], "key": "0.5"},
    "Slices": {"question": "What does it print?\n```python\nprint('SEA' + 'LED'[:3])\n```", "check": "code", "key": "SEALED"},
    "Photosynthesis": {"question": "What is photosynthesis?", "check": "self", "key": LONG},
}  # fmt: skip


async def taught_in_chat(tutor, names=tuple(QUESTIONS)):
    """All are mastered and then due, and "Powers" awaits its lesson. The course is assigned, so it keeps no drill."""
    elements = [{"name": name, "kind": "fact" if name == "Photosynthesis" else "skill"} for name in names]
    elements.append({"name": "Powers", "requires": [names[0]]})
    await give(tutor, ".json", json.dumps({"name": "Revision", "elements": elements}))
    course = (await tutor("start"))["topic_id"]
    for name in names:
        await tutor.master_by_drills(name)
        await stock(tutor, name, QUESTIONS[name])
    tutor.clock.advance(12 * DAY)
    assert (await tutor("review"))["due_count"] == len(names)
    return course


async def submit(frame, keyboard, key="Enter"):
    """Waits until another screen is shown."""
    await frame.evaluate("document.querySelector('#screen .card').dataset.old = ''")
    await keyboard.press(key)
    await frame.wait_for_selector("#screen .card:not([data-old])")


async def answer_all(frame, keyboard, label, looked_at=SCREENS):
    """By keyboard alone. Only the formula is wrong, the first time. Each kind of screen is checked once."""
    shown = []

    async def see(name):
        assert name in ("mark", "rating") or "SEALED" not in await frame.content()
        if name in looked_at and name not in shown:
            await look(frame, f"{label}-{name}")
        shown.append(name)

    while await frame.locator(".drill").count():
        await frame.wait_for_selector("[data-focus]:focus")
        question, slip = await frame.inner_text(".asked"), False
        if "photosynthesis" in question:
            await see("thinking")
            await submit(frame, keyboard)
            assert LONG in await frame.inner_text(".key")
            await see("rating")
            await submit(frame, keyboard, "3")
            continue
        if options := await frame.locator(".option span").all_inner_texts():
            await see("choice")
            await submit(frame, keyboard, str(options.index("0.5") + 1))
        elif "Expand" in question:
            slip = "formula" not in shown
            await keyboard.type("x^2 + 9" if slip else "9 + 6x + x^2")
            await frame.wait_for_selector(".read math msup")
            await see("formula")
            await submit(frame, keyboard)
        else:
            await see("code" if "print" in question else "number")
            await keyboard.type("SEALED" if "print" in question else product(question))
            await submit(frame, keyboard)
        assert await frame.locator(".verdict.wrong" if slip else ".verdict.right").count() == 1
        if slip:
            await see("mark")
        await submit(frame, keyboard)
        assert len(shown) < 20
    await see("end")
    assert set(shown) == set(SCREENS)
