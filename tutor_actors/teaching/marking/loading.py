"""What marking loads on first use."""

from tutor_actors.model.records import Drill


def require(drill: Drill) -> None:
    """Raises `NotLoaded` if the drill needs what is not loaded yet."""
