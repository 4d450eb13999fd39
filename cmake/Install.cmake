# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The library's headers include each other as "core/...", so they get a folder of their own.
target_include_directories(sensebench_core PUBLIC "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/sensebench>")
target_include_directories(sensebench_core PUBLIC "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
foreach(part c plugin)
  target_include_directories(sensebench_${part} INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
install(DIRECTORY core/include/ TYPE INCLUDE)
# Those that docs/library.md lists.
foreach(header IN ITEMS
    base/parallel base/quaternion base/vec3 geometry/blocker geometry/level geometry/walls hearing/strategies
    mind/awareness mind/memory mind/meters mind/minds model/frame model/percept model/rule model/strategy model/world
    navmesh/anchors navmesh/bake navmesh/navmesh geometry/box_tree rays/rays rays/wall_counter schedule/schedule
    sight/strategies base/error)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES core/${header}.hpp DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/sensebench/core/${folder}")
endforeach()
install(FILES core/model/sensebench_plugin.h TYPE INCLUDE)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/sensebench")
foreach(part c core plugin)
  set_target_properties(sensebench_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS sensebench_${part} EXPORT sensebench-${part})
  install(EXPORT sensebench-${part} NAMESPACE sensebench:: DESTINATION "${package_folder}")
endforeach()
get_directory_property(embree_major DIRECTORY core DEFINITION embree_major)
configure_file(cmake/sensebench-config.cmake.in sensebench-config.cmake @ONLY)
write_basic_package_version_file(sensebench-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/sensebench-config.cmake" "${PROJECT_BINARY_DIR}/sensebench-config-version.cmake"
              cmake/FindRecast.cmake
        DESTINATION "${package_folder}")
install(FILES LICENSE TYPE DOC RENAME copyright)

if(NOT SENSEBENCH_BUILD_HARNESS)
  return()
endif()

# Libraries from outside the system's folders are still found after the build folder is gone.
set_target_properties(sensebench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sensebench)
install(DIRECTORY docs fixtures TYPE DOC)
if(WIN32)
  return()
endif()

# Installs what `sensebench generate FORMAT` prints. It runs at that time, so any build of the binary is enough.
function(install_generated format path)
  install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:sensebench>\" generate ${format}
                    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/generated.${format}\" COMMAND_ERROR_IS_FATAL ANY)")
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  install(FILES "${PROJECT_BINARY_DIR}/generated.${format}" DESTINATION "${folder}" RENAME "${name}")
endfunction()
install_generated(man "${CMAKE_INSTALL_MANDIR}/man1/sensebench.1")
install_generated(bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions/sensebench")
install_generated(zsh "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_sensebench")
install_generated(fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/sensebench.fish")

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The sensebench authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Times ways to compute what a crowd sees and hears on a level, judges them
against a reference, and checks reaction times and frame budgets.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_FILE_NAME "sensebench-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only a program that links sensebench::core needs these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libembree-dev, libhwy-dev, librecast-dev, libtbb-dev")
include(CPack)
