"""Rules for the set phrases of exam questions. Each takes the words that it understands."""

import re
from fractions import Fraction

from bivar.core.errors import BivarError
from bivar.core.notes import Option
from bivar.teach.solver.equations import Parsed
from bivar.teach.solver.reading import statements
from bivar.teach.solver.reading.data import read_series
from bivar.teach.solver.reading.findings import NUMBER, PAIR, PLURAL, Findings, Mention
from bivar.teach.solver.reading.names import LINKS, OF_ONE, WORDS, Name, parse_name
from bivar.teach.solver.reading.plain import DECIMAL

_IS = r"(?:is )?(?:significantly )?"
_COMPARISONS = {
    "": "=|is|of|equals|is equal to",
    "greater": rf">|{_IS}(?:(?:greater|more|larger|higher) than|above|exceeds)",
    "less": rf"<|{_IS}(?:(?:less|smaller|lower) than|below)",
    "two-sided": rf"!=|<>|{_IS}(?:differ(?:s|ent)(?: significantly)? from|not(?: equal to)?)",
}
_SIDES = {
    "two-sided": "two-sided",
    "greater": "one-sided, in the upper tail",
    "less": "one-sided, in the lower tail",
    "one-sided": "one-sided, in the direction of the data",
}
_ZERO = r"(?:zero|0(?!\.?\d))"
_TESTING = (
    r"\btest\b(?! (?:score|mark|result|stat))|significan(?!t (?:fig|dig))|evidence"
    r"|\b(?:one|two)?tail|(?:have come|been drawn) from"
)
_MISCOPIED = (
    r"wrong|incorrect|mis(?:take|read|cop)|instead of|should "
    r"(?:have been|be|read)|correct (?:values|pair)"
)
_COUNTS = (
    "three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_MULTIPLES = {"doubled": "* 2", "tripled": "* 3", "trebled": "* 3", "halved": "/ 2"}
_OPERATIONS = {"multiplied": "*", "divided": "/", "added": "+", "subtracted": "-"}
_OPERATIONS |= {"increased": "+", "decreased": "-", "reduced": "-"}
# The forms in which an answer is wanted, with what their letters stand for.
_FORMS = {
    r"([a-z]) ?\+ ?([a-z]) ?\*? ?[a-z] ?\+ ?([a-z]) ?\*? ?[a-z]²": ("parabola",),
    r"([a-z]) ?[*.]? ?e ?\^ ?\(?([a-z])[a-z]\)?": ("ae^bx", "multiplier", "slope"),
    r"([a-z]) ?[*.]? ?\(?([abck])\)? ?\^ ?[d-jl-z]": ("ab^x", "multiplier", "growth"),
    r"([a-z]) ?[*.]? ?[a-z] ?\^ ?([a-z])": ("ax^b", "multiplier", "exponent"),
    r"(b_?0|[a-z]) ?\+ ?(b_?1|[a-z]) ?\*? ?[a-z]": ("", "intercept", "slope"),
    r"([a-z]) ?\*? ?[a-z] ?\+ ?([a-z])": ("", "slope", "intercept"),
}


def read_phrases(found: Findings) -> None:
    """Apply every rule, in an order that keeps each from taking another's words."""
    for rule in (
        _read_forms, _read_axes, _read_printout, _read_interval, _read_hypotheses, _read_level,
        _read_corrections, _read_misread_rank, read_series, _read_points, _read_shares,
        _read_sign, _read_rescaling, _read_ratio, _read_change, _read_meanings, _read_counts,
        _read_rows, _read_school, _pass_over,
    ):  # fmt: skip
        rule(found)


def _read_forms(found: Findings) -> None:
    """y = a + bx, which names the coefficients; y = abˣ, which asks for a curve."""
    for pattern, (curve, *meanings) in _FORMS.items():
        for match in found.search(rf"\b([a-z])(?:hat)? ?= ?{pattern}(?![\w(^²]| ?[-+*/=])"):
            letters = [letter.replace("_", "") for letter in match.groups()[1:]]
            found.aliases |= dict(zip(letters, meanings, strict=False))
            found.curve = curve or found.curve
            other = set(re.findall(r"[a-z]", match[0].partition("=")[2])) - {*letters, "e", "b"}
            found.lines += [(match[1], one) for one in other]
            if not curve and letters == ["a", "b"] and meanings[0] == "slope":
                found.options["notation"] = "ax+b"
            found.take(*match.span())
    if re.search(r"parabol|second[- ]degree|quadratic", found.text):
        found.curve = "parabola"


def _read_axes(found: Findings) -> None:
    """A graph of log y against x, whose gradient and intercept are given apart."""
    axis = r"(?:(log|ln)_?(?:10)? ?\(?)?([a-z])\b\)?"
    for match in found.search(rf"\b{axis} (?:is )?(?:plotted )?(?:against|versus|on) {axis}"):
        if match[1] or match[3]:
            found.scales |= {match[at + 1]: match[at] for at in (1, 3) if match[at]}
            found.lines.append((match[2], match[4]))
            found.choose(match, "the line is on these scales")


def _read_printout(found: Findings) -> None:
    """A table of coefficients: the constant's row, then the slope's."""
    more = rf"(?: +<? ?{NUMBER}\**)"
    for match in found.search(
        rf"\(?(?:constant|intercept)\)? +({NUMBER}){more}{{1,3}}[\s;,*]+([a-z][a-z_()/ ]*?)"
        rf" +({NUMBER}) +({NUMBER}){more}{{0,2}}"
    ):
        for kind, at in (("intercept", 1), ("slope", 3), ("slope_se", 4)):
            row = match[2] if at > 1 else "constant"
            found.mentions.append(Mention(Name(kind), match[at], f"{row} … {match[at]}"))
        found.words.setdefault("x", match[2])
        found.take(*match.span())


def _read_interval(found: Findings) -> None:
    """An interval of the slope that is given, by its ends or by its margin."""
    ends = rf"(?:{PAIR}|({NUMBER}) (?:to|and) ({NUMBER})|({NUMBER}) ?(?:±|\+/?-) ?({NUMBER}))"
    for match in found.search(
        rf"\b(?:interval|ci)\b[^.;\d]{{0,90}}?(?:is|=|:|from|of|was|as)? ?{ends}"
    ):
        kinds = ("slope", "slope_margin") if match[5] else ("slope_low", "slope_high")
        for kind, value in zip(kinds, filter(None, match.groups()), strict=True):
            found.mentions.append(Mention(Name(kind), value, f"interval … {value}"))
        found.take(*match.span())


def _read_hypotheses(found: Findings) -> None:
    """H₀: ρ = 0.5 and H₁: β > 0, or the same in words."""
    if not re.search(rf"{_TESTING}|\btest|hypothes|\bh_?[01a]\b|critical", found.text):
        return
    for side, verb in _COMPARISONS.items():
        # "The slope is 2" is a given, unless it is the population's or is put in doubt.
        doubted = r"(?:population|true|(?:whether|hypothesis that|claim that) the) "
        subject = rf"(?:{doubted}){'?' if side else ''}(?:correlation(?: coefficient)?|slope)"
        for match in found.search(
            rf"(?:\bh_?[01a] ?:? ?)?(ρ|β_?1?|{subject}) ?(?:{verb}) ?({NUMBER}|zero)"
        ):
            of_r = "ρ" in match[1] or "correlation" in match[1]
            options = {"null_r" if of_r else "null_slope": match[2].replace("zero", "0")}
            if side:
                options["alternative"] = side
            found.asked.append(Name("r_test" if of_r else "slope_test"))
            found.choose(match, "a hypothesis", **options)
    directions = {
        "two-sided": rf"(?:two|2)[- ](?:tail|side)\w*|differ\w* from {_ZERO}|non-?zero",
        "greater": (
            r"positive(?:ly)? (?:linear\w* |rank )?(?:correlat|relation|associat|slope)\w*"
            rf"|(?:greater than|above) {_ZERO}|(?:correlation|slope) is positive"
            r"|(?:right|upper)[- ]tail\w*|agreement"
        ),
        "less": (
            r"negative(?:ly)? (?:linear\w* |rank )?(?:correlat|relation|associat|slope)\w*"
            rf"|(?:less than|below) {_ZERO}|(?:correlation|slope)"
            r" is negative|(?:left|lower)[- ]tail\w*"
        ),
        "one-sided": r"(?:one|1)[- ](?:tail|side)\w*",
    }
    for side, pattern in directions.items():
        for match in found.search(pattern):
            sentence = found.text[slice(*found.sentence(match.start()))]
            # "The diagram shows positive correlation" tells of the sample, and sets no tail.
            if re.search(_TESTING, sentence) or not re.search("diagram|plot|graph", sentence):
                side = found.options.get("alternative", side)
                found.choose(match, f"the test is {_SIDES[side]}", alternative=side)
    if re.search(_TESTING, found.text):
        found.asked.append(Name("test"))


def _read_level(found: Findings) -> None:
    """95% confidence, the 5% level, or α = 0.05."""
    for match in found.search(
        rf"({DECIMAL})%(?= (?:confidence|prediction|ci\b|interval|limits|c\.i|\0))"
        rf"|({DECIMAL})% (?:significance(?: level)?|level(?: of significance)?)"
        rf"|\bat (?:the |a )?({DECIMAL})%"
        rf"|(?:α|significance level|level of significance|level) ?(?:=|of|is)? ?({DECIMAL})(%?)"
        r"|(?<=significant )at (0?\.\d+)"
        rf"|(0?\.\d+) (?:significance level|level(?: of significance)?)"
    ):
        value = Fraction(next(filter(None, match.groups())))
        if value >= 1 or "%" in match[0]:
            value /= 100
        level = max(value, 1 - value)
        found.choose(match, f"α = {float(1 - level):g}", level=float(level))


def _read_corrections(found: Findings) -> None:
    """Pairs that were miscopied, left out or wrongly put in."""
    pairs = list(found.search(rf"{PAIR}|\(x ?= ?({NUMBER}),? ?y ?= ?({NUMBER})\)"))
    if not pairs:
        return
    values = [",".join(filter(None, one.groups())) for one in pairs]
    text, half = found.rest, len(pairs) // 2
    if re.search(_MISCOPIED, text) and len(pairs) % 2 == 0:
        between = text[pairs[0].end() : pairs[1].start()]
        if re.fullmatch(r",? ?(?:and)? ?", between):
            first, second = values[:half], values[half:]
            between = text[pairs[half - 1].end() : pairs[half].start()]
        else:
            first, second = values[::2], values[1::2]
        if re.search(r"\b(?:copied|taken|read|recorded|entered|written|noted)\b.* as $", between):
            first, second = second, first
        option, chosen = "replace", [f"{a}={b}" for a, b in zip(first, second, strict=True)]
    elif re.search(
        r"\b(?:added|included|omitted|left out|missed|additional|further|extra)\b", text
    ):
        option, chosen = "add", values
        if re.search(r"(?:wrongly|mistakenly) (?:added|included)|(?:is|are|be) omitted", text):
            option = "remove"
    elif re.search(
        r"\b(?:remov\w+|delet\w+|discard\w*|dropped|exclud\w+|without the|ignor\w+)\b", text
    ):
        option, chosen = "remove", values
    else:
        return
    found.options[option] = chosen
    for match in pairs:
        found.take(*match.span())


def _read_misread_rank(found: Findings) -> None:
    """A difference of ranks that was taken as one number instead of another."""
    if "rank" in found.text:
        for match in found.search(
            rf"(?:taken|read|recorded|copied|entered) as ({NUMBER}) "
            rf"(?:instead of|in place of) ({NUMBER})"
        ):
            found.choose(match, "a difference of ranks to correct", ranks=match.groups())


def _read_points(found: Findings) -> None:
    """Points that the line passes through; that of the means; one at which to find a residual."""
    if re.search(r"(?<!not pass )(?<!not go )through (?:the )?origin|\bno intercept", found.rest):
        if found.series or "∑" in found.text:
            raise BivarError(
                "A question's line has an intercept. For a line through the origin, fit the pairs "
                "with ",
                Option("through_origin", True),
                ": its slope is Σxy / Σx².",
            )
        found.mentions.append(Mention(Name("intercept"), "0", "through the origin"))
    for match in found.search(rf"through (?:the )?(?:points )?{PAIR},? (?:and )?{PAIR}"):
        x1, y1, x2, y2 = (Fraction(one.replace(" ", "")) for one in match.groups())
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
            found.equations.append(Parsed.of(f"y = ({y1 - slope * x1}) + ({slope})x"))
            found.choose(match, "two points of the line")
    for match in found.search(PAIR):
        lead = found.rest[max(match.start() - 40, 0) : match.start()]
        if re.search(r"bar ?\)|\bmeans?\b|averages|centroid|intersect|\bmeet|\bm ?$", lead):
            for name, value in zip(("mean_x", "mean_y"), match.groups(), strict=True):
                found.mentions.append(Mention(Name(name), value, match[0]))
            kept = re.sub(r"\([^()]*\) ?= ?$", "", lead)
            found.take(match.start() - len(lead) + len(kept), match.end())
        else:
            found.points.append(match.groups())
            found.take(*match.span())


def _read_shares(found: Findings) -> None:
    """64% of the variation is explained."""
    for match in found.search(rf"({DECIMAL}%) of (?:the )?(?:total )?vari(?:ation|ability|ance)"):
        sentence = found.text[slice(*found.sentence(match.start()))]
        kind = (
            "unexplained"
            if re.search(r"unexplained|not (?:be )?explained", sentence)
            else "r_squared"
        )
        found.mentions.append(Mention(Name(kind), match[1], match[0]))
        found.take(*match.span())


def _read_sign(found: Findings) -> None:
    """Which way the line goes, which R² alone leaves open."""
    rises = r"(?:increase|rise|grow|go(?:e)?s? up)s?"
    falls = r"(?:decrease|fall|drop|decline|go(?:e)?s? down)s?"
    for sign, way, moves in (("positive", "up", rises), ("negative", "down", falls)):
        if re.search(
            rf"\b(?:is|are) {sign}|\b{sign}(?:ly)? (?:linear )?(?:corr|assoc|relat|slope)"
            rf"|\b{way}wards?\b|slopes {way}|{moves} (?:as|when) [\w ]+ {rises}"
            rf"|\bas [\w ]+ {rises},? [\w ]+ {moves}",
            found.rest,
        ):
            found.options["sign"] = sign


def _read_rescaling(found: Findings) -> None:
    """What is done to every value, as "each x is doubled". That codes it, and the code is asked."""
    if re.search(r"change in|how (?:much|does y)|predict|estimate", found.text):
        return  # "If x is increased by 2, how does y change?" moves along the line.
    codes = {"x": "x", "y": "y"}
    every = r"(?:(?:each|every|all|the|values?|of|both) )*\b([xy](?: and [xy])?)(?: values?)?"
    for match in found.search(
        rf"{every} (?:is|are) (?:({'|'.join(_MULTIPLES)})|({'|'.join(_OPERATIONS)}) by ({NUMBER}))"
        rf"|({NUMBER}) is (added|subtracted) (?:to|from) {every}"
    ):
        step = _MULTIPLES.get(match[2]) or (
            f"{_OPERATIONS[match[3] or match[6]]} ({match[4] or match[5]})"
        )
        for letter in (match[1] or match[7]).split(" and "):
            codes[letter] = f"({codes[letter]} {step})"
        found.choose(match, "a coding")
        found.asks_of_codes = True
    if found.asks_of_codes:
        found.equations += [Parsed.of(f"u = 1 * {codes['x']}"), Parsed.of(f"v = 1 * {codes['y']}")]


def _read_ratio(found: Findings) -> None:
    """One spread in terms of the other: σy = 2σx, or "the variance of x is 9/16 of that of y"."""
    spread = (
        r"(?:the )?(σ|s|sd|standard deviation|var|variance|that)"
        rf"(?: of (?:the )?|_|\(|(?=[xy]))([xy]|(?<= )(?>{WORDS}))\)?(²?)"
    )
    times = rf"(twice|half|\(?{DECIMAL}(?:/{DECIMAL})?\)?)(?:th)?(?: of| times| ?\*)? ?"
    for match in found.search(rf"\b{spread} ?(?:=|is) ?{times}{spread}(?![)²]* ?[-+=])"):
        text = {"twice": "2", "half": "1/2"}.get(match[4], match[4].strip("()"))
        ratio = f"√({text})" if match[1].startswith("var") or match[3] else f"({text})"
        if match[2] != match[6]:
            found.mentions.append(Mention(Name("sd_ratio", (match[2], match[6])), ratio, match[0]))
            found.take(*match.span())


def _read_rows(found: Findings) -> None:
    """One quantity for both variables, as "Mean price: Delhi 65, Agra 67"."""
    cell = rf"((?!(?:{LINKS})\b)[a-z]+)(?: ?= ?| )({NUMBER})"
    for match in found.search(rf"\b([a-z][a-z ]{{1,60}}): {cell}(?:,|,? and) {cell}"):
        name, start = statements.find_name(match[1], is_stated=False)
        if name and name.kind in OF_ONE and not any(_is_quantity(match[at]) for at in (2, 4)):
            for at in (2, 4):
                source = f"{match[1][start:]}: {match[at]} {match[at + 1]}"
                found.mentions.append(
                    Mention(name._replace(variables=(match[at],)), match[at + 1], source)
                )
            found.take(match.start() + start, match.end())


def _is_quantity(word: str) -> bool:
    name = parse_name(word)
    return word in ("n", "r") or bool(name and name.kind != "letter")


def _read_school(found: Findings) -> None:
    """Books that speak of Karl Pearson's coefficient divide by n."""
    if "karl pearson" in found.text:
        found.options["divisor"] = "n"


def _read_meanings(found: Findings) -> None:
    """What a letter stands for: "height (h)", "the age, t years," or "where x is the age"."""
    for match in found.search(rf"\b({WORDS})(?: \(([a-z])\b[^()=+,-]*\)|, ([b-z])(?: \w+)?,)"):
        if not parse_name(f"{match[1].split()[-1]}({match[2] or match[3]})") and match[1][1:]:
            words = re.split(r"\b(?:the|their|its|of(?= the))\b", match[1])[-1].strip()
            found.words.setdefault(match[2] or match[3], words)
    for match in found.search(
        r"\b(?:where|let|and|if) ([b-z]) (?:is|be|denotes?|represents?|=) (?:the )?"
        rf"(?=[a-z]{{3}})({WORDS})(?! ?[-+/(=])"
    ):
        if not re.match(r"log\b|log_?1|sqrt", found.rest[match.start(2) :]):
            found.words.setdefault(match[1], match[2])
            found.take(*match.span())


def _read_change(found: Findings) -> None:
    """By how much y changes, when x increases by so much."""
    for match in found.search(
        rf"\b(in|de)crease[sd]? (?:by|of) ({DECIMAL})|\b({DECIMAL}) (?:more|extra|additional)\b"
    ):
        if found.is_asking(match.start()):
            value = ("-" if match[1] == "de" else "") + (match[2] or match[3])
            found.mentions.append(Mention(Name("change_x"), value, match[0]))
            found.take(*match.span())


def _read_counts(found: Findings) -> None:
    """A count that is spelt out, or stands before or within a name: "r of 10 pairs is"."""
    for match in found.search(
        r"(?<![\d.])(?<!= )(?<!=)(\d+) (?:degrees of freedom|df)\b(?! ?[=:]| is)"
    ):
        found.mentions.append(Mention(Name("df"), match[1], match[0]))
        found.take(*match.span())
    counts = dict(zip(_COUNTS.split(), range(3, 21), strict=True))
    counts |= {"thirty": 30, "forty": 40, "fifty": 50, "hundred": 100}
    within = (
        r" (?:(?:obtained |calculated )?(?:of|for|by|from|in|on|among) )"
        r"(?:a (?:\w+ )?(?:group|sample|set|class) of )?(\d+)"
        rf"({PLURAL})(?= (?:is|was|are|were|in|of)\b)"
    )
    for match in found.search(within):
        if (
            statements.find_name(found.rest[: match.start()][-200:], is_stated=False)[0]
            or "correlation" in found.rest[found.sentence(match.start())[0] : match.start()]
        ):
            found.mentions.append(Mention(None, match[1], match[0].strip(), after=match[2]))
            found.take(*match.span(), " ")
    for match in found.search(rf"(?<!-)\b({'|'.join(counts)})({PLURAL})"):
        if not found.is_asking(match.start()):
            found.mentions.append(Mention(None, str(counts[match[1]]), match[0], after=match[2]))


def _pass_over(found: Findings) -> None:
    """Numbers that say how to answer: "to 3 decimal places", or "the 2s rule"."""
    rounding = r"\d+ ?(?:decimal places?|d\.?p\b|significant (?:figures?|digits?)|s\.?f\b)"
    rule = r"(?:(?<=than )|(?<=the ))2(?: ?s\b| standard deviations)"
    for match in found.search(rf"\b(?:{rounding}|{rule})"):
        found.take(*match.span())
