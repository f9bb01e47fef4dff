find_program(LUA NAMES lua5.4 lua54 lua REQUIRED)
set(folder ${TSBENCH_DATA_FOLDER}/corpora)
set(texts ${folder}/japanese.txt ${folder}/english.txt ${folder}/mixed.txt)
add_custom_command(OUTPUT ${texts} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
                   COMMAND ${LUA} spread.lua sentences ${folder}
                   DEPENDS spread.lua sentences/japanese.txt sentences/english.txt)
add_custom_target(corpora ALL DEPENDS ${texts})
if(TARGET tsbench)
  add_dependencies(tsbench corpora)
endif()
install(FILES ${texts} DESTINATION ${CMAKE_INSTALL_DATADIR}/tsbench/corpora)

file(GLOB tex_texts CONFIGURE_DEPENDS *.tex)
tsbench_data(corpora ${tex_texts})
