"""A program as a Python module: `run`, in named steps, and a copy of each helper that it needs."""

import ast
import builtins
import inspect
import keyword
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from orrin.skills.synthesis import wording
from orrin.skills.synthesis.guards import Guard
from orrin.skills.synthesis.helpers import checks, dates, numbers, text
from orrin.skills.synthesis.programs import Choice, Joined, Node, Program, Step
from orrin.skills.synthesis.tokens import Token

_IMPORTS = {
    "re": None,
    "unicodedata": None,
    "datetime": ("datetime", "timedelta", "timezone"),
    "decimal": (
        "ROUND_CEILING",
        "ROUND_DOWN",
        "ROUND_FLOOR",
        "ROUND_HALF_EVEN",
        "ROUND_HALF_UP",
        "ROUND_UP",
        "Decimal",
    ),
}
_INDENT = "    "
_LONGEST_RIVAL = 2_000  # characters


def write_source(
    program: Program, inputs: int, *, may_give_nothing: bool, guard: Guard | None = None
) -> str:
    """Unless it `may_give_nothing`, the module raises for a row that the program does not fit."""
    writer = _Writer(inputs, guard.assumptions if guard else {})
    if guard and (guard.rivals or guard.numeric_inputs or guard.open_dates):
        own = writer.guarded(writer.function("rule", program, may_give_nothing), guard)
    else:
        own = [writer.function("run", program, may_give_nothing)]
    used = _needed(writer.helpers)
    copied = [(name, code) for name, (code, _) in _definitions().items() if name in used]
    constants = [f"{name} = {_pattern(token)}" for name, token in writer.tokens.items()]
    constants += [code for _, code in copied if not code.startswith("def ")]
    head = "\n\n".join(filter(None, ["\n".join(_imports(used)), "\n".join(constants)]))
    functions = [code for _, code in copied if code.startswith("def ")]
    return "\n\n\n".join(filter(None, [head, *own, *functions])) + "\n"


class _Writer:
    _whole: Program
    _may_give_nothing: bool

    def __init__(self, inputs: int, assumptions: dict[Joined, list[Node]]) -> None:
        self._assumptions = assumptions
        self.parameters = ["text"] if inputs == 1 else [f"input_{n + 1}" for n in range(inputs)]
        self.helpers: set[str] = set()
        self.tokens: dict[str, Token] = {}

    def function(self, name: str, program: Program, may_give_nothing: bool) -> str:
        self._whole, self._may_give_nothing = program, may_give_nothing
        return self._defined(name, self.lines(program))

    def guarded(self, rule: str, guard: Guard) -> list[str]:
        """`run`, which checks the rule's output, then the rule and its rivals."""
        row = ", ".join(self.parameters)
        body = [f"output = rule({row})", "if not output:", f"{_INDENT}return output"]
        for at, (notations, unit) in guard.numeric_inputs.items():
            self.helpers.add(checks.check_number.__name__)
            shown = f"{self._literal(notations)}, {self._literal(unit)}"
            body.append(f"check_number({self.parameters[at]}, {shown})")
        for at in guard.open_dates:
            self.helpers.add(checks.check_date.__name__)
            body.append(f"check_date({self.parameters[at]})")
        self._assumptions = {}  # a rival only votes, even where it shares a branch with the rule
        rivals, votes = [], ["(1, output)"]
        for weight, program in guard.rivals:
            name = f"rival_{len(votes)}"
            if len(rival := self.function(name, program, True)) <= _LONGEST_RIVAL:
                rivals.append(rival)
                votes.append(f"({weight:.2f}, {name}({row}))")
        if rivals:
            self.helpers |= {checks.shape.__name__, checks.check_rivals.__name__}
            shapes = ", ".join(f"shape({name})" for name in self.parameters)
            forms = f"{self._literal(guard.forms)}, counts_digits={guard.counts_digits}"
            body += [
                f"if ({shapes},) not in {self._literal(guard.shapes)}:",
                f"{_INDENT}votes = [",
                *(f"{_INDENT * 2}{vote}," for vote in votes),
                f"{_INDENT}]",
                f"{_INDENT}check_rivals(votes, {forms})",
            ]
        return [self._defined("run", [*body, "return output"]), rule, *rivals]

    def _defined(self, name: str, body: list[str]) -> str:
        parameters = ", ".join(f"{parameter}: str" for parameter in self.parameters)
        return "\n".join([f"def {name}({parameters}) -> str:", *(_INDENT + line for line in body)])

    def lines(self, program: Program) -> list[str]:
        if isinstance(program, Choice):
            then = [_INDENT + line for line in self.lines(program.then)]
            test = self._expression(program.test, {})
            return [f"if {test}:", *then, *self.lines(program.otherwise)]
        if not program.parts:
            return [f"return {self._unfit(self._whole)}"]
        names: dict[str, str] = {}
        lines = []
        for node in _named(program):
            expression = self._expression(node, names)
            names[node.key] = self._fresh_name(node, names)
            lines.append(f"{names[node.key]} = {expression}")
        fields = []
        for part in program.parts:
            if isinstance(part, str):
                fields.append(_braced(part))
                continue
            name = self._expression(part.node, names)
            if part.prefix or part.suffix:
                whole = _template([_braced(part.prefix), f"{{{name}}}", _braced(part.suffix)])
                optional = names[f"optional {len(names)}"] = _unused(f"optional_{name}", names)
                lines.append(f'{optional} = {whole} if {name} else ""')
                name = optional
            fields.append(f"{{{name}}}")
        if not program.pieces:
            return [f"return {_string(''.join(map(str, program.parts)))}"]
        output = fields[0][1:-1] if len(fields) == 1 else _template(fields)
        required = list(dict.fromkeys(self._expression(n, names) for n in program.required))
        if required and len(fields) > 1:
            present = required[0] if len(required) == 1 else f"({' and '.join(required)})"
            lines += [f"if not {present}:", f"{_INDENT}return {self._unfit(program)}"]
        elif len(program.pieces) == len(fields) and not self._may_give_nothing:
            output += f" or {self._unfit(program)}"
        lines += [self._expression(check, names) for check in self._assumptions.get(program, ())]
        return [*lines, f"return {output}"]

    def _unfit(self, program: Program) -> str:
        if self._may_give_nothing or not program.pieces:
            return '""'
        self.helpers.add(text.unfit.__name__)
        read = (n for piece in program.pieces for n in piece.node.lineage() if not n.operands)
        return f"unfit({', '.join(dict.fromkeys(self._expression(n, {}) for n in read))})"

    def _fresh_name(self, node: Node, names: dict[str, str]) -> str:
        stem = next(filter(None, map(wording.name, _ancestry(node))), "cased")
        reserved = {*_definitions(), *_IMPORTS, *self.parameters, *dir(builtins), "run", "rule"}
        if stem[0].isdigit():
            stem = "the_" + stem
        return _unused(stem + "_text" * (stem in reserved or keyword.iskeyword(stem)), names)

    def _expression(self, node: Node, names: dict[str, str]) -> str:
        if not node.operands:
            return self.parameters[int(node.step.arguments[0])]
        if node.key in names:
            return names[node.key]
        operands = [self._expression(operand, names) for operand in node.operands]
        function, arguments = node.step
        if function is text.characters:
            return f"{operands[0]}[{':'.join('' if at is None else str(at) for at in arguments)}]"
        if inspect.ismethoddescriptor(function):
            return f"{operands[0]}.{function.__name__}({', '.join(map(self._literal, arguments))})"
        self.helpers.add(function.__name__)
        listed = [*operands, *self._arguments(node.step, len(operands))]
        return f"{function.__name__}({', '.join(listed)})"

    def _arguments(self, step: Step, skipped: int) -> Iterator[str]:
        """Those with a default are named, or left out if they have that value."""
        parameters = list(inspect.signature(step.function).parameters.values())[skipped:]
        for parameter, argument in zip(parameters, step.arguments, strict=False):
            if parameter.default is parameter.empty:
                yield self._literal(argument)
            elif argument != parameter.default:
                yield f"{parameter.name}={self._literal(argument)}"

    def _literal(self, value: object) -> str:
        if isinstance(value, Token):
            if value.literal:
                return _pattern(value)
            name = value.noun.upper().replace(" ", "_")
            self.tokens[name] = value
            return name
        if isinstance(value, tuple):
            return f"({', '.join(map(self._literal, value))}{',' * (len(value) == 1)})"
        return _string(value) if isinstance(value, str) else repr(value)


def _named(program: Joined) -> list[Node]:
    """Every step gets a line, but for one that only leads to a change of case or a slice."""
    nodes = {n.key: n for piece in program.pieces for n in piece.node.lineage() if n.operands}
    uses = Counter(operand.key for node in nodes.values() for operand in node.operands)
    uses.update(piece.node.key for piece in program.pieces)
    inlined = {
        node.operands[0].key
        for node in nodes.values()
        if not wording.name(node) and uses[node.operands[0].key] == 1
    }
    return [node for key, node in nodes.items() if key not in inlined]


def _ancestry(node: Node) -> Iterator[Node]:
    while node.operands:
        yield node
        node = node.operands[0]


def _unused(stem: str, names: dict[str, str]) -> str:
    candidates = (stem, *(f"{stem}_{n}" for n in range(2, len(names) + 3)))
    return next(name for name in candidates if name not in names.values())


def _string(value: str) -> str:
    written = repr(str(value))
    return written if '"' in value or written[0] == '"' else f'"{written[1:-1]}"'


def _pattern(pattern: str) -> str:
    raw = "\\" in pattern and pattern.isprintable() and '"' not in pattern
    return f'r"{pattern}"' if raw else _string(pattern)


def _braced(constant: str) -> str:
    return constant.replace("{", "{{").replace("}", "}}")


def _template(fields: list[str]) -> str:
    return "f" + _string("".join(fields))


@cache
def _definitions() -> dict[str, tuple[str, set[str]]]:
    """Each helper and constant: its code, with the comment above it, and the names it uses."""
    definitions = {}
    for module in (text, numbers, dates, checks):
        source = inspect.getsource(module)
        lines = source.splitlines()
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.FunctionDef | ast.Assign):
                start = statement.lineno - 1
                name = re.findall(r"\w+", lines[start].removeprefix("def "))[0]
                start -= lines[start - 1].startswith("#")
                code = "\n".join(lines[start : statement.end_lineno])
                definitions[name] = code, _free_names(statement)
    return definitions


def _free_names(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - bound


def _needed(helpers: set[str]) -> set[str]:
    needed, waiting = set(), list(helpers)
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting += _definitions().get(name, ("", ()))[1]
    return needed


def _imports(used: set[str]) -> Iterator[str]:
    for module, members in _IMPORTS.items():
        if members is None:
            if module in used:
                yield f"import {module}"
        elif wanted := [member for member in members if member in used]:
            yield f"from {module} import {', '.join(wanted)}"
