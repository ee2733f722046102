"""Starting and resuming sessions that live in the store."""

from collections.abc import Sequence

from msgspec.structs import replace

from catalog.model import Catalog
from engine.evidence import Traits
from engine.sessions.log import Header, Options, Origin, Step
from engine.sessions.session import Background, Save, Session, new_header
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
    return _open(
        workspace, catalog_of(workspace, header), header, workspace.sessions.steps(header.id)
    )


def resume_group(workspace: Workspace, sessions: Sequence[str]) -> list[Session]:
    """Reopen each of these sessions, once however often it is named."""
    ids = dict.fromkeys(workspace.sessions.header(typed).id for typed in sessions)
    return [resume_session(workspace, session) for session in ids]


def next_turn(
    workspace: Workspace, session: Session, user: str | None = None, seed: int | None = None
) -> Session:
    """Another person's session on the same catalog and limits, with none of the wishes."""
    options = replace(session.wanted, user=user, seed=seed, query={}, like=None, traits=Traits())
    turn = start_session(workspace, session.catalog, options, session.header.origin)
    turn.earlier_turns = session.group
    return turn


def catalog_of(workspace: Workspace, header: Header) -> Catalog:
    return workspace.catalogs.version(header.catalog, header.version)


def _open(workspace: Workspace, catalog: Catalog, header: Header, steps: Sequence[Step]) -> Session:
    background = background_of(workspace, catalog, header)
    return Session(catalog, header, background, steps, saving(workspace, catalog))


def saving(workspace: Workspace, catalog: Catalog) -> Save:
    def save(header: Header, step: Step) -> None:
        with workspace.database.writing():
            if step.number == 0:
                workspace.catalogs.keep(catalog)
                workspace.sessions.begin(header)
            workspace.sessions.append(header, step)

    return save


def background_of(workspace: Workspace, catalog: Catalog, header: Header) -> Background:
    crowd = workspace.crowds.at_start(catalog, header)
    if header.options.user is None:
        return Background(crowd)
    return profile_background(workspace, catalog, header, crowd)
