# The manual page and the completion script are written from the program's own tables.
foreach(writer manual completion)
  add_executable(write_${writer} ${writer}.c)
  target_link_libraries(write_${writer} tsbench_bench)
endforeach()
add_custom_command(OUTPUT tsbench.1.gz DEPENDS write_manual VERBATIM
                   COMMAND write_manual > tsbench.1 COMMAND gzip -9nf tsbench.1)
add_custom_command(OUTPUT tsbench.bash DEPENDS write_completion complete.bash VERBATIM
                   COMMAND write_completion > tsbench.bash
                   COMMAND cat ${CMAKE_CURRENT_SOURCE_DIR}/complete.bash >> tsbench.bash)
add_custom_target(manual_and_completion ALL DEPENDS tsbench.1.gz tsbench.bash)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tsbench.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tsbench.bash RENAME tsbench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
file(READ ../LICENSE licence)
configure_file(copyright.in copyright @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
file(GLOB top_pages CONFIGURE_DEPENDS ../*.md)
install(FILES ${top_pages} DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tsbench authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "microbenchmarks for node-list typesetting")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A small, exact paragraph builder in which each suspected cause of LuaTeX's
slowness is a knob, with a checker and a profiler for LuaTeX plugins.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION tex)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # the libraries, with their versions
# libkpathsea is loaded at run time, where the scan for libraries does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "fonts-lmodern, fonts-ipaexfont-mincho, hyphen-en-us, libkpathsea6")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "valgrind, gnuplot-nox | gnuplot, hyperfine, gcc, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "texlive-latex-base, texlive-luatex, texlive-lang-japanese, texlive-xetex, lmodern, context")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
