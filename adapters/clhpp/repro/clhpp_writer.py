"""Writes the reproducer for opencl.hpp, with exceptions on or off."""

from clhpp_steps import ClhppSteps

from clcompat.repro import claims
from clcompat.repro.c_family import CFamilyWriter, string, string_by_lines
from clcompat.repro.steps import Step
from clcompat.repro.writing import Inexpressible, Source, indented, laid_out

FILE = "repro.cpp"
SYSTEM_HEADERS = "/usr/include"
# Uninitialised variables then hold 0xFE bytes, as they do in the adapter.
PATTERN_FLAG = "-ftrivial-auto-var-init=pattern"

DESCRIBE = """\
static std::string describe(const cl::Error& error) {
  std::string text = std::string(status_name(error.err())) + ", from " + error.what();
  if (const auto* build_error = dynamic_cast<const cl::BuildError*>(&error)) {
    for (const auto& log : build_error->getBuildLog()) text += "\\n" + log.second;
  }
  return text;
}
"""
FAILURE_OF_THE_SCENE = """ catch (const cl::Error& error) {
  fprintf(stderr, "%s failed with %d, outside the step in question\\n", error.what(), error.err());
  return 2;
}"""


def long_string(text: str) -> str:
    if text.isascii() and text.replace("\n", "").isprintable() and ')CL"' not in text:
        return f' R"CL({text})CL"'
    return string_by_lines(text)


MIGRATION = """void migrate(cl::CommandQueue& queue, void* memory) {
  queue.enqueueMigrateSVM(std::vector<void*>{memory},
                          std::vector<std::size_t>{64}, 0);
}"""


class ClhppWriter(ClhppSteps):
    HEADERS = (
        *(("array", r"std::array"), ("memory", r"std::shared_ptr"), ("string", r"std::string")),
        *(("typeinfo", r"typeid"), ("vector", r"std::vector")),
        *CFamilyWriter.HEADERS,
    )

    def write(self) -> Source:
        last = self.claim.focus(self.plan.steps)
        if last.op == "compile_header":
            macros = [f"{key.upper()}_OPENCL_VERSION {last[key]}" for key in ("target", "minimum") if key in last]
            return self._compiled_only(macros, "int main() {}")
        if last.op == "svm_migrate" and last.failure.get("type") == "compiler":
            return self._compiled_only(["TARGET_OPENCL_VERSION 300"], MIGRATION)
        body = self.body()
        printing, condition = self._verdict()
        ending = [*printing, *self.removal_of_files(), f"return {condition} ? 1 : 0;" if condition else "return 0;"]
        if any("status" in line for line in body + ending):
            body.insert(0, "cl_int status = CL_SUCCESS;")
        main = "\n".join(laid_out(body + ending, 2))
        own = [DESCRIBE] * ("describe(" in main)
        parts = [f"static const std::string {name} ={long_string(text)};\n" for text, name in self.sources.items()]
        parts += [*self.helpers("".join([main, *own])), *own]
        parts.append(f"int main() {'try ' * self.throws}{{\n{main}\n}}{FAILURE_OF_THE_SCENE * self.throws}\n")
        text = "\n".join(parts)
        macros = ["TARGET_OPENCL_VERSION 300", "MINIMUM_OPENCL_VERSION 100"] + ["ENABLE_EXCEPTIONS"] * self.throws
        shows_garbage = isinstance(self.claim, claims.Gives) and last.op == "get_info"
        build = self._compiler(*[PATTERN_FLAG] * shows_garbage, FILE, "-o", "repro-cpp", "-lOpenCL")
        text = f"{self._head(macros)}{self.includes(text)}\n{text}"
        return Source(FILE, "cpp", "//", text, build, ["./repro-cpp"], self.claim, self.counts())

    def _head(self, macros: list[str]) -> str:
        return "".join(f"#define CL_HPP_{macro}\n" for macro in macros) + "#include <CL/opencl.hpp>\n"

    def _compiler(self, *arguments: str) -> list[str]:
        (folder,) = self.wrapper.fill(["{include}"])
        return ["c++", *["-I", folder] * (folder != SYSTEM_HEADERS), *arguments]

    def _compiled_only(self, macros: list[str], code: str) -> Source:
        """Compiling is the step in question, so the compiler's exit status is the verdict."""
        text = f"{self._head(macros)}\n{code}\n"
        return Source(FILE, "cpp", "//", text, [], self._compiler("-fsyntax-only", FILE), self.claim, self.counts())

    def attempt(self, step: Step, statements: list[str]) -> list[str]:
        if not self.throws:
            return super().attempt(step, statements)
        lines = ["try {", *indented(statements, 2)]
        if step.number not in self.claim.observed_steps:
            return [*lines, "} catch (const cl::Error&) {  // That step may fail.", "}"]
        name = "got" if step.number == self.claim.step else "got_first"
        kept = "describe(error)"
        if isinstance(self.claim, claims.Compares):
            kept = "typeid(error).name()" if self.claim.part == "type" else "error.what()"
        handler = ["} catch (const cl::Error& error) {", "  status = error.err();", f"  {name} = {kept};", "}"]
        if step.op == "svm_alloc":
            refused = ["  status = CL_MEM_OBJECT_ALLOCATION_FAILURE;", f'  {name} = "std::bad_alloc";']
            handler[-1:] = ["} catch (const std::bad_alloc&) {", *refused, "}"]
        return [f'std::string {name} = "success";', *lines, *handler]

    def _verdict(self) -> tuple[list[str], str]:
        if isinstance(self.claim, claims.Gives):
            return self.value_verdict(self.claim)
        if isinstance(self.claim, claims.RaisesNoWarning):
            raise Inexpressible("a check for warnings, which opencl.hpp does not have")
        printing, condition = self.status_verdict()
        if self.throws:
            printing = ['printf("got:      %s\\n", got.c_str());']
        match self.claim:
            case claims.Mentions(texts=texts) if self.throws:
                found = " || ".join(f"strstr(got.c_str(), {string(text)})" for text in texts)
                return [*printing, f"const bool mentioned = {found};"], "status != CL_SUCCESS && !mentioned"
            case claims.Compares(part=part) if self.throws:
                printing = ['printf("got:      %s\\nand then: %s\\n", got_first.c_str(), got.c_str());']
                return printing, "got != got_first" if part == "type" else "got == got_first"
            case claims.Mentions() | claims.Compares():
                raise Inexpressible("a check of a failure's text, which a status code does not have")
        return printing, condition


WRITER = ClhppWriter
