"""Writes the reproducer in plain C."""

import re
from collections import Counter

from c_steps import CSteps

from clcompat.repro import claims
from clcompat.repro.c_family import string, string_by_lines
from clcompat.repro.orders import Counts, Key, times_applied
from clcompat.repro.steps import BUILDING, Step
from clcompat.repro.symbols import query_names
from clcompat.repro.writing import Code, Plan, Source, laid_out
from clcompat.wrappers.wrapper import Wrapper

DEPRECATED_SINCE = {
    "1_1": r"clCreateImage[23]D|clEnqueue(Marker|Barrier)\(|clUnloadCompiler",
    "1_2": r"clCreateCommandQueue\(|clCreateSampler\(|clEnqueueTask",
}
CALLBACKS = {
    "on_destruction": 'static void CL_CALLBACK on_destruction(cl_mem buffer, void* tag) { puts("destroyed"); }\n',
    "on_event": 'static void CL_CALLBACK on_event(cl_event event, cl_int status, void* tag) { puts("called back"); }\n',
}


class CWriter(CSteps):
    def __init__(self, plan: Plan, wrapper: Wrapper) -> None:
        super().__init__(plan, wrapper)
        self._counts: dict[int, Counter[Key]] = {}
        self._focus = plan.claim.focus(plan.steps)

    def write(self) -> Source:
        # What C should expect depends on the calls that it makes, and those do not depend on what it expects.
        draft = CWriter(self.plan, self.wrapper)
        draft.body()
        self.claim = self._claim_in_c(draft.counts()[self.claim.step])

        body = self.body()
        printing, condition = self._verdict()
        verdict = [f"const int fault_shows = {condition};"] if condition else []
        ending = [*self._releases(), *self.removal_of_files(), f"return {'fault_shows' if condition else 0};"]
        main = "\n".join(laid_out(["cl_int status = CL_SUCCESS;", *body, *printing, *verdict, "", *ending], 2))
        parts = [f"static const char* {name} ={string_by_lines(text)};\n" for text, name in self.sources.items()]
        parts += [*self.helpers(main), *(text for name, text in CALLBACKS.items() if self.has(name))]
        text = "\n".join([*parts, f"int main(void) {{\n{main}\n}}\n"])
        macros = ["CL_TARGET_OPENCL_VERSION 300"]
        macros += [
            f"CL_USE_DEPRECATED_OPENCL_{old}_APIS" for old, use in DEPRECATED_SINCE.items() if re.search(use, main)
        ]
        head = "".join(f"#define {macro}\n" for macro in macros) + "#include <CL/cl.h>\n" + self.includes(text)
        build = ["cc", "repro.c", "-o", "repro-c", "-lOpenCL"]
        return Source("repro.c", "c", "//", f"{head}\n{text}", build, ["./repro-c"], self.claim, self.counts())

    def counts(self) -> Counts:
        return self._counts

    def translate(self, step: Step) -> Code:
        code = super().translate(step)
        if step is self._focus and self._asks_for_log():
            program = self.of(step, "id" if "id" in step else "program")
            device = next(thing for thing in self.things.values() if thing.kind == "device")
            self.prepare("static char build_log[1 << 18];")
            arguments = f"{program}, {device}, CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL"
            self.do(f"if ({program}) clGetProgramBuildInfo({arguments});")
        codes = {name: number for number, name in query_names().items()}
        counts = self._counts[step.number] = Counter[Key]()
        for line in code.statements:
            for function in re.findall(r"\b(cl[A-Z]\w+)\(", line)[:1]:
                counts.update(
                    [(function, None), *((function, codes[word]) for word in re.findall(r"\w+", line) if word in codes)]
                )
        return code

    def _asks_for_log(self) -> bool:
        planted = any(each["call"] == "clGetProgramBuildInfo" for each in self._focus.injections)
        claimed = isinstance(self.plan.claim, claims.Mentions) and self.plan.claim.in_log
        return self._focus.op in BUILDING and (planted or claimed)

    def _claim_in_c(self, calls: Counter[Key]) -> claims.Claim:
        """C has no exceptions, messages or warnings, and may not even make the call that fails in the wrapper."""
        claim, step = self.plan.claim, self._focus
        failing = [each for each in step.injections if each.get("action", "fail").startswith("fail")]
        failing = [each for each in failing if each["call"] != "clGetProgramBuildInfo" or not self._asks_for_log()]
        injected = tuple(each["status"] for each in failing if times_applied(each, calls))
        match claim:
            case claims.Succeeds() | claims.Returns() | claims.OfCalls():
                return claim
            case claims.Gives() if not step.failure:
                return claim
            case claims.Fails() if not failing:
                return claim
            case claims.Mentions(in_log=True):
                return claim
        refused = [call.status for call in step.calls if call.status and not failing]
        codes = injected or tuple({step.failure.get("code", 0)} & set(refused))
        return claims.Fails(claim.step, codes) if codes else claims.Succeeds(claim.step)

    def _verdict(self) -> tuple[list[str], str]:
        match self.claim:
            case claims.Gives():
                return self.value_verdict(self.claim)
            case claims.Mentions(texts=texts):
                printing = 'printf("got:      %s, with the log: %s\\n", status_name(status), build_log);'
                return [printing], f"!strstr(build_log, {string(texts[0])})"
        return self.status_verdict()

    def _releases(self) -> list[str]:
        gone = {step["object"] for step in self.plan.steps if step.op == "release" or step.form == "move"}
        lines = []
        for number, thing in reversed(self.things.items()):
            if number not in gone and self.is_counted(thing):
                may_be_null = thing.maker is self._focus or thing.maker.failure
                lines.append(f"if ({thing}) " * bool(may_be_null) + f"{self.release_call(thing)};")
        return lines


WRITER = CWriter
