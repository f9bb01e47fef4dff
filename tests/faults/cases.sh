# shellcheck shell=bash disable=SC2154
# Sourced after harness.sh.

# split_cases FILE...: each case becomes a plugin of its own, $work/cases/NUMBER.KIND.lua.
split_cases() {
  mkdir "$work/cases"
  awk -v folder="$work/cases" '
    function finish() { if (file) print "end, \"case\")" >file }
    /^-- case / {
      finish()
      file = folder "/" ++count "." $3 ".lua"
      print "local direct, state = node.direct, {}" >file
      print "luatexbase.add_to_callback(\"" $4 "\", function(head)" >file
      next
    }
    file && NF { print >file }
    END { finish() }' "$@"
}
