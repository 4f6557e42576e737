# Name this file as CMAKE_PROJECT_INCLUDE to build all of an unedited project through adsmcc.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/adsmcc-config.cmake")

function(_adsmcc_enable_below folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  get_property(subfolders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  adsmcc_enable(${targets})
  foreach(subfolder IN LISTS subfolders)
    _adsmcc_enable_below("${subfolder}")
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _adsmcc_enable_below "${CMAKE_SOURCE_DIR}")
