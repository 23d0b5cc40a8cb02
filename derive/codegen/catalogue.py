"""What is generated: the package's own modules, the page of formulas, and a user's stand-alone file."""

from dataclasses import replace
from pathlib import Path

import numeric
from derive.codegen.lowering import from_sums, lower, norm_of_residual
from derive.codegen.source import BANNER, Function, banner, module
from derive.codegen.subspace import subspace_changes
from derive.page import formulas_page
from derive.quantities import quantity
from numeric.arguments import check_integer

COMMITTED = {"eigenvalue": 4, "eigenvector": 2, "rayleigh": 2, "residual": 2}
"""The highest order of each quantity under numeric/generated."""
MAX_GENERATED_ORDER = 30

_COMMAND = "eigenshift generate"
_FOLDER = Path(numeric.__file__).parent / "generated"


def generated_code() -> dict[Path, str]:
    """Each file under numeric/generated, with the text that it should have."""
    single, subsets = _committed("single"), _committed("deletion")
    single += [from_sums(function) for function in single if function.name in ("rayleigh_1", "rayleigh_2")]
    return {
        _FOLDER / "__init__.py": banner(_COMMAND),
        _FOLDER / "single.py": module(single, _COMMAND, standalone=False),
        _FOLDER / "subsets.py": module(subsets, _COMMAND, standalone=False),
        _FOLDER / "subspace.py": module(subspace_changes(), _COMMAND, standalone=False),
    }


def generated_pages() -> dict[Path, str]:
    """The page of formulas, which only a checkout has."""
    root = _FOLDER.parents[1]
    is_checkout = (root / "pyproject.toml").is_file() and (root / "docs" / "errata.md").is_file()
    return {root / "docs" / "formulas.md": formulas_page()} if is_checkout else {}


def check_replaceable(path: Path) -> None:
    if path.exists() and path.stat().st_size and not path.read_bytes().startswith(BANNER.encode()):
        raise ValueError(f"{path} exists and is not generated code: remove it, or choose another name")


def stale(files: dict[Path, str]) -> list[Path]:
    """Those of the files that are missing or hold other text."""
    return [
        path
        for path, text in files.items()
        if not path.is_file() or path.read_text("utf-8", "replace") != text
    ]


def standalone(order: int) -> str:
    """λ̃, φ̃, q and η of any one order, for single rows and for subsets, in a module that needs only NumPy."""
    order = check_integer("the order", order, 0, MAX_GENERATED_ORDER)
    functions = []
    for prefix, model in ("single", "single"), ("subset", "deletion"):
        own = [lower(quantity(kind, order, model)) for kind in ("eigenvalue", "eigenvector", "rayleigh")]
        own.append(norm_of_residual(quantity("residual", order, model)))
        functions += [replace(function, name=f"{prefix}_{function.name}") for function in own]
    return module(functions, f"{_COMMAND} --order {order}")


def _committed(model: str) -> list[Function]:
    return [
        lower(quantity(kind, m, model)) for kind, highest in COMMITTED.items() for m in range(highest + 1)
    ]
