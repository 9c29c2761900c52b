# Spack's modules exist only inside Spack, where Python may be as old as 3.6.
# mypy: disable-error-code="import-not-found", allow-subclassing-any, allow-untyped-decorators
from pathlib import Path

from spack.package import conflicts, depends_on, extends, license, run_after, variant, version, when, working_dir
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.python import PythonPipBuilder


class Dashi(CMakePackage, CudaPackage):
    """An execution layer on Kokkos for simulations on structured grids, with solvers for ideal MHD and BSSN."""

    # The source is the checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("openmp", default=True, description="Run on OpenMP threads; with +cuda, only the host's loops do")
    variant("precision", default="double", values=("double", "float"), description="The type of field values")
    variant("python", default=True, description="Install the Python package and its commands")
    variant("benchmarks", default=True, description="Install dashi-perf")
    variant("tests", default=False, description="Build the tests, which spack install --test=root then runs")

    conflicts("%gcc@:11", msg="Dashi needs GCC 12 or later")
    conflicts("+cuda", when="cuda_arch=none", msg="Name the GPU's architecture, such as cuda_arch=90")
    conflicts("+tests", when="~python", msg="The tests read results with the Python package")

    depends_on("c", type="build")  # For FindHDF5.
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("cli11@2.4:", type="build")
    depends_on("fmt@10.1:")
    depends_on("hdf5@1.14 +mpi")
    depends_on("mpi")
    depends_on("muparser@2.3.4: ~wide_char build_system=cmake")
    depends_on("yaml-cpp@0.8:")
    depends_on("benchmark@1.9:", when="+benchmarks")

    # Kokkos Kernels serves only the elliptic solver, which works in double whatever the precision.
    depends_on("kokkos@4.6:5 cxxstd=20 ~rocm ~sycl")
    depends_on("kokkos-kernels@4.6:5")
    with when("+openmp"):
        depends_on("kokkos +openmp")
        depends_on("kokkos-kernels +openmp")
    with when("~openmp"):
        depends_on("kokkos +serial ~openmp")
        depends_on("kokkos-kernels +serial")
    # With CUDA in Kokkos, SIMD packs are one lane wide on the host too.
    depends_on("kokkos ~cuda", when="~cuda")
    with when("+cuda"):
        depends_on("cuda@12.2:")
        depends_on("kokkos +cuda +wrapper +cuda_constexpr")
        # On Kokkos 4 this also turns on kokkos+cuda_lambda, a variant that Kokkos 5 does not have.
        depends_on("kokkos-kernels +cuda")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos +cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels +cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")

    with when("+python"):
        extends("python")
        depends_on("python@3.10:", type=("build", "run"))
        depends_on("py-pip", type="build")
        depends_on("py-setuptools@77:", type="build")
        depends_on("py-h5py@3:", type=("build", "run"))
        depends_on("py-matplotlib@3.7:", type=("build", "run"))
        depends_on("py-numpy@1.23:", type=("build", "run"))
        depends_on("py-pyyaml@6:", type=("build", "run"))

    with when("+tests"):
        depends_on("googletest@1.14: +gmock")
        depends_on("py-pytest@7:", type="build")

    def cmake_args(self) -> "list[str]":
        on_host = "OpenMP" if self.spec.satisfies("+openmp") else "Serial"
        args = [
            self.define("DASHI_BACKEND", "CUDA" if self.spec.satisfies("+cuda") else on_host),
            self.define_from_variant("DASHI_PRECISION", "precision"),
            self.define_from_variant("DASHI_BUILD_BENCHMARKS", "benchmarks"),
            self.define_from_variant("DASHI_BUILD_TESTS", "tests"),
        ]
        if self.spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        if self.spec.satisfies("+tests"):
            args.append(self.define("DASHI_PYTHON", self.spec["python"].command.path))
        return args

    @run_after("install", when="+python")
    def install_python_package(self) -> None:
        with working_dir(str(Path(self.stage.source_path, "apps", "python"))):
            self.spec["python"].command("-m", "pip", *PythonPipBuilder.std_args(self), f"--prefix={self.prefix}", ".")
