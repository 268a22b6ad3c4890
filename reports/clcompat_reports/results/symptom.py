"""What a failed check, a crash or a hang found, and the one sentence that tells it."""

from typing import Final, Literal

from msgspec import Struct

Kind = Literal[
    "refused",
    "accepted",
    "wrong_status",
    "wrong_data",
    "wrong_value",
    "wrong_call",
    "newer_call",
    "leak",
    "over_release",
    "use_after_release",
    "poor_message",
    "warning",
    "crash",
    "timeout",
    "other",
]

ENDINGS: Final = ("crash", "timeout")
# The fields by which a record knows a symptom, beside its kind. A test's id already fixes the form.
MATCHED: Final = ("operation", "when", "subject", "expected", "got")


class Symptom(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    operation: str = ""
    form: str = ""
    when: str = ""
    subject: str = ""
    expected: str = ""
    got: str = ""
    call: str = ""
    cause: str = ""

    @property
    def identity(self) -> tuple[str, ...]:
        return self.kind, *(getattr(self, name) for name in MATCHED)

    @property
    def sentence(self) -> str:
        where = self.operation + (f" ({self.form})" if self.form else "")
        circumstances = [f"In {where}" if where else "In the test", self.when and f"when {self.when}"]
        about = f"for {self.subject}, " if self.subject else ""
        # A newer call already names itself, and an injected one is named by `when`.
        named = not self.call or self.call in self.got or self.call in self.when
        link = "in" if self.kind in ENDINGS else "from" if self._has_code else "after a failure of"
        origin = "" if named else f" {link} {self.call}"
        cause = f" ({self.cause})" if self.cause else ""
        found = f"{about}expected {self.expected}, got {self.got}{origin}{cause}"
        return f"{', '.join(filter(None, circumstances))}: {found}"

    @property
    def _has_code(self) -> bool:
        return self.got.startswith("CL_")

    def is_like(self, other: "Symptom") -> bool:
        """Whether a wrapper and the control, which word their steps differently, have met the same fault."""
        if self.kind in ENDINGS:  # A driver that has corrupted its state does not fall in the same place each time.
            return self.kind == other.kind
        if (self.kind, self.expected) != (other.kind, other.expected):
            return False
        if self.kind not in ("refused", "wrong_status"):
            return self.got == other.got
        # That a wrapper drops the code of a failure is for other tests to find.
        same_failure = self.got == other.got or (not self._has_code and self.call == other.call != "")
        return same_failure and self.operation == other.operation

    def likely_cause(self, case: str) -> tuple[str, ...]:
        """Equal for symptoms that one mistake probably explains, in whatever tests."""
        if self.cause:
            return self.kind, self.cause
        match self.kind:
            case "refused":
                return self.kind, self.call or self.operation, self.got
            case "accepted" if self.when:
                return self.kind, self.when, self.got
            case "wrong_status" if self.when:
                return self.kind, self.when if self._has_code else self.got
            case "wrong_status":
                return self.kind, self.operation, self.got
            case "newer_call":
                return self.kind, self.call
            case "crash" | "timeout":
                return self.kind, self.call or self.operation
            case "leak" | "over_release" | "use_after_release" | "wrong_call" | "wrong_data" | "wrong_value" if (
                self.subject
            ):
                return self.kind, self.subject
            case "poor_message" | "warning":
                return self.kind, self.expected, self.got
        return self.kind, case, self.operation if self.kind == "accepted" else ""
