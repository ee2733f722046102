"""Starting and resuming sessions that live in the store."""

from collections.abc import Sequence

from msgspec.structs import replace

from catalog.model import Catalog
from engine.evidence import Traits
from engine.sessions.log import Header, Options, Origin, Step
from engine.sessions.session import Background, Session, new_header
from engine.workspace.past import past_evidence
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


def _open(workspace: Workspace, catalog: Catalog, header: Header, steps: Sequence[Step]) -> Session:
    def save(header: Header, step: Step) -> None:
        with workspace.database.writing():
            if step.number == 0:
                workspace.catalogs.keep(catalog)
                workspace.sessions.begin(header)
            workspace.sessions.append(header, step)

    return Session(catalog, header, background_of(workspace, catalog, header), steps, save)


def background_of(workspace: Workspace, catalog: Catalog, header: Header) -> Background:
    past = [] if header.options.user is None else past_evidence(workspace.database, catalog, header)
    return Background(workspace.crowds.at_start(catalog, header), past)
