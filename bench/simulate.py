"""The short name of `python -m bench.teaching.simulate`."""

from bench.teaching.simulate import main

if __name__ == "__main__":
    main()
