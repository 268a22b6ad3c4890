"""Judges how a process ended, and says what of it went unseen."""

from clcompat.opencl.calls import Call
from clcompat.trace.diagnosis.endings import explain_leaks, explain_sudden_end, leaks_grow
from clcompat.trace.diagnosis.explanation import Explanation
from clcompat.trace.notebook import Notebook
from clcompat.trace.remarks import Remark
from clcompat_reports.text import count


def judge_ending(notes: Notebook) -> None:
    examination, process, last = notes.examination, notes.process, notes.last
    run, pid = examination.run, process.header.pid
    for loader in process.unseen:
        examination.calls_unseen = True
        examination.limits.append(f"Calls through a second loader, {loader}, which the layer cannot also serve.")
    if last is None:
        return
    examination.remarks += notes.cramped_queries.values()
    examination.last_test = next((site.test for site in process.sites.raw([notes.last_site])), examination.last_test)
    followed = notes.flow.is_following
    if followed:
        notes.add_hazards(notes.flow.loans.used(process.used_at_exit, None))
    else:
        examination.limits.append(f"The order and data of commands after the first {notes.flow.commands:,}.")
    ended_well = process.exited and not process.gaps
    if pid in run.still_running:
        examination.limits.append(f"Process {pid} is still running; its later calls are unseen.")
    elif process.stopped:
        examination.calls_unseen = True
        examination.limits.append(f"The trace in {process.folder} could not grow, so the later calls are unseen.")
    elif run.busy and not process.exited:
        cause = f"It was still making OpenCL calls, the last of them {last.name}, so no single call hung."
        explanation = Explanation(cause, "Give it more time, or look for a loop without end in the program.")
        sites: dict[int, None] = {notes.last_site: None}
        examination.remarks.append(
            Remark(f"The program {run.ending}", explanation, process, is_ending=True, site_numbers=sites)
        )
    elif _ended_suddenly(notes, last):
        _tell_sudden_end(notes, last)
    elif not run.went_well and (process.failed or len(run.processes) == 1):
        if not notes.found:
            notes.probes.blame(only_needed=False)
        notes.add_hazards(notes.flow.at_exit() if followed and ended_well and not notes.found else ())
    elif ended_well:
        notes.add_hazards(notes.flow.at_exit() if followed else ())
        _judge_leaks(notes)
    elif not process.exited:
        examination.limits.append(
            f"Process {pid} ended without calling exit, as by _exit, exec or a kill, so its leaks are not judged."
        )
    notes.probes.forgive()
    examination.leaks_judged &= ended_well
    if not notes.flow.sees_all:
        examination.limits.append("The order of commands, unwritten buffers and late uses, which an extension hides.")
    if process.gaps:
        examination.limits.append(
            "The trace reached its limit (--trace-limit). The first calls, the last ones and those around the "
            "first failures were kept; leaks are not judged, and later failures are explained in less detail."
        )


def _judge_leaks(notes: Notebook) -> None:
    if leaks := explain_leaks(notes.objects):
        title = f"{count(len(notes.objects.owed()), 'object')} never released"
        title = f"Over {title}" if notes.objects.overflowed else title
        serious = notes.strict_references or leaks_grow(notes.objects)
        sites = dict.fromkeys(site for _, site in leaks.related)
        notes.examination.remarks.append(Remark(title, leaks, notes.process, serious=serious, site_numbers=sites))
        notes.examination.wrong_references = True


def _tell_sudden_end(notes: Notebook, last: Call) -> None:
    stopped = None if notes.process.crashed else notes.examination.run.stopped
    notes.probes.blame()
    verb = f"was stopped {stopped}" if stopped else "crashed"
    where = f"after its last call, {last.name}" if last.returned else f"inside {last.name}"
    explanation = explain_sudden_end(last, notes.running_launch, notes.objects, hung=bool(stopped))
    overruns = (remark for key, remark in notes.found.items() if isinstance(key, tuple) and key[0] == "bounds")
    if not stopped and (overrun := next(overruns, None)):
        explanation = Explanation(f"{overrun.title}, as told above, which can crash anywhere.", "Mend that first.")
    remark = notes.remark(f"The program {verb} {where}", explanation, last)
    remark.is_ending, remark.site_numbers = True, {last.site or notes.last_site * last.returned: None}
    remark.replay = notes.slicer.up_to_the_end(last) if notes.slicer else None
    notes.examination.remarks.append(remark)


def _ended_suddenly(notes: Notebook, last: Call) -> bool:
    run = notes.examination.run
    if notes.process.crashed:
        return True
    if notes.process.exited:
        # A driver may call exit() itself. After a success, an open call is only a thread that was left behind.
        return not last.returned and not run.went_well
    # Without a sign of exit, a worker process may just have used _exit().
    return not last.returned or bool(run.stopped) or not 0 <= run.status <= 128
