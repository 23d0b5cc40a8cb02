"""The statements under test, by section. The sources' formulas are typed here and nowhere else."""

from derive.claims.statements import bounds, code, figures, filters, gaps, kato, projectors, relations, series

SECTIONS = {
    "The series": series.CLAIMS,
    "Relations between the approximations": relations.CLAIMS,
    "Error bounds": bounds.CLAIMS,
    "The gap c": gaps.CLAIMS,
    "The paper's figures": figures.CLAIMS,
    "The filter g_k": filters.CLAIMS,
    "The contour projector": projectors.CLAIMS,
    "Kato's series, which joins the two": kato.CLAIMS,
    "This package's code": code.CLAIMS,
}
