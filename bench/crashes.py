"""The short name of `python -m bench.speed.crashes`."""

from bench.speed.crashes import main

if __name__ == "__main__":
    main()
