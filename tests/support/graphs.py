"""Courses for the pages to show."""

from tests.support.tutor import ANA
from tutor_actors.actions.courses.installing import Order, install
from tutor_actors.teaching.graph.syllabus import Entry, Syllabus

_NOTES = ("Cutting every part in two doubles both numbers. So `2/3` and `4/6` are the **same amount**.",)
FRACTIONS = [
    Entry("Parts of a whole", (), "Foundations"),
    Entry("Multiples", (), "Foundations"),
    Entry("Factors", (), "Foundations"),
    Entry("Number lines", (), "Foundations"),
    Entry(
        "Equivalent fractions", ("Parts of a whole", "Multiples"), "Forms", "Scale both numbers alike.", notes=_NOTES
    ),
    Entry("Simplifying", ("Equivalent fractions", "Factors"), "Forms"),
    Entry("Common denominators", ("Equivalent fractions",), "Forms"),
    Entry("Comparing", ("Common denominators", "Number lines"), "Forms"),
    Entry("Adding", ("Common denominators",), "Arithmetic"),
    Entry("Subtracting", ("Adding",), "Arithmetic"),
    Entry("Multiplying", ("Simplifying",), "Arithmetic"),
    Entry("Reciprocals", ("Multiplying",), "Arithmetic"),
    Entry("Dividing", ("Reciprocals",), "Arithmetic"),
    Entry("Mixed numbers", ("Adding", "Subtracting"), "Uses"),
    Entry("Decimals", ("Comparing", "Dividing"), "Uses"),
    Entry("Percentages", ("Decimals",), "Uses"),
    Entry("Word problems", ("Mixed numbers", "Dividing", "Percentages"), "Uses"),
]


async def give(tutor, name, entries, *, learner=ANA, goal=""):
    """Assigns it as a teacher would, and returns its address."""
    account, syllabus = await tutor.engine.accounts.require(learner), Syllabus(name, tuple(entries), goal)
    await tutor.engine.supervisor.ask(account.id, lambda ctx: install(ctx, syllabus, Order(owner="operator")))
    return f"/courses/{(await tutor.state(learner)).current().id}"
