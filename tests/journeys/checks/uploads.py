"""A preview counts what the file holds, and changes nothing."""

from tests.journeys.reading import numbers
from tests.journeys.tables import check


@check("preview")
async def a_preview_counts_the_file_and_adds_nothing(person, page, course):
    if not course.content:
        listed = [each for each in course.concepts if each.in_file]
        questions = sum(question.in_file for each in listed for question in each.questions)
        assert numbers(page.root, "#counts") == [len(listed), questions], f"the preview miscounts {course}"
        assert bool(page.root.css("#samples li")) == bool(questions), "the preview shows no card"
    is_theirs = bool(page.root.css_first('#preview [name="replace"]'))
    assert is_theirs == (course in person.addresses), f"the preview is wrong about whether they have {course}"
