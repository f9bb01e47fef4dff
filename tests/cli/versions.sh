#!/bin/bash
# The build names a library that is too old, or absent.
source tests/harness.sh
need_tools cmake pkg-config

mkdir "$work/pc"
describe() { printf 'Name: %s\nDescription: x\nVersion: %s\n' "$1" "$2" >"$work/pc/$1.pc"; }
configure() { PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$work/pc cmake -S . -B "$work/build"; }

describe harfbuzz 2.7.4
expect_status 1 configure
expect_match "needs HarfBuzz 4.2 or later, and this system's 2.7.4" "$work/err"
describe harfbuzz 4.2.0
expect_status 1 configure
expect_match "needs HarfBuzz's subsetter 4.2" "$work/err"
