"""The engine over JSON lines: one object in, one out."""

from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO

import msgspec

from catalog.errors import UserError, unknown
from engine.sessions.answers import KINDS
from engine.sessions.log import Options, Seed, answer_from
from engine.sessions.results import Explain, results_of, shortlist_of
from engine.sessions.session import Session
from engine.sessions.sorting import questions_left
from engine.workspace.sessions import next_turn, resume_group, resume_session, start_session
from engine.workspace.workspace import Workspace

LONGEST_LINE = 32_000_000  # bytes: room for a million ids in `among`
_COMMANDS = (
    *KINDS, "resume", "next", "bookmark", "insight", "ranking", "results", "shortlist",
)  # fmt: skip

Reply = dict[str, Any]


class _ResumeRequest(msgspec.Struct, forbid_unknown_fields=True):
    session: str | None = None


class _NextRequest(msgspec.Struct, forbid_unknown_fields=True):
    user: str | None = None
    seed: Seed | None = None


class _SteerRequest(msgspec.Struct, forbid_unknown_fields=True):
    only: list[str] | None = None
    query: dict[str, Any] | None = None


class _RankingRequest(msgspec.Struct, forbid_unknown_fields=True):
    top: Annotated[int, msgspec.Meta(ge=0)] | None = None


class _ResultsRequest(_RankingRequest):
    sessions: list[str] = []


class _BookmarkRequest(msgspec.Struct, forbid_unknown_fields=True):
    item: str


class Driver:
    """Serves any number of sessions, in turn."""

    def __init__(self, workspace: Workspace, explain: Explain | None = None) -> None:
        self._workspace = workspace
        self._explain = explain
        self._open: Session | None = None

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
        command, workspace = request.pop("do", None), self._workspace
        if command not in _COMMANDS:
            raise unknown('"do"', command, _COMMANDS)
        match command:
            case "start":
                if not isinstance(reference := request.pop("catalog", None), str):
                    raise UserError('start needs a catalog, such as "catalog": "whisky".')
                options = msgspec.convert(request, Options)
                self._open = start_session(workspace, workspace.catalogs.open(reference), options)
            case "resume":
                self._open = resume_session(
                    workspace, msgspec.convert(request, _ResumeRequest).session
                )
            case "next":
                person = msgspec.convert(request, _NextRequest)
                self._open = next_turn(workspace, self._session, person.user, person.seed)
            case "ranking":
                return {
                    "ranking": self._session.ranking(msgspec.convert(request, _RankingRequest).top)
                }
            case "results":
                asked = msgspec.convert(request, _ResultsRequest)
                group = resume_group(workspace, asked.sessions) or self._session.group
                return dict(msgspec.to_builtins(results_of(group, asked.top, self._explain)))
            case "shortlist":
                marked = workspace.bookmarks.items(self._session.header)
                return dict(msgspec.to_builtins(shortlist_of(self._session, marked, self._explain)))
            case "insight":
                return _state(self._session) | _insight(self._session)
            case "bookmark":
                session, item = self._session, msgspec.convert(request, _BookmarkRequest).item
                name = session.catalog.names[session.catalog.row(item)]
                is_marked = workspace.bookmarks.toggle(session.header, item, name)
                return _state(session) | {"bookmarked": is_marked}
            case "steer":
                wishes = msgspec.convert(request, _SteerRequest)
                self._session.steer(wishes.only, wishes.query)
            case _:
                self._session.answer(answer_from(command, request))
        return _state(self._session)

    @property
    def _session(self) -> Session:
        if self._open is None:
            raise UserError("No session is open. Send start or resume first.")
        return self._open


def _whole(value: object) -> object:
    """JSON has one kind of number, so 4.0 is 4."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _state(session: Session) -> Reply:
    display = msgspec.structs.asdict(session.display)
    return {"session": session.id, **display, "questions_left": questions_left(session)}


def _insight(session: Session) -> Reply:
    insight, wanted = session.insight(), session.wanted
    learned = insight and vars(insight) | {
        "favourite": session.catalog.ids[insight.favourite],
        "leanings": [leaning._asdict() for leaning in insight.leanings],
    }
    set_aside = msgspec.to_builtins(list(session.set_aside.values()))
    return {"insight": learned, "only": wanted.only, "query": wanted.query, "set_aside": set_aside}


def _lines(requests: BinaryIO) -> Iterator[bytes]:
    """Each line, cut just past the limit so that an endless one takes no more memory."""
    while line := requests.readline(LONGEST_LINE + 1):
        rest = line
        while len(line) > LONGEST_LINE and rest and not rest.endswith(b"\n"):
            rest = requests.readline(LONGEST_LINE)
        yield line
