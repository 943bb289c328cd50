"""The short name of `python -m bench.teaching.placement`."""

from bench.teaching.placement import main

if __name__ == "__main__":
    main()
