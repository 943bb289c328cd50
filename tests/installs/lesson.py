"""One whole guided exercise, as a model would call it."""

import re

REQUEST, PRAISE = "Teach me sums. If you ask what 2 + 2 is, my answer is 4.", "That is right."


def next_call(results):
    """The tool and its arguments, given the text of each result so far. `None` once the answer is marked."""
    match len(results):
        case 0:
            return "start", {"topic": "Arithmetic"}
        case 1:
            return "decompose", {"elements": [{"name": "Sums"}, {"name": "Products", "requires": ["Sums"]}]}
        case 2:
            return "next_step", {}
        case 3:
            return "drill", {"element": "Sums", "question": "What is 2 + 2?", "check": "number", "key": "4"}
        case 4:
            return "grade", {"drill_id": re.search(r'drill_id\\*":\s*\\*"([\w-]+)', results[-1])[1], "answer": "4"}
    return None


def was_marked_right(results):
    return len(results) == 5 and bool(re.search(r'correct\\*":\s*true', results[-1]))
