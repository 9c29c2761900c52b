#include <dashi/physics/mhd/make_kernels.hpp>

namespace dashi::mhd {

template std::unique_ptr<Kernels> make_kernels(const Grid&, const IdealGas&, const Sources&);

}  // namespace dashi::mhd
