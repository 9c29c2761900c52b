// All the built-in reducers.
#pragma once

#include <dashi/core/reduce/arithmetic.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <dashi/core/reduce/moments.hpp>
#include <dashi/core/reduce/reproducible_sum.hpp>
#include <dashi/core/reduce/several.hpp>
