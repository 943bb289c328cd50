"""What is wrong with a course, in words for the person who wrote it."""

from tutor_actors.teaching.names import quoted
from tutor_actors.teaching.refusals import Code, Refused

_TEXTS: dict[Code, str] = {
    "invalid": "{problems}",
    "too_many_keys": "It has too many keys: at most {limit} in a map of concepts, and only the known ones elsewhere.",
    "unknown_concept": '{field}: unknown concept "{name}".',
    "ambiguous_concept": '{field}: "{name}" could be {matches}. Write one of them exactly.',
    "too_many_courses": "The learner already has {limit} topics, which is the limit.",
    "too_many_concepts": "A course has at most 2,000 skills and 50,000 facts. Split it into several.",
    "too_many_prerequisites": '"{name}" has {count} prerequisites, and the limit is {limit}. Keep its direct ones.',
    "concept_repeated": 'The concept "{name}" is listed twice.',
    "cycle": "The prerequisites form a cycle, each requiring the next: {path}. Drop one of them.",
    "field_needed": 'A {check} question needs its "{field}".',
    "field_unused": 'A {check} question has no use for "{field}".',
    "tolerance_too_wide": "The margin is more than a tenth of the answer.",
    "bad_options": "A choice needs 2 to 8 options, all different.",
    "key_not_an_option": "The answer must be the text of exactly one of the options.",
    "key_not_a_number": 'The answer "{key:.60}" is not one plain number, such as 1000, 0.5 or 1/2.',
    "rung_needs_rubric": "A question at the rung explain_back needs a rubric.",
    "self_rated_skill": '"{name}" is a skill, and only a fact can be self-rated.',
    "fact_rung": '"{name}" is a fact, so its questions are all at the rung recall.',
}
_BAD_KEYS = {
    "key_blank": "An answer holds nothing visible.",
    "key_unreadable": 'The answer "{key:.60}" cannot be read as mathematics. Write it like 2x+1 or x=2, with no words.',
    "key_ambiguous": 'The answer "{key:.60}" can be read in two ways. Add brackets, and write decimals with a point.',
    "key_undefined": 'The answer "{key:.60}" has no value.',
    "key_too_large": 'The answer "{key:.60}" is too long, or its numbers too large, to mark.',
    "key_unit": 'The answer "{key:.60}" must be the number alone, with its unit under "unit".',
    "key_form": 'The answer "{key:.60}" cannot take the form that is asked for.',
}
_BAD_VARIABLES = {
    "values": 'Write the values of "{name}" like "2..9", "0..1 step 0.25" or "2, 3, 1/2", with a point for decimals.',
    "name": 'The variable "{name}" needs a name of up to 20 plain letters or digits, which starts with a letter.',
    "unused": 'The variable "{name}" must stand in the question, as {{{name}}}.',
    "key": 'The answer to a question with variables must be a formula of them, such as "2*{name}".',
    "fixed": 'The variable "{name}" needs at least two values.',
    "check": "Only a skill's number or math question can have variables.",
}


def explain(refused: Refused) -> str:
    """For any refusal that making a course or checking a key can give."""
    facts = refused.facts
    if refused.code == "bad_key":
        return _BAD_KEYS[facts["cause"]].format_map(facts)
    if refused.code == "bad_variable":
        return _BAD_VARIABLES[facts["cause"]].format_map(facts)
    if refused.code == "template_fails":
        return f"It was tried with {facts['values']}. {explain(facts['refused'])}"
    lists = {"matches": quoted(facts.get("matches", ())), "path": " -> ".join(facts.get("path", ()))}
    hint = f" Nearest: {quoted(facts['nearest'])}." if facts.get("nearest") else ""
    return _TEXTS.get(refused.code, "The answer cannot be marked.").format_map(facts | lists) + hint
