-- `fio`, which reads binary numbers from a file, and `sio`, which reads them from a string.
-- lua/api/fio.c has the readers of whole numbers from files.
local _, library, name = ...

local unpack = string.unpack

local function from_string(format, size)
  return function(text, at)
    return at + size - 1 <= #text and unpack(format, text, at) or nil
  end
end

if name == "sio" then
  for size = 1, 4 do
    for kind, letter in pairs({ cardinal = "I", integer = "i" }) do
      library["read" .. kind .. size] = from_string(">" .. letter .. size, size)
      library["read" .. kind .. size .. "le"] = from_string("<" .. letter .. size, size)
    end
  end
else
  function library.getposition(file) return file:seek() end
  function library.setposition(file, position) return file:seek("set", position) and 0 end
  function library.skipposition(file, count) return file:seek("cur", count) and 0 end
  function library.readline(file)
    local line = file:read("l")
    return line and (line:gsub("\r$", ""))
  end
end

-- The bytes of each kind of fraction, and its denominator.
local FRACTIONS = { readfixed2 = { 2, 256 }, readfixed4 = { 4, 65536 }, read2dot14 = { 2, 16384 } }
for reader, form in pairs(FRACTIONS) do
  local read = library["readinteger" .. form[1]]
  library[reader] = function(...)
    local value = read(...)
    return value and value / form[2]
  end
end

-- From (file, count, size) or (text, position, count, size).
local function table_reader(kind)
  return function(source, at, count, size)
    if name == "fio" then at, count, size = 0, at, count end
    size = size or 1
    local values, read = {}, library["read" .. kind .. size]
    for index = 1, count do values[index] = read(source, at + (index - 1) * size) end
    return values
  end
end
library.readcardinaltable = table_reader("cardinal")
library.readintegertable = table_reader("integer")
library.readbytetable = library.readcardinaltable
function library.readbytes(...) return table.unpack(library.readbytetable(...)) end
