# Distributions ship Recast and Detour without a CMake config. Defines Recast::Recast and Recast::Detour.
find_path(Recast_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(Recast_Recast_LIBRARY Recast)
find_library(Recast_Detour_LIBRARY Detour)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Recast
  REQUIRED_VARS Recast_Recast_LIBRARY Recast_Detour_LIBRARY Recast_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install recastnavigation (librecast-dev on Debian and Ubuntu).")

foreach(part Recast Detour)
  if(Recast_FOUND AND NOT TARGET Recast::${part})
    add_library(Recast::${part} UNKNOWN IMPORTED)
    set_target_properties(Recast::${part} PROPERTIES
      IMPORTED_LOCATION "${Recast_${part}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${Recast_INCLUDE_DIR}")
  endif()
endforeach()
