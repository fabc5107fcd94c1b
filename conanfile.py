"""The C++ and C libraries for Conan 2. CMake and the CUDA toolkit come from the system."""

import re
from pathlib import Path
from typing import ClassVar

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rmdir


class Gpuferry(ConanFile):
    name = "gpuferry"
    description = "Moves data between GPUs and the host at the speed of the link"
    license = "MIT"
    package_type = "library"
    settings = ("os", "arch", "compiler", "build_type")
    options: ClassVar[dict[str, list[bool]]] = {"shared": [False, True]}
    default_options: ClassVar[dict[str, bool]] = {"shared": False}
    exports_sources = ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*")
    test_package_folder = "tests/packaging/test_package"

    def set_version(self) -> None:
        header = load(self, Path(self.recipe_folder, "include/gpuferry/version.hpp"))
        self.version = ".".join(re.findall(r"^#define GPUFERRY_VERSION_\w+ (\d+)$", header, re.M))

    def configure(self) -> None:
        # Only the C library is compiled, always as C++20, and its users may have any standard.
        self.settings.rm_safe("compiler.cppstd")

    def validate(self) -> None:
        if self.settings.os != "Linux":
            raise ConanInvalidConfiguration("gpuferry needs Linux")

    def layout(self) -> None:
        cmake_layout(self, build_folder="build/conan")

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        for part in ("TESTS", "BENCHMARKS", "EXAMPLES"):
            toolchain.cache_variables[f"GPUFERRY_BUILD_{part}"] = False
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder, "licenses"))
        rmdir(self, Path(self.package_folder, "lib/pkgconfig"))  # It names this machine's toolkit.

    def package_info(self) -> None:
        # Consumers read gpuferry's own CMake package. One that Conan wrote could not compile
        # gpuferry::compiled in their build, nor give each target the CUDA runtime that it asks for.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/gpuferry"]

        # For other build systems, which must add the toolkit's headers and a CUDA runtime.
        self.cpp_info.libs = ["gpuferry_c"]
        self.cpp_info.system_libs = ["dl", "m", "pthread", "rt"]
