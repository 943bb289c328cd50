"""Discord webhook URLs. Only the id, the token and the thread are kept, so nothing else can ever be dialled."""

import re
from urllib.parse import parse_qs

from tutor_actors.refusals import Refused

_URL = re.compile(
    r"(?i:https://(?:(?:ptb\.|canary\.)?discord|discordapp)\.com)/api(?:/v\d{1,2})?"
    r"/webhooks/(\d{1,25}/[\w-]{1,200})/?(?:\?([\w=&%.-]*))?",
    re.ASCII,
)


def parse_webhook(url: str) -> str:
    """`id/token`, with `?thread_id=` if the URL names a thread."""
    if match := _URL.fullmatch(url.strip().removeprefix("<").removesuffix(">")):
        thread = parse_qs(match[2] or "").get("thread_id", [""])[0]
        if not thread:
            return match[1]
        if re.fullmatch(r"[0-9]{1,25}", thread):
            return f"{match[1]}?thread_id={thread}"
    raise Refused("not_a_webhook")
