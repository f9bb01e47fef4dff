# A script for variants.cmake. It writes the hash of all that goes into a variant but its layout,
# and the linker's list of the symbols that OBJECT, and so any variant, takes from the program.
file(SHA256 variant.i source)
file(SHA256 variants.inc options)
string(SHA256 hash ${source}${options})
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE variant_hash.inc "#define SOURCE_HASH UINT64_C(0x${hash})\n")

execute_process(COMMAND ${NM} --undefined-only --portability ${OBJECT}
                OUTPUT_VARIABLE symbols RESULT_VARIABLE status)
if(status)
  message(FATAL_ERROR "${NM} cannot read ${OBJECT}")
endif()
string(REGEX REPLACE " [^\n]*" ";" symbols "${symbols}")
file(WRITE variant_imports.list "{\n${symbols}};\n")
