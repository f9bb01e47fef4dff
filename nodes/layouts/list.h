// Every layout, the default first. NAME stands for layout_NAME in nodes/layouts/NAME.h.
#pragma once

#define LAYOUTS(X) X(luatex) X(tex) X(luametatex) X(runs)
