-- Runs before a bare plugin that is being checked, and gives it what a plain text lacks: LaTeX's
-- callback for whole pages, and a page with a formula, marks, whatsits, directions and boxes.
luatexbase.create_callback("pre_shipout_filter", "list")

package.loaded["tsbench-shipout"] = function()
  local page = tex.getbox(255)
  local result = luatexbase.call_callback("pre_shipout_filter", page)
  if result and result ~= page then tex.setbox(255, result) end
end

local opening = [[
\def\tsbenchshipout{\directlua{require('tsbench-shipout')()}}
\output=\expandafter{\expandafter\tsbenchshipout\the\output}
\begingroup \hbadness=1000 \hfuzz=0.1pt
\vbox{\hbox{An efficient officer}\hbox{offered cof\-fee and a waffle}A paragraph in a box.}
The formula $x^2 + y = 2$ stands beside a \mark{m}marked word, a \special{s}special,
a \hbox{full box}, an \hbox{}empty one, a rule\vrule\space and
{\textdir TRT other direction} too.\par
\hbox to 1pt{An overfull box}
\halign{#\hfil&\quad#\hfil\cr first cell&difficult office\cr third cell&fourth cell\cr}
\endgroup]]
tex.sprint((opening:gsub("\n", " ")))
