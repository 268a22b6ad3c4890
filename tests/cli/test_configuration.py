"""clcompat.toml, manifests, and building adapters on demand."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from cli_support import assert_refused, outcomes, write_manifest

from clcompat import configuration, options
from clcompat.wrappers import building, catalog
from clcompat_reports.errors import UserError

TOY = """
how_to_get = "Ask at the toy shop."
probe = ["test", "-d", "{include}"]
watch = ["{include}"]
build = [["sh", "-c", "echo {name} >> ../builds; cat {include}/toy.h > {build}/{name}"]]
[settings]
include = "{folder}/../headers"
[[variants]]
name = "toy-lite"
environment.LITE = "{name} {1} {scratch}"
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads a configuration that lies in project/, beside the manifest of `toy`, from the folder work/."""
    project = tmp_path / "project"
    for folder in (project / "headers", project / "newer", tmp_path / "work"):
        folder.mkdir(parents=True)
        (folder / "toy.h").write_text(folder.name)
    write_manifest(project, "toy", ["{build}/{name}"], TOY)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("CLCOMPAT_CACHE", str(tmp_path / "cache"))

    def load(text="", *words, head='format = 1\nmanifests = ["toy"]\n'):
        (project / "clcompat.toml").write_text(head + text)
        parser = argparse.ArgumentParser()
        options.add_configuration(parser)
        return catalog.load(configuration.load(parser.parse_args(["--config", "../project/clcompat.toml", *words])))

    return load


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[driver.x]", "unknown key 'driver'; did you mean 'drivers'?"),
        ('[drivers.x]\nICD = "a"', "drivers.x: unknown key 'ICD'; did you mean 'icd'?"),
        ("[drivers.x]", "drivers.x: Object missing required field `icd`"),
        ('[drivers.x]\nicd = "a"\nenvironment.LP_CL = 1', "drivers.x.environment.LP_CL: expected text in quotes"),
        ('[drivers.x]\nicd = "a\\u0000"', "drivers.x.icd: expected text in quotes"),
        ('[drivers."a b"]\nicd = "a"', "drivers.a b: expected a name"),
        ("[drivers.x]\nicd = a", "(at line 4, column 7)"),
        ("[wrappers.tyo]", "wrappers.tyo: unknown wrapper 'tyo'; did you mean 'toy'?"),
        ('[wrappers.new]\nadapter = "toi"', "wrappers.new: unknown adapter 'toi'; did you mean 'toy'?"),
        ('[wrappers.toy]\nsettings.inclde = "a"', "wrappers.toy: unknown setting 'inclde'; did you mean 'include'?"),
        ('[wrappers.toy-lite]\nadapter = "toy"', "the name 'toy-lite' is taken"),
        ('[wrappers.c2]\nadapter = "c"', "only one control"),
        pytest.param("#" * (1 << 20), "larger than the limit of 1 MiB", id="large"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_mistake_names_the_file_and_the_place(load, text, says):
    with pytest.raises(UserError) as raised:
        load(text)
    assert str(raised.value).startswith("../project/clcompat.toml: ")
    assert says in str(raised.value)


@pytest.mark.parametrize(
    ("head", "says"),
    [("", "`format` should be 1"), ("format = 2\nnovelty = 1", "newer"), ('format = 1\nmanifests = ["x"]', "no 'x'")],
)
def test_a_foreign_or_newer_file_is_refused(load, head, says):
    with pytest.raises(UserError, match=says):
        load(head=head)


def test_a_mistake_in_a_manifest_names_its_place(load, tmp_path):
    write_manifest(tmp_path / "project", "toy", ["toy"], '[[variants]]\nname = "v"\ntitel = "V"')
    with pytest.raises(UserError, match=r"toy/adapter\.toml: variants\[0\]: unknown key 'titel'"):
        load()


def test_a_file_saved_on_windows_reads_the_same(load):
    assert load(head='\ufeffformat = 1\r\n\r\nmanifests = ["toy"]\r\n') == load()


def test_a_second_installation_is_another_column(load, tmp_path):
    wrappers = load('[wrappers.toy-git]\nadapter = "toy"\nsettings.include = "newer"\nenvironment.A = "{here}/a"')
    second = wrappers["toy-git"]
    assert (second.adapter, second.environment) == ("toy", {"A": f"{tmp_path}/work/../project/a"})
    for name, header in (("toy", "headers"), ("toy-git", "newer")):
        building.prepare(wrappers[name])
        with open(wrappers[name].command[0]) as built:
            assert built.read() == header


def test_a_setting_reaches_the_variants_and_the_command_line_wins(load, tmp_path):
    wrappers = load('[wrappers.toy]\nsettings.include = "newer"', "--set", "toy.include=.")
    assert wrappers["toy"].settings == wrappers["toy-lite"].settings == {"include": str(tmp_path / "work")}
    assert wrappers["toy-lite"].environment == {"LITE": "toy-lite {1} {scratch}"}


def test_a_missing_wrapper_is_a_note_unless_it_was_asked_for(load, tmp_path):
    (tmp_path / "project" / "headers").rename(tmp_path / "gone")
    chosen, notes = catalog.choose(load(), ["to*"])
    assert [wrapper.name for wrapper in chosen] == ["c"]
    assert [(note.subject, note.gates) for note in notes] == [("toy", False), ("toy-lite", False)]
    for wrappers, names in ((load(), ["toy"]), (load("[wrappers.toy]"), ["to*"])):
        with pytest.raises(UserError, match=r"toy is missing: .* Ask at the toy shop"):
            catalog.choose(wrappers, names)


def test_wrappers_says_why_one_is_missing_and_how_to_get_it(clcompat, tmp_path):
    manifest = write_manifest(tmp_path, "toy", ["toy"], 'programs = ["toyc"]\nhow_to_get = "Install toyc."')
    done = clcompat("wrappers", "--manifest", manifest)
    assert "toy is missing: there is no program 'toyc'. Install toyc." in done.stdout
    assert_refused(clcompat("wrappers", "--set", "pyopencl.python=x"), "--set: unknown setting 'python'")


def test_an_adapter_is_rebuilt_only_when_something_changed(load, tmp_path):
    toy, header = load()["toy"], tmp_path / "project" / "headers" / "toy.h"

    def builds():
        with ThreadPoolExecutor() as pool:
            list(pool.map(building.prepare, [toy] * 3))
        return len((tmp_path / "builds").read_text().split())

    assert builds() == builds() == 1
    (toy.build_folder / "stale.o").touch()
    header.write_text("upgrade")
    os.utime(header, (1, 1))
    assert builds() == 2
    assert not (toy.build_folder / "stale.o").exists()
    (toy.folder / "main.c").touch()
    assert builds() == builds() == 3


def test_a_failed_build_is_one_message_and_the_rest_runs(fake_run):
    done = fake_run(manifest='watch = []\nbuild = [["sh", "-c", "echo toy.h:3: error: no; echo stop; exit 1"]]')
    assert done.returncode == 1
    assert (done.stdout + done.stderr).count("did not build: toy.h:3: error: no (see ") == 1
    assert (len(outcomes(done.run, "c")), outcomes(done.run, "toy")) == (25, {})


def test_an_adapters_search_path_comes_before_the_inherited_one(fake_run):
    done = fake_run("--suite", "alpha", manifest='environment.CLASSPATH = "own"', env={"CLASSPATH": "inherited"})
    assert "--adapter-env=CLASSPATH=own:inherited" in done.ran[-1].flags
