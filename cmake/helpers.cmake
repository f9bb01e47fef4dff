# Bundled files stand here in the build tree, as they do under share/tsbench once installed.
set(TSBENCH_DATA_FOLDER ${PROJECT_BINARY_DIR}/share/tsbench)

# tsbench_library(NAME [USES target...] [PACKAGES pkg-config-name...] [EXCLUDE regex]):
# a library of every C file below the current folder.
function(tsbench_library name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "USES;PACKAGES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${ARG_EXCLUDE}")
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
  if(ARG_PACKAGES)
    pkg_check_modules(${name}_packages REQUIRED IMPORTED_TARGET GLOBAL ${ARG_PACKAGES})
    target_link_libraries(${name} PUBLIC PkgConfig::${name}_packages)
  endif()
endfunction()

# tsbench_data(SUBFOLDER file...): bundles files, for the build tree and for installation.
function(tsbench_data subfolder)
  foreach(file ${ARGN})
    get_filename_component(name ${file} NAME)
    configure_file(${file} ${TSBENCH_DATA_FOLDER}/${subfolder}/${name} COPYONLY)
    install(FILES ${TSBENCH_DATA_FOLDER}/${subfolder}/${name}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/tsbench/${subfolder})
  endforeach()
endfunction()

# tsbench_depend_on_folder(TARGET FOLDER): TARGET builds the targets in and below FOLDER.
function(tsbench_depend_on_folder target folder)
  get_directory_property(members DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(member ${members})
    get_target_property(is_optional ${member} EXCLUDE_FROM_ALL)
    if(NOT is_optional)
      add_dependencies(${target} ${member})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder ${subfolders})
    tsbench_depend_on_folder(${target} ${subfolder})
  endforeach()
endfunction()
