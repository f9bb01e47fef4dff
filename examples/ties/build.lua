-- For l3build, which reads these globals.
-- luacheck: ignore 111 113 121
module = "ties"
sourcefiles = { "ties.sty", "ties.lua" }
installfiles = sourcefiles
checkengines = { "luatex" }
stdengine = "luatex"
