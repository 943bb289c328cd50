"""A limit on the work of one marking. It counts steps and not time, so a verdict is the same on every machine."""

LIMIT = 13_000  # a step is about a microsecond


class TooMuchWork(Exception):
    pass


class Work:
    def __init__(self) -> None:
        self.left = LIMIT

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooMuchWork

    def require_half(self) -> None:
        if self.left < LIMIT // 2:
            raise TooMuchWork
