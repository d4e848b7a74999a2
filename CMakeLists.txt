cmake_minimum_required(VERSION 3.20)
# LLVM's package file probes its dependencies with the C compiler.
project(linkdoctor VERSION 0.1.0 LANGUAGES C CXX)

option(LINKDOCTOR_WERROR "Treat compiler warnings as errors" OFF)
option(LINKDOCTOR_STATIC "Link the program statically, if the system has the archives" ON)
set(LINKDOCTOR_SANITIZERS "" CACHE STRING "What to give -fsanitize=, such as address,undefined")
option(LINKDOCTOR_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/BuildSettings.cmake)

file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS rules/*)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/rules" -DOUTPUT=embedded_files.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS ${rule_files} cmake/Embed.cmake
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*/*.cpp)
add_library(linkdoctor_core STATIC ${sources} embedded_files.cpp)
target_include_directories(linkdoctor_core PUBLIC include PRIVATE src)
target_compile_definitions(linkdoctor_core PRIVATE LINKDOCTOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(linkdoctor_core
  PUBLIC linkdoctor_settings linkdoctor_llvm
  PRIVATE Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
linkdoctor_precompile(linkdoctor_core)

add_executable(linkdoctor src/main.cpp)
target_link_libraries(linkdoctor PRIVATE linkdoctor_core)
linkdoctor_link_statically(linkdoctor)

include(cmake/Packaging.cmake)

if(LINKDOCTOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
