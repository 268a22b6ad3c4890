"""Creating, building, compiling and linking programs."""

from typing import Any

import pyopencl as cl

from .operations import Operations, Request, Unsupported, call

operations = Operations()


def options(request: Request) -> Any:
    given = request["options"]
    match request["form"]:
        case "list":
            return list(given)
        case "mixed_list":
            return [option.encode() if index % 2 else option for index, option in enumerate(given)]
        case "wrong_type":
            return [*given, 42]
    return " ".join(given)


@operations.add("create_program")
def create_program(request: Request) -> None:
    request.keep(call(cl.Program, request.object("context"), request["source"]))


@operations.add("create_program_with_binary")
def create_program_with_binary(request: Request) -> None:
    binaries = [bytes.fromhex(binary) for binary in request["binaries"]]
    request.keep(call(cl.Program, request.object("context"), request.objects("devices"), binaries))


@operations.add("create_program_with_il")
def create_program_with_il(request: Request) -> None:
    il = bytes.fromhex(request["il"])
    if not cl.tools.is_spirv(il):
        raise Unsupported("bytes without SPIR-V's magic number are taken as source")
    request.keep(call(cl.Program, request.object("context"), il))


@operations.add("build_program", "default", "uncached")
def build_program(request: Request) -> None:
    cache_dir = False if request["form"] == "uncached" else None
    call(request.object("program").build, options(request), request.objects("devices"), cache_dir)


@operations.add("build_program", "list", "mixed_list", "wrong_type")
def build_program_with_list(request: Request) -> list[Any]:
    given = options(request)
    call(request.object("program").build, given, request.objects("devices"))
    return [option.decode() if isinstance(option, bytes) else option for option in given]


@operations.add("create_built_program")
def create_built_program(request: Request) -> None:
    program = call(cl.Program, request.object("context"), request["source"])
    request.keep(call(program.build, options(request)))


@operations.add("compile_program", "default", "list")
def compile_program(request: Request) -> None:
    headers = [(header["name"], request.session.objects[header["program"]]) for header in request["headers"]]
    call(request.object("program").compile, options(request), headers=headers)


@operations.add("link_program")
def link_program(request: Request) -> None:
    request.keep(call(cl.link_program, request.object("context"), request.objects("programs"), options(request)))


@operations.add("get_binaries")
def get_binaries(request: Request) -> list[str]:
    return [binary.hex() for binary in call(request.object("program").get_info, cl.program_info.BINARIES)]
