"""OpenCL's constants and queries, by name and by number."""

import msgspec

from clcompat import home


class Query(msgspec.Struct):
    code: int
    type: str
    of: str = ""
    since: int = 100


GROUPS = msgspec.toml.decode((home.spec() / "opencl/constants.toml").read_bytes(), type=dict[str, dict[str, int]])
_BY_FUNCTION = msgspec.toml.decode((home.spec() / "opencl/queries.toml").read_bytes(), type=dict[str, dict[str, Query]])
QUERIES = {name: query for own in _BY_FUNCTION.values() for name, query in own.items()}
GROUPS["query"] = {name: query.code for name, query in QUERIES.items()}
CL = {name: value for group in GROUPS.values() for name, value in group.items()}
_NAMES = {group: {value: name for name, value in own.items()} for group, own in GROUPS.items()}


def names_of(value: int, group: str) -> list[str]:
    """One name, or one for each flag. What has no name stays a number."""
    names = _NAMES[group]
    if not group.endswith("flags"):
        return [names.get(value, hex(value) if group == "query" else str(value))]
    other = value & ~sum(names)
    return [name for bit, name in names.items() if value & bit] + [hex(other)] * bool(other)


def spelled(value: int, group: str) -> str:
    return " | ".join(names_of(value, group)) or "0"


def status_name(status: int) -> str:
    return spelled(status, "status")


def query_arguments(name: str) -> dict[str, object]:
    """Those of a get_info request."""
    function = next(function for function, own in _BY_FUNCTION.items() if name in own)
    return {"function": function, "name": name, "code": CL[name], "type": QUERIES[name].type}
