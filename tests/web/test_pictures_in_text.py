"""A course's pictures and sound, on the pages that show its text."""

import base64
import re

from tests.support.media import png, zipped

RED, BLUE, CALL = png(), png((0, 0, 200)), b"a call"
COURSE = """# Birds
## Robins
Its breast is red. ![A robin](<pictures/red bird.png>)

Which bird sings this? ![[call.mp3]]::A robin
Which bird is this? ![](pictures/red%20bird.png)::A robin
"""


async def files_on(study, html):
    addresses = re.findall(r'<(?:img|audio) src="(/media/[^"]+)"', html)
    assert "data-file" not in html
    return [(await study.site.get(each)).content for each in addresses]


async def test_markdown_from_a_zip(study):
    await study.upload("birds.zip", zipped({"birds.md": COURSE, "pictures/red bird.png": RED, "sounds/call.mp3": CALL}))
    assert await files_on(study, await study.open()) == [RED]
    await study.read_on()
    assert await files_on(study, study.screen) == [CALL]
    await study.send("a robin")
    assert await files_on(study, study.mark) == [CALL] and await files_on(study, study.screen) == [RED]
    assert await files_on(study, (await study.site.get(f"/courses/{study.course}/concepts/1")).text) == [RED, CALL]


async def test_files_inside_moodle_xml(study):
    def holding(content, text=""):
        file = f'<file name="a.png" path="/" encoding="base64">{base64.b64encode(content).decode()}</file>'
        return f'<text><![CDATA[{text}<img src="@@PLUGINFILE@@/a.png">]]></text>{file}'

    stem = f"<questiontext>{holding(RED, '<u>Find</u> it')}</questiontext>"
    options = f'<answer fraction="100">{holding(RED)}</answer><answer fraction="0">{holding(BLUE)}</answer>'
    await study.upload("birds.xml", f'<quiz><question type="multichoice">{stem}{options}</question></quiz>')
    assert sorted(await files_on(study, await study.open())) == sorted([RED, RED, BLUE])
    assert "<u>Find</u> it" in study.screen


async def test_a_mock_exam(study):
    await study.upload("birds.zip", zipped({"birds.md": "![](a.png)::A robin", "a.png": RED}))
    await study.open()
    await study.send("a robin")
    await study.next_day()
    assert await files_on(study, await study.open(mode="exam")) == [RED]
