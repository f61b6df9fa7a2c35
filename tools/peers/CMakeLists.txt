# What tools/benchmark compares gapsim with. It builds these on demand.
add_executable(plain_s4u EXCLUDE_FROM_ALL plain_s4u.cpp)
target_link_libraries(plain_s4u PRIVATE gapsim_algorithms gapsim_transform PkgConfig::SimGrid)

add_executable(on_ns3 EXCLUDE_FROM_ALL on_ns3.cpp)
target_link_libraries(on_ns3 PRIVATE gapsim_algorithms gapsim_transform ns3-core)
