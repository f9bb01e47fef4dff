# The oldest libraries that have every function that tsbench calls. docs/install.md lists them too.
function(tsbench_require_version package name oldest)
  # Asked anew each time, as the user will come back with a newer one.
  execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --modversion ${package} ERROR_QUIET
                  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT found)
    message(FATAL_ERROR "tsbench needs ${name} ${oldest} or later, and pkg-config finds no "
                        "${package}. Debian has it from 12, and Ubuntu from 24.04.")
  elseif(found VERSION_LESS oldest)
    message(FATAL_ERROR "tsbench needs ${name} ${oldest} or later, and this system's ${found} is "
                        "too old. Debian has it from 12, and Ubuntu from 24.04.")
  endif()
endfunction()

tsbench_require_version(harfbuzz HarfBuzz 4.2)
tsbench_require_version(harfbuzz-subset "HarfBuzz's subsetter" 4.2)
tsbench_require_version(fribidi FriBidi 1.0)
tsbench_require_version(jansson Jansson 2.13)
