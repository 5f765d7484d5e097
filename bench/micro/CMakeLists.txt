find_package(benchmark REQUIRED)

foreach(isa IN LISTS CORRSEL_ISAS)
  add_executable(micro_${isa} kernels.cpp machine.cpp)
  target_link_libraries(micro_${isa} PRIVATE core_${isa} benchmark::benchmark_main)
  set_target_properties(micro_${isa} PROPERTIES UNITY_BUILD ON)
endforeach()
