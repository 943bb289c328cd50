"""Decoding a large revision a slice at a time, since one call would keep every other thread and task waiting."""

from collections.abc import Iterator

from msgspec import Raw, json
from msgspec.structs import replace

from tutor_actors.model.course import SLICE, decode_revision
from tutor_actors.model.questions import StockQuestion
from tutor_actors.model.records import Concept, Revision

_concept, _stock = json.Decoder(Concept).decode, json.Decoder(tuple[StockQuestion, ...]).decode


def decoding(body: bytes) -> Iterator[Revision]:
    """Only the last revision that it yields is whole."""
    fields = json.decode(body, type=dict[str, Raw])
    raw_concepts, raw_questions = fields.pop("concepts", b"[]"), fields.pop("questions", b"{}")
    yield (rest := decode_revision(json.encode(fields)))
    concepts, questions = [], {}
    for count, raw in enumerate(json.decode(raw_concepts, type=list[Raw])):
        concepts.append(_concept(raw))
        if count % SLICE == 0:
            yield rest
    for count, (key, raw) in enumerate(json.decode(raw_questions, type=dict[int, Raw]).items()):
        questions[key] = _stock(raw)
        if count % SLICE == 0:
            yield rest
    yield replace(rest, concepts=tuple(concepts), questions=questions)
