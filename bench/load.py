"""The short name of `python -m bench.speed.load`. It can also be run as a file."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if not __package__:
        sys.path[0] = str(Path(__file__).parents[1])
    from bench.speed.load import main

    main()
