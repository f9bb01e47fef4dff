-- The bundled spacing walks each list once more where this is nil. Both sides must do that work.
_G.tsbench = nil
