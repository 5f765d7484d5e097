cmake_minimum_required(VERSION 3.24...4.0)
project(corrsel LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
# Eigen picks its vectors at compile time, so the variants must never share a symbol.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

find_package(Eigen3 CONFIG REQUIRED PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

pybind11_add_module(_cpu cpp/bindings/cpu.cpp)
install(TARGETS _cpu DESTINATION corrsel)

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  list(APPEND isas avx2 avx512)
  target_compile_definitions(_cpu PRIVATE CORRSEL_X86)
endif()
set(CORRSEL_ISAS "${isas}" CACHE STRING "The instruction sets to build the core for")

if(MSVC)
  set(flags_all /bigobj /utf-8)
  set(flags_avx2 /arch:AVX2)
  set(flags_avx512 /arch:AVX512)
else()
  # Eigen writes a product and a sum apart; contraction fuses them.
  set(flags_all -ffp-contract=fast -fno-math-errno)
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
endif()

file(GLOB core_sources CONFIGURE_DEPENDS cpp/*/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(REMOVE_ITEM core_sources ${binding_sources})
list(FILTER binding_sources EXCLUDE REGEX "/cpu.cpp$")

# CORRSEL_FLAGS_<instruction set> adds to the flags of one variant.
foreach(isa IN LISTS CORRSEL_ISAS)
  add_library(core_${isa} STATIC ${core_sources})
  target_include_directories(core_${isa} PUBLIC cpp)
  target_link_libraries(core_${isa} PUBLIC Eigen3::Eigen Threads::Threads)
  # By default each of a product's buffers may take 128 KB of stack, which is all some threads have.
  # Under AVX-512, Eigen itself needs 18 KB.
  target_compile_definitions(core_${isa} PUBLIC EIGEN_MPL2_ONLY EIGEN_STACK_ALLOCATION_LIMIT=24576)
  target_compile_options(core_${isa} PUBLIC ${flags_all} ${flags_${isa}} ${CORRSEL_FLAGS_${isa}})

  pybind11_add_module(_core_${isa} ${binding_sources})
  target_link_libraries(_core_${isa} PRIVATE core_${isa})
  target_compile_definitions(_core_${isa} PRIVATE CORRSEL_MODULE=_core_${isa})
  # As one unit, each target instantiates Eigen's templates once.
  set_target_properties(core_${isa} _core_${isa} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS _core_${isa} DESTINATION corrsel)
endforeach()

option(CORRSEL_BENCHMARKS "Build the microbenchmarks, which need Google Benchmark" OFF)
if(CORRSEL_BENCHMARKS)
  add_subdirectory(bench/micro)
endif()
