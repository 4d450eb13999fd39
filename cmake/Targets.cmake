# What every target of the project shares.

# Gives `target` every .cpp file below the current folder, so that a new file needs no edit here, and the project's
# language level, warnings and floating-point rules.
function(sensebench_target target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  target_sources(${target} PRIVATE ${sources})
  sensebench_options(${target})
endfunction()

function(sensebench_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_options(${target} PRIVATE
    # A fused multiply-add rounds once where the plain form rounds twice, so answers would differ between CPUs.
    -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wdouble-promotion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    # Designated initializers leave fields at their defaults on purpose.
    -Wno-missing-field-initializers
    # g++ 12 sees overlapping copies in ordinary std::string concatenation (GCC bug 105651).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # clang 19 reports a deprecated call inside the std::stable_sort of libstdc++ 12.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-error=deprecated-declarations>
    $<$<BOOL:${SENSEBENCH_WERROR}>:-Werror>)
  if(SENSEBENCH_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()
