"""Counts the references to OpenCL objects over the whole life of a process."""

from collections.abc import Iterable
from dataclasses import dataclass

from clcompat.trace.records import Call


@dataclass
class _Account:
    maker: str
    references: int = 1


def imbalances(calls: Iterable[Call]) -> list[str]:
    accounts: list[_Account] = []
    by_handle: dict[int, _Account] = {}
    faults = []
    for call in calls:
        for handle in call.made:
            by_handle[handle] = _Account(call.name)
            accounts.append(by_handle[handle])
        subject = call.args.get("svm_pointer") if call.name == "clSVMFree" else next(iter(call.args.values()), None)
        if not isinstance(subject, int) or (account := by_handle.get(subject)) is None:
            continue
        if call.name.startswith("clRetain") and call.succeeded:
            account.references += 1
        elif call.name.startswith(("clRelease", "clSVMFree")):
            # A release that was made to fail still gave up the reference, as far as the wrapper can help it.
            account.references -= 1
            if account.references < 0:
                faults.append(f"the result of {account.maker} is released once too often")
    return faults + [f"the result of {each.maker} is never released" for each in accounts if each.references > 0]
