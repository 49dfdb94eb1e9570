"""The Architect reads self-written code before it is written or run, and alone has a veto.

It turns away what is plainly unfit, and says why. Containing what it misses is the sandbox's job.
"""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from orrin.base.text.display import count
from orrin.skills.examples import is_text, secrets_in, texts_of
from orrin.skills.types import Author, Draft, Review

LONGEST_SOURCE = 50_000
MODULES = (
    *("base64", "binascii", "bisect", "collections", "copy", "csv", "dataclasses", "datetime"),
    *("decimal", "functools", "hashlib", "itertools", "json", "math", "os.path", "pathlib"),
    *("posixpath", "random", "re", "statistics", "time", "tomllib", "typing", "unicodedata"),
)

_REACHING_OUT = frozenset({"open", "input", "breakpoint"})
_UNREADABLE = frozenset({"eval", "exec", "compile", "globals", "locals", "vars", "setattr"})
_PLAIN_DUNDERS = frozenset({"__name__", "__init__"})
_CREDENTIAL = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s\\(\[{]{6,}")


def review(draft: Draft) -> Review:
    if not is_text(draft.source):
        return Review(False, ("its source is not text",))
    if len(draft.source) > LONGEST_SOURCE:
        return Review(False, (f"it is over {LONGEST_SOURCE:,} characters long",))
    try:
        tree = _parsed(draft.source)
    except SyntaxError as error:
        return Review(False, (f"line {error.lineno or 1} is not Python: {error.msg}",))
    except (ValueError, RecursionError, MemoryError):
        return Review(False, ("it cannot be read as Python",))
    nodes, inputs = list(ast.walk(tree)), draft.width
    own_names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own_names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    objections = [
        *_against_signature(tree, inputs),
        *(reason for node in nodes for reason in _against(node, own_names)),
        *_against_secrets(draft),
        *_against_memorising(draft, nodes),
    ]
    if objections:
        return Review(False, tuple(dict.fromkeys(objections)))
    imported = sorted({module for node in nodes for module in _imports(node)})
    return Review(
        True,
        (
            f"it defines run for {count(inputs, 'input')}",
            f"it imports only {', '.join(imported)}" if imported else "it imports nothing",
            "it names no file, network, process or code made at run time",
        ),
    )


def _parsed(source: str) -> ast.Module:
    """Python 3.11 can fail a parse if another thread parses while it collects garbage."""
    with suppress(SystemError):
        return ast.parse(source)
    return ast.parse(source)


def _against_signature(tree: ast.Module, inputs: int) -> Iterator[str]:
    runs = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == "run"]
    if not runs:
        yield "it does not define run(*inputs)"
        return
    given = runs[-1].args
    most = len(given.posonlyargs) + len(given.args)
    if inputs < most - len(given.defaults) or (inputs > most and not given.vararg):
        yield f"run takes {count(most, 'input')}, and the examples have {inputs}"


def _against(node: ast.AST, own_names: set[str]) -> Iterator[str]:
    for module in _imports(node):
        if module not in (*MODULES, "__future__", "os"):  # of os, only `path` passes below
            yield f"it imports {module}, which a skill may not"
    match node:
        case ast.Name(id=name) if name in _REACHING_OUT - own_names:
            yield f"it uses {name}, but a skill has only its inputs"
        case ast.Name(id=name) if name in _UNREADABLE - own_names:
            yield f"it uses {name}, which hides what it does"
        case ast.Name(id=name) | ast.Attribute(attr=name) if _is_internal(name):
            yield f"it reaches for {name}, which belongs to the interpreter"
        case ast.Attribute(value=ast.Name(id="os"), attr=name) if name != "path":
            yield f"it uses os.{name}, but a skill has only its inputs"
        case ast.Attribute(attr="sleep") | ast.alias(name="sleep"):
            yield "it sleeps, but a skill has nothing to wait for"
        case ast.While(test=ast.Constant(value=always)) if always and not _has_exit(node):
            yield f"the loop on line {node.lineno} never ends"


def _against_secrets(draft: Draft) -> Iterator[str]:
    texts = (draft.source, *(text for example in draft.examples for text in texts_of(example)))
    found = {secret.strip("\"'") for text in texts for secret in secrets_in(text)}
    if found := set(filter(_CREDENTIAL.fullmatch, found)):
        tokens = tokenize.generate_tokens(io.StringIO(draft.source).readline)
        prose = "\n".join(token.string for token in tokens if token.type != tokenize.NAME)
        if any(secret in prose for secret in found):
            yield "it holds what looks like a password or a key, and Orrin stores none"


def _against_memorising(draft: Draft, nodes: list[ast.AST]) -> Iterator[str]:
    """With no examples to spare for the check, an LLM could pass by listing the answers."""
    if draft.author is Author.LLM and not draft.unseen and len(draft.examples) > 1:
        constants = {node.value for node in nodes if isinstance(node, ast.Constant)}
        longest = [max(inputs, key=len) for inputs, _ in draft.examples]
        if all(text in constants and not text.isalpha() for text in longest):
            yield "it lists the examples instead of working them out"


def _imports(node: ast.AST) -> list[str]:
    match node:
        case ast.Import(names=names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module="os", names=names):
            return [f"os.{alias.name}" for alias in names]
        case ast.ImportFrom(module=module, level=level):
            return ["." * level + (module or "")]
    return []


def _is_internal(name: str) -> bool:
    return name.startswith("__") and name not in _PLAIN_DUNDERS


def _has_exit(loop: ast.AST) -> bool:
    return any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in ast.walk(loop))
