"""The engine over JSON lines: one object in, one out."""

from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, get_args

import msgspec

from catalog.errors import UserError, unknown
from engine.sessions.log import Action, Answer, Options
from engine.sessions.session import Session
from engine.workspace.sessions import resume_session, start_session
from engine.workspace.workspace import Workspace

LONGEST_LINE = 32_000_000  # bytes: room for a million ids in `among`
_COMMANDS = (*get_args(Action), "resume", "ranking", "insight", "bookmark")

Reply = dict[str, Any]


class _Resume(msgspec.Struct, forbid_unknown_fields=True):
    session: str | None = None


class _Ranking(msgspec.Struct, forbid_unknown_fields=True):
    top: Annotated[int, msgspec.Meta(ge=0)] | None = None


class _Bookmark(msgspec.Struct, forbid_unknown_fields=True):
    item: str


class Driver:
    """Serves any number of sessions, in turn."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._session: Session | None = None

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        for line in _lines(requests):
            replies.write(msgspec.json.encode(self.reply(line)) + b"\n")
            replies.flush()

    def reply(self, line: bytes) -> Reply:
        try:
            if len(line) > LONGEST_LINE:
                raise UserError(f"A line may have at most {LONGEST_LINE:,} bytes.")
            request = msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
            return self._handle({key: _whole(v) for key, v in request.items() if v is not None})
        except (UserError, msgspec.ValidationError) as error:
            return {"error": str(error)}
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return {"error": f"Send one JSON object a line, in UTF-8: {error}"}

    def _handle(self, request: dict[str, Any]) -> Reply:
        command = request.pop("do", None)
        if command not in _COMMANDS:
            raise unknown('"do"', command, _COMMANDS)
        if command == "start":
            reference = request.pop("catalog", None)
            if not isinstance(reference, str):
                raise UserError('start needs a catalog, such as "catalog": "whisky".')
            options = msgspec.convert(request, Options)
            self._session = start_session(
                self._workspace, self._workspace.catalogs.open(reference), options
            )
        elif command == "resume":
            self._session = resume_session(
                self._workspace, msgspec.convert(request, _Resume).session
            )
        if (session := self._session) is None:
            raise UserError("No session is open. Send start or resume first.")
        if command == "ranking":
            return {"ranking": session.ranking(msgspec.convert(request, _Ranking).top)}
        if command == "insight":
            return _state(session) | {"insight": _insight(session)}
        if command == "bookmark":
            item = msgspec.convert(request, _Bookmark).item
            name = session.catalog.names[session.catalog.row(item)]
            marked = self._workspace.bookmarks.toggle(session.header, item, name)
            return _state(session) | {"bookmarked": marked}
        if command not in ("start", "resume"):
            session.answer(msgspec.convert({"do": command, **request}, Answer))
        return _state(session)


def _whole(value: object) -> object:
    """JSON has one kind of number, so 4.0 is 4."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _state(session: Session) -> Reply:
    return {"session": session.id, **msgspec.structs.asdict(session.display)}


def _insight(session: Session) -> Reply | None:
    if (insight := session.insight()) is None:
        return None
    return vars(insight) | {
        "favourite": session.catalog.ids[insight.favourite],
        "leanings": [leaning._asdict() for leaning in insight.leanings],
    }


def _lines(requests: BinaryIO) -> Iterator[bytes]:
    """Each line, cut just past the limit so that an endless one takes no more memory."""
    while line := requests.readline(LONGEST_LINE + 1):
        rest = line
        while len(line) > LONGEST_LINE and rest and not rest.endswith(b"\n"):
            rest = requests.readline(LONGEST_LINE)
        yield line
