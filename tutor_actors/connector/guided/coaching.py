"""A piece of coaching, in words for the model."""

from tutor_actors.connector import signals
from tutor_actors.connector.results import long_session
from tutor_actors.connector.tool import Call, Json
from tutor_actors.teaching.reflection import motivation
from tutor_actors.teaching.reflection.coaching import Kind, Piece

WORDS: dict[Kind, str] = {
    "check_in": "Ask once how their energy and confidence are, and send both (1 low, 4 high) with your next next_step.",
    "break": "{about}: suggest a break, and call finish if they take it.",
    "motivation": "{about}",
    "milestone": (
        'They have mastered "{about}": say so soberly. You may offer to have them teach it back in plain words, as a '
        'rubric drill with challenge "teach_back".'
    ),
    "effort": "That is two misses running. In one sentence, credit their effort and strategy, never talent.",
    "new_angle": 'Progress on "{about}" has stalled. Change the angle: a flawed solution to mend, or a real case.',
    "self_estimate": "With the next question, ask how sure they are, from 1 to 5. Send that to grade as self_rating.",
    "calibration": "They {about}. Say so without judging, and ask what they went by.",
    "teach_back": (
        '"{about}" did not carry over. To find the gap, have them explain it in plain words, as a rubric drill with '
        'challenge "teach_back".'
    ),
    "transfer": (
        'Offer to make this review a new situation that needs "{about}" without naming it. If so, write that '
        'drill, with a challenge such as "real_world".'
    ),
    "mirror": "Relay this word for word, without judging, and end on its question: {about}",
    "alert": "{about}",
}
_USE = "In one sentence, say what this lets them do. Invent no figure, quote nothing."


def _motivation(about: motivation.Feeling | motivation.Brief) -> str:
    if isinstance(about, motivation.Feeling):
        return f"They lately gave {about.dimension} a low rating. {signals.INSTRUCTIONS['affect_reframe']}"
    advice = signals.INSTRUCTIONS[about.kind]
    if isinstance(worth := about.subject, motivation.Worth):
        advice = f"Axis: {worth.axis} value. {worth.statement} {advice}" if worth.statement else _USE
    return advice + (f" Their goal: {about.goal[:200]}" if about.goal else "")


def _about(call: Call, piece: Piece) -> str:
    match piece.kind:
        case "break":
            return long_session(call)
        case "motivation":
            return _motivation(piece.about)
        case "calibration":
            return "were sure, and wrong" if piece.about > 0 else "doubted themselves, and were right"
        case "mirror":
            return f"{piece.about.message} {piece.about.open_question}"
        case "alert":
            return (f'"{piece.about.concept}": ' if piece.about.concept else "") + signals.advice(piece.about)
    return str(piece.about)


def shown(call: Call, piece: Piece | None) -> Json:
    return (
        {"coaching": {"kind": piece.kind, "do": WORDS[piece.kind].format(about=_about(call, piece))}} if piece else {}
    )
