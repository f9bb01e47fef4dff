# A result's ratios, each with a name. A baseline has none.
def effects:
  if .command == "explain" then
    (.steps[] | .added + {name: "with \(.factor)"}), (.faster.steps[] | .added + {name: .factor}),
    (.steps[] | .removed + {name: "without \(.factor)"})
  elif .command == "micro" then
    .experiments[] | .title as $title | (.swept.name // "") as $swept | .variants[]
    | .versus_baseline + {name: ("\($title): \(.label)" + if .at then ", \($swept) \(.at)" else "" end)}
  else .runs[] | .versus_baseline + {name: .label} end
  | select(.low != 1 or .high != 1 or .ratio != 1);

# Of a result of `spread`: for each effect, its ratio in each build.
def effects_by_build: [.builds[].result | [effects]] | transpose;

# The verdict that the builds share.
def survival: map(.verdict) | unique | if length == 1 and .[0] != "unclear" then .[0] else "not shown" end;
def survival_of($name): effects_by_build[] | select(.[0].name == $name) | survival;
