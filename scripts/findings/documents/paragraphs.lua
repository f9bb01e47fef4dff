-- Hands TeX the start of ja.txt as plain text, with the given code before each paragraph.
local CHARACTERS, NO_COMMANDS = 60000, -2

return function(code)
  local count = 0
  for paragraph in io.lines("ja.txt") do
    count = count + utf8.len(paragraph)
    if count > CHARACTERS then return end
    if paragraph ~= "" then
      tex.sprint(code)
      tex.sprint(NO_COMMANDS, paragraph)
      tex.sprint("\\par")
    end
  end
end
