"""Sentences about an examination that the terminal and the report share."""

from clcompat.trace.examination import Examination, Remark
from clcompat_reports.text import count, some


def summary(examination: Examination) -> str:
    processes = len(examination.run.processes)
    where = f" in {processes} processes" if processes > 1 else ""
    text = f"The program made {count(examination.calls, 'OpenCL call')}{where} and {examination.run.ending}."
    for device, launches in examination.launches.items():
        text += f" It launched {count(launches, 'kernel')}" + (
            f" on {device.name} ({device.platform})." if device else "."
        )
    if examination.launches and examination.run.went_well:
        text += f" It read or mapped device memory {count(examination.reads, 'time')}."
    return text


def conclusion(examination: Examination) -> str:
    if problems := len(examination.problems) + examination.unlisted:
        unlisted = f", of which {examination.unlisted:,} are not listed" if examination.unlisted else ""
        return f"{count(problems, 'problem')}{unlisted}."
    if not examination.run.went_well:
        return "No OpenCL call explains the failure. Look in the program, its wrapper, or what its kernels computed."
    text = "No problem was found in the calls that were seen." if examination.limits else "No problem was found."
    if probes := examination.failed_probes:
        text += f" {count(probes.total(), 'probe')} for devices or features failed, which is normal: {some([*probes])}."
    return text


def headline(remark: Remark, examination: Examination) -> str:
    parts = [f"call {remark.call.number}"] if remark.call else []
    if remark.process and len(examination.run.processes) > 1:
        parts.append(f"in {remark.process.header.program}, process {remark.process.header.pid}")
    if remark.times > 1:
        parts.append(f"and {remark.times - 1:,} more like it")
    if remark.call and remark.call.refused and not remark.call.too_new:
        parts.append("refused by the profile")
    where = f" ({', '.join(parts)})" if parts else ""
    return f"{'Problem' if remark.serious else 'Note'}: {remark.title}{where}"
