"""`scripts/unused.py`, which `scripts/check` runs on the source."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[1] / "scripts" / "unused.py"
FILES = {
    "parts.py": """
class Made:
    def shown(self): ...
    def never_called(self): ...
class OnlyAnnotated: ...
class NeverNamed: ...
def read(): ...
""",
    "other.py": "def read(): ...",
    "main.py": """
from shop import parts
from shop.parts import Made, OnlyAnnotated
def main(documents: OnlyAnnotated | None = None):
    return Made(), parts.read(), documents
main()
""",
    "page.html": "{{ made.shown() }} never_called",
}


def test_what_only_a_test_could_use_is_named(tmp_path):
    (package := tmp_path / "shop").mkdir()
    for name, text in FILES.items():
        (package / name).write_text(text)
    ended = subprocess.run([sys.executable, SCRIPT, package], capture_output=True, text=True)
    assert ended.returncode == 1
    assert ended.stderr.splitlines()[1:] == [
        "shop/other.py:1: read",
        "shop/parts.py:6: NeverNamed",
        "shop/parts.py:5: OnlyAnnotated",
        "shop/parts.py:4: never_called",
    ]
