"""Simple linear regression and correlation: right to the last digit, explained, and fast."""

from bivar.analysis.checks import Check, Checks
from bivar.api.compare_groups import GroupComparison, compare_groups
from bivar.api.correlate import Correlation, correlate
from bivar.api.curves import CurveFit, FormComparison, compare_forms, fit_curve
from bivar.api.fit import fit
from bivar.api.fitted import Fit
from bivar.api.groups import fit_groups
from bivar.api.matrix import CorrelationMatrix, correlate_all, correlation_matrix
from bivar.api.other_lines import OtherLine, deming, theil_sen
from bivar.api.rolling import fit_rolling
from bivar.api.solve import Solution, solve
from bivar.api.sums import Sums
from bivar.core.errors import BivarError
from bivar.core.inference import Interval
from bivar.core.records import Prediction
from bivar.show.charts.chart import Chart
from bivar.show.document import Document

__version__ = "0.1.0"

__all__ = [
    "BivarError",
    "Chart",
    "Check",
    "Checks",
    "Correlation",
    "CorrelationMatrix",
    "CurveFit",
    "Document",
    "Fit",
    "FormComparison",
    "GroupComparison",
    "Interval",
    "OtherLine",
    "Prediction",
    "Solution",
    "Sums",
    "compare_forms",
    "compare_groups",
    "correlate",
    "correlate_all",
    "correlation_matrix",
    "deming",
    "fit",
    "fit_curve",
    "fit_groups",
    "fit_rolling",
    "solve",
    "theil_sen",
]
