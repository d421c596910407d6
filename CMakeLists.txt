cmake_minimum_required(VERSION 3.21)

file(STRINGS include/tinseal.h version REGEX "define TINSEAL_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(tinseal VERSION ${version} LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(TINSEAL_STRICT "Treat warnings as errors" OFF)
option(TINSEAL_TESTS "Build the tests, which need cmocka" OFF)
option(TINSEAL_BENCH "Build the benchmark, which needs its peers" OFF)
option(TINSEAL_AES_SMALL "AVR: derive AES round keys as they are needed" OFF)
option(TINSEAL_AES_TABLE "Cortex-M without a data cache: AES by a table in SRAM" OFF)

if(TINSEAL_STRICT)
  set(strict_flags -Wall -Wextra -Wconversion -Wshadow -Werror)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${strict_flags}>")
endif()

# Every file builds for every CPU: those for another one are empty.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
if(CMAKE_CROSSCOMPILING AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # The C compiler assembles, so that a firmware project's flags for its CPU hold here too.
  file(GLOB_RECURSE assembly CONFIGURE_DEPENDS src/*.S)
  set_source_files_properties(${assembly} PROPERTIES
    LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp;-Wa,--noexecstack")
  list(APPEND sources ${assembly})
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "avr")
  # The link layer runs once a frame, so it trades a few cycles for flash.
  file(GLOB link_sources src/link/*.c)
  set_source_files_properties(${link_sources} PROPERTIES
    COMPILE_OPTIONS "-mcall-prologues;-mstrict-X;-fno-tree-loop-optimize")
endif()
add_library(tinseal_objects OBJECT ${sources})
target_include_directories(tinseal_objects PUBLIC include)
set_target_properties(tinseal_objects PROPERTIES C_STANDARD 99 C_VISIBILITY_PRESET hidden)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(tinseal_objects PRIVATE -ffunction-sections -fdata-sections)
  # Where a parent project has chosen no optimisation.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_C_FLAGS MATCHES "-O")
    target_compile_options(tinseal_objects BEFORE PRIVATE $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,-Os,-O3>)
  endif()
endif()

# Hidden names in an archive still clash with a program's own. So where the tools allow it, the
# objects are first linked into one, and its hidden names made local.
if(CMAKE_SYSTEM_NAME MATCHES "Linux|BSD" AND CMAKE_OBJCOPY)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  add_custom_command(
    OUTPUT tinseal.o
    COMMAND ${CMAKE_C_COMPILER} ${flags} -fno-sanitize=all -r -nostdlib -Wl,--unique -o tinseal.o
            $<TARGET_OBJECTS:tinseal_objects>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden tinseal.o
    DEPENDS tinseal_objects $<TARGET_OBJECTS:tinseal_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(tinseal STATIC ${CMAKE_CURRENT_BINARY_DIR}/tinseal.o)
  set_target_properties(tinseal PROPERTIES LINKER_LANGUAGE C)
else()
  add_library(tinseal STATIC $<TARGET_OBJECTS:tinseal_objects>)
endif()
add_library(tinseal::tinseal ALIAS tinseal)
set(libraries tinseal)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND UNIX)
  set_target_properties(tinseal_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(tinseal_shared SHARED $<TARGET_OBJECTS:tinseal_objects>)
  add_library(tinseal::shared ALIAS tinseal_shared)
  # The soname stays as long as the interface does, whatever the version.
  set_target_properties(tinseal_shared PROPERTIES
    OUTPUT_NAME tinseal EXPORT_NAME shared VERSION ${PROJECT_VERSION} SOVERSION 0)
  if(SKBUILD OR NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(tinseal_shared PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  list(APPEND libraries tinseal_shared)
endif()

foreach(library ${libraries})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endforeach()

foreach(choice TINSEAL_AES_SMALL TINSEAL_AES_TABLE)
  if(${choice})
    target_compile_definitions(tinseal_objects PRIVATE ${choice})
    target_compile_definitions(tinseal PUBLIC ${choice})
    string(APPEND public_flags " -D${choice}") # for tinseal.pc
  endif()
endforeach()

if(SKBUILD)
  add_subdirectory(python/native)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(TINSEAL_TESTS)
  enable_testing()
  add_subdirectory(tests/c)
endif()
if(TINSEAL_BENCH)
  add_subdirectory(bench/host)
endif()
