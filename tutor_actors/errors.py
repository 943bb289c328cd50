"""The errors that reach a caller. Their text is written to be shown."""

from collections.abc import Callable


class TutorError(Exception):
    """Something that the caller can read and act on."""


class Refusal(TutorError):
    """The call was wrong or not allowed. Nothing changed, and the text says how to fix it."""


class Unavailable(TutorError):
    """The server cannot take the call now. The same call may be sent again."""


class SetAside(TutorError):
    def __init__(self) -> None:
        super().__init__(
            "This learner's history cannot be read, and was left untouched. "
            "Ask whoever runs the server to run `tutor-actors check`."
        )


class NotLoaded(TutorError):
    """A decision needs something that is slow to load. The actor calls `load` in a thread, and decides again."""

    def __init__(self, load: Callable[[], object]) -> None:
        super().__init__("Busy: the server is still loading. Retry in a moment.")
        self.load = load
