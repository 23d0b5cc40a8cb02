"""The import rules, and that the packages load lazily."""

import ast
import shutil
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pytest

import derive
import numeric

ROOT = Path(__file__).parents[1]
LOADED = "import sys; print(*sorted({name.partition('.')[0] for name in sys.modules}))"


def imports(folder):
    found = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    assert found
    return found


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("numeric", ("derive", "sympy")),
        ("numeric/precise", ("numeric.generated", "numeric.approximation", "numeric.downdate")),
        ("numeric/generated", ("numeric", "mpmath", "flint")),
    ],
)
def test_forbidden_imports(folder, forbidden):
    assert [name for name in imports(folder) if name.startswith(forbidden)] == []


@pytest.mark.parametrize("package", [derive, numeric])
def test_every_public_name_loads_and_no_module_hides_a_function(package):
    for name in package.__all__:
        is_module = isinstance(getattr(package, name), ModuleType)
        assert is_module == (find_spec(f"{package.__name__}.{name}") is not None), name


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], {"numpy", "sympy", "mpmath", "rich"}),
        (["influence", "numeric/reading/soil.csv"], {"sympy", "matplotlib", "pandas"}),
        (["projector", "numeric/reading/soil.csv", "--above", "1"], {"sympy", "matplotlib"}),
    ],
)
def test_commands_import_only_what_they_need(copy, arguments, absent):
    result = copy.run(
        "-c", f"from derive.cli import main; main({arguments}, standalone_mode=False); {LOADED}"
    )
    assert result.returncode == 0, result.stderr
    assert absent.isdisjoint(result.stdout.splitlines()[-1].split())


def test_high_precision_works_without_the_generated_code(copy):
    shutil.rmtree(copy.root / "numeric" / "generated")
    result = copy.run("-c", "import numeric; print(numeric.precise.deletion([[0], [2], [9]], [2]).values[0])")
    assert result.stdout == "1.0\n", result.stderr
