"""The `math` check. Text becomes tokens, a grammar makes a tree of them, and two trees are compared by their values.

`marker` is the way in. Only `marking.loading` imports it, since Lark and mpmath are loaded with it.
"""
