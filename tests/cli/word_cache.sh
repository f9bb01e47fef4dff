# shellcheck shell=bash
# The word cache is a knob of its own, and a plugin cannot tell whether it is on.
source tests/harness.sh

for _ in 1 2 3 4 5 6; do
  printf 'A well-known representation of AVATAR, in the difficult office of ty\302\255pog\302\255raphy.\n\n'
done >"$work/text.txt"
printf '猫はrepresentationとofficeを見た。\n\nq\314\243\314\207uite q\314\243\314\207uite\n' >>"$work/text.txt"

for passes in separate fused; do
  for cache in on off; do
    NODES_OUT=$work/$cache.nodes expect_status 0 "$TSBENCH" typeset "$work/text.txt" --hsize 80pt \
      --passes $passes --word-cache $cache --attributes 3 --attribute-changes 3 \
      --plugin tests/lua/changing-language.lua --dump lines
    cp "$work/out" "$work/$cache.lines"
  done
  expect_match '^disc .* penalty=88' "$work/on.nodes"
  expect_same "$work/on.nodes" "$work/off.nodes"
  expect_same "$work/on.lines" "$work/off.lines"
done

# hits FILTER KNOBS...
hits() {
  expect_status 0 "$TSBENCH" "$work/text.txt" --rounds 1 --cache off --json - "${@:2}"
  jq -e "[.runs[] | [.config.word_cache, .counters.word_cache_hits > 0]] == $1" "$work/out" >/dev/null ||
    fail "with ${*:2} the cache is not $1"
}
hits '[["off", false], ["on", true]]' --layout luatex,runs
hits '[["on", true], ["off", false], ["on", true], ["off", false]]' --layout tex,runs --word-cache on,off
hits '[["on", true]]' --word-cache on --callbacks spacing
expect_refusal 'word cache' typeset "$work/text.txt" --word-cache on --callbacks all
