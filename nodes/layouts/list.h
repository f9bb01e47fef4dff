// Every layout, the default first. NAME stands for nodes/layouts/NAME.layout.
#pragma once

#define LAYOUTS(X) X(luatex) X(tex) X(luametatex) X(runs)
