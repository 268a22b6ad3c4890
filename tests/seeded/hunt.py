"""Finds a test that catches a fault: one that passes without it, and with it fails the gate as the wrapper's fault."""

from faults import CONTROL, planted, shipped
from msgspec.structs import replace

from clcompat import rules, suites
from clcompat.devices import capabilities
from clcompat.explore.search import Search, sequences
from clcompat.running.recording import as_result, described
from clcompat.wrappers import findings
from clcompat_reports.errors import UserError
from clcompat_reports.gate.judgement import judge
from clcompat_reports.results import model
from clcompat_reports.results.policy import Policy


class Hunt:
    def __init__(self, device, tests, timeout):
        self._device = device
        self._tests = {test.id: test for test in tests}
        self._timeout = timeout
        self._rules = rules.load()
        self._findings = findings.load()
        self._sound = {}
        self._version = ""

    def level(self, test):
        return self._rules[self._tests[test].rules[0]].level

    def expect(self, tests_by_fault):
        """Runs the sound side of these tests ahead, with one process for each adapter."""
        for host in dict.fromkeys(fault.host for fault in tests_by_fault):
            tests = [test for fault, test in tests_by_fault.items() if fault.host == host and test in self._tests]
            self._without_fault(host, tests)
            self._without_fault(CONTROL, filter(None, (self._tests[test].counterpart for test in tests)))

    def catch(self, fault, test):
        """The result by which this test, run alone, catches the fault, or None."""
        if test not in self._tests or self._without_fault(fault.host, [test])[0].outcome != "pass":
            return None
        (result,) = self._run(planted(fault.host, fault.name), "faulty", [test])
        return result if self._fails_the_gate(fault, result) else None

    def search(self, fault, tests):
        """Goes through the fault's own suite, then the others, and stops after the first suite that catches it."""
        tests = [test for test in tests if test.is_for(fault.host)]
        for suite in dict.fromkeys(
            [fault.suite, *(test.suite for test in sorted(tests, key=lambda test: not test.only))]
        ):
            weak = None
            for result in self._catches_in([test.id for test in tests if test.suite == suite], fault):
                # A recommended rule does not gate, and a hang is slow to repeat.
                if self.level(result.test) == "required" and result.outcome != "timeout":
                    return result
                weak = weak or result
            if weak:
                return weak
        return None

    def explore(self, fault, seconds):
        """The first generated sequence that fails the gate with the fault, and passes it without."""
        search = Search(planted(fault.host, fault.name), self._device, self._timeout)
        for result in filter(None, search.run(sequences(1, None), seconds)):
            self._tests[result.test] = replace(search.kept[-1][0], counterpart=None)
            self._version = search.cell["greeting"].get("version", "")
            if self._fails_the_gate(fault, replace(result, wrapper="faulty")):
                (sound,) = self._without_fault(fault.host, [result.test])
                if not self._fails_the_gate(fault, replace(sound, wrapper="faulty")):
                    return result
        return None

    def _catches_in(self, tests, fault):
        passing = [result.test for result in self._without_fault(fault.host, tests) if result.outcome == "pass"]
        for result in self._run(planted(fault.host, fault.name), "faulty", passing):
            # A test that fails only after what earlier tests left behind has not caught anything.
            if self._fails_the_gate(fault, result) and (alone := self.catch(fault, result.test)):
                yield alone

    def _fails_the_gate(self, fault, result):
        """Under the shipped findings of the wrapper that the fault is planted in, none of which may excuse it."""
        if result.outcome not in model.FAILURES:
            return False
        test = self._tests[result.test]
        results = [result, *self._without_fault(CONTROL, filter(None, [test.counterpart]))]
        tests = {each.test: self._tests[each.test] for each in results}
        faulty = replace(described(shipped(fault.host), self._version), id=result.wrapper, control=False)
        run = model.Run(
            complete=True,
            parts=[],
            policy=Policy(
                baseline="shipped", shipped=self._findings, gate_recommended=self.level(test.id) != "required"
            ),
            devices=[capabilities.describe(self._device)],
            wrappers=[described(shipped(CONTROL)), faulty],
            rules=self._rules,
            tests=list(tests.values()),
            results=results,
        )
        judgement = judge(run)
        # An own check has no control, so its wrong results are undetermined.
        blames = ("wrapper", None) if test.only else ("wrapper",)
        return judgement.status == 1 and any(one.gates and one.blame in blames for one in judgement.findings)

    def _without_fault(self, host, tests):
        tests = list(dict.fromkeys(tests))
        new = [test for test in tests if (host, test) not in self._sound]
        for result in self._run(shipped(host) if host == CONTROL else planted(host), host, new):
            self._sound[host, result.test] = result
        return [self._sound[host, test] for test in tests]

    def _run(self, wrapper, column, tests):
        if not tests:
            return
        with suites.SuitesProcess(wrapper, self._device, tests, self._timeout) as process:
            for event in process.events():
                if event["event"] == "unavailable":
                    fault = wrapper.environment.get("SEEDED_FAULT") or "no fault"
                    raise UserError(f"{wrapper.name} does not start with {fault}: {event['message']}")
                if event["event"] == "cell" and column == "faulty":
                    self._version = event["greeting"].get("version", "")
                if event["event"] == "result":
                    result = as_result(event, self._tests[event["test"]].suite, wrapper, self._device)
                    yield replace(result, wrapper=column)
