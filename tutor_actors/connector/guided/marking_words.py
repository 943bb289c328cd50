"""Marking in words for a model: why a key is refused or an answer is asked for again, and how a near miss differed."""

from tutor_actors.teaching.refusals import Code, Refused

CHECKS = (
    "number: one value. math: algebra, equal by meaning. text: a word or phrase. code: token by token. "
    "rubric: you mark; explain_back needs it"
)
_ASK_AGAIN = (
    "Nothing was recorded. If the learner's final answer is clear, send just that part, uncorrected; if they gave "
    'up, send "I don\'t know"; otherwise ask them again.'
)

REFUSALS: dict[Code, str] = {
    "field_needed": '{field}: required when check is "{check}".',
    "field_unused": '{field}: has no use when check is "{check}". Leave it out, or change check.',
    "tolerance_too_wide": "tolerance: at most a tenth of the key. Tighten it, or ask for a rounded answer.",
    "bad_options": "options: send 2 to 8, all different.",
    "key_not_an_option": "key: must be the text of exactly one of the options, not its letter.",
    "key_not_a_number": 'key: "{key:.60}" is not one plain number. Write it like 1000, 0.5 or 1/2, with no unit.',
    "not_an_option": "answer: must be exactly one option, by its text or its letter (A to {last_letter}). "
    + _ASK_AGAIN,
    "not_a_number": "answer: must be one number, such as 0.5, 1/2 or -3, with no unit or working. " + _ASK_AGAIN,
    "ambiguous_number": (
        'answer: "{answer}" is ambiguous, as the separator may mark thousands or decimals. Nothing was recorded. '
        "Ask the learner to write it without a thousands separator, or as a fraction."
    ),
    "bad_key": "{why}",
    "ask_again": "answer: {why}",
}
CAUSES: dict[str, str] = {}
NEAR_MISSES: dict[str, str] = {"accents": "Only the accents differ from the key."}


def cause(refused: Refused) -> str:
    return CAUSES[refused.facts["cause"]].format_map(refused.facts)
