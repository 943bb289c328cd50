"""The short name of `python -m bench.speed.capacity`."""

from bench.speed.capacity import main

if __name__ == "__main__":
    main()
