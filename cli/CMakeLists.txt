find_package(CLI11 CONFIG REQUIRED)

add_executable(sensebench)
sensebench_target(sensebench)
sensebench_program(sensebench)
target_link_libraries(sensebench PRIVATE sensebench_bench CLI11::CLI11)
set_target_properties(sensebench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
