"""Receiving a course file from a form, and reading it without holding up anyone's calls.

The form has `enctype="multipart/form-data"` and the fields `file`, and optionally `name` and `history`.
`templates/uploads.html` has the field, and shows what reading found.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePath

from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request

from tutor_actors.engine import Engine
from tutor_actors.exchange.courses.apart import read_apart
from tutor_actors.exchange.courses.reading import SUFFIXES, Reading
from tutor_actors.limits import RateLimit
from tutor_actors.messages import Problem, say
from tutor_actors.storage.accounts import Account
from tutor_actors.web.pages import Form, Pages

MAX_MEGABYTES = 100
A_MINUTE = 10  # from one account
READERS = 2  # processes at once
FIELD = {"suffixes": SUFFIXES, "megabytes": MAX_MEGABYTES}  # for the macro `file_field`
_FORM_BYTES = 8_000  # of each other field, and of what surrounds them


class UploadProblem(Problem):
    """Its words are in the messages' section `upload`."""

    def __init__(self, key: str, *, field: str = "file", status: int = 400, **values: object) -> None:
        self._values = values
        super().__init__(key, field=field, status=status)

    def text(self, language: str) -> str:
        return say(language, f"upload.{self.key}", **self._values)


class Upload:
    def __init__(self, form: Form, file: object, language: str, readers: asyncio.Semaphore) -> None:
        self.form, self._file, self._language, self._readers = form, file, language, readers

    async def read(self) -> Reading:
        """Raises `UploadProblem` or `FaultyFile`."""
        if not isinstance(file := self._file, UploadFile) or not file.filename:
            raise UploadProblem("no_file")
        history = bool(self.form["history"]) and PurePath(file.filename).suffix.lower() == ".apkg"
        async with self._readers:
            name = self.form["name"].strip()
            return await read_apart(file.file, file.filename, name=name, with_history=history, language=self._language)


class Uploads:
    """A site has one, since it holds the limits."""

    def __init__(self, engine: Engine, pages: Pages) -> None:
        self._now, self._pages = engine.clock.now, pages
        self._rate, self._readers, self._senders = RateLimit(A_MINUTE), asyncio.Semaphore(READERS), set[str]()

    @asynccontextmanager
    async def receive(self, request: Request, owner: Account) -> AsyncIterator[Upload]:
        """The file lasts until the block ends, and its owner can send no other meanwhile. Raises `UploadProblem`."""
        request.scope["max_body_bytes"] = most = MAX_MEGABYTES * 10**6 + _FORM_BYTES
        if int(request.headers.get("content-length", 0)) > most:
            raise UploadProblem("too_large", status=413, megabytes=MAX_MEGABYTES)
        if owner.id in self._senders or self._rate.take(owner.id, self._now()):
            raise UploadProblem("busy", status=429)
        self._senders.add(owner.id)
        try:
            async with request.form(max_files=1, max_fields=20, max_part_size=_FORM_BYTES) as posted:
                form = defaultdict(str, {name: value for name, value in posted.items() if isinstance(value, str)})
                self._pages.check(request, form["csrf"], owner)
                yield Upload(form, posted.get("file"), self._pages.wording(request).language, self._readers)
        except ClientDisconnect:
            raise UploadProblem("no_file") from None
        finally:
            self._senders.discard(owner.id)
