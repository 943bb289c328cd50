"""The short name of `python -m bench.speed.cluster`."""

from bench.speed.cluster import main

if __name__ == "__main__":
    main()
