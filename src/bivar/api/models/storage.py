"""`model.save` and `bivar.load`: a model without its rows, as versioned JSON.

`results` in the file are for people. The model is rebuilt from `state`, whose exact sums give
the same predictions to the last bit, and whose checksum shows whether it has been altered.
"""

import hashlib
import json
import math
from dataclasses import replace
from datetime import timedelta, timezone, tzinfo
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import bivar
from bivar.api.models.model import Model
from bivar.api.source import Source
from bivar.core.errors import BivarError, quoted
from bivar.core.files import FilePath, resolve_path, save
from bivar.core.inference import Inference, Interval
from bivar.core.notes import Note
from bivar.core.ratios import Ratios
from bivar.core.scale import Scale
from bivar.core.sums import TOTALS, Sums
from bivar.core.variables import EPOCH, Clock, Variable

FORMAT, VERSION = "bivar model", 1
_MOST_BYTES = 2**24
_SUMS = "n", *TOTALS, "x_range", "y_range", "dropped", "rounded", "weighted"


def save_model(model: Model, path: FilePath) -> None:
    """Write a model's file."""
    save(path, write_model(model))


def write_model(model: Model) -> str:
    """Return the text of a model's file."""
    source, line = model._source, model._line
    state = {
        "sums": {name: getattr(line.sums, name) for name in _SUMS},
        "scales": [_describe_scale(scale) for scale in source.scales],
        "weighting": line.weighting,
        "level": line.level,
        "alternative": line.inference.alternative,
        "null_slope": Fraction(line.inference.null_slope),
        "through_origin": bool(line.through_origin),
        "divisor": line.divisor,
        "errors": line.errors,
        "error_covariance": line.error_covariance,
        "times": line.times,
        "notes": model.notes,
        "left_out": model.left_out,
        "row_word": source.row_word,
        "own": model._get_state(),
    }
    kind = next(one.__name__ for one in type(model).__mro__ if one.__name__ in dir(bivar))
    return write_file(kind, model.to_dict(), state)


def write_file(kind: str, results: dict[str, Any], state: dict[str, Any]) -> str:
    """Return the text of a file that the public class named `kind` restores from its state."""
    encoded = _encode(state)
    content = {"format": FORMAT, "version": VERSION, "kind": kind, "results": results}
    content |= {"state": encoded, "checksum": _compute_checksum(encoded)}
    return json.dumps(content, indent=1, allow_nan=False) + "\n"


def load(path: FilePath) -> Any:
    """Read a model that `model.save` wrote.

    It has every quantity, and predicts exactly as it did. What needs the rows says so.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Model or Calibration
        Of the kind that was saved.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "line.json")
    ...     bivar.fit([1, 2, 3, 4, 5], [2, 5, 4, 9, 10]).save(path)
    ...     load(path).predict(3.5).y
    7.0
    """
    name = quoted(path, 200)
    try:
        with resolve_path(path).open("rb") as file:
            return read_model(file.read(_MOST_BYTES), name)
    except OSError as error:
        raise BivarError(f"Cannot read {name}: {error.strerror}.") from None


def read_model(text: bytes, name: str) -> Any:
    """Return the model in a file's bytes."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise BivarError(
            f"{name} is not a saved model, or is cut short. Fit the data and save the model again.",
            code="not_a_model",
        )
    if isinstance(version := content.get("version"), int) and version > VERSION:
        raise BivarError(
            f"{name} was saved by a newer bivar (format {version}; this one reads {VERSION}). "
            "Upgrade bivar.",
            code="newer_model",
        )
    try:
        if version == VERSION and content["checksum"] == _compute_checksum(content["state"]):
            return _rebuild(content["kind"], _decode(content["state"]))
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError):
        pass
    raise BivarError(
        f"{name} is damaged, or has been edited. Fit the data and save the model again.",
        code="damaged_model",
    )


def _rebuild(kind: str, state: dict[str, Any]) -> Any:
    result = getattr(bivar, kind)
    if not issubclass(result, Model):
        return result._restore(state)
    x, y = map(_rebuild_scale, state["scales"])
    n, *totals, x_range, y_range, dropped, rounded, weighted = (state["sums"][one] for one in _SUMS)
    sums = Sums(n, Ratios.of(totals), tuple(x_range), tuple(y_range), dropped, rounded, weighted)
    source = Source(
        sums, x.variable, y.variable, notes=state["notes"],
        weighting=state["weighting"], left_out_rows=state["left_out"],
        row_word=state.get("row_word", "row"),
        transformed=(x, y) if any(one.transform or one.per for one in (x, y)) else None,
    )  # fmt: skip
    inference = Inference(state["level"], state["alternative"], state["null_slope"])
    line = source.fit_line(inference, state["through_origin"], state["divisor"])
    errors, covariance = state["errors"], state["error_covariance"]
    line = replace(line, errors=errors, error_covariance=covariance, times=state.get("times"))
    return result._restore(source, line, state["own"])


def _describe_scale(scale: Scale) -> dict[str, Any]:
    clock = scale.variable.clock
    return {
        "name": scale.variable.name,
        "clock": clock and vars(clock) | {"zone": _name_zone(clock.zone)},
        **{name: getattr(scale, name) for name in ("low", "high", "transform", "per")},
    }


def _rebuild_scale(values: dict[str, Any]) -> Scale:
    clock = None
    if given := values["clock"]:
        zone = given["zone"]
        if zone is not None:
            zone = ZoneInfo(zone) if isinstance(zone, str) else timezone(timedelta(seconds=zone))
        clock = Clock(**given | {"zone": zone})
    ends = values["low"], values["high"]
    return Scale(Variable(values["name"], clock), *ends, values["transform"], values["per"])


def _name_zone(zone: tzinfo | None) -> str | float | None:
    """A zone's name or, where it has none, its offset in seconds."""
    if zone is None:
        return None
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    return (zone.utcoffset(EPOCH) or timedelta()).total_seconds()


def _encode(value: Any) -> Any:
    """Lists, dicts and plain values as they are; rationals, intervals, notes and NaN tagged."""
    if isinstance(value, Fraction):  # In hexadecimal, which has no limit on its digits.
        return {"$ratio": [hex(part) for part in value.as_integer_ratio()]}
    if isinstance(value, float) and not math.isfinite(value):
        return {"$float": str(value)}
    if isinstance(value, Interval):
        return {"$interval": _encode(list(value))}
    if isinstance(value, Note):
        return {"$note": value.to_dict()}
    if isinstance(value, dict):
        return {key: _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    return value.item() if hasattr(value, "dtype") else value


def _decode(value: Any) -> Any:
    match value:
        case {"$ratio": [top, bottom]}:
            return Fraction(int(top, 16), int(bottom, 16))
        case {"$float": text}:
            return float(text)
        case {"$interval": ends}:
            return Interval(*_decode(ends))
        case {"$note": note}:
            return Note(note["code"], note["message"], rows=note["rows"])
        case dict():
            return {key: _decode(item) for key, item in value.items()}
        case list():
            return [_decode(item) for item in value]
    return value


def _compute_checksum(state: Any) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()
