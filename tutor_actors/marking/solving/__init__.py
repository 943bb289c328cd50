"""Working out a plain question, so as to catch a key that is provably wrong. In any doubt, the key stands.

`checking` is the way in. It, `tasks`, `notation` and `sums` need no library. The rest comes with the algebra.
"""
