"""What is left of x and y once a third variable's straight-line part is taken from both."""

from fractions import Fraction

from bivar.core.moments import Moments

_ZERO = Fraction(0)


def adjusted(xy: Moments, zx: Moments, zy: Moments) -> Moments:
    """The moments of the residuals of x and of y on z, from those of each pair of the three.

    Their slope is x's coefficient beside z, and their r is the partial correlation. `n` is one
    less than the rows, so that every formula allows for the degree of freedom that z took.
    """
    sxx, syy = zx.residual_ss, zy.residual_ss
    sxy = xy.sxy - zx.sxy * zy.sxy / zx.sxx
    explained = sxy * sxy / sxx if sxx else _ZERO
    syy = max(syy, explained)  # The kernel's last bit, on a perfect fit.
    return Moments(xy.n - 1, xy.weight, _ZERO, _ZERO, sxx, sxy, syy, _ZERO, syy - explained)
