"""An author's first hour: the starter, outside the repository, whole and with mistakes put into it."""

import json
import re
import shutil

import pytest

from clcompat import home
from clcompat.kit import roadmap

READS = ["--device", "pocl", "--filter", "Transfers.ReadGivesItsSpan/whole/*"]


@pytest.fixture
def starter(tmp_path):
    return shutil.copytree(home.sources() / "adapter-kit", tmp_path / "my adapter")


def edit(starter, old, new):
    source = (starter / "starter.py").read_text()
    assert old in source
    (starter / "starter.py").write_text(source.replace(old, new))


def test_a_manifest_alone_gives_a_column_whose_gaps_are_the_adapters(clcompat, starter, tmp_path):
    suites = [word for suite in ("transfers", "events") for word in ("--suite", suite)]
    clcompat(
        "run", "--manifest", starter, "--wrapper", "starter", "--device", "pocl", "--no-rerun", *suites, cwd=tmp_path
    )

    results = json.loads((tmp_path / "clcompat-out" / "results.json").read_text())["results"]
    own = [result for result in results if result["wrapper"] == "starter"]
    assert {result.get("lack", result["outcome"]) for result in own} - {"device"} == {"pass", "adapter"}
    assert any("form of write_buffer" in result["message"] for result in own)


def test_the_first_step_unlocks_as_many_tests_as_promised(clcompat, tmp_path):
    tests = ["--device", "pocl", "--filter", "SubBuffers.*IsRefused/default", "--filter", "Transfers.FillRepeats*/4"]

    def check(*words):
        done = clcompat("check-adapter", *words, "mine", *tests, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout, int(re.search(r"(\d+)  wait for the adapter", done.stdout)[1])

    advice, waiting = check("--new")
    promised, operations = re.search(r"Implement next.*\n +(\d+)  (.*)", advice).groups()
    assert operations == "create_sub_buffer"
    implementation = """def create_sub_buffer(request):
    objects[request["id"]] = objects[request["buffer"]].get_sub_region(request["origin"], request["size"])
OPERATIONS["create_sub_buffer"] = {"default": create_sub_buffer}
GREETING = {"""
    edit(tmp_path / "mine", "GREETING = {", implementation)

    assert check()[1] == waiting - int(promised)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"protocol": 1', '"protocol": 2', "speaks protocol 2, and this clcompat speaks 1"),
        ('"finish": {', '"finnish": {', "unknown operation 'finnish'; did you mean 'finish'?"),
        ('["compile_header"]', '["finish"]', "finish is also among the operations"),
        ('    "release": {"default": release},\n', "", "implement first: release"),
        ("print(json.dumps(GREETING), file=replies", "print('hello', file=replies", "sent garbage: hello"),
        ("except KeyError", "except OSError", "in release: the process exited with status 1: KeyError"),
        ("\n    main()", "\n    main()\n    os._exit(3)", "when its requests ended: the process exited with status 3"),
        ("host.hex()", "list(host)", "read_buffer/default: value: [37, 235"),
        (
            'request["offset"])\n    return',
            'request["start"])\n    return',
            'could not use the request: {"error":"unknown: \'start\'"},',
        ),
    ],
)
def test_a_mistake_is_named(clcompat, starter, old, new, said):
    edit(starter, old, new)

    done = clcompat("check-adapter", starter, *READS)

    assert (done.returncode, done.stderr) == (1, "")
    assert said in done.stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [(["pyopnecl"], "did you mean 'pyopencl'"), (["no/adapter.toml"], "no/adapter.toml"), (["--new", "."], "exists")],
)
def test_bad_input_gets_one_line(clcompat, tmp_path, words, said):
    done = clcompat("check-adapter", *words, cwd=tmp_path)

    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert said in done.stderr


def test_operations_of_no_use_apart_share_a_step_and_lacked_ones_get_none():
    def tests(number, *names):
        return [{"outcome": "pass", "operations": [f"{name}/default" for name in ("finish", *names)]}] * number

    greeting = {"operations": {"finish": ["default"]}, "lacks": ["create_pipe"]}
    in_control = tests(10, "map_buffer", "unmap") + tests(2, "flush") + tests(1, "flush", "unmap")

    assert roadmap.milestones(greeting, in_control + tests(50, "create_pipe", "flush")) == [
        roadmap.Milestone(["map_buffer", "unmap"], 10),
        roadmap.Milestone(["flush"], 3),
    ]
