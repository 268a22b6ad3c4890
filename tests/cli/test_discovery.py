"""Finding devices, and what a faulty driver costs."""

import shutil
import subprocess
from pathlib import Path

import pytest
from cli_support import assert_refused, processes_marked

from clcompat.configuration import Configuration, DriverEntry
from clcompat.devices import capabilities, discovery, drivers, inspection, loaders
from clcompat_reports.errors import UserError


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CLCOMPAT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def mocks(mock_icd):
    def configuration(**devices):
        entries = {name: DriverEntry(str(mock_icd), {"MOCK_DEVICES": listed}) for name, listed in devices.items()}
        return Configuration(system_drivers=False, drivers=entries)

    return configuration


def test_a_faulty_driver_costs_only_itself(clcompat, mock_icd, tmp_path):
    text = "format = 1\nsystem_drivers = false\n"
    for fault in ("none", "crash", "exit", "hang"):
        text += f'[drivers.{fault}]\nicd = "{mock_icd}"\nenvironment.MOCK_FAULT = "{fault}"\n'
    (tmp_path / "clcompat.toml").write_text(text)

    done = clcompat("devices", "--timeout", 2, cwd=tmp_path, env={"MOCK_DEVICES": "cpu:Sound", "TEST_MARK": tmp_path})

    lines = {line.split()[0]: line for line in done.stdout.splitlines() if line}
    assert done.returncode == 0
    assert lines["none"].endswith("Sound")
    assert "in list_devices: the process died of SIGSEGV" in lines["crash:"]
    assert "exited with status 7" in lines["exit:"]
    assert "no reply in 2 s" in lines["hang:"]
    assert processes_marked(tmp_path) == []


def test_a_driver_without_a_device_is_reported_with_the_likely_cause(mock_icd, tmp_path, monkeypatch):
    (tmp_path / "junk.so").write_text("not a library, " * 20)
    shutil.copy(mock_icd, tmp_path / "libRusticlOpenCL.so.1")
    for name, library in {
        "absent": "libnowhere.so.1",
        "junk": tmp_path / "junk.so",
        "foreign": "libm.so.6",
        "blank": "",
        "empty": mock_icd,
        "mesa": tmp_path / "libRusticlOpenCL.so.1",
    }.items():
        (tmp_path / f"{name}.icd").write_text(f"{library}\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    shy = DriverEntry(str(mock_icd), {"MOCK_FAULT": "no-platform"})

    devices, problems = discovery.discover(drivers.find(Configuration(drivers={"shy": shy})), 30)

    causes = {problem.subject: problem.message for problem in problems}
    assert devices == []
    assert "libnowhere.so.1: cannot open shared object file" in causes["absent"]
    assert "invalid ELF header" in causes["junk"]
    assert "is not an OpenCL driver" in causes["foreign"]
    assert "names no library" in causes["blank"]
    assert "the platform 'Mock' has no device" in causes["empty"]
    assert "RUSTICL_ENABLE=llvmpipe" in causes["rusticl"]
    assert "loads, but shows no platform" in causes["shy"]
    assert [problem.subject for problem in problems if problem.gates] == ["shy"]


@pytest.mark.parametrize("command", ["devices", "run"])
def test_no_device_is_one_line(clcompat, fake_environment, command):
    done = clcompat(command, env=fake_environment | {"MOCK_DEVICES": ""})
    assert_refused(done, "no OpenCL device", "the platform 'Mock' has no device")


def test_no_driver_says_which_to_install(clcompat, tmp_path):
    assert_refused(clcompat("devices", env={"OCL_ICD_VENDORS": tmp_path}), "no OpenCL device", "pocl-opencl-icd")


def test_an_icd_file_saved_on_windows_works(mock_icd, tmp_path, monkeypatch):
    (tmp_path / "mock.icd").write_bytes(b"\xef\xbb\xbf%s \r\n\r\n" % bytes(mock_icd))
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    monkeypatch.setenv("MOCK_DEVICES", "cpu:One")
    assert [device.id for device in discovery.choose(Configuration(), [])[0]] == ["mock"]


def test_ids_survive_reordering(mocks):
    listed = ["gpu:Mock Big (rev 2)", "cpu:Xeon", "gpu:Small", "gpu:Small"]
    for order in (listed, listed[::-1]):
        devices, _ = discovery.choose(mocks(mock="|".join(order)), [])
        assert {device.id: (device.name, device.index) for device in devices} == {
            "mock": ("Xeon", 0),
            "mock-big-rev-2": ("Mock Big (rev 2)", 0),
            "mock-small": ("Small", 0),
            "mock-small.2": ("Small", 1),
        }


@pytest.mark.parametrize(
    ("texts", "ids"),
    [(["a"], ["a"]), (["ab"], ["ab-x", "ab-y"]), (["XEON"], ["a"]), (["ab-y", "a"], ["a", "ab-y"])],
)
def test_a_device_is_chosen_by_id_by_driver_or_by_part_of_its_name(mocks, texts, ids):
    devices, _ = discovery.choose(mocks(a="cpu:Xeon", ab="gpu:X|gpu:Y"), texts)
    assert [device.id for device in devices] == ids


def test_a_named_driver_without_a_device_is_not_replaced_by_a_like_one(mocks):
    with pytest.raises(UserError, match="a: the platform 'Mock' has no device"):
        discovery.choose(mocks(a="", ab="cpu:X"), ["a", "X"])


def test_the_record_holds_bare_versions_and_the_loader(mocks):
    (device,), _ = discovery.choose(mocks(mock="cpu:Xeon"), [])
    record = capabilities.describe(device)
    assert (record.driver, record.driver_version, record.opencl_version, record.type) == ("mock", "4.5.6", "1.1", "CPU")
    assert device.loader.takes_layers
    assert Path(device.loader.path).is_file()


def test_a_loader_that_ignores_layers_gives_way_to_one_that_takes_them(mocks, tmp_path, monkeypatch):
    real = loaders.others(None)[0]
    deaf = tmp_path / "deaf" / loaders.SONAME
    deaf.parent.mkdir()
    deaf.write_bytes(real.read_bytes().replace(b"OPENCL_LAYER", b"OPENCL_LAYEX"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(deaf.parent))
    (driver,) = drivers.find(mocks(mock="cpu:Xeon"))

    (device,), _ = inspection.inspect(driver, 30)
    assert (device.loader.path, device.loader.takes_layers) == (str(real), True)
    libraries = subprocess.check_output(["ldd", shutil.which("clinfo")], env=device.environment(), text=True)
    assert str(deaf) not in libraries

    monkeypatch.setattr(loaders, "others", lambda usual: [])
    (device,), _ = inspection.inspect(driver, 30)
    assert (device.loader.path, device.loader.takes_layers) == (str(deaf), False)


def test_a_hostile_device_name_stays_text(clcompat, fake_environment):
    name = b"[bold]<b>\x1b[2J\xff".decode(errors="surrogateescape")
    done = clcompat("devices", env=fake_environment | {"MOCK_DEVICES": f"gpu:{name}"})
    assert "[bold]<b>\ufffd[2J\ufffd" in done.stdout
    assert "libmock-so-bold-b-2j " in done.stdout
