"""A study's version: its design, its catalogs and imported ratings, its strategies' revisions."""

import hashlib
from collections.abc import Collection

import msgspec

from catalog.model import Catalog
from engine.lab.studies.arms import Arm
from engine.lab.studies.design import Study
from engine.lab.studies.reading import LoadedStudy
from engine.store.database import as_json
from engine.store.studies import StoredVersion
from engine.strategies import strategy_class, strategy_for
from engine.workspace.workspace import Workspace

_LEARN_FROM_RATINGS = ("camf", "gamma")


class Source(msgspec.Struct, frozen=True):
    """What an arm runs on."""

    catalog: str
    version: str
    imports: tuple[str, ...]  # a fingerprint of each file of ratings
    revision: int = 1  # of its strategy
    code: str = ""  # a digest of its strategy's file, if it comes from one


def present_version(workspace: Workspace, loaded: LoadedStudy) -> StoredVersion:
    """The version that someone who starts now takes part in."""
    sources, data = {}, []
    for arm in loaded.study.arms:
        catalog, revision = loaded.catalogs[arm.name], _revision(arm)
        imports = () if loaded.study.crowd == "none" else workspace.studies.imports(catalog.name)
        code = loaded.code.get(arm.strategy, "")
        sources[arm.name] = Source(catalog.name, catalog.version, imports, revision, code)
        fingerprint = catalog.derived(_untitled_version), imports
        # Versions from before strategies had revisions keep their ids.
        data.append((*fingerprint, revision, code) if revision != 1 or code else fingerprint)
    content = msgspec.json.encode((loaded.study.portable, data), order="sorted")
    digest = hashlib.sha256(content).hexdigest()[:12]
    return StoredVersion(digest, loaded.study.name, as_json(loaded.study), as_json(sources))


def _revision(arm: Arm) -> int:
    return strategy_class(strategy_for(arm.mode, arm.strategy)).revision


def _untitled_version(catalog: Catalog) -> str:
    """A file that is played by path takes a title from its name; the same file, added, has none."""
    cells = {name: column.cells for name, column in catalog.columns.items()}
    spec = msgspec.structs.replace(catalog.spec, title="")
    return Catalog("", spec, catalog.ids, catalog.names, cells).version


def differences(earlier: StoredVersion, later: StoredVersion) -> list[str]:
    """What sets two versions of a study apart, in plain words."""
    found = []
    if design_of(earlier).portable != design_of(later).portable:
        found.append("the study's file changed")
    was, now = sources_of(earlier), sources_of(later)
    ran = {arm.name: arm.strategy for arm in design_of(earlier).arms}
    for arm in design_of(later).arms:
        if ran.get(arm.name) == arm.strategy:
            found += _revised(arm, was[arm.name], now[arm.name].revision, now[arm.name].code)
    for name in was.keys() & now.keys():
        if was[name].version != now[name].version:
            found.append("a catalog changed")
        if was[name].imports != now[name].imports:
            found.append("the imported ratings changed")
    return list(dict.fromkeys(found))


def revised_since(version: StoredVersion, arms: Collection[str], now: LoadedStudy) -> list[str]:
    """How these arms' strategies now differ from those that a version ran on."""
    sources = sources_of(version)
    return [
        phrase
        for arm in design_of(version).arms
        if arm.name in arms
        for phrase in _revised(
            arm, sources[arm.name], _revision(arm), now.code.get(arm.strategy, "")
        )
    ]


def _revised(arm: Arm, was: Source, revision: int, code: str) -> list[str]:
    if was.revision != revision:
        return [f"{arm.strategy} changed from revision {was.revision} to {revision}"]
    return [f"the code of {arm.strategy} changed"] if was.code != code else []


def cautions(workspace: Workspace, version: StoredVersion) -> list[str]:
    """What is no mistake, but a researcher should know before the next participant starts."""
    notes = []
    counts = workspace.studies.head_counts(version.study, simulated=False)
    others = [key for key in counts if key != version.version]
    if others:
        changes = differences(workspace.studies.version(others[-1]), version)
        notes.append(
            f"Since {sum(counts[key] for key in others):,} took part, {' and '.join(changes)}. "
            "This version is reported apart from theirs."
        )
    sources = sources_of(version)
    lacking = dict.fromkeys(
        arm.strategy
        for arm in design_of(version).arms
        if arm.strategy.lower() in _LEARN_FROM_RATINGS and not sources[arm.name].imports
    )
    if lacking:
        notes.append(
            f"No imported ratings are in use, so {' and '.join(lacking)} will go by each "
            "participant's own answers and the situation, which the published methods do not."
        )
    return notes


def design_of(version: StoredVersion) -> Study:
    return msgspec.json.decode(version.design, type=Study)


def sources_of(version: StoredVersion) -> dict[str, Source]:
    return msgspec.json.decode(version.sources, type=dict[str, Source])


def reloaded(workspace: Workspace, version: StoredVersion) -> LoadedStudy:
    """The study as it was, whatever has become of its file and catalogs since."""
    sources = sources_of(version).items()
    catalogs = {arm: workspace.catalogs.version(s.catalog, s.version) for arm, s in sources}
    return LoadedStudy(design_of(version), catalogs, code={})
