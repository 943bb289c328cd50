"""The `math` check. Text becomes tokens, a grammar makes a tree of them, and two trees are compared by their values.

`marker` and `substitution` are the ways in. They are imported on first use, since Lark and mpmath come with them.
"""
