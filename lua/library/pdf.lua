-- The `pdf` library. Plugins reach tsbench's PDF through whatsits alone.
local internal, pdf = ...

local stacks = 0
function pdf.newcolorstack()
  stacks = stacks + 1
  return stacks
end

function pdf.getpageresources() return nil end

for name in ([[catalog compresslevel decimaldigits destmargin gentounicode ignoreunknownimages
  imageresolution inclusionerrorlevel info linkmargin majorversion minorversion names
  objcompresslevel omitcharset omitcidset origin pageattributes pagesattributes pkresolution
  recompress suppressoptionalinfo threadmargin trailer trailerid xformattributes xformmargin
  xformresources]]):gmatch("%S+") do
  internal.refuse(pdf, "pdf", "get" .. name .. " set" .. name)
end
internal.refuse(pdf, "pdf", [[fontname fontobjnum fontsize getcreationdate getfontname getfontobjnum
  getfontsize gethpos getlastannot getlastlink getlastobj getmatrix getmaxobjnum getnofobjects
  getobjtype getpageref getpos getretval getvpos getxformname hasmatrix immediateobj includechar
  includefont includeimage mapfile mapline maxobjnum obj objtype pageref print refobj registerannot
  reserveobj setfontattributes setforcefile setpageresources settypeonewidemode xformname]])
