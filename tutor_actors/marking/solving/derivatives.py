"""The derivative of a tree in one variable."""

from tutor_actors.marking.algebra.tree import Node, difference, number
from tutor_actors.marking.algebra.work import Work
from tutor_actors.marking.solving.formulas import LeftAlone

_ONE, _TWO = number(1), number(2)


def _call(name: str, arg: Node) -> Node:
    return Node("call", arg, text=name)


def _square(node: Node) -> Node:
    return Node("pow", node, _TWO)


def _of_function(node: Node, inner: Node) -> Node:
    """`inner` is the derivative of its argument."""
    arg = node.args[0]
    match node.text:
        case "sin":
            return Node("mul", inner, _call("cos", arg))
        case "cos":
            return Node("neg", Node("mul", inner, _call("sin", arg)))
        case "tan":
            return Node("div", inner, _square(_call("cos", arg)))
        case "cot":
            return Node("neg", Node("div", inner, _square(_call("sin", arg))))
        case "sec":
            return Node("mul", inner, node, _call("tan", arg))
        case "csc":
            return Node("neg", Node("mul", inner, node, _call("cot", arg)))
        case "ln":
            return Node("div", inner, arg)
        case "log" if len(node.args) == 2 and not node.args[1].names:
            return Node("div", inner, Node("mul", arg, _call("ln", node.args[1])))
        case "atan":
            return Node("div", inner, Node("add", _ONE, _square(arg)))
        case "asin" | "acos":
            slope = Node("div", inner, Node("pow", difference(_ONE, _square(arg)), Node("div", _ONE, _TWO)))
            return slope if node.text == "asin" else Node("neg", slope)
    raise LeftAlone


def derivative(node: Node, work: Work) -> Node:
    work.spend(20 + 3 * node.size)
    if not node.names or node.kind == "variable":
        return number(len(node.names))
    args, slopes = node.args, [derivative(arg, work) for arg in node.args]
    match node.kind:
        case "add" | "neg":
            return Node(node.kind, *slopes)
        case "mul":
            terms = [Node("mul", *args[:at], slopes[at], *args[at + 1 :]) for at, arg in enumerate(args) if arg.names]
            return Node("add", *terms) if terms[1:] else terms[0]
        case "div" if not args[1].names:
            return Node("div", slopes[0], args[1])
        case "div":
            above = difference(Node("mul", slopes[0], args[1]), Node("mul", args[0], slopes[1]))
            return Node("div", above, _square(args[1]))
        case "pow" if not args[1].names:
            return Node("mul", args[1], slopes[0], Node("pow", args[0], difference(args[1], _ONE)))
        case "pow" if not args[0].names:
            return Node("mul", slopes[1], node, _call("ln", args[0]))
        case "pow":
            return Node("mul", node, derivative(Node("mul", args[1], _call("ln", args[0])), work))
        case "call":
            return _of_function(node, slopes[0])
    raise LeftAlone
