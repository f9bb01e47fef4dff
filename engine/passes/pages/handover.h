// With threads: a paragraph's way from the engine that sets it to the one that builds the pages.
#pragma once

#include "engine/passes/stage.h"
#include "engine/threads/parcel.h"

// Sets the next paragraph of the engine's parcel. Its lines follow `last`; returns the new last.
STAGE Node set_for_parcel(Engine *engine, Node last);

// Builds pages of the parcel's paragraphs, with an empty box in place of each line.
STAGE void contribute_parcel(Engine *engine, const Parcel *parcel);
