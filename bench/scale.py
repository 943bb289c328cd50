"""The short name of `python -m bench.speed.scale`."""

from bench.speed.scale import main

if __name__ == "__main__":
    main()
