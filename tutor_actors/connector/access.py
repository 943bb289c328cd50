"""The two ways from a chat to practice: the page's link, and the token that only the app is given."""

import hmac
from functools import cached_property

from tutor_actors.config import Settings
from tutor_actors.content.media import Links
from tutor_actors.model.learner import Learner


class Access:
    def __init__(self, settings: Settings, link_key: str = "") -> None:
        """Only a stdio user's link has a key. Any other leads through signing in, so a model cannot answer there."""
        self._settings, self._link_key = settings, link_key

    @cached_property
    def _secret(self) -> bytes:
        return self._settings.own_key("app")

    @cached_property
    def links(self) -> Links:
        return Links(self._settings.own_key("media"), self._settings.origin)

    def url(self, address: str) -> str:
        key = self._link_key and f"{'&' if '?' in address else '?'}key={self._link_key}"
        return f"{self._settings.origin}{address}{key}"

    def token(self, learner: Learner) -> str:
        """Whatever is next written to their journal spends it, so it works once, and no node has to remember it."""
        return hmac.new(self._secret, f"{learner.id} {learner.seq}".encode(), "sha256").hexdigest()[:32]

    def admits(self, learner: Learner, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self.token(learner).encode())
