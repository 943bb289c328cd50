"""Sentences, numbers and dates as one reader writes them."""

from datetime import date, datetime

from babel import Locale
from babel.dates import format_date, format_time
from babel.numbers import format_decimal, format_percent
from markupsafe import Markup, escape
from starlette.requests import Request

from tutor_actors.messages import CATALOGUES
from tutor_actors.model.calendar import zone

_LOCALES = {language: Locale.parse(language) for language in CATALOGUES}


def browser_language(request: Request) -> str:
    """Browsers list languages in order of preference."""
    tags = (part.strip()[:2].lower() for part in request.headers.get("accept-language", "").split(","))
    return next((tag for tag in tags if tag in CATALOGUES), "en")


class Wording:
    """Templates know it as `t`."""

    def __init__(self, language: str, timezone: str = "UTC") -> None:
        self.language, self._locale, self._zone = language, _LOCALES[language], zone(timezone)

    def __call__(self, key: str, /, **values: object) -> Markup:
        """Numbers are formatted, and text is escaped. With a singular `count`, the key `…_one` is used if it exists."""
        section, name = key.split(".")
        texts, count = CATALOGUES[self.language][section], values.get("count")
        if isinstance(count, int) and self._locale.plural_form(count) == "one" and f"{name}_one" in texts:
            name += "_one"
        shown = {
            each: self.number(value) if isinstance(value, int | float) else value for each, value in values.items()
        }
        return escape(texts[name]).format(**shown)

    def number(self, value: float) -> str:
        return format_decimal(value, "#,##0.#", self._locale)

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self._locale)

    def day(self, day: int, pattern: str = "medium") -> str:
        """Of the learner's calendar."""
        return format_date(date.fromordinal(day), pattern, self._locale)

    def date(self, at: float) -> str:
        return self.day(datetime.fromtimestamp(at, self._zone).toordinal())

    def moment(self, at: float) -> str:
        return f"{self.date(at)}, {format_time(datetime.fromtimestamp(at, self._zone), 'short', locale=self._locale)}"
