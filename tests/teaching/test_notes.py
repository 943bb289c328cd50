"""Which lesson a passage of notes reaches."""

import pytest

LECTURE = """\
# Lecture 3

## Vectors
A vector has a length. We will need it for planes and probabilities later.

```python
v = [1, 2]

print(v)
```

## Planes
A plane is spanned by two vectors.

## Asides
Probabilities add up to one, unlike vectors.

The plan for next week is open.
"""
ELEMENTS = [
    {"name": "vector", "summary": "An arrow"},
    {"name": "plane", "requires": ["vector"]},
    {"name": "probability", "requires": ["vector"]},
]


async def notes(tutor, element):
    return "\n".join((await tutor("next_step", element=element))["element"]["notes"])


@pytest.mark.parametrize("notes_first", [True, False])
async def test_notes_that_refer_forward_reach_their_lessons(tutor, notes_first):
    await tutor("start", topic="Maths")
    calls = [("research", {"notes": LECTURE}), ("decompose", {"elements": ELEMENTS})]
    for tool, arguments in calls if notes_first else reversed(calls):
        result = await tutor(tool, **arguments)
    assert [each["element"] for each in result["passages"]] == ["vector", "plane", "probability", None]
    lesson = await notes(tutor, "vector")
    assert "for planes and probabilities later" in lesson and "v = [1, 2]\n\nprint(v)" in lesson
    assert (await tutor("research"))["withheld"] == 2
    await tutor.master_by_drills("vector")
    assert "spanned" in await notes(tutor, "plane") and "next week" not in await notes(tutor, "plane")
    assert "add up to one" in await notes(tutor, "probability")


async def test_notes_and_summaries_can_be_corrected(tutor):
    await tutor.topic(ELEMENTS)
    await tutor("research", notes=LECTURE)
    assert (await tutor("research", notes="## Vector\nIt has a direction too.", replace=True))["passages_replaced"] == 1
    await tutor("edit_graph", summaries={"vector": "A length and a direction"})
    element = (await tutor("next_step"))["element"]
    assert (element["summary"], len(element["notes"])) == ("A length and a direction", 1)
    assert (await tutor("research"))["withheld"] == 2


async def test_a_passage_that_names_no_element_is_pointed_out_and_can_be_moved(tutor):
    await tutor.topic(ELEMENTS)
    (row,) = (await tutor("research", notes="## 4.4 Arrows\nThey point somewhere."))["passages"]
    assert row["element"] is None and "Arrows" in row["begins"]
    await tutor("research", notes="## Vector\nThey point somewhere.")
    saved = await tutor("research")
    assert saved["notes"] == ["## Vector\nThey point somewhere."] and "message" not in saved
