"""Receiving a course file from a form, and reading it without holding up anyone's calls.

The form has `enctype="multipart/form-data"` and the fields `file`, and optionally `name` and `history`.
`templates/uploads.html` has the field, and shows what reading found.
"""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO

from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request

from tutor_actors.engine import Engine
from tutor_actors.exchange.courses.reader_process import read_in_subprocess
from tutor_actors.exchange.courses.reading import SUFFIXES, Reading
from tutor_actors.limits import RateLimit
from tutor_actors.messages import Problem
from tutor_actors.storage.accounts import Account, new_id
from tutor_actors.web.pages import Form, Pages

MAX_MEGABYTES = 100
A_MINUTE = 10  # from one account
READERS = 2  # processes at once
MAX_HELD, HELD_SECONDS = 100, 3_600  # files that wait for an answer
FIELD = {"suffixes": SUFFIXES, "megabytes": MAX_MEGABYTES}  # for the macro `file_field`
_FORM_BYTES = 8_000  # of each other field, and of what surrounds them


class UploadProblem(Problem):
    section, field = "upload", "file"


class Upload:
    def __init__(self, form: Form, file: IO[bytes] | None, file_name: str, readers: asyncio.Semaphore) -> None:
        self.form, self.file, self.file_name, self._readers, self.id = form, file, file_name, readers, new_id()

    async def read(self, language: str, engine: Engine, owner: Account) -> Reading:
        """Raises `UploadProblem` or `FaultyFile`."""
        if not self.file or not self.file_name:
            raise UploadProblem("no_file")
        history = bool(self.form["history"]) and PurePath(self.file_name).suffix.lower() == ".apkg"
        async with self._readers:
            name = self.form["name"].strip()
            with TemporaryDirectory() as folder:
                path = Path(folder, "media")
                reading = await read_in_subprocess(
                    self.file, self.file_name, name, language, history=history, spool=path
                )
                with path.open("rb") as spool:
                    await engine.media.add(reading.media, spool, owner.id, engine.clock.now)
        return reading


class Uploads:
    """A site has one, since it holds the limits."""

    def __init__(self, engine: Engine, pages: Pages) -> None:
        self.engine, self._now, self._pages = engine, engine.clock.now, pages
        self._rate, self._readers, self._senders = RateLimit(A_MINUTE), asyncio.Semaphore(READERS), set[str]()
        self._held: dict[str, Upload] = {}  # by owner, oldest first

    def language(self, request: Request) -> str:
        return self._pages.wording(request).language

    @contextmanager
    def _turn(self, owner: Account) -> Iterator[None]:
        if owner.id in self._senders or self._rate.take(owner.id, self._now()):
            raise UploadProblem("busy", status=429)
        self._senders.add(owner.id)
        try:
            yield
        finally:
            self._senders.discard(owner.id)

    @asynccontextmanager
    async def receive(self, request: Request, owner: Account) -> AsyncIterator[Upload]:
        """The file lasts until the block ends, and its owner can send no other meanwhile. Raises `UploadProblem`."""
        request.scope["max_body_bytes"] = most = MAX_MEGABYTES * 10**6 + _FORM_BYTES
        if int(request.headers.get("content-length", 0)) > most:
            raise UploadProblem("too_large", status=413, megabytes=MAX_MEGABYTES)
        try:
            with self._turn(owner):
                async with request.form(max_files=1, max_fields=20, max_part_size=_FORM_BYTES) as posted:
                    form = defaultdict(str, {name: value for name, value in posted.items() if isinstance(value, str)})
                    self._pages.check(request, form["csrf"], owner)
                    sent = posted.get("file")
                    file, name = (sent.file, sent.filename or "") if isinstance(sent, UploadFile) else (None, "")
                    yield Upload(form, file, name, self._readers)
        except ClientDisconnect:
            raise UploadProblem("no_file") from None

    def hold(self, owner: Account, upload: Upload) -> str:
        """Keep its file on this node's disk while its owner answers a question. Gives the id for `resume`."""
        assert upload.file
        held = Upload(upload.form, os.fdopen(os.dup(upload.file.fileno()), "rb", 0), upload.file_name, self._readers)
        for key in (owner.id, *list(self._held)[:-MAX_HELD]):
            self._release(key)
        self._held[owner.id] = held
        asyncio.get_running_loop().call_later(HELD_SECONDS, self._release, owner.id, held.id)
        return held.id

    def _release(self, owner: str, only: str = "") -> None:
        if (held := self._held.get(owner)) and held.file and only in ("", held.id):
            held.file.close()
            del self._held[owner]

    def close(self) -> None:
        for owner in list(self._held):
            self._release(owner)

    @asynccontextmanager
    async def resume(self, owner: Account, held_id: str) -> AsyncIterator[Upload]:
        """As `receive`, for a file that was held."""
        if not (held := self._held.get(owner.id)) or not held.file or held.id != held_id:
            raise UploadProblem("not_held", status=409)
        with self._turn(owner), held.file:
            yield self._held.pop(owner.id)
