"""Sentences about an examination that the terminal and the report share."""

from clcompat.devices.capabilities import pose_warnings
from clcompat.trace.remarks import Examination, Remark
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
    if any(not device or device.real_platform != "Oclgrind" for device in examination.launches):
        text += " Only --memory checks every access that a kernel makes."
    return text


def warnings(*examinations: Examination) -> list[str]:
    devices = (device for examination in examinations for device in examination.devices)
    said = (line for each in devices for line in pose_warnings(each.real_type, each.real_vendor, each.vendor))
    return list(dict.fromkeys(said))


def limits(examination: Examination) -> list[str]:
    lacks = dict.fromkeys(lack for device in examination.devices for lack in device.shortfalls)
    return examination.limits + [" ".join(["What the real device cannot imitate:", *lacks])] * bool(lacks)


def conclusion(examination: Examination) -> str:
    if problems := len(examination.problems) + examination.uncounted:
        unlisted = problems - sum(remark.serious for remark in examination.shown)
        text = count(problems, "problem") + (f", of which {unlisted:,} are not listed." if unlisted else ".")
        notes = examination.counted_notes
        return text + (f" That includes {count(notes, 'note')}, because of --strict." if notes else "")
    if examination.undecided:
        return "Too much was not checked to say whether there is a problem."
    if not examination.run.went_well:
        return (
            "No OpenCL call explains the failure. Look in the program, its wrapper, or what its kernels computed. "
            "`clcompat findings 'ERROR TEXT'` searches the wrappers' known faults."
        )
    text = "No problem was found in the calls that were seen." if examination.limits else "No problem was found."
    if probes := examination.failed_probes:
        text += f" {count(probes.total(), 'probe')} for devices or features failed, which is normal: {some([*probes])}."
    return text


def known_fault(remark: Remark) -> str:
    if not (record := remark.known):
        return ""
    versions = record.drivers if record.blame == "driver" else record.adapters
    text = (
        f"This matches {record.id}, a recorded fault of {'the driver' if record.blame == 'driver' else record.project}"
    )
    text += f": {record.says}. It was seen in {some(versions, 6)}"
    text += f", and is fixed in {some(record.fixed_in)}." if record.fixed_in else "."
    return text + (f" Way round: {record.way_round}" if record.way_round else "")


def headline(remark: Remark, examination: Examination) -> str:
    parts = [f"call {remark.call.number}"] if remark.call else []
    if len(examination.run.processes) > 1:
        parts.append(f"in {remark.process.header.program}, process {remark.process.header.pid}")
    if remark.times > 1:
        parts.append(f"and {remark.times - 1:,} more like it")
    if remark.call and remark.call.refused and not remark.call.too_new:
        parts.append("refused by the profile")
    where = f" ({', '.join(parts)})" if parts else ""
    return f"{'Problem' if remark.serious else 'Note'}: {remark.title}{where}"
