"""The form of preferences. It carries the values that it was opened with, and saves only what was edited since."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from tutor_actors.actions import profile as profiles
from tutor_actors.inputs.parsing import parse
from tutor_actors.inputs.shapes import MAX_WINDOWS, ProfileFields
from tutor_actors.messages import Problem
from tutor_actors.model.records import Profile, Window
from tutor_actors.refusals import Refused
from tutor_actors.teaching.nudging.webhooks import parse_webhook
from tutor_actors.web.pages import Form

_PARTS = ("day", "start", "end")
_SINGLE = ("language", "timezone", "do_not_disturb")


def _line(window: Window) -> str:
    return f"{window.day} {window.start} {window.end}"


def filled_from(profile: Profile) -> Form:
    fields = {
        "language": " ".join(profile.language.split()),
        "timezone": profile.timezone,
        "do_not_disturb": "on" * profile.do_not_disturb,
    }
    rows = {
        f"{part}{row}": getattr(window, part) for row, window in enumerate(profile.preferred_windows) for part in _PARTS
    }
    was = {f"was_{name}": value for name, value in fields.items()}
    return fields | rows | was | {"was_windows": ",".join(map(_line, profile.preferred_windows))}


def rows_to_show(form: Form) -> range:
    """Those in use, and an empty one."""
    used = [row for row in range(MAX_WINDOWS) if form.get(f"start{row}") or form.get(f"end{row}")]
    return range(min(MAX_WINDOWS, max(used, default=-1) + 2))


def _checked(fields: dict[str, Any]) -> profiles.ProfileChange | None:
    try:
        return parse(ProfileFields, fields).change()
    except Refused:
        return None


def _webhook(url: str) -> str:
    try:
        return parse_webhook(url)
    except Refused:
        return ""


class Edits:
    def __init__(self, form: Form) -> None:
        self.problems: list[Problem] = []
        self._edited = {name: form[name].strip() for name in _SINGLE if form[name].strip() != form[f"was_{name}"]}
        if _checked({"language": self._edited.get("language", "")}) is None:
            self.problems.append(Problem("too_long", field="language"))
        if "timezone" in self._edited and self._edited["timezone"].lower() not in profiles.timezones():
            self.problems.append(Problem("timezone", field="timezone"))
        self._were, self._windows = set(filter(None, form["was_windows"].split(","))), list(self._typed_windows(form))
        self._url = profiles.NO_WEBHOOK if form["then"] == "remove" else form["webhook_url"].strip()
        self.webhook = _webhook(self._url)
        if self._url and not self.webhook and form["then"] != "remove":
            self.problems.append(Problem("webhook_url", field="webhook_url"))

    def _typed_windows(self, form: Form) -> Iterable[Window]:
        for row in range(MAX_WINDOWS):
            typed = {part: form[f"{part}{row}"] for part in _PARTS}
            if typed["start"] or typed["end"]:
                if change := _checked({"preferred_windows": [typed]}):
                    yield from change.preferred_windows or ()
                else:
                    self.problems.append(Problem("preferred_windows", field=f"window{row}"))

    def change(self, profile: Profile) -> profiles.ProfileChange:
        """To the profile as it now is, which the assistant may have changed since the page was opened."""
        edited, removed = self._edited, self._were - set(map(_line, self._windows))
        added = [each for each in self._windows if _line(each) not in self._were]
        windows = dict.fromkeys([*(each for each in profile.preferred_windows if _line(each) not in removed), *added])
        if len(windows) > MAX_WINDOWS:
            raise Problem("too_many_windows")
        change = profiles.ProfileChange(
            language=edited.get("language", ""),
            clear_language=edited.get("language") == "",
            timezone=edited.get("timezone", ""),
            do_not_disturb=bool(edited["do_not_disturb"]) if "do_not_disturb" in edited else None,
            webhook=self._url,
        )
        return replace(change, preferred_windows=tuple(windows)) if added or removed else change
