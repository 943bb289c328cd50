"""Reading a course file in a process of its own, for a server.

In a thread, a large deck would keep the interpreter from every other learner for seconds, and could not be stopped.
The process answers in small frames, so that the server can rest between them.
"""

import asyncio
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from msgspec import Struct, json
from msgspec.structs import replace

from tutor_actors.actors.library import REST_SECONDS, gently
from tutor_actors.exchange.courses.reading import FaultyFile, Notice, Reading, read_course
from tutor_actors.exchange.sentences import Sentence
from tutor_actors.storage.media import NewFile
from tutor_actors.teaching.graph.syllabus import Entry, Syllabus

MAX_SECONDS = 180
FRAME_BYTES = 200_000


class _Head(Struct):
    syllabus: Syllabus | None  # without its entries
    faults: list[Notice]
    remarks: list[Notice]
    left_out: dict[str, list[Notice]]
    files: int = 0  # the number of lines that list its media, after which come the entries


_entry, _file = json.Decoder(Entry).decode, json.Decoder(NewFile).decode


def _lines(options: dict[str, Any], file: IO[bytes], spool: IO[bytes]) -> Iterator[object]:
    try:
        reading = read_course(file, spool=spool, **options)
    except FaultyFile as faulty:
        yield _Head(None, faulty.faults, faulty.remarks, faulty.left_out)
    else:
        yield _Head(replace(reading.syllabus, entries=()), [], reading.remarks, reading.left_out, len(reading.media))
        yield from reading.media
        yield from reading.syllabus.entries


def _run(options: dict[str, Any], file: IO[bytes], answer: IO[bytes], spool: Path) -> None:
    command = [sys.executable, "-P", "-m", __name__, json.encode(options).hex(), str(spool)]
    file.fileno()  # which moves a spooled file to the disk
    file.seek(0)
    try:
        subprocess.run(command, stdin=file, stdout=answer, timeout=MAX_SECONDS, check=True)
    except subprocess.TimeoutExpired:
        text = Sentence("too_slow", limit=MAX_SECONDS).text(options["language"])
        raise FaultyFile([Notice(0, text)], [], {}) from None
    answer.seek(0)


async def read_in_subprocess(
    file: IO[bytes], file_name: str, name: str, language: str, *, history: bool, spool: Path
) -> Reading:
    """As `read_course` does. The file must be one that has a descriptor."""
    options = {"file_name": file_name, "name": name, "with_history": history, "language": language}
    with tempfile.TemporaryFile() as answer:
        await asyncio.to_thread(_run, options, file, answer, spool)
        head, entries = json.decode(answer.readline(), type=_Head), list[Entry]()
        if head.syllabus is None:
            raise FaultyFile(head.faults, head.remarks, head.left_out)
        media = await gently(map(_file, islice(answer, head.files)))
        while frame := answer.readlines(FRAME_BYTES):
            entries += map(_entry, frame)
            await asyncio.sleep(REST_SECONDS)
    return Reading(replace(head.syllabus, entries=tuple(entries)), head.remarks, head.left_out, media)


if __name__ == "__main__":
    with open(sys.argv[2], "wb") as unpacked:
        for line in _lines(json.decode(bytes.fromhex(sys.argv[1])), sys.stdin.buffer, unpacked):
            sys.stdout.buffer.write(json.encode(line) + b"\n")
