"""The C library as its users get it: installed, and found by pkg-config or CMake."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(command, folder):
    return subprocess.check_output(["bash", "-ec", command], cwd=folder, text=True)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """`make test-c` has built the library."""
    folder = tmp_path_factory.mktemp("installed")
    run(f"cmake --install build/gcc --prefix '{folder}'", ROOT)
    return folder


@pytest.mark.parametrize("listing", ["-D lib/libtinseal.so", "lib/libtinseal.a"])
def test_the_libraries_export_exactly_what_the_headers_declare(prefix, listing):
    source = run("gcc -E -P -Iinclude include/tinseal.h", prefix)
    declared = set(re.findall(r'visibility\("default"\).*?(tinseal_\w+)[(;]', source, re.S))
    exported = set(re.findall(r" [A-Z] (\S+)", run(f"nm -g --defined-only {listing}", prefix)))
    assert "tinseal_encrypt" in declared
    assert exported == declared


def test_the_library_needs_no_heap_and_no_io(prefix):
    needed = set(re.findall(r" U (\S+)", run("nm -u lib/libtinseal.a", prefix)))
    compiler = {"_GLOBAL_OFFSET_TABLE_", "__stack_chk_fail", "__memcpy_chk", "__memset_chk"}
    assert needed - compiler <= {"memcmp", "memcpy", "memmove", "memset", "strcmp"}


def test_c_example(example, prefix, tmp_path):
    (tmp_path / "example.c").write_text(example.text)
    run(
        f"export PKG_CONFIG_PATH='{prefix}/lib/pkgconfig' LD_LIBRARY_PATH='{prefix}/lib'\n"
        "gcc -std=c99 -pedantic -Wall -Wextra -Werror example.c"
        " $(pkg-config --cflags --libs tinseal)\n./a.out",
        tmp_path,
    )


def test_cmake_finds_it_for_a_cpp_program(example, prefix, tmp_path):
    (tmp_path / "example.cpp").write_text(example.text)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(example CXX)\n"
        "find_package(tinseal 0.1 REQUIRED)\nadd_executable(example example.cpp)\n"
        "target_link_libraries(example tinseal::tinseal)\n"
    )
    run(f"cmake -B b -G Ninja -DCMAKE_PREFIX_PATH='{prefix}'; cmake --build b; b/example", tmp_path)
