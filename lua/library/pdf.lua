-- The `pdf` library. Plugins reach tsbench's PDF through whatsits alone.
local internal, pdf = ...

local stacks = 0
function pdf.newcolorstack()
  stacks = stacks + 1
  return stacks
end

function pdf.getpageresources() return nil end

internal.refuse(pdf, "pdf", [[getcatalog getcompresslevel getfontname getfontobjnum getfontsize
  gethpos getinfo getmajorversion getmatrix getminorversion getnames getpageattributes getpageref
  getpos getvpos hasmatrix immediateobj includechar includefont includeimage mapfile mapline obj
  print refobj registerannot reserveobj setcatalog setcompresslevel setfontattributes setinfo
  setmajorversion setminorversion setnames setobjcompresslevel setpageattributes setpageresources
  setpagesattributes settrailer setxformresources]])
