// What a reducer is. The same type reduces over cells, segments and ranks.
#pragma once

#include <concepts>
#include <type_traits>

namespace dashi {

/// A partial result. A default-constructed one is the identity, and a.join(b) merges b into a; that must be associative
/// and commutative, up to rounding. It travels between ranks as plain bytes, so it holds no pointers.
template <class R>
concept Reducer = std::is_trivially_copyable_v<R> && std::default_initializable<R> &&
                  requires(R& partial, const R& other) { partial.join(other); };

/// A reducer whose join never rounds says so with `static constexpr bool exact = true`. It then needs only one partial
/// result for each thread; any other is computed in pieces that the size of the range alone decides.
template <class R>
concept ExactReducer = Reducer<R> && requires { requires R::exact; };

/// Whether a T can take a Value with neither truncation to an integer nor a loss of digits.
template <class Value, class T>
concept FitsIn = std::is_arithmetic_v<Value> &&
                 (std::is_floating_point_v<T> ? std::is_integral_v<Value> || sizeof(Value) <= sizeof(T)
                                              : std::is_integral_v<Value> && sizeof(Value) <= sizeof(T));

}  // namespace dashi
