"""Simple linear regression and correlation: right to the last digit, explained, and fast."""

from bivar.api.fit import fit
from bivar.api.fitted import Fit
from bivar.api.sums import Sums
from bivar.core.errors import BivarError
from bivar.core.inference import Interval
from bivar.core.records import Prediction
from bivar.show.charts.chart import Chart
from bivar.show.document import Document

__version__ = "0.1.0"

__all__ = ["BivarError", "Chart", "Document", "Fit", "Interval", "Prediction", "Sums", "fit"]
