"""The short name of `python -m bench.speed.interference`."""

from bench.speed.interference import main

if __name__ == "__main__":
    main()
