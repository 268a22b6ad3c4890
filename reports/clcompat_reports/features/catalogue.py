"""The features, and the tests that are tied to each. To the reports both are only names."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from clcompat_reports import toml_file
from clcompat_reports.errors import UserError
from clcompat_reports.gate.scopes import Tests
from clcompat_reports.names import unknown_name
from clcompat_reports.results.model import case_of
from clcompat_reports.results.policy import Text


class Ties(Struct, kw_only=True, forbid_unknown_fields=True):
    basics: list[Text] = []  # Each glob is one plain use. The feature is broken if all the tests of one fail.
    tests: list[Text] = []
    rest: list[Text] = []  # These take only tests that no feature names otherwise.


class Feature(Ties, kw_only=True):
    id: Text
    group: Text
    title: Text
    says: Text
    about: Literal["use", "errors", "other_devices"] = "use"
    needs_more_hardware: bool = False  # Its skips speak of the machine, not of what the driver offers.
    operations: list[Text] = []  # The points of any sweep that begin with one of these names.


class OwnFeatures(Struct, kw_only=True, forbid_unknown_fields=True):
    """What one wrapper adds."""

    format: int
    adapters: list[Text]
    lacks: list[Text] = []
    features: dict[str, Ties] = {}


class _FeatureFile(Struct, kw_only=True, forbid_unknown_fields=True):
    format: int
    tests_of_errors: list[Text] = []
    feature: list[Feature]


class Catalogue(Struct, kw_only=True):
    features: list[Feature] = []
    tests_of_errors: list[str] = []
    own: list[OwnFeatures] = []
    synonyms: dict[str, str] = field(default_factory=dict)  # For the search: a name, and the number that stands for it.

    def lacks(self, adapter: str, feature: Feature) -> bool:
        return any(adapter in own.adapters and feature.id in own.lacks for own in self.own)

    def basics(self, adapter: str, feature: Feature) -> list[str]:
        ties = [own.features[feature.id] for own in self.own if adapter in own.adapters and feature.id in own.features]
        return [glob for tie in (feature, *ties) for glob in tie.basics]

    def tie(self, tests: Iterable[str]) -> dict[str, set[str]]:
        """The tests of each feature."""
        among = Ids(tests)
        tied: dict[str, set[str]] = {}
        for feature in self.features:
            globs = [glob for tie in self._ties(feature) for glob in tie.basics + tie.tests]
            tied[feature.id] = among.matching(globs) | among.of_operations(feature.operations)
        taken = set().union(*tied.values())
        # Of two features whose `rest` fits, the earlier takes the test.
        for feature in self.features:
            rest = among.matching(glob for tie in self._ties(feature) for glob in tie.rest) - taken
            tied[feature.id] |= rest
            taken |= rest
        return tied

    def _ties(self, feature: Feature) -> list[Ties]:
        return [feature, *(own.features[feature.id] for own in self.own if feature.id in own.features)]


class Ids:
    def __init__(self, tests: Iterable[str]) -> None:
        self._by_case: dict[str, list[str]] = {}
        self._by_operation: dict[str, list[str]] = {}
        for test in tests:
            self._by_case.setdefault(case_of(test), []).append(test)
            self._by_operation.setdefault(re.split(r"[./]", test.partition("/")[2])[0], []).append(test)
        self._cases = Tests(self._by_case, any_case=False)
        self._tests = Tests(chain(*self._by_case.values()), any_case=False)

    def matching(self, globs: Iterable[str]) -> set[str]:
        """A glob without a slash names cases, and takes all the points of their sweeps."""
        found: set[str] = set()
        for glob in globs:
            tests = {test for case in self._cases.matching([case_of(glob)]) for test in self._by_case[case]}
            found |= tests & self._tests.matching([glob]) if "/" in glob else tests
        return found

    def of_operations(self, operations: Iterable[str]) -> set[str]:
        return {test for name in operations for test in self._by_operation.get(name, ())}


def read_catalogue(shared: Path, own_files: Iterable[Path]) -> Catalogue:
    listed = toml_file.read(shared, _FeatureFile, "list of features")
    ids = [feature.id for feature in listed.feature]
    if twice := [name for name in ids if ids.count(name) > 1]:
        raise UserError(f"{shared}: the feature {twice[0]!r} is listed twice")
    catalogue = Catalogue(features=listed.feature, tests_of_errors=listed.tests_of_errors)
    for path in own_files:
        own = toml_file.read(path, OwnFeatures, "list of features")
        if unknown := [name for name in (*own.lacks, *own.features) if name not in ids]:
            raise UserError(f"{path}: {unknown_name('feature', unknown[0], ids)}")
        catalogue.own.append(own)
    return catalogue
