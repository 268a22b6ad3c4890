"""`clcompat init`, and the setting `checkout` that it writes."""

import shutil
import subprocess
import tomllib

import pytest
import yaml

from clcompat import adoption, configuration
from clcompat.wrappers import catalog, checkouts
from clcompat_reports.errors import UserError


def asked(**given):
    return adoption.InitSettings(**{"wrapper": None, "service": None, "source": None, "tests": "quick"} | given)


def shipped():
    wrappers = catalog.load(configuration.Configuration()).values()
    return {
        each.name: checkouts.recipe_in(each.folder) for each in wrappers if not (each.variant or each.manifest.control)
    }


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("name", "recipe"), shipped().items())
def test_every_wrapper_is_known_by_its_working_copy_and_built_from_it(here, name, recipe):
    (here / recipe.marker).parent.mkdir(parents=True)
    (here / recipe.marker).touch()

    assert adoption.write_configuration(asked()) == name

    wrapper = catalog.load(configuration.load(configuration.Sources()))[name]
    assert subprocess.run(wrapper.probe, check=False).returncode == 0
    for words in wrapper.manifest.watch, [word for command in wrapper.manifest.build for word in command]:
        assert any(str(here) in word for word in wrapper.fill(words))


def test_another_folder_is_refused_and_left_empty(here):
    with pytest.raises(UserError, match=r"no working copy of .*pyopencl"):
        adoption.write_configuration(asked())
    with pytest.raises(UserError, match="not the root of a working copy of clhpp"):
        adoption.write_configuration(asked(wrapper="clhpp"))
    assert list(here.iterdir()) == []


def test_the_workflow_is_for_the_service_in_use_and_replaces_none(here):
    (here / ".gitlab-ci.yml").touch()
    steps = adoption.write_workflow(asked(source="tools/clcompat@1.10"), "ocl")
    (include,) = yaml.safe_load((here / ".gitlab/clcompat.yml").read_text())["include"]
    assert include["ref"] == "1.10"
    assert include["inputs"] == {"wrapper": "ocl", "url": "$CI_SERVER_URL/tools/clcompat.git", "ref": "1.10"}
    assert steps == ["Add `include: .gitlab/clcompat.yml` to .gitlab-ci.yml."]

    for name in "ocl", "jocl":
        adoption.write_workflow(asked(service="github", source="tools/clcompat@v1", tests="all"), name)
    workflow = yaml.safe_load((here / ".github/workflows/clcompat.yml").read_text())
    step = {"uses": "tools/clcompat@v1", "with": {"wrapper": "ocl", "tests": "all"}}
    assert workflow["jobs"]["clcompat"]["steps"][-1] == step


def test_init_writes_a_baseline_that_passes(clcompat, working_copy):
    folder, tests = working_copy.parents[2], "--filter=SubBuffers.AnyParentCanBeCut/*/slice"

    done = clcompat("init", "--wrapper", "mine", "--tests", "all", f"--run-option={tests}", cwd=folder)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "Kept clcompat.toml" in done.stdout
    assert "pyopencl/slice-of-host-memory" in tomllib.loads((folder / "clcompat-baseline.toml").read_text())["accepted"]
    assert (folder / ".github/workflows/clcompat.yml").exists()


@pytest.mark.thorough
def test_a_header_is_tested_from_its_working_copy(clcompat, here):
    (here / "include/CL").mkdir(parents=True)
    header = shutil.copy("/usr/include/CL/opencl.hpp", here / "include/CL")
    test = "--filter=SubBuffers.WriteShowsThroughParent"
    assert clcompat("init", "--tests", "all", f"--run-option={test}", cwd=here).returncode == 0

    with open(header, "a") as file:
        file.write("#error the working copy\n")
    done = clcompat("run", "--wrapper=clhpp", "--device=pocl", "--baseline=clcompat-baseline.toml", test, cwd=here)

    assert (done.returncode, "#error the working copy" in " ".join(done.stdout.split())) == (1, True)


@pytest.mark.thorough
def test_a_header_may_be_newer_than_the_systems_c_headers(clcompat, here):
    header = here / "include/CL/opencl.hpp"
    header.parent.mkdir(parents=True)
    added = "#if CL_MAKE_VERSION(1, 0, 0) <= CL_MAKE_VERSION(0, 9, 5)\n#error\n#endif\n"
    with open("/usr/include/CL/opencl.hpp") as installed:
        header.write_text(installed.read() + added)
    test = "--filter=VersionGating.HeaderCompiles/target_120_minimum_100"

    done = clcompat(
        "run", "--wrapper=clhpp", "--device=pocl", "--set=clhpp.checkout=.", "--no-baseline", test, cwd=here
    )

    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout
