# Completion for tsbench. The build puts _tsbench_commands and _tsbench_options before this.
# Where nothing is offered, bash completes file names.
_tsbench() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=measure options='--help --version' owner option follows choices
  COMPREPLY=()
  # Bash splits --name=value at the sign.
  [ "$current" != = ] || current=
  [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD > 1)) && [[ " $(_tsbench_commands) " == *" ${COMP_WORDS[1]} "* ]]; then
    command=${COMP_WORDS[1]}
  fi

  while read -r owner option follows choices; do
    [ "$owner" = "$command" ] || continue
    options+=" $option"
    [[ $option == "$previous" && $follows != flag ]] || continue
    if [ "$follows" = word ]; then
      compopt +o default 2>/dev/null
      local last=${current##*,}
      mapfile -t COMPREPLY < <(compgen -P "${current%"$last"}" -W "$choices" -- "$last")
    fi
    return 0
  done < <(_tsbench_options)

  if [[ $current == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$current")
    return 0
  fi
  local words='japanese.txt english.txt mixed.txt macros.tex'
  ((COMP_CWORD > 1)) || words+=" $(_tsbench_commands)"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if ((${#COMPREPLY[@]})); then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
  fi
}
complete -o default -F _tsbench tsbench ./tsbench
