# What every target of the project shares.

# Gives `target` every .cpp file below the current folder, so that a new file needs no edit here, and the project's
# language level, warnings and floating-point rules.
function(sensebench_target target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/system/posix/[^/]*$")
  else()
    list(FILTER sources EXCLUDE REGEX "/system/windows/[^/]*$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  sensebench_options(${target})
endfunction()

function(sensebench_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  if(MSVC)
    # /fp:precise fuses no multiply and add.
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /permissive- /bigobj /Zc:__cplusplus /Zc:preprocessor /W3)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
    return()
  endif()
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

# For a program that calls the harness.
function(sensebench_program target)
  set(folder "${PROJECT_SOURCE_DIR}/bench/system/windows")
  if(MSVC)
    target_sources(${target} PRIVATE "${folder}/sensebench.manifest")
    target_link_options(${target} PRIVATE /STACK:8388608) # As much as Linux gives.
  elseif(WIN32)
    target_sources(${target} PRIVATE "${folder}/manifest.rc")
    target_link_options(${target} PRIVATE LINKER:--stack,8388608,--wrap=mbrtowc,--undefined=__wrap_mbrtowc)
  endif()
endfunction()
