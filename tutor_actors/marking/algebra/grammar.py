"""The grammar of formulas, over the tokens of `tokens.py`.

Products and quotients go from left to right, whether or not their signs are written. A function without brackets
takes the numbers and letters that follow it, so `sin 2x cos x` is `sin(2x) cos(x)`.
"""

from typing import Any

from lark import Lark, Token, Transformer, v_args
from lark.exceptions import LarkError

from tutor_actors.marking.algebra.tokens import INVERSES
from tutor_actors.marking.algebra.tree import Node, joined, number, variable
from tutor_actors.marking.verdicts import ask_again

_GRAMMAR = r"""
?start: items
?items: either (("," | ";") either)*
?either: both ("∨" both)*
?both: relation ("∧" relation)*
?relation: sets (RELATION sets)*
?sets: ratio | sets SET_SIGN ratio -> set_operation
?ratio: sum (":" sum)*
?sum: term | sum SIGN term -> add
?term: signed | term "*" signed -> mul | term factor -> mul | term "/" signed -> div
?signed: factor | SIGN signed -> sign
?factor: power{bare} | power{closed} | applied
?power{base}: marked{base} | marked{base} "^" signed -> pow
?marked{base}: base | marked{base} POSTFIX -> postfix

?applied: head run -> call | head applied -> call | head SIGN run -> call_signed
?run: power{bare} | run power{bare} -> mul
head: FUNCTION ["_" script] ["^" script]
?script: simple | group | SIGN simple -> sign

?closed: group | head group -> call
?group: OPEN items CLOSE -> bracketed | "{" items "}" -> braced | "{" VARIABLE "⊢" items "}" -> such_that
?simple: NUMBER -> number | VARIABLE -> variable | CONSTANT -> constant
?bare: simple
    | "mixed" NUMBER NUMBER NUMBER -> mixed
    | "frac" script script -> div
    | "binom" script script -> binom
    | "√" radicand -> root
    | "√[" sum CLOSE radicand -> nth_root
    | "<|" sum "|>" -> abs
    | "⌊" sum "⌋" -> floor
    | "⌈" sum "⌉" -> ceil
?radicand: bare | closed | SIGN radicand -> sign

NUMBER: /[\d.]\S*/
VARIABLE: /@\S+/
FUNCTION: /#\w+/
CONSTANT: /[πei∞∅ℝ]/
SIGN: /[-+±∓]/
POSTFIX: /!!|[!%°]/
RELATION: /[=≤≥≠∈>]|<(?!\|)/
SET_SIGN: /[∪∩∖]/
OPEN: /[(\[⟨]/
CLOSE: /[)\]⟩]/
%ignore " "
"""
_ARGUMENTS = {"log": (1, 2), "lg": (1, 2), "binom": (2,), "root": (2,)} | dict.fromkeys(
    ("min", "max", "gcd", "lcm"), range(2, 9)
)
Head = tuple[str, Node | None, Node | None]  # a function's name, base and power


def _call(name: str, *args: Node) -> Node:
    return Node("call", *args, text=name)


def _root(radicand: Node, index: Node) -> Node:
    return Node("pow", radicand, Node("div", number(1), index))


def _lists_values(node: Node) -> bool:
    """Brackets around a list of equations do not make it a point or a set."""
    return node.kind == "list" and any(arg.kind != "relation" for arg in node.args)


def _function(name: str, args: tuple[Node, ...]) -> Node:
    if len(args) not in _ARGUMENTS.get(name, (1,)):
        raise ask_again("unreadable")
    match name:
        case "exp":
            return Node("pow", Node("constant", text="e"), *args)
        case "root":
            return _root(*args)
        case "lg":
            return _call("log", *(*args, number(10))[:2])
    return _call(name, *args)


@v_args(inline=True)
class _Build(Transformer[Token, Node]):
    def items(self, *args: Node) -> Node:
        """In `x ≠ 1, 2`, both are ruled out."""
        found = [args[0]]
        for arg in args[1:]:
            goes_on = found[-1].text == "≠" and arg.is_expression and not arg.names
            found.append(Node("relation", found[-1].args[0], arg, text="≠") if goes_on else arg)
        return Node("list", *found)

    def either(self, *args: Node) -> Node:
        return Node("or", *args)

    def both(self, *args: Node) -> Node:
        return Node("and", *args)

    def relation(self, *args: Any) -> Node:
        return Node("relation", *args[::2], text="".join(args[1::2]))

    def set_operation(self, left: Node, sign: Token, right: Node) -> Node:
        return Node(str(sign), left, right)

    def ratio(self, *args: Node) -> Node:
        return Node("div" if len(args) == 2 else "ratio", *args)

    def add(self, left: Node, sign: Token, right: Node) -> Node:
        return joined("add", left, self.sign(sign, right))

    def sign(self, sign: Token, arg: Node) -> Node:
        return arg if sign == "+" else Node("neg" if sign == "-" else str(sign), arg)

    def mul(self, left: Node, right: Node) -> Node:
        """A leading minus goes outside, so that `-2x` is the same term at the start of a sum as later in it."""
        return Node("neg", joined("mul", *left.args, right)) if left.kind == "neg" else joined("mul", left, right)

    def div(self, left: Node, right: Node) -> Node:
        return Node("neg", Node("div", *left.args, right)) if left.kind == "neg" else Node("div", left, right)

    def pow(self, base: Node, exponent: Node) -> Node:
        return Node("pow", base, exponent)

    def postfix(self, arg: Node, mark: Token) -> Node:
        if mark[0] == "!":
            return _call("factorial" if mark == "!" else "double_factorial", arg)
        return Node("percent" if mark == "%" else "degrees", arg)

    def head(self, name: Token, base: Node | None, power: Node | None) -> Head:
        return name[1:], base, power

    def call(self, head: Head, arg: Node) -> Node:
        name, base, power = head
        if power and name in INVERSES and power.shape == Node("neg", number(1)).shape:
            name, power = INVERSES[name], None
        called = _function(name, (*(arg.args if arg.kind == "tuple" else (arg,)), *filter(None, (base,))))
        return Node("pow", called, power) if power else called

    def call_signed(self, head: Head, sign: Token, arg: Node) -> Node:
        return self.call(head, self.sign(sign, arg))

    def bracketed(self, opening: Token, inner: Node, closing: Token) -> Node:
        if _lists_values(inner):
            return Node("tuple", *inner.args, text=opening + closing)
        if opening + closing not in ("()", "[]", "⟨⟩"):
            raise ask_again("unreadable")
        return inner

    def braced(self, inner: Node) -> Node:
        """Around one thing, braces only group it."""
        return Node("set", *inner.args) if _lists_values(inner) else inner

    def such_that(self, name: Token, condition: Node) -> Node:
        return Node("such_that", variable(name[1:]), condition)

    def number(self, digits: Token) -> Node:
        return number(digits)

    def variable(self, name: Token) -> Node:
        return variable(name[1:])

    def constant(self, name: Token) -> Node:
        return Node("set") if name == "∅" else Node("constant", text=str(name))

    def mixed(self, *digits: Token) -> Node:
        whole, above, below = map(number, digits)
        fraction = Node("div", above, below)
        return Node("mixed" if int(digits[1]) < int(digits[2]) else "mul", whole, fraction)

    def binom(self, above: Node, below: Node) -> Node:
        return _call("binom", above, below)

    def root(self, radicand: Node) -> Node:
        return _root(radicand, number(2))

    def nth_root(self, index: Node, _: Token, radicand: Node) -> Node:
        return _root(radicand, index)

    def abs(self, arg: Node) -> Node:
        return _call("abs", arg)

    def floor(self, arg: Node) -> Node:
        return _call("floor", arg)

    def ceil(self, arg: Node) -> Node:
        return _call("ceil", arg)


_PARSER = Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Build())


def parse(tokens: str) -> Node:
    try:
        tree: object = _PARSER.parse(tokens)
    except LarkError:
        raise ask_again("unreadable") from None
    assert isinstance(tree, Node)
    return tree
