"""The units of school and everyday life, by symbol and by name, with their exact sizes."""

from fractions import Fraction
from functools import cache

from msgspec import Struct

from tutor_actors.marking.characters import unaccented

_BASES = ("m", "g", "s", "A", "K", "mol", "cd", "rad", "bit", "dB", "$", "€", "£", "¥", "₹")
# Symbols | size | in terms of | names. A star marks the units that take prefixes.
_TABLE = """
*m м|1||metre meter metro метр متر 米 メートル 미터 मीटर
*g г|1||gram gramme gramm gramo grama grammo gr gm грамм غرام جرام 克 グラム 그램 ग्राम
*s с|1||second sec seconde segundo secondo sekunde секунд ثانية 秒
*A А|1||ampere amp amperio
*K К|1||kelvin
*mol моль|1||mole mol
cd|1||candela
*rad|1||radian
*bit b|1||bit
dB|1||decibel
$ USD US$|1||dollar
€ EUR|1||euro
£ GBP|1||
¥ JPY 円|1||yen
₹ INR Rs|1||rupee
¢|0.01|$|cent
*Hz Гц|1|s-1|hertz
*N Н|1000|g m s-2|newton
*Pa Па|1|N m-2|pascal
*J Дж|1|N m|joule julio
*W Вт|1|J s-1|watt vatio
*C Кл|1|A s|coulomb
*V В|1|W A-1|volt voltio
*F|1|C V-1|farad
*Ω Ом|1|V A-1|ohm
*S|1|A V-1|siemens
*Wb|1|V s|weber
*T|1|Wb m-2|tesla
*H|1|Wb A-1|henry
*lm|1|cd|lumen
*lx|1|lm m-2|lux
*Bq|1|s-1|becquerel
*Gy|1|J kg-1|gray
*Sv|1|J kg-1|sievert
*L l ℓ л|0.001|m3|litre liter litro литр 升 リットル 리터 लीटर لتر
*M|1|mol L-1|molar
*B|8|bit|byte octet
*bps|1|bit s-1|
*eV|1.602176634e-19|J|electronvolt
*cal|4.184|J|calorie
Cal|1|kcal|
*bar|100000|Pa|bar
min мин|60|s|minute min minuto минут 分 分钟
h ч|3600|s|hour hr heure hora ora stunde std час 小时 時間
d|24|h|day jour dia tag 天 日
wk|7|d|week semaine semana woche
yr y|365.25|d|year yr an ano anno jahr год лет 年
mo|1/12|yr|month mois mes monat месяц
*Wh|1|W h|
*Ah|1|A h|
rpm|1|min-1|
kgs 公斤 كغ كجم|1|kg|kilo
kgm|1|kg m|
*Nm|1|N m|
Ns|1|N s|
t т|1000|kg|tonne tonelada
u Da amu|1.66053906660e-24|g|dalton
Å|1e-10|m|angstrom
au AU|149597870700|m|
ly|9460730472580800|m|lightyear
公里|1|km|
ha|10000|m2|hectare
cc|1|cm3|
in "|2.54|cm|inch inches
ft '|12|in|foot feet
yd|3|ft|yard
mi|1760|yd|mile
ac|4840|yd2|acre
gal|231|in3|gallon
lb|453.59237|g|pound lb
oz|1/16|lb|ounce
mph|1|mi h-1|
kph kmh kmph|1|km h-1|
kn|1852|m h-1|knot
atm|101325|Pa|atmosphere
mmHg|101325/760|Pa|torr
psi|4.4482216152605|N in-2|
°|0.017453292519943295769|rad|degree deg degre grado grad 度
°C °С|1|K|celsius centigrade degc
°F|5/9|K|fahrenheit degf
%|0.01|m m-1|percent
"""
# Symbols | power of ten | names
_PREFIXES = """
P|15|peta
T|12|tera
G Г|9|giga
M М|6|mega
k к|3|kilo quilo chilo кило كيلو 千 キロ 킬로 किलो
h|2|hecto hekto
da|1|deca deka
d д|-1|deci dezi 分
c с|-2|centi zenti санти سنتي 厘 センチ 센티 सेंटी
m м|-3|milli mili милли 毫 ミリ
μ u mc мк|-6|micro mikro
n н|-9|nano
p|-12|pico
f|-15|femto
"""
_BINARY = {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}
_ZEROS = {"°C": Fraction("273.15"), "°F": Fraction("459.67") * 5 / 9}
_ENDINGS = ("", "s", "n", "e", "es", "а", "ов", "ы")


class Unit(Struct, frozen=True):
    size: Fraction = Fraction(1)
    dimension: tuple[int, ...] = (0,) * len(_BASES)
    zero: Fraction = Fraction(0)  # where a scale of temperature begins, in kelvins

    def times(self, other: "Unit", power: int) -> "Unit":
        dimension = tuple(ours + theirs * power for ours, theirs in zip(self.dimension, other.dimension, strict=True))
        return Unit(self.size * other.size**power, dimension)


class _Index:
    def __init__(self) -> None:
        self.units: dict[str, Unit] = {}
        self.prefixable: dict[str, Unit] = {}
        self.prefixes: dict[str, Fraction] = {}

    def find(self, word: str) -> Unit | None:
        if word in self.units:
            return self.units[word]
        for cut in range(1, min(7, len(word))):
            if (factor := self.prefixes.get(word[:cut])) and (unit := self.prefixable.get(word[cut:])):
                return Unit(unit.size * factor, unit.dimension)
        return None


def _defined(first: str, size: str, terms: str, symbols: _Index) -> Unit:
    unit = Unit(Fraction(size), tuple(int(base == first) for base in _BASES))
    for term in terms.split():
        name = term.rstrip("-123")
        other = symbols.find(name)
        assert other
        unit = unit.times(other, int(term.removeprefix(name) or 1))
    return Unit(unit.size, unit.dimension, _ZEROS.get(first, Fraction(0)))


@cache
def _indexes() -> tuple[_Index, _Index]:
    """By symbol, and by name."""
    symbols, names = _Index(), _Index()
    for row in _PREFIXES.strip().splitlines():
        short, power, long = row.split("|")
        symbols.prefixes |= dict.fromkeys(short.split(), Fraction(10) ** int(power))
        names.prefixes |= dict.fromkeys(unaccented(long).split(), Fraction(10) ** int(power))
    symbols.prefixes |= {prefix: Fraction(size) for prefix, size in _BINARY.items()}
    for row in _TABLE.strip().splitlines():
        short, size, terms, long = row.removeprefix("*").split("|")
        unit = _defined(short.split()[0], size, terms, symbols)
        for index, words in ((symbols, short), (names, unaccented(long))):
            index.units |= dict.fromkeys(words.split(), unit)
            index.prefixable |= dict.fromkeys(words.split() if row[0] == "*" else (), unit)
    return symbols, names


def symbol(word: str) -> Unit | None:
    """Case counts."""
    return _indexes()[0].find(word)


def named(word: str) -> Unit | None:
    word = unaccented(word.lower())
    return next(filter(None, (_indexes()[1].find(word.removesuffix(ending)) for ending in _ENDINGS)), None)
