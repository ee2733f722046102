"""Asking a public service politely: say who is asking, and back off when it is busy."""

import html
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from string import punctuation
from textwrap import shorten
from urllib.parse import quote, unquote, urlencode
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, ProtocolError
from urllib3.util import Url, parse_url

from catalog.errors import UserError
from catalog.sources import FILE_BYTES
from catalog.text import plain

_BUSY = (429, 502, 503, 504)
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_RETRIES = 2
_REDIRECTS = 5
_TIMEOUT = urllib3.Timeout(connect=20, read=200)
_PUBLIC_PAUSE = 30.0  # what the public Overpass servers demand after a 429
_OWN_PAUSE = 1.0
_LONGEST_PAUSE = 120.0
_ERROR_PAGE_BYTES = 8000


@dataclass(frozen=True)
class Client:
    say: Callable[[str], None]
    contact: str = ""

    def fetch(self, service: str, url: str, form: Mapping[str, str] | None = None) -> bytes:
        """The whole reply to a GET, or to a POST if there is a form."""
        if not url.lower().startswith(("http://", "https://")):
            raise UserError(f"The address of {service} must start with https:// or http://.")
        try:
            with _connections(parse_url(url)) as connections:
                reply = connections.request(
                    "POST" if form else "GET",
                    url,
                    body=urlencode(form) if form else None,
                    headers={"User-Agent": self._agent} | (_FORM if form else {}),
                    timeout=_TIMEOUT,
                    retries=self._retries(service, url),
                    preload_content=False,
                )
                with reply:
                    return _content(service, reply)
        except (HTTPError, ValueError) as error:
            cause = error.reason if isinstance(error, MaxRetryError) else error
            raise UserError(
                f"Can't reach {service} ({(cause and cause.__cause__) or cause}). "
                "Check the connection and the address."
            ) from None

    @property
    def _agent(self) -> str:
        contact = quote(plain(self.contact), safe=punctuation + " ")  # a header is ASCII
        about = "; ".join(filter(None, ("terminal recommender", contact)))
        return f"Pickwise/{version('pickwise')} ({about})"

    def _retries(self, service: str, url: str) -> urllib3.Retry:
        say = self.say

        class Patience(urllib3.Retry):
            """urllib3's own first retry is immediate, and its waits are silent."""

            def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
                assert response is not None  # only a status is retried
                if (asked := _retry_after(response)) > _LONGEST_PAUSE:
                    raise _refusal(service, response)
                pause = max(asked, least_pause(url) * (_RETRIES - (self.status or 0)))
                say(f"{service} is busy ({response.status}). Trying again in {pause:.0f} s.")
                time.sleep(pause)

        return Patience(
            total=None,
            connect=0,
            read=0,
            other=0,
            redirect=_REDIRECTS,
            status=_RETRIES,
            status_forcelist=_BUSY,
            allowed_methods=None,  # a query changes nothing, even by POST
            raise_on_status=False,
        )


def least_pause(url: str) -> float:
    """Seconds before the first retry. Only a server on this machine is nobody else's."""
    is_own = parse_url(url).host in ("localhost", "127.0.0.1", "[::1]")
    return _OWN_PAUSE if is_own else _PUBLIC_PAUSE


def _connections(url: Url) -> urllib3.PoolManager:
    """Through the system's proxy, which urllib3 does not look up by itself."""
    proxy = getproxies().get(url.scheme or "")
    if not proxy or proxy_bypass(url.netloc or ""):
        return urllib3.PoolManager()
    address = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=address.auth and unquote(address.auth))
    return urllib3.ProxyManager(address.url, proxy_headers=login)


def _content(service: str, reply: urllib3.BaseHTTPResponse) -> bytes:
    if reply.status != 200:
        raise _refusal(service, reply)
    content = bytearray()
    try:
        for part in reply.stream():
            content += part
            if len(content) > FILE_BYTES:
                raise UserError(f"The reply from {service} is too large. Ask for a smaller place.")
    except ProtocolError:
        raise UserError(f"The reply from {service} was cut short. Try again.") from None
    return bytes(content)


def _refusal(service: str, reply: urllib3.BaseHTTPResponse) -> UserError:
    if reply.status in _BUSY:
        asked = _retry_after(reply)
        when = f"in {asked:.0f} s" if asked else "later"
        return UserError(f"{service} is busy ({reply.status}). Try again {when}.")
    if reply.status in (401, 403, 406):
        mend = "It does not serve you as you are: read its usage policy, or name another server."
    else:
        mend = "Try again later." if reply.status >= 500 else "Check its address and version."
    reason = _reason(reply.read(_ERROR_PAGE_BYTES).decode(errors="replace"))
    status = f"{reply.status} {reply.reason}" + (f": {reason}" if reason else "")
    return UserError(f"{service} refused the request ({status}). {mend}")


def _reason(page: str) -> str:
    """The words of an error page. Overpass puts its licence before the word "Error"."""
    words = html.unescape(re.sub(r"(?is)<head>.*</head>|<[^<>]*>", " ", page))
    return shorten(plain(words[max(words.find("Error"), 0) :]), 300, placeholder="…")


def _retry_after(reply: urllib3.BaseHTTPResponse) -> float:
    with suppress(InvalidHeader):
        return urllib3.Retry().get_retry_after(reply) or 0
    return 0
