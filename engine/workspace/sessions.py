"""Starting and resuming sessions that live in the store."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from catalog.model import Catalog
from engine.crowd.opinions import Crowd
from engine.evidence import Traits
from engine.sessions.log import Answer, Header, Options, Origin, Step
from engine.sessions.session import Background, Session, new_header
from engine.store.past import Mark
from engine.workspace.past import profile_background
from engine.workspace.workspace import Workspace


def start_session(
    workspace: Workspace, catalog: Catalog, options: Options, origin: Origin = "person"
) -> Session:
    header = new_header(catalog, options, origin, workspace.ratings.factors(catalog.name))
    if header.options.user is not None:
        user = workspace.profiles.spelling(header.options.user)
        traits = workspace.profiles.traits(user) if options.traits == Traits() else options.traits
        header = replace(header, options=replace(header.options, user=user, traits=traits))
    return _open(workspace, catalog, header, ())


def resume_session(
    workspace: Workspace, session: str | None = None, user: str | None = None
) -> Session:
    """Reopen a session by its id or the start of it; by default, the one last answered."""
    header = workspace.sessions.header(session or workspace.sessions.latest(user))
    catalog = workspace.catalogs.version(header.catalog, header.version)
    return _open(workspace, catalog, header, workspace.sessions.steps(header.id))


def next_turn(
    workspace: Workspace, session: Session, user: str | None = None, seed: int | None = None
) -> Session:
    """Another person's session on the same catalog and limits, with none of the wishes."""
    options = replace(session.wanted, user=user, seed=seed, query={}, like=None, traits=Traits())
    turn = start_session(workspace, session.catalog, options, session.header.origin)
    turn.earlier_turns = (*session.earlier_turns, session)
    return turn


def restore_item(workspace: Workspace, user: str, mark: Mark) -> None:
    """Take back what a profile set aside. That is an answer, so it gets a session of its own."""
    earlier = workspace.sessions.header(mark.session)
    catalog = workspace.catalogs.version(earlier.catalog, earlier.version)
    header = new_header(catalog, Options(strategy="mlt", user=user), "profile")
    background = Background(Crowd(catalog), set_aside={mark.item: mark.answer})
    with workspace.database.writing():
        session = Session(catalog, header, background, save=partial(_save, workspace, catalog))
        session.answer(Answer("restore", mark.item))


def _open(workspace: Workspace, catalog: Catalog, header: Header, steps: Sequence[Step]) -> Session:
    background = background_of(workspace, catalog, header)
    return Session(catalog, header, background, steps, partial(_save, workspace, catalog))


def _save(workspace: Workspace, catalog: Catalog, header: Header, step: Step) -> None:
    with workspace.database.writing():
        if step.number == 0:
            workspace.catalogs.keep(catalog)
            workspace.sessions.begin(header)
        workspace.sessions.append(header, step)


def background_of(workspace: Workspace, catalog: Catalog, header: Header) -> Background:
    crowd = workspace.crowds.at_start(catalog, header)
    if header.options.user is None:
        return Background(crowd)
    return profile_background(workspace, catalog, header, crowd)
