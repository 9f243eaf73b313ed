"""Writes python.md from the docstrings of the public names: `python docs/make_python.py`."""

import ast
import inspect
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import bgswitch

PAGE = Path(__file__).with_name("python.md")
MODULES = {  # each with its public names, unless its __all__ has them
    "selection": (),
    "scenarios": (),
    "scenarios.cohort": ("simulate_cohort",),
    "agent": (),
    "envs.trials": (),
    "agent.front_ends": (),
    "agent.trial_batch": ("run_trials", "Batch", "Model", "Answers"),
    "agent.wrapper": ("ChooseBehaviour",),
    "analysis.reading": (),
    "analysis.effects": ("effects",),
    "analysis.sequence": ("sequence_means",),
    "studies.benchmark": (),
    "studies.fit": (),
    "studies.sweep": (),
    "studies.workers": ("Workers",),
}
OPENING = f"""# Python reference

This page is made from the docstrings by `python docs/make_python.py`. Times are seconds.
The parameters of selectors, front ends and scenarios are in [reference.md](reference.md).

`import bgswitch` gives `__version__`, {", ".join(f"`{name}`" for name in bgswitch.__all__)}.
"""


def call(node: ast.FunctionDef) -> str:
    """As a user writes it: without annotations or `self`, and without brackets for a property."""
    if any("property" in ast.unparse(each) for each in node.decorator_list):
        return node.name
    node.args.args = [each for each in node.args.args if each.arg not in ("self", "cls")]
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"{node.name}({ast.unparse(node.args)})"


def members(node: ast.ClassDef) -> Iterator[tuple[str, str]]:
    """Methods and attributes, each with its docstring. Declared parameters are left out."""
    for member, following in pairwise([*node.body, ast.Pass()]):
        match member, following:
            case ast.FunctionDef(), _:
                yield call(member), ast.get_docstring(member) or ""
            case ast.AnnAssign(), ast.Expr(ast.Constant(str(text))):
                yield ast.unparse(member.target), text
            case ast.AnnAssign(value=value), _ if not isinstance(value, ast.Call):
                yield ast.unparse(member.target), ""


def entry(name: str, thing: Any) -> Iterator[str]:
    yield f"### {name}\n"
    (node,) = ast.parse(inspect.getsource(thing)).body
    if isinstance(node, ast.FunctionDef):
        yield f"`{call(node)}`\n"
    if text := ast.get_docstring(node):
        yield text + "\n"
    if isinstance(node, ast.ClassDef):
        public = [(each, text) for each, text in members(node) if not each.startswith("_")]
        lines = [f"- `{each}`: {' '.join(text.split())}" for each, text in public if text]
        if plain := [f"`{each}`" for each, text in public if not text]:
            lines.insert(0, f"- {', '.join(plain)}")
        if lines:
            yield "\n".join(lines) + "\n"


def sections() -> Iterator[str]:
    yield OPENING
    for path, names in MODULES.items():
        module = import_module(f"bgswitch.{path}")
        yield f"## {module.__name__}\n\n{inspect.getdoc(module)}\n"
        for name in names or module.__all__:
            thing = inspect.unwrap(getattr(module, name))
            if inspect.isfunction(thing) or inspect.isclass(thing):
                yield from entry(name, thing)


if __name__ == "__main__":
    PAGE.write_text("\n".join(sections()), encoding="utf-8")
