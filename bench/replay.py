"""The short name of `python -m bench.teaching.replay`."""

from bench.teaching.replay import main

if __name__ == "__main__":
    main()
