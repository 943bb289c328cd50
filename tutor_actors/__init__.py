"""A tutor that remembers and cannot skip ahead. Only these names and `tutor_actors.algorithms` are public."""

from tutor_actors.clock import Clock
from tutor_actors.errors import Refusal, TutorError, Unavailable
from tutor_actors.runtime import Runtime, open_runtime
from tutor_actors.version import VERSION

__version__ = VERSION
__all__ = ["Clock", "Refusal", "Runtime", "TutorError", "Unavailable", "open_runtime"]
