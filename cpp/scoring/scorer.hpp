#pragma once

#include "solver/path.hpp"

namespace corrsel {

// The path with its deviances and best intercepts on this design, wherever it was fitted. With
// `refit`, each model becomes the unpenalised fit on its support, less any column that the others
// span or that an exact fit does not need. Under separation there is no best fit, and the refit is
// a finite one whose deviance is all but the least.
Path score_path(const Design& design, const Family& family, const Path& path, bool refit,
                Monitor& monitor);

}  // namespace corrsel
