"""Questions from Markdown, GIFT and Moodle that hold pictures, sound or HTML, in a chat and in Anki."""

import base64
import csv

from tests.support.media import png, zipped
from tests.support.web import bearer, message

RED, BLUE = png(), png((0, 0, 200))
COURSE = """# Birds
Kind: fact

## Seen
Which bird? ![A robin](birds/red.png)::robin

## Heard
Which bird? [sound:call.mp3]::lark

## Drawn
Which bird? ![[wing.svg]]::swift

## Shown
Draw an egg.::![](blue.png)

## Code
What is **bold** in `![](x.png)`, if $a<b$?::nothing

## Chosen
```gift
[html]<p>Which is <u>not</u> H<sub>2</sub>O?</p><img src="blue.png"> {=CO<sub>2</sub> ~<img src="birds/red.png">
####It has <u>carbon</u>.}
```
"""
FILES = {"Birds.md": COURSE.encode(), "birds/red.png": RED, "blue.png": BLUE, "call.mp3": b"a", "wing.svg": b"<svg/>"}


async def test_a_chat_gets_the_words_and_the_pictures_or_passes_the_question_to_the_page(study):
    await study.upload("Birds.zip", zipped(FILES))
    headers = bearer(await study.site.token()) | {"Accept": "application/json, text/event-stream"}

    async def drill(element):
        sent = message("drill", {"element": element})
        result = (await study.site.post("/mcp", json=sent, headers=headers)).json()["result"]
        return result["structuredContent"], [base64.b64decode(each["data"]) for each in result["content"][1:]]

    asked, pictures = await drill("Seen")
    assert (asked["question"], pictures) == ("Which bird? [picture]", [RED])
    for element in ("Heard", "Drawn", "Shown"):
        asked, pictures = await drill(element)
        assert not pictures and asked["on_page"] and asked["next"]["tool"] == "practice"
    asked, pictures = await drill("Code")
    assert "`![](x.png)`" in asked["question"] and not pictures and "on_page" not in asked
    asked, pictures = await drill("Chosen")
    assert asked["question"] == "Which is __not__ H_2O?\n[picture]" and pictures == [BLUE, RED]
    assert sorted(asked["options"]) == ["CO_2", "[picture]"] and "letter" in asked["send_as"]
    marked = await study.tutor("grade", drill_id=asked["drill_id"], answer="AB"[asked["options"].index("[picture]")])
    assert (marked["correct"], marked["key"], marked["explanation"]) == (False, "CO_2", "It has __carbon__.")


async def test_anki_gets_them_as_its_own_html(study, cli, tmp_path):
    await study.upload("Birds.zip", zipped(FILES))
    await cli("course", "export", "Birds", "-o", str(tmp_path / "birds.txt"), DB_PATH=tmp_path / "site.db")
    rows = list(csv.reader((tmp_path / "birds.txt").read_text("utf-8").splitlines()[3:], delimiter="\t"))
    seen, heard, _, shown, code, chosen = rows
    assert (seen[0], heard[0]) == ('Which bird? <img src="red.png">', "Which bird? [sound:call.mp3]")
    assert shown[1] == '<img src="blue.png">'
    assert code[0] == r"What is <strong>bold</strong> in <code>![](x.png)</code>, if \(a&lt;b\)?"
    assert "<u>not</u> H<sub>2</sub>O" in chosen[0] and chosen[1] == "CO<sub>2</sub><br>It has <u>carbon</u>."
