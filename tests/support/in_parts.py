"""One question of each kind that is answered in parts, as a course file gives them."""

import json

PRIMES = {
    "question": "Which are prime?",
    "check": "choices",
    "options": ["2", "4", "7", "9, or 3 and 3"],
    "keys": ["7", "2"],
}
PRIMES |= {"feedback": {"4": "It is 2 × 2."}}
CAPITALS = {"question": "Match each country with its capital.", "check": "matching", "options": ["Lyon"]}
CAPITALS["parts"] = [
    {"prompt": "France", "key": "Paris"},
    {"prompt": "Peru", "key": "Lima"},
    {"prompt": "Chad", "key": "N'Djamena"},
]
WATER = {"question": "Water ___ at ___ °C, and is then a ___.", "check": "gaps"}
WATER["parts"] = [
    {"key": "boil*", "also": ["evaporates"], "wildcard": True},
    {"key": "100", "check": "number", "tolerance": 0.5},
    {"key": "gas", "options": ["solid", "gas", "liquid"]},
]
ALL = {"Primes": PRIMES, "Capitals": CAPITALS, "Water": WATER}  # fmt: skip


def course(questions=ALL):
    elements = [{"name": name, "kind": "fact", "questions": [each]} for name, each in questions.items()]
    return json.dumps({"name": "Mixed", "elements": elements})
