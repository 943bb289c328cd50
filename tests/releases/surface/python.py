"""The public Python names: those in the `__all__` of the package, of `algorithms`, and of each of its modules."""

import inspect
from enum import Enum
from importlib import import_module

import tutor_actors

MADE_FOR_THE_CALLER = ("Runtime",)  # so its constructor is not public


def _signature(function):
    parameters, required = {}, []
    for position, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            parameters["*" if parameter.kind == parameter.VAR_POSITIONAL else "**"] = {}
            continue
        found = parameters[name] = {}
        if parameter.kind != parameter.KEYWORD_ONLY:
            found["position"] = position
        if parameter.kind != parameter.POSITIONAL_ONLY:
            found["keyword"] = True
        if parameter.default is parameter.empty:
            required.append(name)
        else:
            found["default"] = repr(parameter.default)
    return {"async": inspect.iscoroutinefunction(function), "parameters": parameters, "required": required}


def _class(cls):
    if issubclass(cls, Enum):
        return {"members": {member.name: member.value for member in cls}}
    if issubclass(cls, BaseException):
        return {"bases": [base.__name__ for base in cls.__mro__[1:-1]]}
    members = {name: getattr(cls, name) for name in dir(cls) if not name.startswith("_")}
    found = {
        "methods": {name: _signature(member) for name, member in members.items() if callable(member)},
        "attributes": [name for name, member in members.items() if not callable(member)],
    }
    return found if cls.__name__ in MADE_FOR_THE_CALLER else found | {"constructor": _signature(cls)}


def _names(module, path):
    for name in module.__all__:
        value, dotted = getattr(module, name), f"{path}.{name}"
        if inspect.ismodule(value):
            yield from _names(import_module(dotted), dotted)
        elif inspect.isclass(value):
            yield dotted, _class(value)
        else:
            yield dotted, _signature(value) if callable(value) else {"type": type(value).__name__}


async def python(scratch):
    found = {"tutor_actors.__version__": {"type": type(tutor_actors.__version__).__name__}}
    for name in ("tutor_actors", "tutor_actors.algorithms"):
        found.update(_names(import_module(name), name))
    return found
