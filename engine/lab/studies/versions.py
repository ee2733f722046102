"""A study's version: its design, its catalogs and the imported ratings, by content."""

import hashlib

import msgspec

from catalog.model import Catalog
from engine.lab.studies.design import Study
from engine.lab.studies.reading import Plan
from engine.store.sessions import as_json
from engine.store.studies import StoredVersion
from engine.workspace.workspace import Workspace

_NEED_RATINGS = ("camf", "gamma")


class Source(msgspec.Struct, frozen=True):
    """The data that an arm runs on."""

    catalog: str
    version: str
    imports: tuple[str, ...]  # a fingerprint of each file of ratings


def present_version(workspace: Workspace, plan: Plan) -> StoredVersion:
    """The version that someone who starts now takes part in."""
    sources, data = {}, []
    for arm, catalog in plan.catalogs.items():
        imports = () if plan.study.crowd == "none" else workspace.studies.imports(catalog.name)
        sources[arm] = Source(catalog.name, catalog.version, imports)
        data.append((catalog.derived(_untitled_version), imports))
    content = msgspec.json.encode((plan.study.portable, data), order="sorted")
    digest = hashlib.sha256(content).hexdigest()[:12]
    return StoredVersion(digest, plan.study.name, as_json(plan.study), as_json(sources))


def _untitled_version(catalog: Catalog) -> str:
    """A file that is played by path takes a title from its name; the same file, added, has none."""
    cells = {name: column.cells for name, column in catalog.columns.items()}
    spec = msgspec.structs.replace(catalog.spec, title="")
    return Catalog("", spec, catalog.ids, catalog.names, cells).version


def cautions(workspace: Workspace, version: StoredVersion) -> list[str]:
    """What is no mistake, but a researcher should know before the next participant starts."""
    notes = []
    counts = workspace.studies.head_counts(version.study, simulated=False)
    if earlier := sum(counts.values()) - counts.get(version.version, 0):
        notes.append(
            f"The file, a catalog or the imported ratings have changed since {earlier:,} took "
            "part. This version is reported apart from theirs."
        )
    sources = sources_of(version)
    lacking = dict.fromkeys(
        arm.strategy
        for arm in design_of(version).arms
        if arm.strategy.lower() in _NEED_RATINGS and not sources[arm.name].imports
    )
    if lacking:
        notes.append(
            f"No imported ratings are in use, so {' and '.join(lacking)} will learn little. "
            "See `pickwise ratings add`."
        )
    return notes


def design_of(version: StoredVersion) -> Study:
    return msgspec.json.decode(version.design, type=Study)


def sources_of(version: StoredVersion) -> dict[str, Source]:
    return msgspec.json.decode(version.sources, type=dict[str, Source])


def plan_of(workspace: Workspace, version: StoredVersion) -> Plan:
    """The study as it was, whatever has become of its file and catalogs since."""
    sources = sources_of(version).items()
    catalogs = {arm: workspace.catalogs.version(s.catalog, s.version) for arm, s in sources}
    return Plan(design_of(version), catalogs)
